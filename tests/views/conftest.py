import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook import bundled

X = np.linspace(0, 10, 60)
NOISE = np.random.default_rng(0).normal(size=60)


@pytest.fixture(scope="session")
def made():
    """A study of sixty rows, where y is a function of x and unit noise."""

    def study(y=lambda x, noise: 3 * np.maximum(x - 4, 0) + noise, columns=None, **options):
        frame = pd.DataFrame({"x": X, "y": y(X, NOISE)} | (columns or {}))
        return fb.study(frame, y="y", **{"models": "ridge,bent-line,polynomial"} | options)

    return study


@pytest.fixture(scope="session")
def bills():
    return fb.study(bundled.path("gas.yml"))
