"""Folds as values: disjoint blocks of rows, and which blocks train and validate in each split."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldbook.core.rows import Array, pieces

# More blocks than this are handled a few at a time, the others merged into one.
MAX_BLOCKS = 40

# The one training set of `Blocks.single`.
WHOLE = np.ones((1, 1), bool)

Splits = tuple[Array, Array]


@dataclass(frozen=True)
class Blocks:
    """Rows dealt into blocks: `labels` has shape (n,) and runs from 0 to `count` − 1."""

    labels: Array
    count: int

    @staticmethod
    def single(n: int) -> "Blocks":
        return Blocks(np.zeros(n, np.uint8), 1)

    @staticmethod
    def of(labels: Array) -> "Blocks":
        """Blocks from labels that are already 0, 1, 2, …"""
        count = int(labels.max()) + 1
        return Blocks(labels.astype(np.min_scalar_type(count), copy=False), count)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.labels, minlength=self.count)

    @cached_property
    def members(self) -> list[Array]:
        """The positions of each block's rows, in order."""
        ends = self.sizes.cumsum().tolist()
        return [self._order[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def _order(self) -> Array:
        """Narrow integers save memory, and wide ones time."""
        order = np.argsort(self.labels, kind="stable")
        return order.astype(np.int32) if 1_000_000 < len(order) < 2**31 else order

    def ends(self, values: Array) -> Array:
        """Each block's lowest and highest value, shape (count, 2)."""
        ordered, starts = values.take(self._order), self.sizes.cumsum() - self.sizes
        return np.array([end.reduceat(ordered, starts) for end in (np.minimum, np.maximum)]).T

    def rows_in(self, chosen: Array) -> Array:
        """The positions of the rows in the blocks that `chosen`, shape (count,), marks."""
        return chosen.take(self.labels).nonzero()[0]


def ranges_of(train: Array, ends: Array) -> Array:
    """The lowest and highest value in each set of blocks, (S, 2), from the blocks' own, (B, 2)."""
    return np.where(train[:, :, None], ends * (1, -1), np.inf).min(axis=1) * (1, -1)


def each_in_turn(available: Array) -> Splits:
    """Validate on each available block, and train on the other available ones."""
    validate = np.eye(len(available), dtype=bool)[available]
    return available & ~validate, validate


@dataclass(frozen=True)
class Partition:
    """Blocks, and the splits made of them.

    Attributes:
        listed: Training and validation masks, each of shape (splits, blocks). None means that
            each block is validated in turn.
        inner: The design's way to split one training mask again, for nested validation.
    """

    blocks: Blocks
    listed: Splits | None = None
    inner: Callable[[Array], Splits] = each_in_turn

    def __len__(self) -> int:
        return self.blocks.count if self.listed is None else len(self.listed[0])

    @cached_property
    def splits(self) -> Splits:
        return self.listed or each_in_turn(np.ones(self.blocks.count, bool))

    @cached_property
    def inner_splits(self) -> Array:
        """Each split's inner masks, shape (2, splits, most, blocks), padded with empty ones."""
        each = [self.inner(train) for train in self.splits[0]]
        most = max(len(train) for train, _ in each) or 1
        masks = np.zeros((2, len(each), most, self.blocks.count), bool)
        for at, (train, validate) in enumerate(each):
            masks[:, at, : len(train)] = train, validate
        return masks

    def in_batches(self, held_out: Array | None = None) -> Iterator["Partition"]:
        """The same splits (or just those that hold out these blocks), with few blocks at once."""
        if held_out is None and (self.listed is not None or self.blocks.count <= MAX_BLOCKS):
            yield self
            return
        held_out = np.arange(self.blocks.count) if held_out is None else held_out
        for piece in pieces(len(held_out), numbers=MAX_BLOCKS - 1):
            count = piece.stop - piece.start
            merged = np.full(self.blocks.count, count)
            merged[held_out[piece]] = np.arange(count)
            blocks = Blocks.of(merged[self.blocks.labels])
            validate = np.eye(count, blocks.count, dtype=bool)
            yield Partition(blocks, (~validate, validate))


@dataclass(frozen=True)
class Folds:
    """A cross-validation design. Iterate over it for (training rows, validation rows).

    Build it once, with `kfold` or another design, and pass it to every model. It also serves as
    `cv=` in scikit-learn.
    """

    partitions: tuple[Partition, ...]

    def __len__(self) -> int:
        return sum(map(len, self.partitions))

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        for partition in self.batches():
            for train, validate in zip(*partition.splits, strict=True):
                yield partition.blocks.rows_in(train), partition.blocks.rows_in(validate)

    def __repr__(self) -> str:
        return f"Folds({len(self)} splits of {self.n_rows} rows)"

    @property
    def n_rows(self) -> int:
        return len(self.partitions[0].blocks.labels)

    @property
    def leaves_one_out(self) -> bool:
        """Whether split i holds out row i and nothing else."""
        first = self.partitions[0]
        return (
            len(self.partitions) == 1
            and first.listed is None
            and first.blocks.count == self.n_rows
            and bool((first.blocks.labels == np.arange(self.n_rows)).all())
        )

    def shares(self, weights: Array | None) -> Array:
        """What each split's MSE is multiplied by, shape (splits, 1).

        A weight cancels from the MSE of a single row, so leave-one-out applies it here.
        """
        if weights is None or not self.leaves_one_out:
            return np.ones((len(self), 1))
        return weights[:, None] / weights.mean()

    def batches(self) -> Iterator[Partition]:
        for partition in self.partitions:
            yield from partition.in_batches()
