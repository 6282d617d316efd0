"""Quarto Markdown in which text from the user stays text, in every output format."""

import re
import string
import unicodedata
from collections.abc import Collection

import pandas as pd
from pandas.api.types import is_bool, is_float_dtype, is_number

from foldbook import wording

FIGURES = "figures"
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
# Control characters are illegal in a docx; direction overrides would reorder our own words.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Places where text is read again once Pandoc has removed the backslashes. An invisible
# character there breaks the pattern.
_REREAD = re.compile(
    r"""(?=[{}]) | (?<=[{}])               # Quarto's shortcodes and attributes
      | (?<=-)(?=[-?]) | (?<=\.)(?=\.)     # Typst's dashes and ellipsis
      | ^(?=(?:[-+/]|=+|\d+\.)(?:\s|$))    # Typst's lists and headings, in a cell or caption
    """,
    re.VERBOSE,
)
_PAGE_WIDTH, _PHONE_WIDTH = 92, 42  # characters across a table
_CELL_PADDING = 3
_SLIMMEST = 9  # or Word, with its wider letters and margins, breaks a short heading
_LONGEST_WORD = 20  # the themes break longer ones


class Markup(str):
    """Finished Markdown, which a chapter's cell or inline expression shows as such."""

    def _repr_markdown_(self) -> str:
        return str(self)


def escape(text: object) -> str:
    """Markdown that shows ``text`` as it is, on one line."""
    inert = _REREAD.sub("\N{WORD JOINER}", one_line(text))
    return _PUNCTUATION.sub(r"\\\g<0>", inert)


def one_line(text: object) -> str:
    """Plain text with no line breaks or control characters."""
    return " ".join(_UNPRINTABLE.sub(" ", str(text)).split())


def image(name: str, caption: str, alt: str, *, folder: str = FIGURES) -> Markup:
    """The figure called ``name``, which prose cites as ``@fig-name``.

    ``caption`` is Markdown (empty for an unnumbered picture) and ``alt`` is plain text.
    """
    label = f"#fig-{name} " if caption else ""
    return Markup(f'![{one_line(caption)}]({folder}/{name}.svg){{{label}fig-alt="{escape(alt)}"}}')


def table(
    frame: pd.DataFrame,
    caption: str = "",
    name: str = "",
    *,
    digits: int = 3,
    raw: Collection[str] = (),
) -> Markup:
    """``frame`` without its index, which prose cites as ``@tbl-name`` if it has a name.

    ``caption`` is Markdown; headings and cells are plain text, but for the columns in ``raw``.
    Columns that will not fit the page continue below, with the first column repeated.
    """
    columns = [
        _Column(heading, values, digits, heading in raw) for heading, values in frame.items()
    ]
    parts = [columns[:2]]
    for column in columns[2:]:
        if sum(each.narrowest for each in [*parts[-1], column]) > _PAGE_WIDTH:
            parts.append(columns[:1])
        parts[-1].append(column)
    first = _pipe_table(parts[0], one_line(caption), f"#tbl-{name} " if name else "")
    return Markup("\n\n".join([first, *(_pipe_table(part, "", "") for part in parts[1:])]))


def is_wide(frame: pd.DataFrame, digits: int = 3) -> bool:
    """Whether a phone has no room for the columns side by side."""
    columns = [_Column(heading, values, digits, False) for heading, values in frame.items()]
    return (
        sum(max(each.narrowest - 1, 0 if each.numeric else 14) for each in columns) > _PHONE_WIDTH
    )


def cells(values: pd.Series, digits: int = 3) -> list[str]:
    """A table's column as plain text."""
    if is_float_dtype(values):
        return wording.column(values.astype(float), digits)
    return [_cell(value, digits) for value in values.astype(object)]


def is_numeric(texts: list[str]) -> bool:
    return all(re.fullmatch(r"[-−+<>≈ \d.,%×⁻⁰¹²³⁴-⁹∞–]*", text) for text in texts)


class _Column:
    def __init__(self, heading: object, values: pd.Series, digits: int, raw: bool) -> None:
        written = cells(values, digits)
        self.numeric = is_numeric(written)
        write = one_line if raw else escape
        self.lines = [write(heading), "--:" if self.numeric else ":--", *map(write, written)]
        texts = [one_line(text) for text in (heading, *written)]
        words = [word for text in texts for word in text.split()]
        longest = min(max(map(_width, words), default=1), _LONGEST_WORD)
        self.narrowest = _CELL_PADDING + longest
        self.usual = _CELL_PADDING + sorted(map(_width, texts))[len(texts) * 4 // 5]
        self.widest = _CELL_PADDING + max(1, *map(_width, texts))


def _pipe_table(columns: list[_Column], caption: str, label: str) -> str:
    rows = [f"| {' | '.join(row)} |" for row in zip(*(c.lines for c in columns), strict=True)]
    return "\n".join([*rows, "", f': {caption} {{{label}tbl-colwidths="{_shares(columns)}"}}'])


def _shares(columns: list[_Column]) -> str:
    """Natural widths if they fit; else each column's longest word, plus a part of what is left."""
    if sum(column.widest for column in columns) <= _PAGE_WIDTH:
        return "false"
    spare = max(_PAGE_WIDTH - sum(column.narrowest for column in columns), 0)
    wants = [min(max(column.usual - column.narrowest, 1), _PAGE_WIDTH) for column in columns]
    widths = [
        max(column.narrowest + spare * want / max(sum(wants), 1), _SLIMMEST)
        for column, want in zip(columns, wants, strict=True)
    ]
    return f"[{','.join(str(int(100 * width / sum(widths))) for width in widths)}]"


def _cell(value: object, digits: int) -> str:
    if value is None or value is pd.NA or value is pd.NaT:
        return wording.MISSING
    if is_bool(value):
        return "yes" if value else "no"
    if is_number(value):
        return wording.number(value, digits)  # type: ignore[arg-type]
    return value if isinstance(value, str) else str(value).removesuffix(" 00:00:00")


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
