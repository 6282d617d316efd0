"""The declared options as command-line flags."""

import argparse
from collections.abc import Collection
from typing import Any

from foldbook.options.declared import DECLARED
from foldbook.options.spelling import flag


def add_arguments(parser: argparse.ArgumentParser, only: Collection[str] | None = None) -> None:
    """Add a flag for each option, or for those named.

    Only flags that the user gave reach the namespace, as text for `Options.parse` or `updated`.
    """
    for name, declared in DECLARED.items():
        metavar = declared.metadata["metavar"]
        if metavar is None or (only is not None and name not in only):
            continue
        parser.add_argument(
            flag(name),
            action="store" if metavar else argparse.BooleanOptionalAction,
            default=argparse.SUPPRESS,
            help=declared.metadata["help"],
            **({"metavar": metavar} if metavar else {}),
        )


def options_in(given: argparse.Namespace) -> dict[str, Any]:
    """The study options that the user typed."""
    return {name: value for name, value in vars(given).items() if name in DECLARED}
