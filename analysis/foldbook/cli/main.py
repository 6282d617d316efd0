"""The `foldbook` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from foldbook import __version__
from foldbook.cli import book, handout, predict, report, terminal
from foldbook.options.declared import DECLARED, READING
from foldbook.options.spelling import flag, suggestion


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == ["quarto"]:  # argparse would take Quarto's flags for its own
        return terminal.run(lambda: _quarto(words[1:]))
    parser = _Parser(prog="foldbook", description="Which model, and how well will it predict?")
    parser.add_argument("--version", action="version", version=f"foldbook {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (report, predict, book, handout):
        command.add_to(commands)
    commands.add_parser("quarto", help="run the Quarto that foldbook uses, with any arguments")
    given, unknown = parser.parse_known_args(_with_negatives_joined(words) or ["--help"])
    if unknown:
        advice = _advice(words[0], unknown[0])
        commands.choices.get(words[0], parser).error(f"Cannot use {unknown[0]!r}. {advice}".strip())
    return terminal.run(lambda: given.run(given))


def _with_negatives_joined(words: list[str]) -> list[str]:
    """argparse would take the -9,-8 of `--missing -9,-8` for a flag."""
    joined: list[str] = []
    for word in words:
        if re.match(r"-\.?\d", word) and joined and re.fullmatch(r"--[a-z-]+", joined[-1]):
            word = f"{joined.pop()}={word}"
        joined.append(word)
    return joined


def _advice(command: str, word: str) -> str:
    """What someone who typed a word that the command does not take probably wanted."""
    if not word.startswith("-"):
        return "Separate a list with commas, and put quotes around a name that holds spaces."
    near = suggestion(word, map(flag, ["out", *(READING if command == "predict" else DECLARED)]))
    return near * near.startswith("Did")


def _quarto(arguments: list[str]) -> int:
    from foldbook.publishing.quarto import pass_through

    return pass_through(arguments)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break with tomorrow's option.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"foldbook: {message}\nSee `{self.prog} --help`.\n")
