import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook import bundled
from foldbook.core import some_of
from foldbook.datasets import Column
from foldbook.studies.over_time.carry import along
from foldbook.studies.over_time.clock import Clock
from foldbook.views.pages.report import report

QUICK = {"extras": False, "models": "bent-line"}


def days(dates):
    return np.asarray((pd.to_datetime(dates) - pd.Timestamp(0)) / pd.Timedelta(days=1))


def monthly(values):
    dates = pd.date_range("2010", periods=len(values), freq="MS")
    return pd.DataFrame({"date": dates, "y": values})


@pytest.fixture(scope="module")
def furnace(gas):
    return fb.study(gas, y="ccf", x="temp", time="year,month", scale="linear", **QUICK)


@pytest.fixture(scope="module")
def seasonal():
    """A wandering level with a season, and the study of all but its last year."""
    level = 100 + np.random.default_rng(0).normal(0.5, 1, 108).cumsum()
    table = monthly(level + 10 * np.sin(np.arange(108) * np.pi / 6))
    return table, fb.study(table[:96], y="y", x="date", time="date", **QUICK)


def test_the_furnace_is_found_from_the_numbers(furnace, gas):
    (installed,) = gas[gas.notes.str.contains("furnace", na=False)].itertuples()
    (date,) = days([f"{installed.year}-{installed.month}"])
    low, high = furnace.shift.interval
    assert furnace.shift.found
    assert low <= date <= high < low + 366
    assert abs(furnace.shift.time - date) <= 31


def test_each_side_of_a_shift_is_predicted_by_its_own_regime(furnace, gas):
    cold, later = gas[gas.temp < 50], gas.year * 12 + gas.month > 2005 * 12 + 7
    lines = [np.polyfit(side.temp, side.ccf, 1) for _, side in cold.groupby(later)]
    before, after = (np.polyval(line, 25) for line in lines)
    rows = pd.DataFrame({"temp": 25, "month": 1, "year": [2003, 2007, 2009]})
    assert furnace.predict(rows).prediction.tolist() == pytest.approx([before, after, after], abs=4)
    assert furnace.predict(rows[["temp"]]).prediction[0] == pytest.approx(after, abs=4)


def test_later_bills_are_predicted_better_than_without_time(furnace, gas):
    later = pd.read_csv(bundled.path("gas-later.csv"))
    plain = fb.study(gas, y="ccf", x="temp", scale="linear", **QUICK)
    timed, pooled = ((each.predict(later).prediction - later.ccf) ** 2 for each in (furnace, plain))
    low, high = furnace.expected_mse.interval
    assert low < timed.mean() < min(high, pooled.mean())


def test_a_series_goes_on_from_where_it_is_with_widening_intervals(seasonal):
    table, study = seasonal
    coming = study.predict(table[96:])
    same_as_last_year = (table.y.diff(12)[96:] ** 2).mean()
    assert ((coming.y - coming.prediction) ** 2).mean() < same_as_last_year / 2
    assert coming.y.between(coming.lower, coming.upper).all()
    widths = (coming.upper - coming.lower).to_numpy()
    assert widths[-1] > 1.5 * widths[0]
    total = study.total(table[96:]).iloc[0]
    assert total.expected == pytest.approx(coming.prediction.sum())
    assert total.difference_lower < 0 < total.difference_upper


def test_the_baselines_are_scored_on_rows_after_their_origin():
    """Along a steady climb, each rule's error is known from its definition."""
    noise = np.random.default_rng(0).normal(0, 0.01, 96)
    study = fb.study(monthly(np.arange(96.0) + noise - 200), y="y", x="date", time="date", **QUICK)
    ways = study.outlook.ways
    assert ways["season"].mse == pytest.approx(144, rel=0.01)
    assert ways["drift"].mse < 0.01
    assert 0.7 < ways["last"].mse / np.mean(np.arange(1, 13) ** 2) <= 1


def test_nothing_beats_the_last_value_of_a_random_walk():
    table = pd.DataFrame({"year": range(1900, 2020)})
    table["y"] = np.random.default_rng(3).normal(size=120).cumsum()
    study = fb.study(table, y="y", x="year", time="year", **QUICK)
    assert study.headline.startswith("Nothing")
    assert "same as last time" in study.headline


def test_the_test_rows_do_not_choose_the_way(seasonal):
    table, study = seasonal
    wild = table[:96].copy()
    wild.loc[study.plan.test, "y"] = 500.0
    other = fb.study(wild, y="y", x="date", time="date", **QUICK)
    assert (other.outlook.way, other.calendar) == (study.outlook.way, study.calendar)


