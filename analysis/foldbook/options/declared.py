"""Every option, declared once for the command line, Python keywords and study files."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, Self

from foldbook import registry
from foldbook.errors import FoldbookError
from foldbook.limits import MAX_BENDS, MAX_DEGREE
from foldbook.options import parsers as p
from foldbook.options.combinations import check_combinations
from foldbook.options.exclusions import Exclusion, exclusions
from foldbook.options.spelling import flag, quoted, suggestion

FAMILIES = registry.names("by default")
# The options that say how to read a file.
READING = ("sheet", "header", "names", "encoding", "decimal", "date_order", "missing")
MAX_REPEATS = 100
_seed = p.whole(0, 2**32 - 1)


def option(parser: p.Parser, metavar: str | None, help: str, default: Any = None) -> Any:
    """A field of Options. One with no metavar is not on the command line."""
    metadata = {"parser": parser, "metavar": metavar, "help": help}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Options:
    """A study's settings. None leaves the choice to the study, as each help text says.

    >>> Options.parse(y="ccf", degrees="1:3").degrees
    (1, 2, 3)
    """

    y: str = option(p.text, "COL", "the column to predict", "")
    x: str | None = option(p.text, "COL", "the predictor that curves are drawn along")
    features: tuple[str, ...] | None = option(
        p.distinct_texts, "A,B", "other predictors (default: none with --x, else all usable ones)"
    )
    categorical: tuple[str, ...] = option(
        p.distinct_texts, "A,B", "predictors whose numbers are codes for categories", ()
    )
    models: tuple[str, ...] = option(
        lambda value: p.choices(*registry.FAMILIES)(value),
        "A,B",
        f"families to compare with the mean and the line (default: {','.join(FAMILIES)})",
        FAMILIES,
    )
    degrees: tuple[int, ...] = option(
        p.grid(p.whole(1, MAX_DEGREE)),
        "GRID",
        "polynomial degrees to try (default: 1:12)",
        tuple(range(1, 13)),
    )
    bends: tuple[float, ...] | None = option(
        p.grid(p.location), "GRID", "places to try for one bend, as 40:69 (default: exact search)"
    )
    max_bends: int | None = option(
        p.whole(1, MAX_BENDS),
        "N",
        "most bends, up to 4 (default: 2, or 1 with a grid or a flat end)",
    )
    min_segment: int = option(
        p.whole(2, 1_000_000), "N", "fewest distinct x in a segment (default: 3)", 3
    )
    flat: str | None = option(
        p.choice("left", "right", "middle", "auto"),
        "SIDE",
        "hold a segment of the bent line level: left, right, middle or auto",
    )
    penalties: tuple[float, ...] | None = option(
        p.grid(p.penalty), "GRID", "ridge penalties to try, as 0,1,5 (default: from the data)"
    )
    scale: Literal["auto", "linear", "sqrt", "log"] = option(
        p.choice("auto", "linear", "sqrt", "log"),
        "SCALE",
        "fit y itself, its sqrt or its log; auto validates each (default: auto)",
        "auto",
    )
    bounds: str = option(
        p.bounds,
        "LOW:HIGH",
        "limits on predictions, as 0:100 or 0:, or none (default: auto, those that y plainly has)",
        "auto",
    )
    others: Literal["auto", "none"] = option(
        p.choice("auto", "none"),
        "WHICH",
        "whether straight terms may join a curve whose x was picked: auto or none (default: auto)",
        "auto",
    )
    blanks: Literal["fill", "drop"] = option(
        p.choice("fill", "drop"),
        "RULE",
        "fill a predictor's blanks, or drop their rows (default: fill)",
        "fill",
    )
    copies: Literal["once", "keep"] = option(
        p.choice("once", "keep"),
        "RULE",
        "count rows that were pasted again once, or keep them all (default: once)",
        "once",
    )
    folds: int | Literal["loo"] | None = option(
        p.folds, "K", "number of folds, or loo to leave one out (default: 10, or loo below 30 rows)"
    )
    repeats: int = option(
        p.whole(1, MAX_REPEATS), "N", "times to reshuffle the folds (default: 1)", 1
    )
    rule: Literal["min", "one-se"] = option(
        p.choice("min", "one-se"),
        "RULE",
        "min takes the lowest error, one-se the simplest within a standard error (default: min)",
        "min",
    )
    test_size: int | float | None = option(
        p.count_or_share, "SIZE", "share or number of test rows (default: 0.2, or 0 below 30 rows)"
    )
    seed: int = option(_seed, "N", "seed for the test split and all else random (default: 0)", 0)
    fold_seed: int | None = option(_seed, "N", "seed for the folds (default: the seed)")
    weights: str | None = option(p.text, "COL", "weights for fitting and scoring")
    per: str | None = option(p.text, "COL", "length of each row's period: fit y per unit of it")
    group: str | None = option(p.text, "COL", "keep each group whole in the test split and folds")
    time: str | None = option(
        p.joined_texts, "COL", "test on the latest rows and validate forward; may be year,month"
    )
    calendar: str = option(
        p.choice("auto", "none"),
        "USE",
        "auto offers a date's month, weekday and hour as predictors, kept if validation wants "
        "them; none does not (default: auto)",
        "auto",
    )
    by: str | None = option(p.text, "COL", "run one study for each value of this column")
    extras: bool | None = option(
        p.switch, "", "add stability and the learning curve (default: on, except with --by)"
    )
    thorough: bool | None = option(
        p.switch,
        "",
        "try every family, even where a simple curve leaves only noise (default: on, except for "
        "40 groups or more)",
    )
    jobs: int | None = option(p.jobs, "N", "parallel workers, or -1 for every core")
    sheet: str | None = option(p.text, "NAME", "the workbook's sheet, by name or number from 1")
    header: int | None = option(
        p.whole(1, 1_000_000), "N", "the line or row that holds the names (default: from the file)"
    )
    encoding: str | None = option(
        p.encoding, "NAME", "a text file's encoding (default: UTF-8, UTF-16 or Windows-1252)"
    )
    missing: tuple[str, ...] = option(
        p.codes, "A,B", "more codes for a blank cell; none keeps -9999 and its like as numbers", ()
    )
    names: tuple[str, ...] | None = option(p.texts, "A,B", "column names for a file with no header")
    decimal: str | None = option(
        p.decimal_mark, "MARK", "the decimal mark, point or comma (default: from the file)"
    )
    date_order: str | None = option(
        p.choice("dmy", "mdy", "ymd", "my"),
        "ORDER",
        "how to read 01/02/03: dmy, mdy or ymd; my for Jan-05 (default: from the file)",
    )
    title: str | None = option(p.text, "TEXT", "the report's title")
    to: tuple[str, ...] = option(
        p.choices("html", "pdf", "docx", "json"),
        "A,B",
        "formats to write, of html, pdf, docx and json (default: html,pdf,json)",
        ("html", "pdf", "json"),
    )
    labels: dict[str, str] = option(p.text_by_column, None, "names to show", {})  # noqa: RUF009
    units: dict[str, str] = option(p.text_by_column, None, "units to show", {})  # noqa: RUF009
    exclude: tuple[Exclusion, ...] = option(exclusions, None, "rows to leave out, and why", ())

    def __post_init__(self) -> None:
        if not self.y:
            raise FoldbookError("Name the column to predict with --y.")
        check_combinations(self)

    @property
    def limits(self) -> tuple[float | None, float | None] | None:
        """The ends of `bounds`, or None if they are to be learned."""
        if self.bounds in ("auto", "none"):
            return None if self.bounds == "auto" else (None, None)
        low, high = (float(end) if end else None for end in self.bounds.split(":"))
        return low, high

    @classmethod
    def parse(cls, /, **raw: Any) -> Self:
        """Options from command-line text or Python values. None means the default."""
        return cls(**_parse_all(raw))

    def updated(self, /, **raw: Any) -> Self:
        """A copy with these options parsed and changed. None restores the default."""
        return replace(self, **_parse_all(raw))

    def to_dict(self) -> dict[str, Any]:
        """Every option as plain JSON or YAML values, which `parse` reads back."""
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}


DECLARED = {declared.name: declared for declared in fields(Options)}


def parse_option(name: str, value: Any) -> Any:
    """One option's value, checked. None gives its default."""
    if name not in DECLARED:
        raise FoldbookError(f"There is no option {quoted(name)}. {suggestion(name, DECLARED)}")
    declared = DECLARED[name]
    if value is None:
        return (
            declared.default_factory() if callable(declared.default_factory) else declared.default
        )
    try:
        return declared.metadata["parser"](value)
    except ValueError as rule:
        shown = name if declared.metadata["metavar"] is None else flag(name)
        raise FoldbookError(f"{shown} must be {rule}; got {quoted(value)}.") from None


def _parse_all(raw: dict[str, Any]) -> dict[str, Any]:
    keywords = {name.replace("-", "_"): value for name, value in raw.items()}
    return {name: parse_option(name, value) for name, value in keywords.items()}
