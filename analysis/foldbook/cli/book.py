"""`foldbook book`."""

import argparse
from typing import Any

from foldbook.cli.course import add_course_arguments, chosen_study


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "book",
        help="build the book, as HTML and one PDF",
        usage="foldbook book [STUDY | --data FILE --y COL] [--out DIR] [--source DIR] [options]",
        epilog="Example: foldbook book --data bills.xlsx --y ccf --x temp --out our-book",
    )
    add_course_arguments(parser, "_book")
    parser.set_defaults(run=_run)


def _run(given: argparse.Namespace) -> None:
    from foldbook.teaching.book.build import PDF, build_book

    source = given.source and given.source.expanduser()
    build_book(given.out.expanduser(), *chosen_study(given), source)
    print(f"Wrote index.html and {PDF} in {given.out}")
    if source:
        print(f"To render the project in {given.source}, run `foldbook quarto render` there.")
