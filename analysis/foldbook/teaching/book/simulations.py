"""Experiments on invented data, where the truth is known. All are seeded."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from foldbook.core.curve import cross_validate
from foldbook.core.designs import kfold
from foldbook.core.fit import Fit
from foldbook.core.nested import nested_on_rows
from foldbook.core.rotation import rotate
from foldbook.core.rows import Array, Rows
from foldbook.families.bent_line.family import BentLine
from foldbook.families.polynomial.family import Line, Polynomial
from foldbook.inference.diagnostics import Diagnostics, diagnose
from foldbook.inference.means import error_estimate

Truth = Callable[[Array], Array]


class TradeOff(NamedTuple):
    """Averages over samples and over the x, with an entry for each degree."""

    degrees: Array
    new_error: Array
    training_error: Array
    squared_bias: Array
    variance: Array


class Curse(NamedTuple):
    """Mean squared errors, averaged over samples."""

    lowest: float
    nested: float
    true: float


def refits(x: Array, truth: Truth, noise: float, degree: int, runs: int) -> list[Fit]:
    """One polynomial for each of `runs` fresh samples at the same x."""
    return [Polynomial(degree).fit(x, y) for y in _samples(x, truth, noise, runs, seed=0)]


def trade_off(x: Array, truth: Truth, noise: float, runs: int) -> TradeOff:
    """Each part is measured on its own, so that their adding up is a finding."""
    seen, fresh = (_samples(x, truth, noise, runs, seed) for seed in (0, 1))
    degrees, parts = np.arange(13), []
    for degree in degrees.tolist():
        # With x fixed, every sample has the same design, so one projection fits them all.
        basis = np.linalg.qr(Polynomial(degree).fit(x, seen[0]).design(x[:, None]))[0]
        fitted = seen @ basis @ basis.T
        misses = (fresh - fitted, seen - fitted, fitted.mean(0) - truth(x), fitted - fitted.mean(0))
        parts.append([np.square(miss).mean() for miss in misses])
    return TradeOff(degrees, *np.transpose(parts))


def winners_curse(n: int, bends: int, runs: int) -> Curse:
    """Choose a bend for pure noise of variance 1, and judge the choice in three ways."""
    random, x = np.random.default_rng(0), np.linspace(0, 1, n)
    family, errors = BentLine(np.linspace(0.2, 0.8, bends)), []
    for seed in range(runs):
        y, folds = random.normal(size=n), kfold(n, seed=seed)
        curve = cross_validate(family, x, y, folds)
        true = 1 + np.square(curve.fit().predict(x)).mean()
        errors.append((curve.best_mse, rotate(family, x, y, folds).nested_mse, true))
    return Curse(*np.mean(errors, axis=0))


def coverage(n: int, runs: int) -> pd.DataFrame:
    """How often three 95% intervals hold a fitted line's true MSE. The noise has variance 1."""
    random, x, rows = np.random.default_rng(0), np.linspace(0, 1, n), []
    noises = {
        "normal": lambda: random.normal(size=n),
        "heavy-tailed": lambda: random.standard_t(5, n) * np.sqrt(3 / 5),
    }
    multiples = 1.96, stdtrit(9, 0.975)  # for ten folds
    for name, noise in noises.items():
        held = []
        for seed in range(runs):
            nested = nested_on_rows(
                Line(), Rows(x[:, None], x + noise()), kfold(n, seed=seed), "min"
            )
            curve, interval = nested.curve, error_estimate(nested.squared_errors).interval
            assert interval is not None
            true = 1 + np.square(curve.fit().predict(x) - x).mean()
            naive = abs(curve.mse[0] - true) <= curve.se[0] * np.array(multiples)
            held.append((*naive, interval[0] <= true <= interval[1]))
        rows.append((name, *np.mean(held, axis=0)))
    return pd.DataFrame(rows, columns=["noise", "folds, 1.96", "folds, Student’s t", "foldbook’s"])


def ailments() -> dict[str, Diagnostics]:
    """A straight line fitted to data with nothing wrong, and with two things wrong."""
    x = np.linspace(0, 1, 80)
    noise = np.random.default_rng(0).normal(0, 0.1, len(x))
    samples = {
        "nothing wrong": x + noise,
        "a missed curve": x + 2 * (x - 0.5) ** 2 + noise / 2,
        "growing spread": x + 2 * x * noise,
    }
    return {name: diagnose(Line().fit(x, y), x, y) for name, y in samples.items()}


def _samples(x: Array, truth: Truth, noise: float, runs: int, seed: int) -> Array:
    return truth(x) + np.random.default_rng(seed).normal(0, noise, (runs, len(x)))
