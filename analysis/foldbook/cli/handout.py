"""`foldbook handout`."""

import argparse
from typing import Any

from foldbook.cli.course import add_course_arguments, chosen_study
from foldbook.wording import plural


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "handout",
        help="write a class's handout, lab and slides, with solutions and quizzes",
        usage="foldbook handout [STUDY | --data FILE --y COL] [--out DIR] [--variants N] [options]",
        epilog="Example: foldbook handout --data cars.csv --y mpg --x weight --variants 4",
    )
    add_course_arguments(parser, "handout")
    parser.add_argument(
        "--variants", metavar="N", type=int, default=1, help="versions, each on its own sample"
    )
    parser.add_argument(
        "--paper", choices=("letter", "a4"), default="letter", help="(default: letter)"
    )
    parser.set_defaults(run=_run)


def _run(given: argparse.Namespace) -> None:
    from foldbook.teaching.handout.build import build_handout

    out, source = given.out.expanduser(), given.source and given.source.expanduser()
    build_handout(
        *chosen_study(given), out, variants=given.variants, paper=given.paper, source=source
    )
    print(f"Wrote {plural(given.variants, 'version')} of the handout and lab, and slides, in {out}")
    print(f"The solutions and quizzes are in {out / 'instructor'}: keep that folder from students.")
    if source:
        print(f"The README.md in {source} says how to edit and render the source.")
