import pandas as pd
import pytest

from foldbook.datasets import prepare
from foldbook.options import Options
from foldbook.tables import read_table


@pytest.fixture
def prepared():
    """Prepare these columns, with a y of 0, 1, 4, 9, … unless they include one."""

    def run(columns, **options):
        frame = pd.DataFrame(columns)
        if "y" not in frame:
            frame["y"] = frame.index**2
        return prepare(read_table(frame), Options.parse(**{"y": "y"} | options))

    return run
