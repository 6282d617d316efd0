"""Numbers that stand for "missing", such as -9999 and 999.9."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.tables.cells import as_mask, is_text

_NINES = [float("9" * n + tail) for n in range(2, 11) for tail in ("", ".9", ".99", ".999")]
_EITHER_SIGN = [*_NINES, 7777, 8888, 9998, 32767, 2**31 - 1, 1e20, 1e30, 9.96921e36, 3.4028235e38]
_NEGATIVE = [*_EITHER_SIGN, 9.999, 999.25, 6999, 32768, 2**31]
_EXACT = np.array([*_EITHER_SIGN, *(-size for size in _NEGATIVE)])
# Single precision bends -999.9, but would round 999,999,999 to an innocent billion.
_SINGLE = _EXACT[(abs(_EXACT) < 1e7) | (abs(_EXACT) > 1e19)].astype(np.float32)
_USUAL = frozenset([*_EXACT.tolist(), *_SINGLE.tolist()])


def find_codes(values: np.ndarray, real: tuple[float, ...] = ()) -> list[float]:
    """The usual codes that lie far from all other values, and from those known to be `real`."""
    rest, suspects = values[np.isfinite(values)], []
    while len(rest) and (ends := [v for v in {rest.min(), rest.max()} if v in _USUAL]):
        suspects += ends
        rest = rest[~np.isin(rest, ends)]
    if not suspects:
        return []
    others = np.unique(np.append(rest, real))
    if len(others) < 2:
        return sorted(float(code) for code in suspects if code <= -999)
    low, high = others[0], others[-1]
    size = max(-low, high)
    # Among prices such as 49 and 19.99, 999 is one more.
    are_prices = np.mean([f"{v:.10g}".endswith("9") for v in others[-50:]]) > 0.6
    return sorted(
        float(code)
        for code in suspects
        if (code > 3 * size and not are_prices) or code < min(low - size, 0) or code < 0 <= low
    )


def named_cells(column: pa.ChunkedArray, values: np.ndarray, codes: set[str]) -> np.ndarray:
    """The cells that hold one of the user's codes, as text or as a number in any spelling."""
    found = np.zeros(len(values), dtype=bool)
    if is_text(column):
        found |= as_mask(pc.is_in(pc.utf8_trim_whitespace(column), pa.array(sorted(codes))))
    for code in codes:
        with suppress(ValueError):
            single = pa.types.is_float32(column.type)
            found |= values == (np.float32(code) if single else float(code))
    return found
