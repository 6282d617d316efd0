"""Options with their columns spelled as the table spells them."""

from dataclasses import replace
from typing import Any

from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.combinations import ROLES
from foldbook.options.spelling import quoted
from foldbook.tables import Table


def respelled(table: Table, options: Options) -> Options:
    changes: dict[str, Any] = {
        role: table.find(name) for role in ROLES if (name := getattr(options, role))
    }
    for listing in ("features", "categorical"):
        if names := getattr(options, listing):
            changes[listing] = tuple(dict.fromkeys(map(table.find, names)))
    for mapping in ("labels", "units"):
        # New data may lack a column that was only ever labelled.
        given = getattr(options, mapping).items()
        changes[mapping] = {table.find(k) if k in table else k: text for k, text in given}
    options = replace(options, **changes)
    _check_categorical(options)
    return options


def _check_categorical(options: Options) -> None:
    numeric = {options.y, options.x, options.weights, options.per, options.time}
    for name in options.categorical:
        if name in numeric:
            raise FoldbookError(
                f"Column {quoted(name)} is needed as a number, so it cannot be --categorical. "
                "Categories belong in --features."
            )
        is_picked = options.x is None and options.features is None
        if not is_picked and name not in (*(options.features or ()), options.group, options.by):
            raise FoldbookError(
                f"--categorical names {quoted(name)}, which is not a predictor. "
                "Add it to --features."
            )
