"""Ways to fold rows and to set some aside. The same seed gives the same rows as scikit-learn."""

import math
import threading
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.arguments import as_count, as_numbers
from foldbook.core.folds import Blocks, Folds, Partition, Splits
from foldbook.core.rows import Array
from foldbook.errors import FoldbookError

# Making a generator costs as much as cross-validating a small table, so one is reseeded.
_RANDOM, _LOCK = np.random.RandomState(), threading.Lock()


def shuffles(n: int, seed: int, repeats: int = 1) -> list[Array]:
    """Successive permutations of 0, …, n − 1 from `numpy.random.RandomState(seed)`."""
    with _LOCK:
        _RANDOM.seed(as_count(seed, "seed", 0))
        return [_RANDOM.permutation(n) for _ in range(as_count(repeats, "repeats", 1, 1_000))]


def kfold(n: int, k: int = 10, *, seed: int = 0, shuffle: bool = True, repeats: int = 1) -> Folds:
    """Deal n rows into k folds, as scikit-learn's `KFold` and `RepeatedKFold` do.

    >>> [validate.tolist() for _, validate in kfold(5, k=2, shuffle=False)]
    [[0, 1, 2], [3, 4]]
    """
    n = as_count(n, "The number of rows", 2)
    k = as_count(k, f"With {n} rows, k", 2, n)
    in_order = _runs(n, k)
    if not shuffle:
        if repeats != 1:
            raise FoldbookError("Unshuffled folds are the same every time, so they cannot repeat.")
        return Folds((Partition(Blocks(in_order, k)),))
    partitions = []
    for order in shuffles(n, seed, repeats):
        labels = np.empty_like(in_order)
        labels[order] = in_order
        partitions.append(Partition(Blocks(labels, k)))
    return Folds(tuple(partitions))


def leave_one_out(n: int) -> Folds:
    """Hold out each of n rows in turn."""
    return kfold(n, n, shuffle=False)


def group_kfold(groups: ArrayLike, k: int = 10, *, seed: int = 0, repeats: int = 1) -> Folds:
    """Deal whole groups into k folds, so that no group both trains and validates."""
    group = label_codes(groups, "groups")
    count = int(group.max()) + 1
    k = as_count(k, f"With {count} groups, k", 2, count)
    dealt = kfold(count, k, seed=seed, repeats=repeats)
    return Folds(tuple(Partition(Blocks(p.blocks.labels[group], k)) for p in dealt.partitions))


