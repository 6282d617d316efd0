"""The options that do not combine. All others do; docs/options.md shows this table."""

from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

from foldbook.errors import FoldbookError
from foldbook.options.spelling import flag, quoted

# The options that name one column each.
ROLES = ("y", "x", "weights", "per", "group", "time", "by")


class Conflict(NamedTuple):
    first: str
    second: str
    reason: str
    applies: Callable[[Any], object]


CONFLICTS = (
    Conflict(
        "--time",
        "--group",
        "holding out the latest rows would cut through the groups",
        lambda o: o.time and o.group,
    ),
    Conflict(
        "--time",
        "--repeats above 1",
        "forward folds are not random, so every repeat would be the same",
        lambda o: o.time and o.repeats > 1,
    ),
    Conflict(
        "--time",
        "--folds loo",
        "leaving one row out would train on its future",
        lambda o: o.time and o.folds == "loo",
    ),
    Conflict(
        "--folds loo",
        "--repeats above 1",
        "leave-one-out is not random, so every repeat would be the same",
        lambda o: o.folds == "loo" and o.repeats > 1,
    ),
    Conflict(
        "--weights",
        "--per",
        "each row is already weighted by the length of its period",
        lambda o: o.weights and o.per,
    ),
    Conflict(
        "--bends",
        "--max-bends above 1",
        "a grid offers places for one bend",
        lambda o: o.bends and (o.max_bends or 1) > 1,
    ),
    Conflict(
        "--bends",
        "--flat middle or auto",
        "a grid offers places for one bend, and a flat middle needs two",
        lambda o: o.bends and o.flat in ("middle", "auto"),
    ),
    Conflict(
        "--flat middle",
        "--max-bends other than 2",
        "a flat middle lies between exactly two bends",
        lambda o: o.flat == "middle" and o.max_bends not in (None, 2),
    ),
    Conflict(
        "--flat, --bends or --max-bends",
        "--models without bent-line",
        "they shape only the bent line",
        lambda o: (o.flat or o.bends or o.max_bends) and "bent-line" not in o.models,
    ),
)

# Time may also be a predictor. No other column can serve twice.
_SHARED_ROLES = ({"time", "x"}, {"time", "features"}, {"features"})


def check_combinations(options: Any) -> None:
    for first, second, reason, applies in CONFLICTS:
        if applies(options):
            raise FoldbookError(f"{first} does not combine with {second}: {reason}. Drop one.")
    roles: dict[str, list[str]] = {}
    for role in ROLES:
        if name := getattr(options, role):
            roles.setdefault(name, []).append(role)
    for name in options.features or ():
        roles.setdefault(name, []).append("features")
    for name, held in roles.items():
        for one, other in combinations(held, 2):
            if {one, other} not in _SHARED_ROLES:
                raise FoldbookError(
                    f"Column {quoted(name)} is given as both {flag(one)} and {flag(other)}. "
                    "A column has one role: drop it from one of them."
                )
