"""All that is learned before a fit: from the training rows, and afresh in each outer fold."""

import logging
from typing import NamedTuple

import numpy as np

from foldbook.core import Array, Family, Folds, Recipe, Rows, Scorer
from foldbook.datasets import Column, Dataset
from foldbook.families.polynomial.family import Polynomial
from foldbook.prepare import EVERY, Index, Preparation, Target
from foldbook.studies.plan import Plan

log = logging.getLogger("foldbook")
SCREEN = Polynomial(degrees=(1, 2, 3))


class Learned(NamedTuple):
    """From one set of rows: the columns, the one that curves are drawn along, and the target."""

    columns: tuple[Column, ...]
    x: str | None
    target: Target


class Recipes:
    """`whole` is learned from all training rows, and `by_split` from each outer split's own.

    The splits share their levels, and so their block summaries: a level that a split's training
    rows lack is a column of zeros there, which no family can tell from an absent one.
    """

    def __init__(self, data: Dataset, plan: Plan) -> None:
        self.data, self.plan = data, plan
        self._rows: dict[object, Rows] = {}
        columns = Preparation.learn(data.cells, plan.train).columns
        target = Target(data.target, data.options.per).learn(data.y[plan.train])
        numbers = tuple(column for column in columns if column.kind != "category")
        self.has_choice_of_x = len(numbers) > 1 and not data.options.x
        picks = np.zeros(1 + len(plan.outer_folds), int)
        if self.has_choice_of_x:
            log.info("Picking the predictor for the curves")
            rows = self.training_rows(Recipe(Preparation(numbers), target))
            picks = np.append(*pick_predictor(rows, list(range(len(numbers))), plan.outer_folds))
        xs = [numbers[pick].name if numbers else None for pick in picks]
        self.whole, *self.by_split = (Learned(columns, x, target) for x in xs)

    def of(self, family: Family) -> tuple[Recipe, list[tuple[Recipe, Recipe]]]:
        """The recipes that `nested_cross_validate` takes."""
        shown = [each._replace(x=self.whole.x) for each in self.by_split]
        pairs = zip(shown, self.by_split, strict=True)
        whole = self._for(family, self.whole)
        self._rows[whole.key] = self.training_rows(whole)
        return whole, [(self._for(family, one), self._for(family, own)) for one, own in pairs]

    def final(self, family: Family) -> Recipe:
        """The choices of the training rows, with all else learned again from every row used."""
        target = self.whole.target.learn(self.data.y)
        return self._for(family, Learned(self.data.columns, self.whole.x, target))

    def trained(self, family: Family) -> Recipe:
        return self._for(family, self.whole)

    def rows(self, recipe: Recipe, index: Index = EVERY) -> Rows:
        return recipe.rows(self.data.cells, self.data.y, self.data.weights, index)

    def training_rows(self, recipe: Recipe) -> Rows:
        return self._rows.get(recipe.key) or self.rows(recipe, self.plan.train)

    def _for(self, family: Family, learned: Learned) -> Recipe:
        """A curve takes covariates only beside an x that the user named, which the mean keeps."""
        columns, named = learned.columns, self.data.options.x
        if family.accepts == "nothing":
            columns = columns[:1] if named else ()
        elif family.accepts == "curve" and not named:
            columns = tuple(column for column in columns if column.name == learned.x)
        coded = family.accepts == "codes" and any(column.levels for column in columns)
        return Recipe(Preparation(columns, coded), learned.target)


def pick_predictor(rows: Rows, columns: list[int], folds: Folds) -> tuple[int, Array]:
    """The best column on all rows, and on each split's training rows: shape (repeats, splits).

    The best has the lowest generalised cross-validation error with a polynomial up to a cubic.
    """
    picks = []
    for partition in folds.partitions:
        train = np.vstack([np.ones(partition.blocks.count, bool), partition.splits[0]])
        sizes = (train @ partition.blocks.sizes)[:, None]
        freedom = np.maximum(1 - (SCREEN.degrees + 1) / sizes, 1e-9)
        errors = []
        for column in columns:
            scorer = Scorer(SCREEN, rows.only(column), partition.blocks, SCREEN.degrees)
            validate = np.vstack([train[1], partition.splits[1]])
            mse = scorer.score(train, validate).train_mse + rows.rounding_mse
            errors.append(np.nan_to_num(mse / freedom**2, nan=np.inf).min(axis=1))
        # Copies of a column tie, and the first of them wins.
        ties = errors <= np.min(errors, axis=0) * (1 + 1e-9)
        picks.append(np.take(columns, np.argmax(ties, axis=0)))
    return int(picks[0][0]), np.array(picks)[:, 1:]
