import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook import bundled


def clean(seed=0, n=100):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, n)
    return pd.DataFrame({"x": x, "y": 2 * np.abs(x - 4) + random.normal(size=n)})


def kinds(table, **options):
    return [finding.kind for finding in fb.study(table, **{"y": "y", "x": "x"} | options).findings]


def test_clean_data_gets_nearly_none():
    assert sum(len(kinds(clean(seed))) for seed in range(40)) <= 3


def test_the_gas_errors_are_named_by_line():
    bills = pd.read_csv(bundled.path("gas.csv"))
    lines = (
        bills.index[
            ((bills.temp == 60) & (bills.ccf == 129)) | (bills.ccf == 16) & (bills.temp == 41)
        ]
        + 2
    )
    first = fb.study(bundled.path("gas.csv"), y="ccf", x="temp").findings[0]
    assert (first.kind, first.lines) == ("influential-rows", tuple(lines))


T, NOISE = clean(), np.random.default_rng(9).normal(size=100)
EDGE = T.assign(x=T.x // 1, y=NOISE + 20 * (T.x > 9))
TESTED = np.isin(np.arange(100), fb.train_test_split(100).test)


@pytest.mark.parametrize(
    ("kind", "table", "options"),
    [
        ("copy-of-target", T.assign(z=1.8 * T.y + 32), {"features": "z"}),
        ("correlated-residuals", T.assign(y=T.y + 2 * np.sin(np.arange(100) / 9)), {}),
        ("edge-of-grid", T, {"bends": "0:3", "models": "bent-line"}),
        ("edge-of-grid", T.assign(y=T.x**4 + NOISE), {"degrees": "1:3", "models": "polynomial"}),
        ("bend-at-edge", EDGE, {"test_size": 0, "models": "bent-line"}),
        ("far-value", T.assign(x=T.x.mask(T.index == 0, 1e4)), {}),
        ("lost-the-test", T.assign(y=T.y.mask(TESTED, 8 - T.y)), {}),
        ("test-far-from-cv", T.assign(y=T.y + 4 * NOISE * TESTED), {}),
        ("changing-spread", T.assign(y=T.x * (1 + 0.3 * NOISE)), {}),
        ("collinearity", T.assign(z=T.x + 0.1 * NOISE), {"features": "z"}),
    ],
)
def test_each_fault_is_found(kind, table, options):
    assert kind in kinds(table, **options)


@pytest.mark.parametrize(
    ("x", "advice"), [(4.0 ** np.arange(20), "logarithm"), (np.r_[1:20, 900], "mistake")]
)
def test_a_far_value_in_a_skewed_column_calls_for_logarithms(x, advice):
    findings = fb.study({"x": x, "y": clean(n=20).y}, y="y").findings
    assert advice in next(each.remedy for each in findings if each.kind == "far-value")
