"""What a hinge would add to the straight part of the model, at any knot.

Between two neighbouring x values the hinge at knot + t is exactly u + t·v, where u is the hinge
at the knot and v is a step. So a few inner products give the best bend in that interval in closed
form (Hudson, 1966).
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from foldbook.core import Array, ratio

# A hinge with less than this share of its length outside the other columns adds nothing.
INDEPENDENT = 1e-11


class Products(NamedTuple):
    """Inner products of u, v and the residual r, after the other columns are taken out."""

    ur: Array
    vr: Array
    uu: Array
    uv: Array
    vv: Array
    tiny: Array

    def length(self, t: Array) -> Array:
        """The squared length of the hinge at knot + t."""
        return self.uu + t * (2 * self.uv + t * self.vv)

    def gain(self, t: Array) -> Array:
        """How much the hinge at knot + t lowers the residual sum of squares."""
        length = self.length(t)
        return ratio((self.ur + t * self.vr) ** 2, length, length > self.tiny)

    def offset(self, width: Array) -> Array:
        """The t from 0 to `width` with the largest gain."""
        divisor = self.ur * self.vv - self.vr * self.uv
        t = ratio(self.vr * self.uu - self.ur * self.uv, divisor, divisor != 0)
        at_start, at_end = ratio(self.ur**2, self.uu, self.uu > self.tiny), self.gain(width)
        return np.where((t > 0) & (t < width), t, width * (at_end > at_start))

    def least_length(self, width: Array) -> Array:
        return self.length(np.clip(ratio(-self.uv, self.vv), 0, width))


class Spans(NamedTuple):
    """Hinges before anything is taken out: weighted sums of 1, u and u² on their side."""

    knots: Array
    sides: Array
    weight: Array
    first: Array
    second: Array

    def overlap(self, other: "Spans") -> tuple[Array, Array, Array, Array]:
        """u·u′, u·v′, v·u′ and v·v′. Hinges on opposite sides point apart and never meet."""
        same, ahead = self.sides == other.sides, self.sides * (other.knots - self.knots)
        weight, first, second = (
            same * np.where(ahead >= 0, theirs, ours)
            for ours, theirs in zip(self[2:], other[2:], strict=True)
        )
        return (
            second + np.abs(ahead) * first,
            -self.sides * (first + np.maximum(ahead, 0) * weight),
            -self.sides * (first + np.maximum(-ahead, 0) * weight),
            weight,
        )


@dataclass(frozen=True)
class Hinges:
    """Hinges at m knots for each of S training sets.

    Attributes:
        spans: Arrays of shape (S, m), stacked as in `Spans`.
        u: Coordinates of u in an orthonormal basis of the other columns, shape (k, S, m).
        v: The same for v.
        residual: u·r and v·r, shape (2, S, m).
    """

    spans: Array
    u: Array
    v: Array
    residual: Array

    def products(self) -> Products:
        _, sides, weight, first, second = self.spans
        return Products(
            ur=self.residual[0],
            vr=self.residual[1],
            uu=second - dot(self.u, self.u),
            uv=-sides * first - dot(self.u, self.v),
            vv=weight - dot(self.v, self.v),
            tiny=INDEPENDENT * second,
        )

    def cross(self, other: "Hinges") -> tuple[Array, Array, Array, Array]:
        """u·u′, u·v′, v·u′ and v·v′, after the other columns are taken out."""
        uu, uv, vu, vv = Spans(*self.spans).overlap(Spans(*other.spans))
        return (
            uu - dot(self.u, other.u),
            uv - dot(self.u, other.v),
            vu - dot(self.v, other.u),
            vv - dot(self.v, other.v),
        )

    def at(self, *index: slice | Array) -> "Hinges":
        """Index the sets and the knots."""
        return Hinges(*(getattr(self, item.name)[(slice(None), *index)] for item in fields(self)))

    def pick(self, flat: Array) -> "Hinges":
        """The hinges at positions in the flattened (S, m) table."""
        arrays = (getattr(self, item.name) for item in fields(self))
        return Hinges(*(array.reshape(len(array), -1).take(flat, axis=1) for array in arrays))

    def given_last(self) -> tuple["Hinges", Array]:
        """Add each set's last hinge to the other columns. Returns the rest, and its gain."""
        rest, last = self.at(slice(None), slice(-1)), self.at(slice(None), slice(-1, None))
        own = last.products()
        scale = np.sqrt(ratio(1.0, own.uu, own.uu > own.tiny))
        along = np.array(last.cross(rest)[:2]) * scale
        u, v = np.concatenate([rest.u, along[:1]]), np.concatenate([rest.v, along[1:]])
        explained = own.ur * scale
        return Hinges(rest.spans, u, v, rest.residual - along * explained), explained[:, 0] ** 2


def dot(left: Array, right: Array) -> Array:
    return np.einsum("k...,k...->...", left, right)
