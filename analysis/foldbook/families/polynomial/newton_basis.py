"""A polynomial basis that stays accurate at high degree, on any x.

Each function is the one before times (x − node), where the node is the x at which the one before
is largest (Leja's order). Every value is then a short product with no cancellation, and at most 1
on the data, even for years, timestamps or a far outlier. QR makes the columns orthogonal.
"""

import numpy as np
from numpy.polynomial import polynomial

from foldbook.core.rows import Array

# Beyond this many rows the nodes come from an even sample, with both tails.
SAMPLE = 4096


def leja_nodes(x: Array, degree: int) -> tuple[Array, Array]:
    """Nodes and scales for as many degrees, up to `degree`, as the distinct x allow."""
    if degree == 0:
        return np.empty(0), np.empty(0)
    if len(x) > SAMPLE:
        ordered = np.sort(x)
        distinct = ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])]
        x = np.concatenate(
            [distinct[:256], distinct[:: len(distinct) // SAMPLE + 1], distinct[-256:]]
        )
    nodes, scales = [], []
    values, node = np.ones_like(x), np.sort(x)[len(x) // 2]
    for _ in range(degree):
        values *= x - node
        peak = np.abs(values).argmax()
        if values[peak] == 0:
            break
        nodes.append(node)
        scales.append(1 / abs(values[peak]))
        values *= scales[-1]
        node = x[peak]
    return np.array(nodes), np.array(scales)


def basis(x: Array, nodes: Array, scales: Array, out: Array | None = None) -> Array:
    """The basis functions of degree 1 and up, shape (degree, n)."""
    values = np.subtract(x, nodes[:, None], out=out)
    values *= scales[:, None]
    for degree in range(1, len(nodes)):
        values[degree] *= values[degree - 1]
    return values


def as_powers(weights: Array, nodes: Array, scales: Array, origin: float) -> Array:
    """The coefficients of 1, (x − origin), (x − origin)², … in a weighted sum of the basis."""
    powers, function = np.zeros(len(nodes) + 1), np.ones(1)
    for weight, node, scale in zip(weights, nodes, scales, strict=True):
        function = polynomial.polymul(function, [(origin - node) * scale, scale])
        powers[: len(function)] += weight * function
    return powers
