"""Each sentence that has several forms takes the one that the numbers call for."""

from types import SimpleNamespace

import numpy as np
import pytest

import foldbook as fb
from foldbook.datasets import Column
from foldbook.teaching.book import comparisons

X = np.arange(40.0)
NOISE = np.random.default_rng(0).normal(size=40)


def degrees(y, most, folds=5, **rule):
    return fb.cross_validate(fb.Polynomial(range(most + 1)), X, y, folds, **rule)


@pytest.mark.parametrize(
    ("mse", "words"), [(12, "no improvement"), (9.5, "5% of that error, which"), (2, "80% of")]
)
def test_against_the_mean(mse, words):
    assert words in comparisons.against_the_mean("it", mse, 10)


@pytest.mark.parametrize(
    ("y", "most", "words"),
    [
        (NOISE, 12, "that is overfitting"),
        (X**2 + NOISE, 2, "shows no overfitting"),
        (X, 3, "almost as well"),
    ],
)
def test_one_split(y, most, words):
    assert words in comparisons.one_split(degrees(y, most))


def test_winners():
    line, square = degrees(X, 3), degrees(X**2, 3)
    assert "Degree 1 wins with all 2 splits" in comparisons.winners([line, line], "split")
    assert "from 1 to 2; the most successful wins 2" in comparisons.winners(
        [square, line, square], "split"
    )


def test_two_rules():
    line, cubic = degrees(X**3, 1), degrees(X**3, 3)
    assert "both rules" in comparisons.two_rules(line, line, Column("y"))
    assert "from degree 3 to degree 1" in comparisons.two_rules(cubic, line, Column("y"))


def test_few_distinct_x_cap_the_degree():
    fits = comparisons.three_degrees(X % 3, NOISE)
    assert list(fits) == ["degree 1", "degree 2"]
    assert "With 3 distinct values" in comparisons.training_errors(fits, X % 3, NOISE)


@pytest.mark.parametrize(
    ("y", "words"),
    [(5 * abs(X - 10) + NOISE, "the bend removes"), (X + (-1) ** X, "does not help")],
)
def test_chosen_bend(y, words):
    data = SimpleNamespace(predictor=Column("x"), first_bend=20)
    bent, line = (fb.cross_validate(f, X, y, 5) for f in (fb.BentLine([10, 20, 30]), fb.Line()))
    assert words in comparisons.chosen_bend(data, bent, line)


def test_agreement_is_checked_and_not_assumed():
    curve = degrees(X + NOISE, 1)

    def said(mse):
        results = {"mean_test_score": -mse}
        return comparisons.agreement(curve, SimpleNamespace(cv_results_=results, best_index_=1))

    assert "choose the same bend" in said(curve.mse)
    assert "differ" in said(1.01 * curve.mse)


@pytest.mark.parametrize(
    ("width", "signal", "words"), [(2, 1e6, "gains nothing"), (30, 0, "That is a gain of")]
)
def test_gain_from_ridge(width, signal, words):
    columns = np.random.default_rng(1).normal(size=(40, width))
    curve = fb.cross_validate(fb.Ridge(), columns, signal * columns[:, 0] + NOISE, 5)
    assert words in comparisons.gain(curve)


@pytest.mark.parametrize(
    ("choices", "factor", "words"),
    [([1, 1], 1, "costs nothing"), ([0, 1], 0.9, "not in this one"), ([0, 1], 2, "λ = 0 and 1.")],
)
def test_nested_choices(choices, factor, words):
    rotation = SimpleNamespace(choices=np.array(choices), nested_mse=10 * factor)
    assert words in comparisons.nested_choices(rotation, SimpleNamespace(best=1, best_mse=10))
