"""The data options that the book and the handout share."""

import argparse
from collections.abc import Collection
from pathlib import Path

from foldbook import bundled
from foldbook.errors import FoldbookError
from foldbook.options import Options, add_arguments
from foldbook.options.declared import DECLARED

# A course follows one study, and has formats of its own.
_OFFERED = [name for name in DECLARED if name not in ("by", "to", "jobs")]


def add_course_arguments(
    parser: argparse.ArgumentParser, out: str, without: Collection[str] = ()
) -> None:
    parser.add_argument(
        "--out", metavar="DIR", type=Path, default=out, help=f"the folder (default: {out})"
    )
    parser.add_argument(
        "--source", metavar="DIR", type=Path, help="also write a Quarto project to edit"
    )
    parser.add_argument(
        "study", metavar="STUDY", nargs="?", help="a study file (.yml) (default: the gas bills)"
    )
    parser.add_argument("--data", metavar="FILE", help="a table; without a study file, give --y")
    add_arguments(parser, [name for name in _OFFERED if name not in without])


def chosen_study(given: argparse.Namespace) -> tuple[Path, Options]:
    """The table and the options asked for: with no study file or table, the bundled gas study."""
    from foldbook.api import resolve  # Here, so that `--help` does not wait for pandas.

    typed = {name: value for name, value in vars(given).items() if name in _OFFERED}
    source = given.study or given.data or bundled.path("gas.yml")
    table, options = resolve(source, given.data if given.study else None, typed)
    if options.by:
        raise FoldbookError("A course follows a single study. Remove `by` from the study file.")
    return Path(table).expanduser(), options
