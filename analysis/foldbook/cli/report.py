"""`foldbook report`."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

from foldbook.options import add_arguments, options_in

# A file of this many bytes, split by group, is likely to need workers.
_LARGE = 2_000_000


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "report",
        help="choose a model for a table and write a report",
        usage="foldbook report SOURCE [--y COL] [--x COL] [--out DIR] [options]",
        epilog="Example: foldbook report bills.xlsx --y ccf --x temp --out gas-report",
    )
    parser.add_argument(
        "source", metavar="SOURCE", help="a table, a study file (.yml) or a report's folder"
    )
    parser.add_argument("--data", metavar="FILE", help="a table to use in place of a study's own")
    parser.add_argument("--out", metavar="DIR", help="the folder to write (default: TABLE-report)")
    add_arguments(parser)
    parser.set_defaults(run=_run)


def _run(given: argparse.Namespace) -> None:
    table, asked = Path(given.source).expanduser(), options_in(given)
    if "by" not in asked or "jobs" in asked or not table.is_file() or table.stat().st_size < _LARGE:
        return _report(given)
    from foldbook.studies.workers import importing

    with importing(["foldbook.api", "statsmodels.regression.linear_model"], jobs=-1):
        import_module("foldbook.views.pages.group_report")  # Later, the other cores would be idle.
        return _report(given)


def _report(given: argparse.Namespace) -> None:
    from foldbook import api
    from foldbook.publishing.report import STUDY_FILE, check_report_folder, default_folder
    from foldbook.views.markdown import one_line
    from foldbook.views.sentences.answer import summary

    source = Path(given.source).expanduser()
    source = source / STUDY_FILE if (source / STUDY_FILE).is_file() else source
    named, options = api.resolve(source, given.data, options_in(given))
    table, study_file = Path(named).expanduser(), source if api.is_study_file(source) else None
    out = Path(given.out).expanduser() if given.out else default_folder(table, study_file)
    check_report_folder(out, options, table)
    study = api.run(source, given.data, None, options_in(given), keep_groups=False)
    files = study.report(out)
    if study.changes:
        print(one_line(study.changes.verdict))
    print(study.headline, *(f"- {remark}" for remark in summary(study)), sep="\n")
    print(f"Wrote {', '.join(file.name for file in files)} in {files[0].parent}")
