"""From coefficients to a model one can read: without the terms and bends that say nothing."""

from dataclasses import replace

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.families.additive.design import Block
from foldbook.families.additive.effects import Effect, Interaction
from foldbook.families.additive.fit import AdditiveFit
from foldbook.families.additive.knots import needed, outer_slopes
from foldbook.families.additive.main_effects import MANY_ROWS, MainEffects
from foldbook.families.additive.solver import Posterior

#: The weakest terms go, until together they amount to this share of the fit's own variance.
DISPENSABLE = 0.02
#: An interaction also goes if it explains less than this many rows' worth of noise.
FAINT = 1.0
#: A knot goes if the term without it is within this many standard errors.
CURVE_TOLERANCE, PAIR_TOLERANCE = 0.4, 0.7


class Tidier:
    """Reads a posterior, for a y that was divided by `unit`."""

    def __init__(self, main: MainEffects, fitted: Posterior, unit: float) -> None:
        self.main, self.fitted, self.unit = main, fitted, unit
        self.design = design = main.design
        self.rows = len(design.weights)
        self.position = np.full(len(design.sizes), -1)
        self.position[design.built] = np.arange(len(design.built))
        self.straight = {j: at for at, j in enumerate(main.numbers.tolist())}

    def fit(self, rows: Rows) -> AdditiveFit:
        main, fitted, count = self.main, self.fitted, len(self.main.numbers)
        blocks = [block for block in self.design.blocks if block.predictors]
        owned = [self._columns(block) for block in blocks]
        squares = np.append(
            fitted.coefficients[:count] ** 2,
            [self.design.mean_square(own, fitted.coefficients[own]) for own in owned],
        )
        squares[[at for own in owned for at in own[own < count]]] = 0
        # Terms far larger than y cancel one another, and must go on doing so beyond the data.
        caution = 1 / max(squares.sum() / 2, 1)
        paired = np.array([False] * count + [len(block.predictors) == 2 for block in blocks])
        kept, freedom = self._kept(squares, paired), fitted.freedom.sum()

        centres, slopes, errors = np.zeros((3, len(main.values)))
        centres[main.numbers] = main.centres
        per_unit = kept[:count] / main.scales
        slopes[main.numbers] = fitted.coefficients[:count] * self.unit * per_unit
        errors[main.numbers] = np.sqrt(fitted.diagonal()[:count]) * per_unit
        effects, pairs = [], []
        for block, own, keep in zip(blocks, owned, kept[count:], strict=True):
            if keep and len(block.predictors) == 2:
                pairs.append(self._interaction(block, own))
            elif keep:
                effect = self._effect(block, own, caution)
                if effect.input in self.straight and len(effect.knots) == 2:
                    slopes[effect.input] = effect.slopes[0]
                    at_ends = np.sqrt(effect.variances).sum()
                    errors[effect.input] = at_ends / np.ptp(effect.knots)
                else:
                    effects.append(effect)
        parts = (centres, slopes, errors, tuple(effects), tuple(pairs))
        fit = AdditiveFit(0.0, *parts, float(1 + freedom), self.rows, 1.0)
        misses = rows.y - fit.at(main.values.T)
        level, some = rows.row_weights @ misses / rows.row_weights.sum(), rows.sample(MANY_ROWS)
        # Leverages add up to the degrees of freedom.
        weights = some.row_weights * (self.rows / some.row_weights.sum())
        summed = weights @ fit.variance(some.predictors) - 1
        return replace(fit, level=float(level), overlap=float(freedom / max(summed, 1e-3)))

    def _kept(self, squares: Array, paired: Array) -> Array:
        """Which terms stay, given their mean squares."""
        amounts = squares * self.rows / self.design.noise
        order, kept = np.argsort(amounts, kind="stable"), np.empty(len(amounts), bool)
        kept[order] = amounts[order].cumsum() > DISPENSABLE * self.fitted.freedom.sum()
        return kept & ~(paired & (amounts < FAINT))

    def _columns(self, block: Block) -> Array:
        """The positions of a term's columns that were built; a curve's straight part is first."""
        own = self.position[block.span]
        own = own[own >= 0]
        if len(block.predictors) == 1 and block.predictors[0] in self.straight:
            return np.append(self.straight[block.predictors[0]], own)
        return own

    def _error(self, own: Array) -> float:
        """A term's typical standard error."""
        return float(np.sqrt(self.design.noise * self.fitted.freedom[own].sum() / self.rows))

    def _effect(self, block: Block, own: Array, caution: float) -> Effect:
        (j,), (basis,) = block.predictors, block.bases
        knots, shapes = basis.knots, basis.shapes[self.position[block.span] >= 0]
        if j in self.straight:
            at = self.straight[j]
            shapes = np.vstack([(knots - self.main.centres[at]) / self.main.scales[at], shapes])
        shapes = shapes - self.design.means[own, None]
        values = self.fitted.coefficients[own] @ shapes
        variances = self.fitted.variance(own, shapes)
        if j not in self.straight:
            variances[0] += self.fitted.ratios[own].mean()  # An unseen level is a fresh draw.
            return Effect(j, knots, values * self.unit, np.zeros(2), variances)
        keep = needed(knots, values[:, None], CURVE_TOLERANCE * self._error(own))
        knots, values, variances = knots[keep], values[keep], variances[keep]
        outer = outer_slopes(knots, values, variances * self.design.noise, caution)
        return Effect(j, knots, values * self.unit, outer * self.unit, variances)

    def _interaction(self, block: Block, own: Array) -> Interaction:
        first, second = block.bases
        position = self.position[block.span]
        table = np.where(position >= 0, self.fitted.coefficients[position], 0)
        values = first.shapes.T @ table.reshape(len(first.shapes), -1) @ second.shapes
        error = self._error(own)
        rows, columns = (
            needed(basis.knots, along, PAIR_TOLERANCE * error)
            if j in self.straight
            else slice(None)
            for j, basis, along in zip(
                block.predictors, block.bases, (values, values.T), strict=True
            )
        )
        values = values[rows][:, columns] * self.unit
        a, b = block.predictors
        return Interaction(a, b, first.knots[rows], second.knots[columns], values)
