"""Picking the predictor that curves are drawn along, and whether the others join it."""

import numpy as np

from foldbook.core.rows import Array, Rows, ratio

# Straight terms beside a curve are tried up to so many, and with so many rows to each.
MOST_OTHERS, ROWS_EACH = 40, 4
_PARAMETERS = np.array([[2], [3], [4]])


def pick_predictor(rows: Rows, others: bool) -> tuple[int, bool]:
    """The position of the best number among the inputs, and whether it wants the other inputs.

    The best has the lowest generalised cross-validation error with a polynomial up to a cubic.
    The others, if allowed, must pay for themselves by the Bayesian information criterion.
    """
    numbers = np.flatnonzero([each.is_number for each in rows.inputs])
    root, n = np.sqrt(rows.row_weights / rows.row_weights.sum()), len(rows)
    centred = rows.predictors - root**2 @ rows.predictors
    scaled = ratio(centred, np.abs(centred).max(axis=0), np.ptp(rows.predictors, axis=0) > 0)
    y = (rows.y - root**2 @ rows.y) * root
    y, columns = y / (np.abs(y).max() or 1), scaled[:, numbers]
    powers = np.array([columns, columns**2, columns * columns * columns]) * root[:, None]

    def best(basis: Array) -> tuple[int, float, int]:
        """The column, its residual sum of squares and its parameters, beside orthonormal ones."""
        left = _residual_squares(basis, powers, y) + 1e-20 * (y @ y)
        counts = _PARAMETERS + max(basis.shape[1] - 2, 0)
        scores = left / np.maximum(1 - counts / n, 1e-9) ** 2
        # Copies of a column tie, and the first of them wins.
        column = int(np.argmax(scores.min(axis=0) <= scores.min() * (1 + 1e-9)))
        degree = scores[:, column].argmin()
        return int(numbers[column]), left[degree, column], counts[degree, 0]

    alone, error, count = best(root[:, None])
    if not (others and 1 < len(rows.inputs) <= min(MOST_OTHERS, n / ROWS_EACH)):
        return alone, False
    axes, singular, _ = np.linalg.svd(np.column_stack([root, scaled * root[:, None]]), False)
    together, joint_error, joint_count = best(axes[:, singular > 1e-7 * singular[0]])
    pays = joint_error * n ** (joint_count / n) < error * n ** (count / n)
    return (together, True) if pays else (alone, False)


def _residual_squares(basis: Array, powers: Array, y: Array) -> Array:
    """What is left of y by each column's line, quadratic and cubic: shape (3, columns)."""
    rest = (y - basis @ (basis.T @ y))[:, None]
    taken: list[Array] = []
    left = []
    for power in powers:
        axis = power - basis @ (basis.T @ power)
        for earlier in taken:
            axis -= earlier * _dot(earlier, axis)
        length = _dot(axis, axis)
        taken.append(ratio(axis, np.sqrt(length), length > 1e-14 * _dot(power, power)))
        rest = rest - taken[-1] * (taken[-1] * rest).sum(axis=0)
        left.append(_dot(rest, rest))
    return np.array(left)


def _dot(one: Array, other: Array) -> Array:
    return np.einsum("np,np->p", one, other)
