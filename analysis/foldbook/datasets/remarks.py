"""What a reader should know about how the used columns were read."""

from collections.abc import Iterator

from foldbook.datasets.dataset import Column
from foldbook.options import Options
from foldbook.options.spelling import folded, listed, quoted
from foldbook.tables import Table


def remarks(table: Table, options: Options, columns: list[Column]) -> Iterator[str]:
    for column in columns:
        name = quoted(column.name)
        if column.kind != "category":
            if table.read(column.name, column.kind).percent:
                yield f"Percentages in {name} were read as written: 12% is 12."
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
