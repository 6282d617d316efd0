"""What a study remembers of its table: enough to recognise its rows, but not to rebuild them."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from foldbook.core import Array
from foldbook.datasets import Column, Dataset
from foldbook.studies.over_time.calendar import calendars_in

MOST_MARKS = 2_048
Matched = Literal["exactly", "sample", "ranges", "not at all"]


@dataclass(frozen=True)
class Profile:
    """A row's mark is a 32-bit hash of its y, its time and `columns`.

    Attributes:
        moments: The mean and standard deviation of each number.
        marks: The smallest ones, which for a large table are a sample that any other can repeat.
        checksum: The sum of them all.
        repeated: The share of rows that equal another: the chance that a fresh row equals one.
    """

    columns: tuple[Column, ...]
    moments: dict[str, tuple[float, float]]
    marks: Annotated[Array, "marks"]
    checksum: int
    repeated: float

    @classmethod
    def of(cls, data: Dataset) -> Self:
        pairs = zip(data.columns, data.values, strict=True)
        moments = {
            c.name: (float(np.nanmean(v)), float(np.nanstd(v))) for c, v in pairs if not c.levels
        }
        columns = tuple(column for column in data.columns if not _is_derived(column))
        marks = np.sort(_marks(data, columns))
        same = marks[1:] == marks[:-1]
        repeated = (np.append(same, False) | np.append(False, same)).mean()
        return cls(columns, moments, marks[:MOST_MARKS], _checksum(marks), float(repeated))


class Overlap(NamedTuple):
    """Positions of rows known to be new, about how many rows are old, and how that was found."""

    unseen: Array
    shared: int
    matched: Matched


def overlap(data: Dataset, profile: Profile | None, count: int, ranges: list[Column]) -> Overlap:
    """With an earlier table of `count` rows. Without its profile, its `ranges` must serve."""
    every, names = np.arange(len(data)), {column.name for column in data.columns}
    blocks = [every[:count], every[-count:]] if count <= len(data) else []
    if profile is None or not all(column.name in names for column in profile.columns):
        given = dict(zip((c.name for c in data.columns), data.values, strict=True))
        given[data.target.name] = data.y
        known = [
            (given[c.name], (c.low, c.high)) for c in ranges if c.name in given and not c.levels
        ]
        for block in blocks:
            if all((values[block].min(), values[block].max()) == ends for values, ends in known):
                return Overlap(np.delete(every, block), count, "ranges")
        return Overlap(every, 0, "not at all")
    marks = _marks(data, profile.columns)
    for block in blocks:
        if _checksum(marks[block]) == profile.checksum:
            return Overlap(np.delete(every, block), count, "exactly")
    is_whole = count <= len(profile.marks)
    asked = every if is_whole else every[marks <= profile.marks[-1]]
    # A mark that the old table held twice accounts for two rows, and no more.
    copy = pd.Series(marks[asked]).groupby(marks[asked]).cumcount().to_numpy()
    held = np.subtract(
        *(profile.marks.searchsorted(marks[asked], side) for side in ("right", "left"))
    )
    seen, by_chance = copy < held, profile.repeated * len(asked)
    if seen.sum() <= by_chance + 3 * np.sqrt(by_chance * (1 - profile.repeated)):
        return Overlap(every, 0, "exactly" if not seen.any() else "not at all")
    shared = min(round(seen.mean() * len(data)), count)
    return Overlap(asked[~seen], shared, "exactly" if is_whole else "sample")


def _marks(data: Dataset, columns: tuple[Column, ...]) -> Array:
    own = {c.name: (c, values) for c, values in zip(data.columns, data.values, strict=True)}
    parts = [(data.target, data.y), *(own[name] for name in sorted(c.name for c in columns))]
    marks = np.zeros(len(data), np.uint64)
    for column, values in parts + ([] if data.times is None else [(data.target, data.times)]):
        if column.levels:
            hashed = pd.util.hash_array(np.array(column.levels, object))[values]
        else:  # A spreadsheet saves only 15 digits, so the last few must not count.
            bits = np.nan_to_num(values + 0.0, nan=np.inf).view(np.uint64)
            hashed = pd.util.hash_array((bits + np.uint64(1 << 15)) >> np.uint64(16))
        marks = marks * np.uint64(1_000_003) + hashed
    return (pd.util.hash_array(marks) >> np.uint64(32)).astype(np.int64)


def _checksum(marks: Array) -> int:
    return int(marks.sum() % 2**52)


def _is_derived(column: Column) -> bool:
    """A calendar may be kept in one study and not in the next."""
    return bool(calendars_in((column,)))
