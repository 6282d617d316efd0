"""A small seeded slice of the simulation. Each target is given the slice's own sampling error."""

import pytest
from scipy.stats import binom

from benchmarks.calibration.designs import Design
from benchmarks.calibration.runs import run_once, summarise
from benchmarks.calibration.table import markdown, targets

RUNS = 100
SHARES_OF_RUNS = ("chosen", "error", "total", "rejects", "bend")


@pytest.mark.parametrize(
    "design",
    [Design("bent", "even"), Design("straight", "funnel"), Design("flat", "t(5)")],
    ids=lambda design: design.name,
)
def test_the_targets_hold(design):
    summary = summarise([run_once(design, run) for run in range(RUNS)])
    for name, (low, high) in targets(design).items():
        if name in SHARES_OF_RUNS:
            low, high = binom.ppf(0.05, RUNS, low) / RUNS, binom.ppf(0.95, RUNS, high) / RUNS
        assert low <= summary[name] <= high, name


def test_the_table_shows_a_miss():
    design = Design("flat", "funnel")
    summary = {"chosen": 0.95, "prediction": 0.92, "noisiest": 0.9, "error": 0.95, "rejects": 0.05}
    assert markdown({design: summary}).count("missed") == 1
