"""Rows that were pasted again, and columns that only restate the target."""

import numpy as np

from foldbook.core import Array, ratio

SAMPLE, FEWEST_ROWS, FEWEST_VALUES, BY_FAR = 5_000, 6, 30, 5


def pasted_rows(predictors: list[Array], y: Array) -> Array:
    """Which rows repeat an earlier one; none, if rounding explains so many ties.

    A table pasted whole has every row a multiple of the same number of times. Otherwise, rows
    with the same predictors tie in y by chance as often as its noise and rounding allow, or as
    rows with neighbouring predictors do. Copies tie far more often.
    """
    pattern = np.zeros(len(y), np.uint64)
    for values in predictors:
        pattern = _mixed(pattern, values)
    whole, none = _mixed(pattern, y), np.zeros(len(y), bool)
    if np.count_nonzero(np.diff(np.sort(whole)) == 0) < 3:
        return none
    _, firsts, kind, counts = np.unique(whole, True, True, True)
    if len(firsts) < FEWEST_ROWS:
        return none
    place = np.empty(len(y), int)  # Among its twins.
    place[np.argsort(kind, kind="stable")] = np.arange(len(y)) - (counts.cumsum() - counts).repeat(
        counts
    )
    if (times := np.gcd.reduce(counts)) > 1:
        return place >= counts[kind] // times
    # A y that many unlike rows share, such as zero, is no sign of a copy.
    _, value, sharing = np.unique(y[firsts], return_inverse=True, return_counts=True)
    honest = sharing[value] > max(len(firsts) / 10, 5)
    if honest.mean() < 0.5:
        counts = np.where(honest, 1, counts)
    ties, pairs = (c @ (c - 1) / 2 for c in (counts, np.unique(pattern, return_counts=True)[1]))
    some = firsts[pattern[firsts] % (len(firsts) // SAMPLE + 1) == 0]
    # One value that fills a whole group of rows is a price list or a ceiling, not a paste.
    if len(some) < FEWEST_ROWS or not ties or counts.max() > 4 * np.median(counts[counts > 1]):
        return none
    columns = np.column_stack(
        [values[some] for values in predictors[:50]],
    ).astype(float)
    chance = _chance_of_a_tie(columns, y[some], pattern[some], counts[kind[some]])
    expected = min(BY_FAR * chance, (BY_FAR - 1 + chance) / BY_FAR) * pairs
    pasted = ties > expected + 2 * np.sqrt(pairs * chance * (1 - chance)) + 1
    return (place > 0) & (counts[kind] > 1) & pasted


def restates(values: Array, y: Array) -> bool:
    """Whether a column is an exact rising or falling function of y, as its logarithm is."""
    known = np.flatnonzero(np.isfinite(values) & np.isfinite(y))
    known = known[:: len(known) // SAMPLE + 1]
    values, y = values[known], y[known]
    if not any((np.diff(v[np.lexsort((v, y))]) >= 0).all() for v in (values, -values)):
        return False
    steps, y_steps = (np.diff(np.unique(each)) for each in (values, y))
    if min(len(steps), len(y_steps)) < max(len(y_steps) / 2, FEWEST_ROWS - 1):
        return False
    # Evenly spaced values count time, along which y may well rise without a dip.
    if np.ptp(steps) <= 1e-9 * steps[0] and np.ptp(y_steps) > 1e-9 * y_steps[0]:
        return False
    # A few rows can fall in order by chance, so then the function must be a familiar one.
    forms = [values, y, np.sqrt(y), np.log(y), 1 / y] if y.min() > 0 else [values, y]
    likeness = np.corrcoef([form / np.abs(form).max() for form in forms])[0, 1:] ** 2
    # So can two trending series: in the order of the file, or one of them a year.
    trends = np.ptp(np.sign(np.diff(values))) < 2 or (
        1000 < values.min() < values.max() < 2200 and not (values % 1).any()
    )
    return bool((len(y_steps) >= FEWEST_VALUES and not trends) or likeness.max() > 0.99999)


def _mixed(so_far: Array, values: Array) -> Array:
    """A hash of each row so far, with one more column."""
    mixed = (so_far ^ (values + 0.0).astype(float).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ (mixed >> np.uint64(32))


def _chance_of_a_tie(predictors: Array, y: Array, pattern: Array, counts: Array) -> float:
    """From distinct rows and their counts, put in the order of a plain linear fit."""
    shifted = np.nan_to_num(predictors - np.nanmin(predictors, axis=0, initial=np.inf))
    design = np.column_stack([np.ones(len(y)), ratio(shifted, shifted.max(axis=0))])
    fitted = design @ np.linalg.lstsq(design, y)[0]
    order = np.lexsort((pattern, fitted))
    y, counts, rank = y[order], counts[order], np.cumsum(np.diff(pattern[order], prepend=0) != 0)
    noise = 1.05 * np.median(np.abs(np.diff(y - fitted[order])))
    # Where the predictors take few values, rows meet by design, and may lie close to a curve.
    levels = [np.unique(column) for column in shifted.T]
    places = np.prod([1 + each[-1] / np.diff(each).min(initial=np.inf) for each in levels])
    noise = min(noise, 0.03 * y.std()) if places < 3 * rank[-1] else noise
    values, value = np.unique(y, return_inverse=True)
    rounding = np.median(np.diff(values)) if len(values) > 1 else 1.0
    cells = dict(zip(zip(rank.tolist(), value.tolist(), strict=True), counts.tolist(), strict=True))
    ties = sum(count * cells.get((at + 1, own), 0) for (at, own), count in cells.items())
    sizes = np.bincount(rank, counts)
    among_neighbours = ties / (float(sizes[1:] @ sizes[:-1]) or 1.0)
    return min(1.0, max(float(rounding / (3.5 * noise + 0.5 * rounding)), float(among_neighbours)))
