"""Residual diagnostics of a fit, from statsmodels."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from foldbook.core.arguments import as_rows
from foldbook.core.fit import Fit
from foldbook.core.least_squares import RANK_TOLERANCE
from foldbook.core.rows import Array, Rows, ratio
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
        leverage: How far each row's own y moves its prediction, from 0 to 1.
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
    rows, coding = as_rows(x, y, covariates, weights)
    return diagnose_rows(fit, rows, coding.labels)


def diagnose_rows(
    fit: Fit,
    rows: Rows,
    names: Sequence[str],
    units: Array | None = None,
    order: Array | None = None,
) -> Diagnostics:
    """`units` labels clusters, and `order` sorts the rows in time."""
    # statsmodels takes a second to import, and most work does not need it.
    from statsmodels.stats.diagnostic import het_breuschpagan
    from statsmodels.stats.stattools import durbin_watson

    every_residual = (rows.y - fit.at(rows.predictors)) * np.sqrt(rows.row_weights)
    exact = every_residual @ every_residual <= rows.rounding_mse * rows.row_weights.sum()
    most = min(MAX_ROWS, max(2_000, MAX_CELLS // len(names)))
    chosen = np.arange(0, len(rows), -(-len(rows) // most))
    sample, weighted = rows.take(chosen), every_residual[chosen] * (not exact)
    design, n = fit.design(sample.predictors), len(chosen)
    coefficients = tuple(Coefficient(text, float(value)) for value, text in fit.terms(names))
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # Dependent columns and leverages of 1 are handled here.
        if fit.shrinkage is None:
            clusters = None if units is None else units[chosen]
            leverage, table = least_squares_table(fit, sample, design, names, clusters)
            coefficients = table if n == len(rows) and not exact and table else coefficients
        else:
            leverage = _ridge_leverage(sample, fit.shrinkage * n / len(rows))
        parameters, slack = leverage.sum(), 1 - leverage
        freedom, testable = n - parameters, slack > 1e-8
        deleted = ratio(weighted**2, slack, testable)
        others = np.maximum(weighted @ weighted - deleted, 1e-12 * deleted)
        variance = others / max(freedom - 1, 1e-9)
        studentised = np.sign(weighted) * np.sqrt(ratio(deleted, variance))
        cooks = ratio(
            deleted * leverage * freedom,
            slack * parameters * (weighted @ weighted),
            testable & (not exact),
        )
        fitted = fit.at(sample.predictors)
        drivers = np.column_stack([np.ones(n), *_drivers(sample, fitted)])
        even = None if exact or drivers.shape[1] < 2 else het_breuschpagan(weighted, drivers)[1]
        vif = _inflation(sample, names) if np.count_nonzero(fit.slopes[1:]) else {}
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


def _ridge_leverage(rows: Rows, penalty: float) -> Array:
    share = rows.row_weights / rows.row_weights.sum()
    centred = (rows.predictors - share @ rows.predictors) * (np.ptp(rows.predictors, axis=0) > 0)
    scaled = ratio(centred, np.sqrt(share @ centred**2)) * np.sqrt(share * len(rows))[:, None]
    axes, singular, _ = np.linalg.svd(scaled, full_matrices=False)
    kept = ratio(singular**2, singular**2 + penalty, singular > RANK_TOLERANCE * singular[0])
    return share + axes**2 @ kept


def _drivers(rows: Rows, fitted: Array) -> list[Array]:
    """What the spread might follow: a single predictor, or else the fitted value."""
    values = rows.x if rows.predictors.shape[1] == 1 else fitted
    return [(values - values.mean()) / values.std()] if np.ptp(values) > 0 else []


def _inflation(rows: Rows, names: Sequence[str]) -> dict[str, float]:
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    values = rows.predictors[:: len(rows) // 5_000 + 1]
    numeric = [
        j for j, name in enumerate(names) if not name.startswith("[") and np.ptp(values[:, j])
    ]
    if not 2 <= len(numeric) <= min(MAX_VIF_COLUMNS, len(values) - 2):
        return {}
    values = values[:, numeric]
    design = np.column_stack(
        [(values - values.mean(axis=0)) / values.std(axis=0), np.ones(len(values))]
    )
    factors = (variance_inflation_factor(design, column) for column in range(len(numeric)))
    return {names[j]: float(min(abs(vif), 1e12)) for j, vif in zip(numeric, factors, strict=True)}