def test_forgetting_time_still_gives_an_honest_answer(seasonal):
    table, _ = seasonal
    study = fb.study(table[:96], y="y", x="date", **QUICK)
    coming = study.predict(table[96:])
    assert ((coming.y - coming.prediction) ** 2).mean() < (table.y.diff(12)[96:] ** 2).mean() / 2
    assert coming.y.between(coming.lower, coming.upper).all()
    assert study.outlook.expected_mse.estimate > 2 * study.expected_mse.estimate
    assert "Later ones are predicted" in report(study).markdown


def test_lingering_errors_are_carried_forward():
    random = np.random.default_rng(1)
    table = monthly(0.3 * random.normal(size=90).cumsum() + np.arange(90) / 10)
    table["x"] = random.uniform(0, 10, 90)
    table["y"] += 3 * table.x
    study = fb.study(table[:-1], y="y", x="x", time="date", **QUICK)
    assert study.outlook.way == "carried"
    assert study.predict(table[-1:]).prediction.item() == pytest.approx(table.y.iloc[-1], abs=1)


@pytest.mark.parametrize("weekend", [0, 6])
def test_a_calendar_is_kept_only_if_it_helps(weekend):
    random, dates = np.random.default_rng(0), pd.date_range("2024", periods=150)
    table = pd.DataFrame({"day": dates, "x": random.normal(size=150)})
    table["y"] = table.x + weekend * (dates.day_of_week >= 5) + random.normal(size=150)
    study = fb.study(table, y="y", x="x", time="day", **QUICK)
    assert [each.part for each in study.calendar] == ["weekday"] * bool(weekend)
    friday, saturday = study.predict({"day": ["2024-06-07", "2024-06-08"], "x": [0, 0]}).prediction
    assert saturday - friday == pytest.approx(weekend, abs=0.7)
    assert not fb.study(table, y="y", x="x", time="day", calendar="none", **QUICK).calendar


@pytest.mark.parametrize(
    ("frequency", "season"),
    [("ME", 12), ("QS", 4), ("YE", 1), ("W", 52), ("D", 7), ("B", 5), ("h", 24), ("30min", 48)],
)
def test_the_clock_counts_as_the_calendar_does(frequency, season):
    times = days(pd.date_range("1990", periods=203, freq=frequency))
    clock = Clock.of(Column("t", "date"), np.delete(times[:200], [5, 50]))
    assert clock.season == season
    assert clock.steps(times[-4:]).tolist() == [0, 1, 2, 3]
    assert clock.steps(clock.times(np.arange(1, 30))).tolist() == list(range(1, 30))


def test_a_sample_of_hourly_rows_holds_every_hour_alike():
    hours = np.bincount(some_of(np.arange(240_000), 10_000) % 24)
    assert hours == pytest.approx([10_000 / 24] * 24, rel=0.1)


def test_a_path_goes_on_with_its_last_season_and_rise():
    path = np.array([0, 10, 1, 11.0])
    assert along(path, 2, np.arange(1, 9)).tolist() == [0, 10, 1, 11, 2, 12, 3, 13]


def test_stored_results_predict_alike_without_statsmodels(seasonal, furnace, gas, tmp_path):
    table, study = seasonal
    for each, rows in ((furnace, gas), (study, table)):
        each.report(tmp_path, "json")
        pd.testing.assert_frame_equal(fb.load(tmp_path).predict(rows), each.predict(rows))
    code = (
        "import sys, foldbook as fb; fb.load(sys.argv[1]).predict({'date': ['2030-01-01']}); "
        "sys.exit('statsmodels' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    stored = json.loads((tmp_path / "results.json").read_text("utf-8"))
    stored["model"]["timing"]["ahead"]["path"] = [1.0]
    (tmp_path / "results.json").write_text(json.dumps(stored))
    with pytest.raises(fb.FoldbookError, match="path"):
        fb.load(tmp_path)


def test_the_latest_of_two_shifts_is_the_present_regime():
    random, month = np.random.default_rng(0), np.arange(120)
    table = monthly(random.normal(size=120) + 12 * (month >= 50) - 5 * (month >= 95))
    table["x"] = random.uniform(0, 10, 120)
    table["y"] += 4 * table.x
    study = fb.study(table, y="y", x="x", time="date", scale="linear", **QUICK)
    assert [*study.shift.earlier, study.shift.time] == days(table.date[[50, 95]]).tolist()
    coming = study.predict({"date": ["2020-03-01"], "x": [5]})
    assert coming.prediction.item() == pytest.approx(20 + 12 - 5, abs=0.7)
    assert "also shifted" in report(study).markdown
