"""Standard errors of coefficients that hold when the spread varies, or rows come in clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from foldbook.core import WHOLE, Array, Fit, LeastSquaresFit, Rows, pieces, ratio
from foldbook.core.least_squares import RANK_TOLERANCE, project_out, triangle, triangular_factor
from foldbook.inference.means import student

# Effective numbers of rows, or of clusters, behind a coefficient.
ONE_ROW, FEW_ROWS = 1.7, 12


@dataclass(frozen=True)
class Coefficient:
    """A term of the equation. Its standard error allows for uneven spread (HC3) or clusters.

    It treats the degree, and any bend, as known. Penalised fits and sampled diagnostics have none,
    nor has a term that rests on one row.
    """

    term: str
    estimate: float
    se: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None


def least_squares_table(
    fit: LeastSquaresFit, rows: Rows, units: Array | None
) -> tuple[Array, tuple[Coefficient, ...]]:
    """The leverages, and the coefficients of the terms that the rows can tell apart."""
    from statsmodels.regression.linear_model import OLS

    design = fit.design(rows.predictors)
    terms, width = fit.terms(rows.inputs), design.shape[1]
    # Centred and scaled columns keep their accuracy; `to_terms` then undoes both.
    centres = design.mean(axis=0) * (np.arange(width) > 0)
    varies = (np.ptp(design, axis=0) > 0) | (np.arange(width) == 0)
    scales = ratio(1.0, np.abs(design - centres).max(axis=0), varies)
    undo = np.diag(scales)
    undo[0] -= centres * scales
    root = np.sqrt(rows.row_weights)
    design = (design - centres) * scales * root[:, None]
    kept = _independent(design, first=width - (rows.predictors.shape[1] - 1) * (width > 1))
    model = OLS(rows.y * root, design[:, kept], hasconst=True)
    plain = model.fit()
    leverage = np.einsum("nq,qn->n", model.wexog, model.pinv_wexog)
    if len(rows) <= len(kept):
        return leverage, ()
    contrasts = (fit.to_terms(width) @ undo)[np.ix_(kept, kept)]
    pulls = contrasts @ model.pinv_wexog
    sizes = np.abs(pulls).max(axis=1)
    pulls = ratio(pulls, sizes[:, None])  # How far each row's y moves each coefficient.
    estimates, squares = contrasts @ plain.params, pulls**2
    if units is None:
        slack = 1 - leverage
        scores, freedom = pulls * ratio(plain.resid, slack, slack > 1e-8), plain.df_resid
        errors = np.linalg.norm(scores, axis=1)
    else:
        clustered = model.fit(cov_type="cluster", cov_kwds={"groups": units})
        errors = clustered.t_test(ratio(contrasts, sizes[:, None])).sd.ravel()
        squares = np.array([np.bincount(units, each) for each in squares])
        freedom = clustered.df_resid_inference
    # A coefficient that rests on a few rows has their few degrees of freedom, and the fit passes
    # close to them, so its error is at least what the other rows' noise implies.
    support = ratio(squares.sum(axis=1) ** 2, (squares**2).sum(axis=1))
    few = support < FEW_ROWS
    errors = sizes * np.maximum(errors, few * np.sqrt(plain.scale * squares.sum(axis=1)))
    table = []
    for j, estimate, se, count in zip(
        kept, estimates.tolist(), errors.tolist(), support, strict=True
    ):
        own = min(freedom, max(count - 1, 1)) if count < FEW_ROWS else freedom
        if se > 0 and count > ONE_ROW:
            reach, p = student(own) * se, float(2 * stdtr(own, -abs(estimate) / se))
            table.append(
                Coefficient(terms[j].text, estimate, se, (estimate - reach, estimate + reach), p)
            )
        else:
            table.append(Coefficient(terms[j].text, estimate))
    return leverage, tuple(table)


def _independent(design: Array, first: int) -> list[int]:
    """Covariates are tried from the last, so that a category's first level is its baseline."""
    factor = triangle(design)
    basis, kept = np.empty((0, len(factor))), []
    for j in [*range(first), *range(design.shape[1] - 1, first - 1, -1)]:
        rest = factor[:, j] - basis.T @ (basis @ factor[:, j])
        if np.linalg.norm(rest) > RANK_TOLERANCE * np.linalg.norm(factor[:, j]):
            basis = np.vstack([basis, rest / np.linalg.norm(rest)])
            kept.append(j)
    return sorted(kept)


class Sandwich(NamedTuple):
    """Each contrast's standard error, degrees of freedom, and error per unit of even noise."""

    se: Array
    freedom: Array
    unit_se: Array


def sandwich(
    fit: Fit, rows: Rows, jacobian: Callable[[Rows], Array], contrasts: Array, units: Array | None
) -> Sandwich:
    """HC3 variances of `contrasts` (m, q) of parameters whose derivatives have shape (q, n)."""
    factor = triangular_factor(rows, lambda part: np.vstack([jacobian(part), part.y]))
    whitening = project_out(factor[None], WHOLE, contrasts.shape[1]).whitening[0]
    directions = contrasts @ whitening
    sizes = np.abs(directions).max(axis=1)  # Taken out, or their fourth powers could overflow.
    directions = ratio(directions, sizes[:, None])
    rss = 0.0
    variance, fourth = np.zeros((2, len(contrasts)))
    clustered = np.zeros((2, len(contrasts), 0 if units is None else int(units.max()) + 1))
    for piece in pieces(len(rows), contrasts.shape[1], max(1 << 16, clustered.size)):
        part = rows.take(piece)
        root = np.sqrt(part.row_weights)
        axes = whitening.T @ jacobian(part) * root
        slack, pull = 1 - np.einsum("qn,qn->n", axes, axes), directions @ axes
        residuals = root * (part.y - fit.at(part.predictors))
        scores, rss = pull * ratio(residuals, slack, slack > 1e-8), rss + residuals @ residuals
        pull *= pull
        if units is None:
            variance += np.einsum("mn,mn->m", scores, scores)
            fourth += np.einsum("mn,mn->m", pull, pull)
        else:
            for sums, values in zip(clustered, (scores, pull), strict=True):
                sums += [np.bincount(units[piece], v, sums.shape[1]) for v in values]
    count, unit_variance = len(rows), (directions**2).sum(axis=1)
    if units is not None:
        count = int(np.count_nonzero(np.bincount(units)))
        variance, fourth = (clustered**2).sum(axis=2)
        variance *= count / max(count - 1, 1)
    # Satterthwaite: a contrast that rests on a few rows has few degrees of freedom.
    most = min(count - 1, len(rows) - contrasts.shape[1])
    freedom = np.minimum(ratio(unit_variance**2, fourth), most)
    # The fit can pass through those few rows, so the overall noise counts as two more of them.
    pooled = unit_variance * rss / max(len(rows) - contrasts.shape[1], 1)
    variance = np.maximum(variance, (freedom * variance + 2 * pooled) / (freedom + 2))
    return Sandwich(sizes * np.sqrt(variance), freedom, sizes * np.sqrt(unit_variance))
