"""`foldbook predict`."""

import argparse
import sys
from typing import Any

from foldbook.cli import terminal
from foldbook.options import add_arguments, options_in
from foldbook.options.declared import READING
from foldbook.wording import plural


def add_to(commands: Any) -> None:
    parser = commands.add_parser("predict", help="predict new rows from a report, as CSV on stdout")
    parser.add_argument("results", metavar="RESULTS", help="a report's results.json, or its folder")
    parser.add_argument("data", metavar="DATA", help="the table of new rows")
    parser.add_argument(
        "--level", type=float, default=0.95, help="the intervals' coverage (default: 0.95)"
    )
    parser.add_argument(
        "--total", action="store_true", help="give the expected total, and actual minus expected"
    )
    add_arguments(parser, READING)
    parser.set_defaults(run=_run)


def _run(given: argparse.Namespace) -> None:
    from foldbook.studies.stored import load
    from foldbook.tables import csv_text, read_table

    predictor, table = load(given.results), read_table(given.data, **options_in(given))
    rows = predictor.predict(table, given.level)
    written = predictor.total(table, given.level) if given.total else rows
    sys.stdout.buffer.write(csv_text(written).encode())
    counts = {
        "outside the range fitted": rows["extrapolated"].sum(),
        "with a new category, predicted between the known ones": (
            rows["note"].str.contains("is a new category").sum()
        ),
        "that could not be scored": rows["prediction"].isna().sum(),
    }
    for note in table.notes:
        terminal.tell(note)
    for what, count in counts.items():
        if count:
            terminal.tell(f"{plural(count, 'row')} of {len(rows):,} {what}.")
