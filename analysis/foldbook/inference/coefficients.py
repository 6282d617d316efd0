"""The table of coefficients, from statsmodels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldbook.core.fit import LeastSquaresFit
from foldbook.core.least_squares import RANK_TOLERANCE, triangle
from foldbook.core.rows import Array, Rows, ratio


@dataclass(frozen=True)
class Coefficient:
    """A term of the equation. Its standard error allows for uneven spread (HC3) or clusters.

    It treats the degree, and any bend, as known. Ridge fits and sampled diagnostics have none.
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
    model = OLS(rows.y * root, design[:, kept])
    leverage = model.fit().get_influence().hat_matrix_diag
    if len(rows) <= len(kept):
        return leverage, ()
    covariance: dict[str, Any] = {"cov_type": "HC3" if leverage.max() < 0.999 else "HC1"}
    if units is not None:
        covariance = {"cov_type": "cluster", "cov_kwds": {"groups": units}}
    test = model.fit(use_t=True, **covariance).t_test(
        (fit.to_terms(width) @ undo)[np.ix_(kept, kept)]
    )
    columns = (
        np.ravel(v).tolist() for v in (test.effect, test.sd, *test.conf_int().T, test.pvalue)
    )
    return leverage, tuple(
        Coefficient(terms[j].text, estimate, *((se, (low, high), p) if se > 0 else ()))
        for j, estimate, se, low, high, p in zip(kept, *columns, strict=True)
    )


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
