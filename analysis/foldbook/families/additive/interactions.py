"""Finding the pairs of predictors that explain what the terms so far have left."""

import numpy as np

from foldbook.core.rows import Array, pieces, ratio
from foldbook.families.additive.basis import Places, at_places, locate
from foldbook.families.additive.design import Kind
from foldbook.families.additive.main_effects import MainEffects

#: Pairs are sought among this many predictors, those with the largest effects.
MAX_PARTNERS = 30
#: Screening tries a number's first shapes, and a category's commonest levels.
SCREENED_SHAPES, SCREENED_LEVELS = 3, 12
#: Signal-to-noise ratios at which a pair is tried.
SIGNALS = (3, 15, 100)
#: Twice the log of the odds that a pair must reach. Its penalty then decides how much it says.
LEAST_EVIDENCE = -5.0
#: How far those odds favour pairs of strong predictors.
HEREDITY = 3
#: A new pair's variance, as a share of the noise's.
FIRST_VARIANCE = 0.02


class Screen:
    """Every pair of the strongest predictors, scored by two matrix products."""

    def __init__(self, main: MainEffects, strength: Array) -> None:
        self.main, self.design = main, main.design
        self.partners = sorted(sorted(main.shapes, key=lambda j: -strength[j])[:MAX_PARTNERS])
        self.bases, self.finer, tried, variances = [], [], [], []
        for j in self.partners:
            # On the finer knots the rows' places are known already.
            (alone, basis), places = main.shapes[j], main.places[j]
            finer = at_places(basis.shapes, locate(basis.knots, alone.knots))
            means = (finer @ _knot_shares(places, self.design.weights, len(alone.knots)))[:, None]
            self.bases.append(basis._replace(shapes=basis.shapes - means))
            self.finer.append(finer - means)
            count = SCREENED_SHAPES if j in main.numbers else SCREENED_LEVELS
            tried.append(at_places(self.finer[-1][:count], places))
            variances.append(basis.variances[:count])
        self.factors: dict[int, Array] = {}
        self.tried = np.concatenate(tried)
        self.starts = np.cumsum([0, *map(len, tried[:-1])])
        self.squares = sum(
            (squares := np.square(self.tried[:, piece]) * self.design.roots[piece]) @ squares.T
            for piece in pieces(*self.tried.T.shape)
        )
        self.relative = np.outer(*[np.concatenate(variances)] * 2)
        # Predictors with large effects are the likeliest to interact, and to do so strongly.
        share = ratio(strength[self.partners], strength[self.partners].mean()) + 0.1
        self.heredity = np.outer(share, share) / share.mean() ** 2
        self.open = ~np.tri(len(tried), dtype=bool)

    def offer(self, residuals: Array, most: int, rigour: float) -> None:
        """Offer the design its best pairs, given its weighted residuals."""
        design, rows = self.design, len(residuals)
        weighted = residuals * design.roots
        moments = sum(
            (self.tried[:, piece] * weighted[piece]) @ self.tried[:, piece].T
            for piece in pieces(rows, len(self.tried))
        )
        # The marginal likelihood of each product, as if the products were orthogonal.
        ratios = np.reshape(SIGNALS, (-1, 1, 1)) / rows * self.relative
        damping = 1 + ratios * self.squares
        gains = moments**2 / design.noise * ratios / damping - np.log(damping)
        gains = np.add.reduceat(np.add.reduceat(gains, self.starts, 1), self.starts, 2)
        gains = np.where(self.open, gains.max(axis=0), -np.inf)
        evidence = gains + HEREDITY * np.log(self.heredity)
        # A pair starts at the variance that it seems to explain, or at a share of what is left.
        shares = np.maximum(gains / rows, 0)
        first = FIRST_VARIANCE * design.noise * max(1 - shares.max(), FIRST_VARIANCE)
        variances = np.maximum(first * np.sqrt(self.heredity), shares * design.noise)
        if not (design.kinds == Kind.PAIR).any():
            design.variances[Kind.PAIR] = first
        for best in np.argsort(-evidence.ravel(), kind="stable")[:most]:
            if evidence.flat[best] > LEAST_EVIDENCE + rigour - 1:
                self.open.flat[best] = False
                self._offer(*divmod(int(best), len(evidence)), variances.flat[best])

    def _offer(self, a: int, b: int, variance: float) -> None:
        for at in {a, b} - self.factors.keys():
            self.factors[at] = at_places(self.finer[at], self.main.places[self.partners[at]])
        left, right = self.factors[a], self.factors[b]
        self.design.offer(
            (self.partners[a], self.partners[b]),
            (self.bases[a], self.bases[b]),
            lambda which: left[which // len(right)] * right[which % len(right)],
            Kind.PAIR,
            variance,
        )


def _knot_shares(places: Places, weights: Array, count: int) -> Array:
    """Each knot's share of the rows, so that a shape's mean is a sum over its knots."""
    left, along = places
    beyond = np.bincount(left, weights * along, count)
    shares = np.bincount(left, weights, count) - beyond
    shares[1:] += beyond[:-1]
    return shares / len(weights)
