import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook import bundled
from foldbook.studies.stored import json_text


@pytest.fixture(scope="module")
def bills():
    return fb.study(bundled.path("gas.yml"), per="billingDays", flat="right")


def test_results_json_predicts_as_the_study_does(bills, tmp_path):
    (tmp_path / "results.json").write_text(json_text(bills.to_dict()), encoding="utf-8")
    later, stored = bundled.path("gas-later.csv"), fb.load(tmp_path)
    pd.testing.assert_frame_equal(stored.predict(later), bills.predict(later))
    pd.testing.assert_frame_equal(stored.total(later), bills.total(later))


def test_a_rate_is_predicted_per_bill_and_every_row_is_kept(bills):
    new = pd.DataFrame(
        {"temp": [30, 30, None, -20, 30], "billingDays": [10, 30, 30, 30, 0]}, index=list("abcde")
    )
    found = bills.predict(new.assign(prediction="theirs"))
    assert found.index.tolist() == list("abcde")
    assert found["prediction (input)"].eq("theirs").all()
    assert found.prediction.b == pytest.approx(3 * found.prediction.a)
    assert found.prediction.isna().tolist() == [False, False, True, False, True]
    assert found.extrapolated.tolist() == [False, False, False, True, False]
    assert (found.note != "").tolist() == [False, False, True, True, True]


def test_intervals_widen_in_the_cold_and_with_the_level(bills):
    new = {"temp": [20, 70], "billingDays": [30, 30]}
    widths = [(p := bills.predict(new, level)).upper - p.lower for level in (0.5, 0.95, 0.999)]
    assert widths[1][0] > 2 * widths[1][1]
    assert (np.diff(widths, axis=0) > 0).all()
    with pytest.raises(fb.FoldbookError, match="between 0 and 1"):
        bills.predict(new, 95)


def test_intervals_follow_weights_that_mark_precision():
    random = np.random.default_rng(0)
    x, w = random.uniform(size=400), random.uniform(1, 25, 400)
    table = pd.DataFrame({"x": x, "w": w, "y": x + random.normal(size=400) / np.sqrt(w)})
    study = fb.study(table, y="y", x="x", weights="w")
    found = study.predict({"x": [0.5] * 3, "w": [3, 20, None]})
    assert_allclose(found.upper - found.lower, 3.92 / np.sqrt([3, 20, 7.5]), rtol=0.25)


def test_the_total_gives_actual_minus_expected(bills, gas):
    """Weighting by days makes the fitted total of the bills their actual total."""
    total = bills.total(gas.assign(ccf=0.9 * gas.ccf)).iloc[0]
    assert total.expected == pytest.approx(gas.ccf.sum())
    assert total.difference == pytest.approx(-0.1 * gas.ccf.sum())
    assert total.difference_upper < 0
    assert "actual" not in bills.total(gas.drop(columns="ccf"))


def test_the_totals_interval_includes_the_fits_own_uncertainty():
    """With many more new rows than old, an interval for noise alone would cover about half."""
    covered = []
    for seed in range(150):
        random = np.random.default_rng(seed)
        x = random.uniform(0, 10, 440)
        table = pd.DataFrame({"x": x, "y": 20 + x + random.normal(size=440)})
        total = fb.study(table[:40], y="y", x="x", models="line").total(table[40:]).iloc[0]
        covered.append(total.lower <= total.actual <= total.upper)
    assert 0.91 <= np.mean(covered) <= 0.99


def test_format_1_still_opens():
    """The expected values are the stored equation, worked by hand."""
    found = fb.load(Path(__file__).with_name("format-1.json")).predict(
        {"temp": [30, 70], "billingDays": [30, 30]}
    )
    assert_allclose(found.prediction, [30 * (0.42779 + 0.14339 * 31.432), 30 * 0.42779], rtol=1e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("temp,ccf\n1,2", "not a whole results"),
        ('{"format": 1}', "not a whole"),
        (json.dumps({"format": 99}), "Upgrade"),
    ],
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "r.json").write_text(text)
    with pytest.raises(fb.FoldbookError, match=message):
        fb.load(tmp_path / "r.json")
