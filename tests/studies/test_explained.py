"""Importance, effects and errors, against the truths that made the data."""

import json

import numpy as np
import pandas as pd
import pytest
from neighbours import Neighbours

import foldbook as fb
from foldbook import registry
from foldbook.studies.stored import read_results

N = 600
random = np.random.default_rng(0)
TABLE = pd.DataFrame(random.normal(size=(N, 3)), columns=["a", "b", "idle"])
TABLE["kind"] = random.choice(["p", "q"], N)
NOISE = random.normal(size=N)
STRAIGHT = TABLE.assign(y=3 * TABLE.a - TABLE.b + 4 * (TABLE.kind == "q") + NOISE)


def study(table, **options):
    return fb.study(table, y="y", **{"models": "ridge", "folds": 5, "extras": False} | options)


def effect(found, name):
    return next(each for each in found.effects if each.column == name)


@pytest.fixture(scope="module")
def straight():
    return study(STRAIGHT)


def test_the_loss_is_the_error_that_an_unknown_column_adds(straight):
    table = straight.table("importance").set_index("predictor")
    assert list(table.index) == ["a", "kind", "b", "idle"]
    for name, variance in {"a": 9, "kind": 4, "b": 1, "idle": 0}.items():
        truth = np.sqrt(1 + variance) - 1
        assert table.loss[name] == pytest.approx(truth, abs=0.02, rel=0.15)
        assert table.lower[name] <= truth <= table.upper[name]


def test_test_rows_play_no_part_in_it(straight):
    changed = STRAIGHT.copy()
    changed.loc[straight.plan.test, "y"] = 9 * changed.idle
    before, after = ([each.loss for each in s.importance] for s in (straight, study(changed)))
    assert after == pytest.approx(before)


def test_a_rare_level_or_a_wild_row_does_not_lead():
    table = STRAIGHT.assign(roof=np.where(np.arange(N) < 3, "tile", "slate"))
    table.loc[:2, "y"] += 12
    table.loc[3:5, "a"] = 9  # Their y does not follow.
    assert [each.column for each in study(table).importance][:3] == ["a", "kind", "b"]


def test_correlated_columns_are_said_to_share():
    found = study(STRAIGHT.assign(twin=TABLE.a + 0.3 * np.roll(NOISE, 1)))
    assert {e.column: e.shares_with for e in found.importance if e.shares_with} == {
        "a": ("twin",),
        "twin": ("a",),
    }


def test_effects_are_the_true_slopes_and_levels(straight):
    (slope,), (step,) = (effect(straight, name).stretches for name in ("a", "kind"))
    assert slope.slope == pytest.approx(3, abs=0.15)
    assert step.ends == ("p", "q")
    assert np.diff(step.values) == pytest.approx(4, abs=0.25)
    assert straight.interactions == ()


def test_a_band_is_as_wide_as_least_squares_says(straight):
    found = effect(straight, "a")
    se = np.sqrt((1 + (np.array(found.settings) - TABLE.a.mean()) ** 2) / N)
    assert np.subtract(found.upper, found.values) == pytest.approx(2 * se, rel=0.35)


def test_a_bend_and_an_interaction_are_read_out():
    y = 4 * np.abs(TABLE.a) + 2 * TABLE.b * (TABLE.kind == "q") + 0.3 * NOISE
    found = study(TABLE.assign(y=y), models="additive", scale="linear")
    down, up = effect(found, "a").stretches
    assert (down.slope, down.ends[1], up.slope) == pytest.approx((-4, 0, 4), abs=0.3)
    (pair,) = found.interactions
    slopes = dict(zip(pair.when, np.divide(pair.changes, np.diff(pair.ends)), strict=True))
    assert (pair.column, pair.given) == ("b", "kind")
    assert slopes == pytest.approx({"p": 0, "q": 2}, abs=0.3)
    own = found.table("slopes").query("predictor == 'a'").slope
    assert (own.iloc[0], own.iloc[-1]) == pytest.approx((-4, 4), abs=0.8)


def test_on_the_log_scale_effects_are_in_units_and_do_not_interact():
    y = 100 * np.exp(0.5 * TABLE.a + 0.7 * (TABLE.kind == "q") + 0.05 * NOISE)
    found = study(TABLE.assign(y=y), scale="log")
    means = 100 * np.exp([0, 0.7]) * np.exp(0.5 * TABLE.a).mean()
    assert effect(found, "kind").stretches[0].values == pytest.approx(means, rel=0.03)
    assert found.interactions == ()


def test_a_blank_has_an_effect_of_its_own():
    blank = np.arange(N) % 5 == 0
    found = study(STRAIGHT.assign(b=TABLE.b.mask(blank), y=STRAIGHT.y + 6 * blank))
    assert effect(found, "b").blank == pytest.approx(STRAIGHT.y.mean() + 6, abs=0.4)


def test_a_family_from_outside_is_read_in_the_same_way(monkeypatch):
    monkeypatch.setitem(
        registry.FAMILIES, "neighbours", registry.Entry(Neighbours, None, "on request")
    )
    table = TABLE[["a", "b", "idle"]].assign(y=3 * TABLE.a * TABLE.b + 0.3 * NOISE)[:250]
    found = study(table, models="neighbours")
    assert (found.chosen, found.importance[-1].column) == ("neighbours", "idle")
    assert {found.interactions[0].column, found.interactions[0].given} == {"a", "b"}


def test_errors_are_found_where_they_were_put():
    found = study(STRAIGHT.assign(y=STRAIGHT.y + 3 * NOISE * (TABLE.kind == "q"))).errors
    assert [(each.level, round(each.rmse)) for each in found.by_level] == [("q", 4), ("p", 1)]
    assert sum(each.rows for each in found.by_range) == N
    assert found.by_range[-1].rmse > 1.5 * found.by_range[0].rmse


def test_they_are_stored_but_not_for_each_of_many_groups(straight, tmp_path):
    (tmp_path / "results.json").write_text(json.dumps(straight.to_dict(), allow_nan=False))
    stored = read_results(tmp_path).results
    assert (stored.importance, stored.effects) == (straight.importance, straight.effects)
    assert stored.errors == straight.errors
    grouped = study(STRAIGHT, by="kind")
    assert grouped.to_dict()["groups"]["p"]["importance"] == []
    assert grouped.groups["p"].table("importance").predictor[0] == "a"


def test_a_column_that_cannot_move_alone_is_read_with_its_twin():
    twin = TABLE.a + 0.01 * TABLE.b
    table = pd.DataFrame({"a": TABLE.a, "twin": twin, "y": 2 * TABLE.a + TABLE.b + 0.1 * NOISE})
    found = study(table)  # y = 100 × twin − 98 × a
    assert all(each.together for each in found.effects)
    slopes = [np.polyfit(each.settings, each.values, 1)[0] for each in found.effects]
    assert slopes == pytest.approx([2, 2], abs=0.2)


def test_a_sample_of_many_rows_does_not_fall_in_step_with_a_cycle():
    shift = np.arange(6_000) % 2  # Every second row would be the same shift.
    x = np.random.default_rng(1).normal(size=(2, 6_000))
    found = study({"x": x[0], "shift": shift, "y": x[0] + 10 * shift + x[1]}, scale="linear")
    assert np.interp(0, effect(found, "x").settings, effect(found, "x").values) == pytest.approx(
        5, abs=0.3
    )
