"""The short cuts that many groups take, against each group's own full study."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import foldbook as fb
from foldbook.cli import report
from foldbook.cli.main import main
from foldbook.studies import by_group
from foldbook.views.pages.group_report import group_report

SHAPES = {
    "bent": lambda x: 3 * np.maximum(4 - x, 0),
    "valley": lambda x: 3 * np.maximum(3 - x, 0) + 2 * np.maximum(x - 7, 0),
    "wavy": lambda x: np.sin(2 * x),
    "outlying": lambda x: x + 9 * (np.arange(len(x)) % 100 == 0),
}


def meter(shape, n=300, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, n)
    return pd.DataFrame({"x": x, "y": shape(x) + random.normal(0, 0.5, n)})


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr(by_group, "MANY", len(SHAPES))
    parts = [meter(shape).assign(meter=name) for name, shape in SHAPES.items()]
    return pd.concat([*parts, meter(SHAPES["bent"], 60).assign(meter="short")])


def test_only_a_curve_that_leaves_plain_noise_spares_the_other_families(table):
    study = fb.study(table, y="y", x="x", by="meter", jobs=1)
    stored = study.to_dict()["groups"]
    assert [name for name, group in stored.items() if group["families_left_out"]] == [
        "bent",
        "valley",
    ]
    assert set(stored["bent"]["families_left_out"]) == {"ridge", "polynomial", "additive"}
    assert "In 2 groups a straight or bent line leaves no pattern" in group_report(study).markdown
    for name, group in study.groups.items():
        alone = fb.study(table[table.meter == name], y="y", x="x")
        assert group.equation == alone.equation
        assert group.expected_mse.estimate == pytest.approx(alone.expected_mse.estimate)


@pytest.mark.parametrize(
    "asked", [{"thorough": True}, {"models": "bent-line,polynomial"}, {"extras": True}]
)
def test_what_is_asked_for_is_tried(table, asked):
    plain = pd.concat([meter(SHAPES["bent"], 130, seed).assign(meter=seed) for seed in range(4)])
    study = fb.study(plain, y="y", x="x", by="meter", jobs=1, **asked)
    assert all("polynomial" in group.families for group in study.groups.values())
    assert all(group.location_curve for group in study.groups.values())


def test_the_folds_own_fits_give_the_variance_of_least_squares():
    ratios, at = [], np.array([[0.0], [5.0], [10.0]])
    for seed in range(60):
        rows = meter(lambda x: x, seed=seed)
        study = fb.study(rows, y="y", x="x", models="line", thorough=False, scale="linear")
        fits = study.predictor.replicates
        assert fits[0] is study.families["line"].models[0].fit
        variance = (len(fits) - 1) * np.var([fit.at(at) for fit in fits], axis=0)
        exact = sm.OLS(rows.y, sm.add_constant(rows.x)).fit().get_prediction(sm.add_constant(at))
        ratios.append(variance / exact.se_mean**2)
    assert 0.95 < np.mean(ratios) < 1.25


def test_a_level_that_only_test_rows_hold_needs_fresh_fits():
    rows = meter(lambda x: x).assign(kind=np.resize(["a", "a", "b"], 300))
    rows.loc[fb.train_test_split(300).test[:5], "kind"] = "c"
    study = fb.study(rows, y="y", x="x", features="kind", models="line", thorough=False)
    assert {len(fit.slopes) for fit in study.predictor.replicates} == {4}


def test_workers_that_start_early_change_no_result(table, tmp_path, monkeypatch):
    table.to_csv(tmp_path / "meters.csv", index=False)
    line = ["report", str(tmp_path / "meters.csv"), "--y", "y", "--by", "meter", "--to", "json"]
    assert main([*line, "--jobs", "1", "--out", str(tmp_path / "alone")]) == 0
    monkeypatch.setattr(report, "_LARGE", 0)
    assert main([*line, "--out", str(tmp_path / "early")]) == 0
    alone, early = ((tmp_path / each / "results.csv").read_text() for each in ("alone", "early"))
    assert early == alone
