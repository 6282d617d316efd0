import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import foldbook as fb
from foldbook.views import style
from foldbook.views.figures import curve_figures
from foldbook.views.figures.drawing import MOST_POINTS, label, log_scale, scatter


@pytest.fixture
def axes():
    return Figure().add_subplot()


def test_line_passes_through_its_bend_inside_the_band_of_predict(bills, axes):
    bills.plot("fit", axes)
    x, y = axes.lines[-1].get_data()
    assert bills.fit.bends[0] in x
    predicted = bills.predict({"temp": x})
    band = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert y == pytest.approx(predicted.prediction)
    assert (band.min(), band.max()) == pytest.approx((predicted.lower.min(), predicted.upper.max()))
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("mean temperature (°F)", "gas use (ccf)")


def test_covariates_are_taken_out_of_the_points(made, axes):
    z = np.random.default_rng(1).normal(size=60)
    study = made(lambda x, noise: x + 50 * z + noise / 9, {"z": z}, x="x", features="z")
    x, adjusted = study.plot("fit", axes).lines[0].get_data()
    assert adjusted == pytest.approx(x + 50 * z.mean(), abs=0.5)


def test_dates_are_ticked_as_dates(made, axes):
    made(columns={"x": pd.date_range("2001-01-01", periods=60, freq="QS")}, x="x").plot("fit", axes)
    axes.figure.draw_without_rendering()
    assert "2008" in [tick.get_text() for tick in axes.get_xticklabels()]


def test_zero_penalty_has_a_place_on_the_log_axis(bills, axes):
    bills.plot("curve", axes, family="ridge")
    ticks = {tick.get_text(): tick.get_position()[0] for tick in axes.get_xticklabels()}
    assert axes.get_xscale() == "log"
    assert 0 < ticks["0"] == axes.lines[0].get_xdata().min()


def test_exploding_degrees_do_not_flatten_the_curve(gas, axes):
    few = gas.head(16)
    curve = fb.cross_validate(fb.Polynomial(), few.temp, few.ccf, 4)
    caption = curve_figures.cv_curve(axes, curve)
    assert axes.get_yscale() == "log"
    assert axes.get_ylim()[1] < 200 * curve.mse.min() < curve.mse.max()
    assert "beyond the scale" in caption.text


def test_a_million_points_are_thinned_but_keep_their_outlier(axes):
    x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
    y[123_456] = 40
    assert "sample" in scatter(axes, x, y)
    drawn = axes.lines[0].get_ydata()
    assert drawn.max() == 40
    assert len(drawn) < 1.1 * MOST_POINTS
    assert len(style.svg(axes.figure)) < 300_000


@pytest.mark.parametrize("name", ["fit", "ridge-path", "test", "profile"])
def test_names_are_not_maths_on_a_callers_axes(made, axes, name):
    labels = {"x": r"_$\nonsense{$", "y": r"$\nonsense{$"}
    made(columns={"z": np.arange(60) % 7}, x="x", features="z", labels=labels).plot(name, axes)
    assert rb"$\nonsense{$" in style.svg(axes.figure)


def ticks(axes):
    axes.figure.draw_without_rendering()
    low, high = axes.get_ylim()
    return [t.get_text() for t in axes.get_yticklabels() if low <= t.get_position()[1] <= high]


@pytest.mark.parametrize(
    ("low", "high", "written"),
    [(4e-7, 3e-6, ["5 × 10⁻⁷", "10⁻⁶", "2 × 10⁻⁶"]), (4e3, 3e4, ["5,000", "10,000", "20,000"])],
)
def test_a_log_axis_keeps_to_one_style(axes, low, high, written):
    log_scale(axes, low, high)
    assert ticks(axes) == written


@pytest.mark.parametrize(
    ("high", "last", "scale"),
    [(2000, "2,000", ""), (8e4, "80,000", ""), (8e8, "800M", ""), (8e14, "8", "× 10¹⁴")],
)
def test_large_ticks_are_written_as_in_the_prose(axes, high, last, scale):
    axes.set_ylim(0, high)
    label(axes, y="price")
    assert (ticks(axes)[-1], axes.yaxis.get_offset_text().get_text()) == (last, scale)


def test_an_exact_fit_has_errors_of_zero_on_a_plain_axis(made, axes):
    made(lambda x, noise: x**2 - 9).plot("curve", axes, family="polynomial")
    assert (axes.get_yscale(), axes.lines[0].get_ydata()[1:].max()) == ("linear", 0)
    assert axes.get_ylim()[1] > axes.lines[0].get_ydata()[0] > 1


def test_years_keep_their_four_digits(axes):
    axes.set_ylim(1950, 2020)
    label(axes, y="year")
    assert ticks(axes)[-1] == "2020"


def test_a_few_huge_rows_do_not_crowd_the_others(made, axes):
    size = np.geomspace(0.1, 5_000, 60)
    made(lambda _, noise: size * np.exp(noise / 9), {"x": size}, x="x").plot("fit", axes)
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("x, log scale", "y, log scale")
