import numpy as np
import pandas as pd
import pytest

from foldbook.options import Options
from foldbook.studies.study_file import study_file_text


@pytest.fixture(scope="session")
def write_study():
    """Write a table and its `study.yml` in a folder. By default y bends in x at 6."""

    def write(folder, rows=60, change=lambda frame: frame, **options):
        random = np.random.default_rng(1)
        x, other, noise = random.uniform(0, 10, rows), *random.normal(size=(2, rows))
        kind = random.choice(list("abc"), rows)
        y = 3 * np.maximum(6 - x, 0) + noise
        frame = pd.DataFrame({"x": x, "other": other, "kind": kind, "y": y})
        change(frame).to_csv(folder / "table.csv", index=False)
        text = study_file_text(Options.parse(y="y", **options), "table.csv")
        (folder / "study.yml").write_text(text, encoding="utf-8")
        return folder / "study.yml"

    return write
