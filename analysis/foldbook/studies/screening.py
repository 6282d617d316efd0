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
    values = np.ascontiguousarray(rows.predictors.T)
    varying = np.ptp(values, axis=1, keepdims=True) > 0
    values = values - (values @ root**2)[:, None]
    values = ratio(values, np.abs(values).max(axis=1, keepdims=True), varying)
    y = (rows.y - root**2 @ rows.y) * root
    y, columns = y / (np.abs(y).max() or 1), values[numbers]
    powers = [columns * root]
    for _ in range(2):
        powers.append(powers[-1] * columns)

    def best(basis: Array) -> tuple[int, float, int]:
        """The column, its residual sum of squares and its parameters, beside orthonormal ones."""
        left = _residual_squares(basis, powers, y) + 1e-20 * (y @ y)
        counts = _PARAMETERS + max(len(basis) - 2, 0)
        scores = left / np.maximum(1 - counts / n, 1e-9) ** 2
        # Copies of a column tie, and the first of them wins.
        column = int(np.argmax(scores.min(axis=0) <= scores.min() * (1 + 1e-9)))
        degree = scores[:, column].argmin()
        return int(numbers[column]), left[degree, column], counts[degree, 0]

    alone, error, count = best(root[None])
    if not (others and 1 < len(rows.inputs) <= min(MOST_OTHERS, n / ROWS_EACH)):
        return alone, False
    axes, singular, _ = np.linalg.svd(np.vstack([root, values * root]).T, False)
    together, joint_error, joint_count = best(axes.T[singular > 1e-7 * singular[0]])
    pays = joint_error * n ** (joint_count / n) < error * n ** (count / n)
    return (together, True) if pays else (alone, False)


def _residual_squares(basis: Array, powers: list[Array], y: Array) -> Array:
    """What is left of y by each column's line, quadratic and cubic: shape (3, columns)."""
    rest = y - basis @ y @ basis
    taken: list[Array] = []
    left = []
    for power in powers:
        axis = np.dot(power @ basis.T, basis)
        np.subtract(power, axis, out=axis)
        for earlier in taken:
            axis -= earlier * np.vecdot(earlier, axis)[:, None]
        length = np.vecdot(axis, axis)
        axis *= ratio(1, np.sqrt(length), length > 1e-14 * np.vecdot(power, power))[:, None]
        taken.append(axis)
        rest = rest - axis * np.vecdot(axis, rest)[:, None]
        left.append(np.vecdot(rest, rest))
    return np.array(left)
