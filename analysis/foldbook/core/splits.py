"""Setting rows aside for a test."""

import math
from typing import NamedTuple

import numpy as np

from foldbook.core.designs import label_codes, shuffles
from foldbook.core.rows import Array
from foldbook.errors import FoldbookError


class Split(NamedTuple):
    """The positions of the training rows and of the test rows."""

    train: Array
    test: Array


class ThreeWaySplit(NamedTuple):
    """The positions of the training, validation and test rows."""

    train: Array
    validate: Array
    test: Array


def train_test_split(n: int, test_size: float = 0.2, *, seed: int = 0) -> Split:
    """Hold out a count or a fraction of n rows: the ones that scikit-learn would, in its order.

    >>> train, test = train_test_split(5, test_size=2)
    >>> train.tolist(), test.tolist()
    ([1, 3, 4], [2, 0])
    """
    held = _test_count(n, test_size)
    (order,) = shuffles(n, seed)
    return Split(order[held:], order[:held])


def train_validate_test_split(
    n: int,
    fractions: tuple[float, float, float] = (0.6, 0.2, 0.2),
    *,
    seed: int = 0,
    repeats: int = 1,
) -> list[ThreeWaySplit]:
    """Shuffle n rows into training, validation and test sets, `repeats` times."""
    if len(fractions) != 3 or min(fractions) <= 0 or not math.isclose(sum(fractions), 1):
        raise FoldbookError(f"fractions must be 3 positive numbers that sum to 1, not {fractions}.")
    validated, tested = (max(1, round(share * n)) for share in fractions[1:])
    if validated + tested >= n:
        raise FoldbookError(f"Fractions {fractions} of {n} rows leave none to train on.")
    orders = shuffles(n, seed, repeats)
    return [ThreeWaySplit(*np.split(order, [tested, tested + validated])[::-1]) for order in orders]


def hold_out_groups(groups: Array, test_size: float, *, seed: int = 0) -> Split:
    """Hold out whole groups, in a shuffled order, until the test set is large enough."""
    group = label_codes(groups, "groups")
    return _hold_out_first(shuffles(group.max() + 1, seed)[0][group], test_size)


def hold_out_latest(times: Array, test_size: float) -> Split:
    """Hold out the latest rows. Rows with the same time stay together."""
    return _hold_out_first(label_codes(-times, "times"), test_size)


def _hold_out_first(rank: Array, test_size: float) -> Split:
    last = np.searchsorted(np.bincount(rank).cumsum(), _test_count(len(rank), test_size))
    return Split(np.flatnonzero(rank > last), np.flatnonzero(rank <= last))


def _test_count(n: int, test_size: float) -> int:
    held = math.ceil(test_size * n) if 0 < test_size < 1 else test_size
    if not 0 <= held < n or held != int(held):
        raise FoldbookError(
            f"The test size must be a fraction below 1 or a count below the {n} rows, "
            f"not {test_size}."
        )
    return int(held)
