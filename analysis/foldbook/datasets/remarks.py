"""What a reader should know about how the used columns were read."""

from collections.abc import Iterator

from foldbook.datasets.dataset import Column
from foldbook.datasets.dropped_rows import codes_in
from foldbook.options import Options
from foldbook.options.spelling import folded, listed, quoted
from foldbook.tables import Table
from foldbook.tables.kinds import Reading
from foldbook.wording import plural


def remarks(table: Table, options: Options, columns: list[Column]) -> Iterator[str]:
    for column in columns:
        name = quoted(column.name)
        if column.kind != "category":
            yield from cell_remarks(table, column.name, table.read(column.name, column.kind))
            continue
        # Aa and AA may be different genotypes, so such levels are reported and not merged.
        alike: dict[str, list[str]] = {}
        for level in column.levels:
            alike.setdefault(folded(level).rstrip("."), []).append(level)
        if twins := next((levels for levels in alike.values() if len(levels) > 1), None):
            yield f"In {name}, {listed(twins)} look alike but count as different categories."
        figures = sum(level.lstrip("-").replace(".", "", 1).isdecimal() for level in column.levels)
        if len(column.levels) / 2 < figures < len(column.levels):
            yield f"Column {name} mixes numbers with text, so it was read as categories."
    if unknown := [name for name in options.labels | options.units if name not in table]:
        yield f"There is a label or unit for {listed(unknown)}, but no such column."


def cell_remarks(table: Table, name: str, reading: Reading) -> Iterator[str]:
    """Where a column's values are not quite what its cells say."""
    if reading.rule and reading.percent is not None:
        yield f"In {quoted(name)}, a percentage such as 12% is {0.12 * reading.rule.whole:g}."
    elif reading.rule and reading.rule.percent:
        rule = reading.rule
        low, high = (100 * end / rule.whole for end in (rule.low, rule.high))
        yield f"Column {quoted(name)} has no percent signs, and was read as {low:g}% to {high:g}%."
    if reading.marked is not None and reading.marked.any():
        cell = quoted(table.cell(name, int(reading.marked.argmax())))
        yield f"In {quoted(name)}, footnote marks such as that of {cell} were passed over."
    if reading.coded is not None and reading.coded.any():
        yield (
            f"In {quoted(name)}, {codes_in(table, name, reading.coded)} was read as a code for "
            f"“missing” ({plural(int(reading.coded.sum()), 'cell')}). To keep real values, give "
            "--missing none."
        )
