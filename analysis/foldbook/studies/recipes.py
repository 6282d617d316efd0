"""All that is learned before a fit: from the training rows, and afresh in each outer fold."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from foldbook.core import some_of
from foldbook.core.family import Family
from foldbook.core.model import Recipe
from foldbook.core.rows import Array, Rows
from foldbook.datasets import Column, Dataset
from foldbook.prepare.preparation import EVERY, Index, Preparation
from foldbook.prepare.target import Scale, Target
from foldbook.studies.plan import Plan
from foldbook.studies.scale import MAX_ROWS, choose_curve_scales, choose_scale
from foldbook.studies.screening import MOST_OTHERS, pick_predictor

log = logging.getLogger("foldbook")

# x and the scale are chosen on an even sample of about this many rows, or cells.
SAMPLE_ROWS, SAMPLE_CELLS = 20_000, 200_000


class Learned(NamedTuple):
    """From one set of rows.

    Attributes:
        x: The column that curves are drawn along.
        others: Whether the other columns join it as straight terms.
    """

    columns: tuple[Column, ...]
    target: Target
    x: str | None
    others: bool


class Recipes:
    """`whole` is learned from all training rows, and `by_split` from each outer split's own.

    The splits share their levels, and so their block summaries: a level that a split's training
    rows lack is a column of zeros there, which no family can tell from an absent one.
    """

    def __init__(self, data: Dataset, plan: Plan) -> None:
        self.data, self.plan = data, plan
        self._rows: dict[object, Rows] = {}
        self._columns = Preparation.learn(data.cells, plan.train).columns
        numbers = sum(column.kind != "category" for column in data.columns)
        self.choices_of_x = 1 if data.options.x else numbers or 1
        self.has_choice_of_x = self.choices_of_x > 1
        # Along a named x or through time, going beyond the data may be the very point.
        dated = data.times is not None or any(column.kind == "date" for column in data.columns)
        self._is_capped = len(data.columns) > 1 and not (data.options.x or dated)
        log.info("Preparing each fold")
        sets = [np.arange(len(plan.train)), *(train for train, _ in plan.outer_folds)]
        self.whole, *self.by_split = (
            self._learn(plan.train[train], scale)
            for train, scale in zip(sets, self._scales(sets), strict=False)
        )

    def of(self, family: Family) -> tuple[Recipe, list[tuple[Recipe, Recipe]]]:
        """The recipes that `nested_cross_validate` takes."""
        whole, chosen = self.trained(family), self.whole
        self._rows[whole.key] = self.training_rows(whole)
        pairs = []
        for own in self.by_split:
            recipe = shown = self._for(family, own)
            if (own.target.scale, own.x, own.others) != (
                chosen.target.scale,
                chosen.x,
                chosen.others,
            ):
                target = replace(own.target, scale=chosen.target.scale)
                shown = self._for(family, chosen._replace(columns=own.columns, target=target))
            pairs.append((shown, recipe))
        return whole, pairs

    def trained(self, family: Family) -> Recipe:
        return self._for(family, self.whole)

    def final(self, family: Family) -> Recipe:
        """The choices of the training rows, with all else learned again from every row used."""
        target = self.whole.target.learn(self.data.y, self.data.options.limits)
        target = target.capped(self.data.y) if self._is_capped else target
        return self._for(family, self.whole._replace(columns=self.data.columns, target=target))

    def rows(self, recipe: Recipe, index: Index = EVERY) -> Rows:
        return recipe.rows(self.data.cells, self.data.y, self.data.weights, index)

    def training_rows(self, recipe: Recipe) -> Rows:
        return self._rows.get(recipe.key) or self.rows(recipe, self.plan.train)

    def _scales(self, sets: list[Array]) -> Iterator[Scale | None]:
        """Each set's scale, or None if it must wait for that set's fills."""
        data, (first, *others) = self.data, self._columns
        if data.options.scale != "auto":
            return repeat(data.options.scale)
        if others or first.kind == "category" or first.blanks == "flag":
            return repeat(None)
        recipe = Recipe(Preparation(self._columns), Target(data.target))
        return choose_curve_scales(self.rows(recipe, self.plan.train), sets)

    def _learn(self, index: Array, scale: Scale | None) -> Learned:
        data, options = self.data, self.data.options
        columns = tuple(
            replace(column.learned(values[index]), blanks="flag")
            if column.blanks == "flag"
            else column
            for column, values in zip(self._columns, data.values, strict=True)
        )
        target = Target(data.target, options.per).learn(data.y[index], options.limits)
        some = some_of(index, min(max(SAMPLE_CELLS // len(columns), 2_000), SAMPLE_ROWS))
        lowest = target.column.low or 0
        if options.scale == "auto" and lowest < 0:
            scale = "linear"
        if not scale:
            coded = Recipe(Preparation(columns, coded=True), target)
            scale = choose_scale(self.rows(coded, some_of(some, MAX_ROWS)))
        if scale != "linear":
            target = replace(target, scale=scale if lowest > 0 else "sqrt")
            target = target.capped(data.y[index]) if self._is_capped else target
        numbers = tuple(column for column in columns if column.kind != "category")
        if options.x or len(columns) == 1 or not numbers:
            return Learned(columns, target, numbers[0].name if numbers else None, bool(options.x))
        others = options.others == "auto" and len(Preparation(columns).inputs) <= MOST_OTHERS
        rows = self.rows(Recipe(Preparation(columns if others else numbers), target), some)
        position, others = pick_predictor(rows, others)
        return Learned(columns, target, rows.inputs[position].column.name, others)

    def _for(self, family: Family, learned: Learned) -> Recipe:
        """The mean keeps an x that the user named, so that `predict` marks rows beyond it."""
        columns, target = learned.columns, learned.target
        if family.accepts == "nothing":
            columns = columns[:1] if self.data.options.x else ()
            target = replace(target, scale="linear", ceiling=None)
        elif family.accepts == "curve":
            x_first = sorted(columns, key=lambda column: column.name != learned.x)
            columns = tuple(x_first if learned.others else x_first[:1])
        coded = family.accepts == "codes" and any(column.levels for column in columns)
        return Recipe(Preparation(columns, coded), target)
