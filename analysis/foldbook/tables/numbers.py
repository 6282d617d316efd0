"""Numbers as people write them: 1,234.5 and 1.234,5 and $12 and 12% and (12)."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.tables.cells import Ambiguous, as_mask, matches

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_INFINITE = "(?i:inf|infinity)"
_CURRENCY = r"(?:US|[RCA])?\p{Sc}|USD|EUR|GBP|CHF|kr\.?|zł"
_SIGNS = (
    ("−", "-"),
    (rf"^([-(]?) ?(?:{_CURRENCY}) ?| ?(?:{_CURRENCY}|%)(\)?)$", r"\1\2"),
    (r"^\((.+)\)$|^(\d.*\d|\d)-$", r"-\1\2"),
)
# Letters that also stand for multiples or common units (k, m, b, g, h, s) are no footnotes.
_FOOTNOTE = (
    r"([\d%])(?: ?(?:[*#†‡¹²³⁰⁴-⁹ª]+|[(\[][a-zA-Z*]{1,2}[)\]]|[aeprEPR])| [a-fpru]{1,2})\s*$"
)
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"


def _written_with(mark: str, grouped: str) -> str:
    digits = rf"(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+"
    return rf"[-+]?(?:(?:{digits}){_EXPONENT}|{_INFINITE})"


_FORMS = {
    # India groups by twos above the first thousand.
    "point": _written_with(".", r"[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}"),
    "comma": _written_with(",", r"[1-9]\d{0,2}(?:[. '’]\d{3})+"),
}


def plain_numbers(text: pa.ChunkedArray) -> np.ndarray | None:
    """The fast path: floats if every cell is written as a program would, else None."""
    try:
        # A failing cast is slow, so try a few cells first.
        text[:100].cast(pa.float64())
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def without_footnotes(text: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Cells without the marks that say "provisional" or "estimated", and which had one."""
    marked = as_mask(pc.match_substring_regex(text, _FOOTNOTE))
    return pc.replace_substring_regex(text, _FOOTNOTE, r"\1") if marked.any() else text, marked


def parse_numbers(
    text: pa.Array, decimal: str | None, table_mark: Callable[[], str | None]
) -> np.ndarray:
    """Floats, with NaN for cells that are not numbers.

    Without `decimal`, the column's own cells show the mark. Where they all read both ways, as
    1,234 does, `table_mark()` decides; None from it trusts a point but not a comma.
    """
    text = without_signs(text)
    mark = decimal or evident_mark(text)
    if mark is None and (either := matches(text, _EITHER)).any():
        mark = table_mark()
        doubtful = either if mark else either & matches(text, ".*,.*")
        if mark in (None, "unknown") and doubtful.any():
            raise Ambiguous(
                int(doubtful.argmax()),
                "has either a decimal mark or a thousands separator. "
                "Give --decimal point or --decimal comma",
            )
    mark = "comma" if mark == "comma" else "point"
    text = pc.if_else(matches(text, _FORMS[mark]), text, None)
    for separator in (" ", "'", "’", "," if mark == "point" else "."):
        text = pc.replace_substring(text, separator, "")
    return pc.replace_substring(text, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False)


def evident_mark(text: pa.ChunkedArray) -> str | None:
    """The decimal mark under which more cells are numbers, if either."""
    point, comma = (int(matches(text, form).sum()) for form in _FORMS.values())
    return None if point == comma else "point" if point > comma else "comma"


def without_signs(text: pa.ChunkedArray) -> pa.ChunkedArray:
    if matches(text, r"-?[\d.,]*").all():
        return text
    text = pc.utf8_trim_whitespace(pc.utf8_normalize(text, "NFKC"))
    for pattern, replacement in _SIGNS:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text
