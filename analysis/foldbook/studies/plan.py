"""Which rows test, and how the others are folded, given the options and the size of the data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from foldbook.core import MAX_BLOCKS, Array, Blocks, Folds, Partition, designs
from foldbook.datasets import Dataset
from foldbook.errors import FoldbookError

SMALL, FEW_GROUPS, FEWEST_TRAINING_ROWS, DEFAULT_FOLDS = 30, 8, 6, 10


@dataclass(frozen=True, eq=False)
class Plan:
    """A study's design.

    Attributes:
        design: "leave-one-out" holds out single rows. "grouped" with `k` equal to the number of
            training groups leaves one group out.
        train: Positions among the rows used. Folds refer to positions within this.
        small: Whether the data is so small that the default is no test set.
        units: For each row used, the group or run of time that it belongs to. None when rows
            are independent.
        asked: How many test rows were asked for. Whole groups or tied times may not allow it.
    """

    design: Literal["shuffled", "leave-one-out", "grouped", "forward"]
    train: Array
    test: Array
    k: int
    repeats: int
    fold_seed: int
    small: bool
    units: Array | None
    times: Array | None
    asked: int = 0

    @property
    def is_random(self) -> bool:
        """Whether another seed would deal other folds."""
        return self.design != "forward" and self.k < self.training_units

    @cached_property
    def training_units(self) -> int:
        return len(self.train) if self.units is None else len(np.unique(self.units[self.train]))

    @cached_property
    def folds(self) -> Folds:
        """The folds of the cross-validation curves."""
        if self.design == "leave-one-out":
            return designs.leave_one_out(len(self.train))
        return self.deal(self.k, self.fold_seed, self.repeats)

    @property
    def outer_k(self) -> int:
        """Nesting squares the work, so very many folds give way to ten for the comparison."""
        return self.k if self.k <= MAX_BLOCKS else DEFAULT_FOLDS

    @cached_property
    def outer_folds(self) -> Folds:
        """The folds on which families are compared."""
        if self.outer_k != self.k:
            return self.deal(self.outer_k, self.fold_seed, self.repeats)
        if self.k == 2 and self.design != "forward":
            return Folds(tuple(map(self._in_thirds, self.folds.partitions)))
        return self.folds

    def deal(self, k: int, seed: int, repeats: int = 1) -> Folds:
        """Folds of the training rows, in this design."""
        if self.times is not None:
            return designs.forward_folds(self.times[self.train], k)
        if self.units is not None:
            return designs.group_kfold(self.units[self.train], k, seed=seed, repeats=repeats)
        return designs.kfold(len(self.train), k, seed=seed % 2**32, repeats=repeats)

    def blocks_of_all_rows(self, most: int) -> Blocks:
        """Test rows too, in blocks that keep each unit whole."""
        n = len(self.train) + len(self.test)
        if self.units is None:
            return designs.kfold(n, min(most, n), seed=self.fold_seed).partitions[0].blocks
        count = int(self.units.max()) + 1
        return Blocks.of(self.units * min(most, count) // count)

    def _in_thirds(self, halves: Partition) -> Partition:
        """Half of the rows is a single block, which would leave nothing to tune on."""
        unit = np.arange(len(self.train)) if self.units is None else self.units[self.train]
        half = halves.blocks.labels.astype(int)
        rank = np.unique(half * (unit.max() + 1) + unit, return_inverse=True)[1]
        present, labels = np.unique(3 * half + rank % 3, return_inverse=True)
        validate = present // 3 == np.arange(2)[:, None]
        return Partition(Blocks.of(labels), (~validate, validate))


def make_plan(data: Dataset) -> Plan:
    options, n = data.options, len(data)
    small = n < SMALL or (data.groups is not None and data.groups.max() + 1 < FEW_GROUPS)
    size = (0 if small else 0.2) if options.test_size is None else options.test_size
    if size == 0:
        train, test = np.arange(n), np.arange(0)
    elif data.groups is not None:
        train, test = designs.hold_out_groups(data.groups, size, seed=options.seed)
    elif data.times is not None:
        train, test = designs.hold_out_latest(data.times, size)
    else:
        train, test = designs.train_test_split(n, size, seed=options.seed)
    if len(train) < FEWEST_TRAINING_ROWS:
        raise FoldbookError(
            f"The test set leaves {len(train)} of {n} rows to train on, and "
            f"{FEWEST_TRAINING_ROWS} are needed. Lower --test-size, or set it to 0."
        )
    if np.ptp(data.y[train]) == 0:
        raise FoldbookError("y does not vary in the training rows. Try --test-size 0.")

    design: Literal["shuffled", "leave-one-out", "grouped", "forward"] = "shuffled"
    units, most, noun = None, len(train), "training rows"
    if data.groups is not None:
        design, units = "grouped", data.groups.astype(np.intp)
        most, noun = len(np.unique(units[train])), "training groups"
    elif data.times is not None:
        design, units = "forward", _runs_of_time(data.times)
        most, noun = min(len(np.unique(data.times[train])) // 2, MAX_BLOCKS), "possible periods"
    by_default = options.folds is None and n < SMALL and options.repeats == 1
    k = most if options.folds == "loo" or by_default else options.folds or min(DEFAULT_FOLDS, most)
    if not 2 <= int(k) <= most:
        raise FoldbookError(
            f"{max(int(k), 2)} folds need at least that many {noun}, and there are {most}. "
            "Use fewer --folds, a smaller --test-size or more data."
        )
    if design == "shuffled" and k == most and options.repeats == 1:
        design = "leave-one-out"
    asked = designs.asked_count(n, size)
    seed = options.seed if options.fold_seed is None else options.fold_seed
    return Plan(
        design, train, test, int(k), options.repeats, seed, bool(small), units, data.times, asked
    )


def _runs_of_time(times: Array) -> Array:
    """Runs long enough to hold most correlation between neighbours, yet numerous."""
    moment = designs.label_codes(times, "times")
    count = int(moment.max()) + 1
    return moment * min(count, max(12, round(count**0.6))) // count
