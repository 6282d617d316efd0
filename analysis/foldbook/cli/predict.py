"""`foldbook predict`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from foldbook.cli import terminal
from foldbook.errors import FoldbookError
from foldbook.options import add_arguments, options_in
from foldbook.options.declared import READING
from foldbook.options.spelling import quoted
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
    parser.add_argument(
        "--out", metavar="FILE", help="a .csv, .xlsx or .parquet file to write in place of stdout"
    )
    add_arguments(parser, READING)
    parser.set_defaults(run=_run)


def _run(given: argparse.Namespace) -> None:
    from foldbook.datasets.remarks import cell_remarks
    from foldbook.studies.stored import load
    from foldbook.tables import csv_text, read_table

    out = (
        _checked(Path(given.out).expanduser(), Path(given.data).expanduser()) if given.out else None
    )
    predictor = load(given.results)
    rules = predictor.reading
    table = read_table(given.data, rules=rules, every_row=not given.total, **options_in(given))
    rows = predictor.predict(table, given.level)
    written = predictor.total(table, given.level) if given.total else rows
    if out:
        from foldbook.publishing.output import replace_file
        from foldbook.tables.writing import file_bytes

        replace_file(out, file_bytes(written, out.suffix.lower()))
        terminal.tell(f"Wrote {plural(len(written), 'row')} to {out}")
    else:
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
    for name, reading in table.readings().items():
        for remark in cell_remarks(table, name, reading) if name in rules.names else ():
            terminal.tell(remark)
    for what, count in counts.items():
        if count:
            terminal.tell(f"{plural(count, 'row')} of {len(rows):,} {what}.")


def _checked(out: Path, data: Path) -> Path:
    if out.suffix.lower() not in (".csv", ".xlsx", ".parquet"):
        raise FoldbookError(f"--out must end in .csv, .xlsx or .parquet; got {quoted(out.name)}.")
    if out.exists() and data.exists() and out.samefile(data):
        raise FoldbookError("--out would replace the new data itself. Choose another name.")
    return out
