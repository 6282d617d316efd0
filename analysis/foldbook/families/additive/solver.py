"""Ridge with a penalty for each column, and the REML update of those penalties."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from foldbook.core.rows import Array

#: A column whose prior allows it fewer degrees of freedom than this is left out of a solve.
NEGLIGIBLE = 0.03


class Posterior(NamedTuple):
    """The coefficients that minimise |y − Xb|² + Σ b²/ratios.

    Attributes:
        freedom: Each column's effective degrees of freedom.
        rss: The residual sum of squares.
        active: The columns that were solved for; the others' coefficients are 0.
        root: With `wide`, the active coefficients' covariance over the noise variance is
            diag(ratios) − rootᵀ root. Otherwise it is rootᵀ root.
    """

    coefficients: Array
    freedom: Array
    rss: float
    ratios: Array
    active: Array
    root: Array
    wide: bool

    def diagonal(self) -> Array:
        """The variance of each coefficient, over the noise variance."""
        return self.ratios * (1 - self.freedom).clip(0)

    def leverage(self, columns: Array) -> Array:
        """The hat matrix's diagonal, for the columns that were solved."""
        return self.variance(np.arange(len(columns)), columns)

    def variance(self, columns: Array, shapes: Array) -> Array:
        """The variance of `coefficients[columns] @ shapes`, over the noise variance."""
        solved = self.active[columns]
        position = self.active.cumsum()[columns[solved]] - 1
        shapes = shapes if len(position) == len(shapes) else shapes[solved]
        whitened = self.root[:, position] @ shapes
        explained = np.einsum("kn,kn->n", whitened, whitened)
        if not self.wide:
            return explained
        prior = self.ratios[columns[solved]] @ np.square(shapes)
        return np.maximum(prior - explained, 0)


def solve(columns: Array, gram: Array | None, y: Array, moments: Array, ratios: Array) -> Posterior:
    """`columns` is Xᵀ, shape (m, n), `gram` is XᵀX and `moments` Xᵀy.

    With no `gram` the system is solved over the rows, which is quicker when they are fewer.
    """
    squares = np.einsum("mn,mn->m", columns, columns) if gram is None else gram.diagonal()
    strength = ratios * squares
    active = strength >= min(NEGLIGIBLE, strength.max())
    scale = np.sqrt(ratios[active])
    coefficients, freedom = np.zeros((2, len(ratios)))
    if gram is None:
        scaled = columns[active] * scale[:, None]
        inverse = _inverse_root(scaled.T @ scaled)
        root, whitened = inverse @ scaled.T, inverse @ y
        unit = whitened @ root
        freedom[active] = np.einsum("nm,nm->m", root, root)
        rss = np.square(whitened @ inverse).sum()
    else:
        system = gram.compress(active, axis=0).compress(active, axis=1)
        system *= scale
        system *= scale[:, None]
        root = _inverse_root(system)
        whitened = root @ (moments[active] * scale)
        unit = whitened @ root
        freedom[active] = 1 - np.einsum("km,km->m", root, root)
        rss = y @ y - whitened @ whitened - unit @ unit
    coefficients[active] = unit * scale
    root *= scale
    return Posterior(coefficients, freedom, max(rss, 0.0), ratios, active, root, gram is None)


def _inverse_root(matrix: Array) -> Array:
    """L⁻¹, where L Lᵀ = matrix + I. It overwrites `matrix`."""
    matrix.flat[:: len(matrix) + 1] += 1
    lower, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The additive system is not positive definite.")
    return lapack.dtrtri(lower, lower=True, overwrite_c=True)[0]
