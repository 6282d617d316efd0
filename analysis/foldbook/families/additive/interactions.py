"""Finding the pairs of predictors that explain what the terms so far have left."""

import numpy as np

from foldbook.core.rows import Array, ratio
from foldbook.families.additive.design import Kind
from foldbook.families.additive.main_effects import MainEffects

#: Pairs are sought among this many predictors, those with the largest effects.
MAX_PARTNERS = 30
#: Screening tries a number's first shapes, and a category's commonest levels.
SCREENED_SHAPES, SCREENED_LEVELS = 3, 12
#: Signal-to-noise ratios at which a pair is tried.
SIGNALS = (3, 15, 100)
#: Twice the log of the likelihood ratio that a pair must reach.
LEAST_EVIDENCE = 1.0
#: A new pair's variance, as a share of the noise's.
FIRST_VARIANCE = 0.02


class Screen:
    """Every pair of the strongest predictors, scored by two matrix products."""

    def __init__(self, main: MainEffects, strength: Array) -> None:
        self.design = main.design
        self.partners = sorted(sorted(main.shapes, key=lambda j: -strength[j])[:MAX_PARTNERS])
        weights = self.design.weights
        self.bases, self.factors, tried, variances = [], [], [], []
        for j in self.partners:
            basis = main.shapes[j].paired
            factor = basis.at(main.values[j])
            means = (factor @ weights / len(weights))[:, None]
            factor -= means
            self.bases.append(basis._replace(shapes=basis.shapes - means))
            self.factors.append(factor)
            count = SCREENED_SHAPES if j in main.numbers else SCREENED_LEVELS
            tried.append(factor[:count])
            variances.append(basis.variances[:count])
        self.tried = np.concatenate(tried)
        self.starts = np.cumsum([0, *map(len, tried[:-1])])
        squares = np.square(self.tried) * self.design.roots
        self.squares = squares @ squares.T
        self.relative = np.outer(*[np.concatenate(variances)] * 2)
        # Predictors with large effects are the likeliest to interact, and to do so strongly.
        share = ratio(strength[self.partners], strength[self.partners].mean()) + 0.1
        self.heredity = np.outer(share, share) / share.mean() ** 2
        self.open = ~np.tri(len(tried), dtype=bool)

    def offer(self, residuals: Array, most: int, rigour: float) -> None:
        """Offer the design its best pairs, given its weighted residuals."""
        design, rows = self.design, len(residuals)
        moments = (self.tried * (residuals * design.roots)) @ self.tried.T
        # The marginal likelihood of each product, as if the products were orthogonal.
        ratios = np.reshape(SIGNALS, (-1, 1, 1)) / rows * self.relative
        damping = 1 + ratios * self.squares
        gains = moments**2 / design.noise * ratios / damping - np.log(damping)
        gains = np.add.reduceat(np.add.reduceat(gains, self.starts, 1), self.starts, 2)
        evidence = np.where(self.open, gains.max(axis=0) + np.log(self.heredity), -np.inf)
        if not (design.kinds == Kind.PAIR).any():
            design.variances[Kind.PAIR] = FIRST_VARIANCE * design.noise
        for best in np.argsort(-evidence.ravel(), kind="stable")[:most]:
            if evidence.flat[best] > LEAST_EVIDENCE * rigour:
                self.open.flat[best] = False
                self._offer(*divmod(int(best), len(evidence)))

    def _offer(self, a: int, b: int) -> None:
        left, right = self.factors[a], self.factors[b]
        self.design.offer(
            (self.partners[a], self.partners[b]),
            (self.bases[a], self.bases[b]),
            lambda which: left[which // len(right)] * right[which % len(right)],
            Kind.PAIR,
            FIRST_VARIANCE * self.design.noise * np.sqrt(self.heredity[a, b]),
        )