def forward_folds(times: ArrayLike, k: int = 10) -> Folds:
    """Cut the later half of the times into k periods, and predict each from all that came before.

    Rows with the same time stay together.
    """
    moment = label_codes(as_numbers(times, "times"), "times")
    count = int(moment.max()) + 1
    k = as_count(k, f"With {count} distinct times, k", 1, count // 2)
    later = count // 2
    period = np.concatenate([_runs(count - later, k), k + _runs(later, k)])
    splits = _later_half_in_turn(np.ones(2 * k, bool))
    return Folds((Partition(Blocks.of(period[moment]), splits, _later_half_in_turn),))


def as_folds(folds: Any, predictors: Array, y: Array) -> Folds:
    """Folds from a `Folds`, a number k, fold labels, a splitter or (train, validate) pairs."""
    n = len(y)
    if isinstance(folds, int | np.integer):
        return kfold(n, int(folds))
    if hasattr(folds, "get_n_splits"):
        try:
            folds = list(folds.split(predictors, y))
        except ValueError as error:
            raise FoldbookError(
                f"{error} If the splitter needs groups, pass list(splitter.split(x, y, groups))."
            ) from None
    if isinstance(folds, str) or not isinstance(folds, Iterable):
        raise FoldbookError(f"folds must be Folds, fold labels or a splitter, not {folds!r}.")
    if not isinstance(folds, Folds):
        given = folds if hasattr(folds, "dtype") else list(folds)
        if isinstance(given, list) and given and isinstance(given[0], tuple | list):
            return _from_pairs(given, n)
        folds = Folds((Partition(Blocks.of(label_codes(given, "Fold labels"))),))
        if len(folds) < 2:
            raise FoldbookError("Fold labels must name at least 2 folds, but all are the same.")
    if folds.n_rows != n:
        raise FoldbookError(f"The folds cover {folds.n_rows} rows, but the data has {n}.")
    return folds


def label_codes(labels: Any, name: str) -> Array:
    """0 for the lowest label, 1 for the next, and so on."""
    array = np.asarray(labels)
    if array.ndim != 1 or len(array) == 0 or (array != array).any():
        raise FoldbookError(f"{name} must be one value for each row, with none missing.")
    return np.unique(array.astype(str) if array.dtype == object else array, return_inverse=True)[1]


def _runs(n: int, k: int) -> Array:
    """Labels for k runs of nearly equal length, the longer ones first."""
    return np.arange(k, dtype=np.min_scalar_type(k)).repeat(n // k + (np.arange(k) < n % k))


def _later_half_in_turn(available: Array) -> Splits:
    count = int(available.sum())
    validated, block = np.arange((count + 1) // 2, count)[:, None], np.arange(len(available))
    return block < validated, block == validated


def _from_pairs(pairs: list[Any], n: int) -> Folds:
    """Each pair is a partition of its own, unless together they are plain k-fold."""
    roles, fold = [], np.full(n, -1)
    for number, (train, validate) in enumerate(pairs):
        role = np.zeros(n, np.uint8)
        try:
            role[np.asarray(train)] += 1
            role[np.asarray(validate)] += 2
        except IndexError:
            raise FoldbookError(f"Split {number} names rows that the {n} rows lack.") from None
        if role.max() != 2 or not (role == 1).any():
            raise FoldbookError(
                f"Split {number} needs training rows and validation rows, with none in both."
            )
        roles.append(role)
        fold[role == 2] = number
    if fold.min() >= 0 and all((role == 1 + (fold == i)).all() for i, role in enumerate(roles)):
        return Folds((Partition(Blocks.of(fold)),))
    partitions = []
    for role in roles:
        present, labels = np.unique(role, return_inverse=True)
        partitions.append(Partition(Blocks.of(labels), (present[None] == 1, present[None] == 2)))
    return Folds(tuple(partitions))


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
    held = asked_count(n, test_size)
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
    """Hold out whole groups in a shuffled order, passing over any that would overfill the set."""
    group = label_codes(groups, "groups")
    sizes, wanted = np.bincount(group), asked_count(len(group), test_size)
    tested, count = np.zeros(len(sizes), bool), 0
    spare = len(sizes) - min(len(sizes) // 3, 5)  # The others must still make folds.
    for each in shuffles(len(sizes), seed)[0].argsort().tolist():
        if spare and count < wanted and count + sizes[each] <= 1.25 * wanted:
            tested[each], count, spare = True, count + sizes[each], spare - 1
    smallest = np.where(tested, len(group), sizes).argmin()
    tested[smallest] |= spare > 0 and abs(count + sizes[smallest] - wanted) < wanted - count
    return Split(np.flatnonzero(~tested[group]), np.flatnonzero(tested[group]))


def hold_out_latest(times: Array, test_size: float) -> Split:
    """Hold out the latest rows. Rows with the same time stay together, so there may be none."""
    rank, wanted = label_codes(-times, "times"), asked_count(len(times), test_size)
    counts = np.append(0, np.bincount(rank).cumsum())
    kept = int(counts.searchsorted(wanted))
    kept -= int(counts[kept] - wanted > max(wanted / 4, wanted - counts[kept - 1]))
    return Split(np.flatnonzero(rank >= kept), np.flatnonzero(rank < kept))


def asked_count(n: int, test_size: float) -> int:
    held = math.ceil(test_size * n) if 0 < test_size < 1 else test_size
    if not 0 <= held < n or held != int(held):
        raise FoldbookError(
            f"The test size must be a fraction below 1 or a count below the {n} rows, "
            f"not {test_size}."
        )
    return int(held)
