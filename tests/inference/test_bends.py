import numpy as np
import oracle
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import foldbook as fb
from foldbook.core.rows import Rows
from foldbook.families.bent_line.intervals import infer_bends
from foldbook.inference.coefficients import sandwich


def rows_of(gas):
    return Rows(gas[["temp"]].to_numpy(float), gas.ccf.to_numpy(float))


def inferred(rows, flat=None, units=None):
    return infer_bends(fb.BentLine(flat=flat).fit(rows.x, rows.y), rows, flat, units=units)


@pytest.mark.parametrize("flat", [None, "right"])
def test_the_profile_is_the_rss_at_each_location_and_the_interval_ends_on_its_threshold(gas, flat):
    rows = rows_of(gas)
    (bend,) = inferred(rows, flat).bends

    def rss(location):
        return oracle.rss(oracle.bent_line([location], flat), rows.predictors, rows.y)

    assert_allclose(bend.rss[::20], [rss(location) for location in bend.locations[::20]])
    assert_allclose([rss(end) for end in bend.interval], bend.threshold, rtol=1e-4)
    assert bend.interval[0] < bend.estimate < bend.interval[1]
    assert bend.open_ended == (False, False)


def test_variances_are_hc3(gas):
    rows, design = rows_of(gas), sm.add_constant(gas.temp).to_numpy()
    fit = fb.Line().fit(gas.temp, gas.ccf)
    found = sandwich(
        fit, rows, lambda part: np.array([np.ones(len(part)), part.x]), np.eye(2), None
    )
    assert_allclose(found.se, sm.OLS(rows.y, design).fit(cov_type="HC3").bse)


def test_slope_intervals_allow_for_the_bend(gas):
    """With the bend free to move, each side is as uncertain as a line fitted to it alone."""
    found = inferred(rows_of(gas))
    cold = gas.temp < found.bends[0].estimate
    for slope, side in zip(found.slopes, (gas[cold], gas[~cold]), strict=True):
        alone = sm.OLS(side.ccf, sm.add_constant(side.temp)).fit(cov_type="HC3")
        assert slope.estimate == pytest.approx(alone.params.temp)
        assert np.ptp(slope.interval) > 2 * stats.norm.ppf(0.975) * alone.bse.temp


def test_a_bend_that_swallows_an_outlier_is_not_pinned_down():
    x = np.arange(30.0)
    y = x + np.random.default_rng(0).normal(size=30) + 60 * (x == 29)
    (bend,) = inferred(Rows(x[:, None], y)).bends
    assert bend.at_edge
    assert bend.interval == (2, 27)


def test_a_straight_line_leaves_the_interval_open():
    x = np.linspace(0, 1, 100)
    found = inferred(Rows(x[:, None], x + 0.1 * (-1) ** np.arange(100)))
    assert found.bends[0].open_ended == (True, True)
    assert found.p_value > 0.5


def test_twelve_bills_can_show_a_bend_but_four_groups_cannot_be_tested():
    x = np.array([12, 18, 25, 33, 41, 48, 55, 62, 66, 70, 73, 76.0])
    rows = Rows(x[:, None], 15 + 4 * np.maximum(58 - x, 0) + 3 * np.sin(x))
    assert inferred(rows).p_value < 0.05
    assert inferred(rows, units=np.arange(12) % 4).p_value is None
