"""`foldbook book`."""

import argparse
from pathlib import Path
from typing import Any

from foldbook.cli.course import add_course_arguments, chosen_study


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "book",
        help="build the book, as HTML, lab notebooks and one PDF",
        usage="foldbook book [STUDY | --data FILE --y COL] [--out DIR] [--source DIR] [options]",
        epilog="Example: foldbook book --data bills.xlsx --y ccf --x temp --out our-book",
    )
    parser.add_argument(
        "--key", metavar="DIR", type=Path, help="also write the instructor's key, with marks"
    )
    parser.add_argument(
        "--author",
        metavar="NAME",
        action="append",
        default=[],
        help="a name for the title page; repeat it for several",
    )
    add_course_arguments(parser, "_book", without=("scale", "bounds", "blanks"))
    parser.set_defaults(run=_run)


def _run(given: argparse.Namespace) -> None:
    from foldbook.teaching.book.build import KEY, PDF, build_book

    out, source, key = (path and path.expanduser() for path in (given.out, given.source, given.key))
    build_book(out, *chosen_study(given), source, key=key, authors=given.author)
    print(f"Wrote index.html, {PDF} and labs/ in {given.out}")
    if key:
        print(f"Wrote {KEY} in {given.key}")
    if source:
        print(f"To render the project in {given.source}, run `foldbook quarto render` there.")
