"""Which columns serve as predictors when the user names none."""

import re

import numpy as np

from foldbook.datasets.copies import restates
from foldbook.datasets.dataset import SetAside
from foldbook.datasets.dropped_rows import MIN_ROWS, faults
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.combinations import ROLES
from foldbook.tables import Table
from foldbook.tables.kinds import Kind

MAX_PICKED_LEVELS, FEWEST_KNOWN = 500, 10

# Values alone cannot tell a row number from a dose or a day of 1, 2, 3, so the name must agree.
_COUNTER = re.compile(
    r"row ?(names?|number|num|no)?|index|idx|obs(ervation)?|case|record|serial|number|num|no|nr"
    r"|s ?no|line|order|column 1|unnamed \d+|index level \d+|\d?"
)
_IDENTIFIER = re.compile(
    r"(.* )?(id|ids|uuid|identifier)|id .*|(row|user|sub|subject|patient|case|customer)id|idnum|pid"
    r"|(account|serial|invoice|order|customer|patient|subject|meter|phone) (number|num|no|nr)"
    r"|subject|zip( ?code)?|post(al)? ?code"
)


def pick_predictors(
    table: Table, options: Options, rows: np.ndarray
) -> tuple[list[str], list[SetAside]]:
    """The usable columns and the others, judged on the `rows` mask."""
    taken = {getattr(options, role) for role in ROLES}
    reasons: dict[str, str] = {}
    gaps: dict[str, np.ndarray] = {}
    fills = options.blanks == "fill"
    for name in (name for name in table.names if name not in taken):
        try:
            kind = kind_of(table, options, name)
        except FoldbookError as doubt:
            reasons[name] = f"ambiguous. {str(doubt).removesuffix('.')}"
            continue
        gap = np.zeros(len(table), dtype=bool)
        for faulty, _ in faults(table, name, kind):
            gap |= faulty & rows
        if rows.sum() - gap.sum() < (
            min(FEWEST_KNOWN, rows.sum() / 2) if fills else rows.sum() / 2
        ):
            reasons[name] = "empty" if (gap == rows).all() else "mostly empty"
        elif (
            reason := _objection(table, name, kind, rows & ~gap, name in options.categorical)
        ) and not (
            reason == "constant" and fills and gap.any()  # A mark or a blank: two values.
        ):
            reasons[name] = reason
        else:
            gaps[name] = gap
    reasons |= {} if fills else _too_costly(gaps, int(rows.sum()))
    y, usable = table.read(options.y, "number").values[rows], [n for n in gaps if n not in reasons]
    numbers = (name for name in usable if kind_of(table, options, name) == "number")
    copies = [name for name in numbers if restates(table.read(name, "number").values[rows], y)]
    if len(copies) < len(usable):
        reasons |= dict.fromkeys(copies, f"an exact copy of {options.y} on another scale")
    set_aside = [SetAside(name, reasons[name]) for name in table.names if name in reasons]
    return [name for name in gaps if name not in reasons], set_aside


def kind_of(table: Table, options: Options, name: str) -> Kind:
    return "category" if name in options.categorical else table.kind(name)


def _objection(table: Table, name: str, kind: Kind, rows: np.ndarray, asked: bool) -> str | None:
    if kind == "category":
        codes, levels = table.categories(name)
        used = levels[np.flatnonzero(np.bincount(codes[rows]))]
        if len(used) == 1:
            return "constant"
        if asked or len(used) <= min(
            MAX_PICKED_LEVELS, rows.sum() / (2 if len(used) <= 100 else 4)
        ):
            return "an identifier" if not asked and _IDENTIFIER.fullmatch(_words(name)) else None
        if np.mean([level.count(" ") for level in used[:200]]) >= 1.5:
            return "free text"
        if len(used) > 0.9 * rows.sum():
            return "an identifier"
        return f"a category with too many levels ({len(used):,})"
    values = table.read(name, kind).values[rows]
    if values.min() == values.max():
        return "constant"
    words = _words(name)
    if kind == "date" or not (_COUNTER.fullmatch(words) or _IDENTIFIER.fullmatch(words)):
        return None
    if (values != np.round(values)).any():
        return None
    if _IDENTIFIER.fullmatch(words):
        return "an identifier"
    is_own = len(np.unique(values)) == len(values)
    if is_own and (words.startswith("row") or np.ptp(values) < 2 * len(table) or _rises(values)):
        return "a row number"
    return None


def _too_costly(gaps: dict[str, np.ndarray], rows: int) -> dict[str, str]:
    """The emptiest columns, until the gaps in the rest cost no more than half the rows."""
    ranked = sorted((name for name in gaps if gaps[name].any()), key=lambda n: gaps[n].sum())
    reasons, lost = {}, np.False_
    for name in ranked:
        if rows - (lost | gaps[name]).sum() < max(rows / 2, MIN_ROWS):
            reasons[name] = f"too often blank ({gaps[name].sum():,} of {rows:,} rows)"
        else:
            lost = lost | gaps[name]
    return reasons


def _rises(values: np.ndarray) -> bool:
    return bool((np.diff(values) > 0).all())


def _words(name: str) -> str:
    """meterID, meter_id and Meter.Id all give "meter id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
