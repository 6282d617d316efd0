"""Residual diagnostics of a fit, from statsmodels."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, ndtri

from foldbook.core import Array, Fit, LeastSquaresFit, Rows, as_rows, ratio
from foldbook.inference.coefficients import Coefficient, least_squares_table

# Larger data is diagnosed on evenly spaced rows.
MAX_ROWS, MAX_CELLS, MAX_VIF_COLUMNS = 100_000, 3_000_000, 40


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """Arrays have an entry for each of `rows`. A statistic that does not apply is None.

    Attributes:
        coefficients: The table of coefficients, intercept first.
        rows: Positions of the rows diagnosed: all of them, unless the data is very large.
        fitted: The fit's predictions.
        residuals: What is left of y.
        leverage: How far each row's own y moves its prediction, from 0 to 1. All are 0, as
            is `cooks_distance`, for a family that cannot say.
        cooks_distance: How far all the predictions move when the row is left out.
        studentised: Each residual over its standard error from the other rows.
        normal_quantiles: What each studentised residual would be near if errors were normal.
        breusch_pagan: The p-value of Koenker's test that the spread is even.
        durbin_watson: Near 2 for independent errors, lower if neighbouring rows are alike.
        vif: The variance inflation factor of each numeric predictor, if there are several.
    """

    coefficients: tuple[Coefficient, ...]
    rows: Array
    fitted: Array
    residuals: Array
    studentised: Array
    leverage: Array
    cooks_distance: Array
    normal_quantiles: Array
    breusch_pagan: float | None
    durbin_watson: float | None
    vif: dict[str, float]

    @property
    def exact(self) -> bool:
        """Whether the fit leaves nothing but rounding, and so nothing to diagnose."""
        return self.durbin_watson is None


def diagnose(
    fit: Fit,
    x: ArrayLike,
    y: ArrayLike,
    covariates: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Diagnostics:
    """Diagnose a fit on the rows that it was fitted to."""
    coded = bool(fit.preparation and fit.preparation.coded)
    return diagnose_rows(fit, as_rows(x, y, covariates, weights, coded)[0])


def diagnose_rows(
    fit: Fit, rows: Rows, units: Array | None = None, order: Array | None = None
) -> Diagnostics:
    """`units` labels clusters, and `order` sorts the rows in time."""
    # statsmodels takes a second to import, and most work does not need it.
    from statsmodels.regression.linear_model import OLS
    from statsmodels.stats.stattools import durbin_watson

    every_residual = (rows.y - fit.at(rows.predictors)) * np.sqrt(rows.row_weights)
    exact = rows.is_exact(every_residual @ every_residual / rows.row_weights.sum())
    most = min(MAX_ROWS, max(2_000, MAX_CELLS // rows.predictors.shape[1]))
    chosen = np.arange(0, len(rows), -(-len(rows) // most))
    sample, weighted = rows.take(chosen), every_residual[chosen] * (not exact)
    n, terms = len(chosen), fit.terms(rows.inputs)
    coefficients = tuple(Coefficient(term.text, float(term.coefficient)) for term in terms)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # Dependent columns and leverages of 1 are handled here.
        if isinstance(fit, LeastSquaresFit):
            clusters = None if units is None else units[chosen]
            leverage, table = least_squares_table(fit, sample, clusters)
            coefficients = table if n == len(rows) and not exact and table else coefficients
        else:
            known = fit.leverage(sample, n / len(rows))
            leverage = np.zeros(n) if known is None else known
        parameters, slack = leverage.sum(), 1 - leverage
        freedom, testable = n - parameters, slack > 1e-8
        deleted = ratio(weighted**2, slack, testable)
        others = np.maximum(weighted @ weighted - deleted, 1e-12 * deleted)
        variance = others / max(freedom - 1, 1e-9)
        studentised = np.sign(weighted) * np.sqrt(ratio(deleted, variance))
        cooks = ratio(
            deleted * leverage * freedom,
            slack * parameters * (weighted @ weighted),
            testable & (not exact) & (parameters > 0),
        )
        fitted = fit.at(sample.predictors)
        drivers = np.column_stack([np.ones(n), *_drivers(sample, fitted)])
        even = None
        if not exact and drivers.shape[1] > 1:
            even = chdtrc(1, n * max(OLS(weighted**2, drivers, hasconst=True).fit().rsquared, 0))
        vif = _inflation(sample)
    return Diagnostics(
        coefficients=coefficients,
        rows=chosen,
        fitted=fitted,
        residuals=sample.y - fitted,
        studentised=studentised,
        leverage=leverage,
        cooks_distance=cooks,
        normal_quantiles=ndtri((studentised.argsort().argsort() + 0.5) / n),
        breusch_pagan=None if even is None or np.isnan(even) else float(even),
        durbin_watson=None if exact else float(durbin_watson(every_residual[order].ravel())),
        vif=vif,
    )


def _drivers(rows: Rows, fitted: Array) -> list[Array]:
    """What the spread might follow: a single predictor, or else the fitted value."""
    values = rows.x if rows.predictors.shape[1] == 1 else fitted
    return [(values - values.mean()) / values.std()] if np.ptp(values) > 0 else []


def _inflation(rows: Rows) -> dict[str, float]:
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    values = rows.predictors[:: len(rows) // 5_000 + 1]
    numeric = [j for j, each in enumerate(rows.inputs) if each.is_number and np.ptp(values[:, j])]
    if not 2 <= len(numeric) <= min(MAX_VIF_COLUMNS, len(values) - 2):
        return {}
    values = values[:, numeric]
    standard = (values - values.mean(axis=0)) / values.std(axis=0)
    design = np.column_stack([standard, np.ones(len(values))])
    factors = (variance_inflation_factor(design, column) for column in range(len(numeric)))
    return {
        rows.inputs[j].name: float(min(abs(vif), 1e12))
        for j, vif in zip(numeric, factors, strict=True)
    }
