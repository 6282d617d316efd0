"""The number of the stored formats, and the way from format 1 to it."""

from typing import Any

from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted
from foldbook.tables.rules import whole_of

FORMAT = 2
#: What a format-1 study meant when it did not say.
FORMAT_1_DEFAULTS = {
    "models": "polynomial,bent-line,ridge",
    "scale": "linear",
    "blanks": "drop",
    "others": "none",
    "calendar": "none",
    "thorough": True,
}


def check_format(found: Any, file: str) -> int:
    if not str(found).isdecimal() or int(found) < 1:
        raise ValueError(f"`format` must be a whole number from 1 to {FORMAT}")
    if int(found) > FORMAT:
        raise FoldbookError(
            f"{file} is in format {found}, and this foldbook reads up to format {FORMAT}. "
            "Upgrade foldbook."
        )
    return int(found)


def settings_from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    return settings | {k: v for k, v in FORMAT_1_DEFAULTS.items() if settings.get(k) is None}


def results_from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """In place. A field that format 1 lacked, and that has a default, is left to it."""
    options = stored["options"] = settings_from_format_1(stored["options"])
    for study in stored["groups"].values() if "groups" in stored else [stored]:
        reading = _reading_of_format_1(study, options, stored["data"]["name"] or "")
        study["model"] |= {"coded": False, "reading": reading}
    return stored


def _reading_of_format_1(study: dict[str, Any], options: dict[str, Any], file: str) -> Any:
    """Format 1 read the text 12% as 12, and said so in a note. A sheet's 12% was 0.12."""
    model, in_sheet = (
        study["model"],
        file.lower().endswith((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")),
    )
    columns = {}
    for column in [*model["columns"], *([] if model["per"] else [model["target"]])]:
        if column["kind"] != "category":
            name, low, high = column["name"], column["low"], column["high"]
            percent = any(n.startswith(f"Percentages in {quoted(name)} ") for n in study["notes"])
            whole = 100 if percent else whole_of(low, high, in_sheet)
            columns[name] = {"low": low, "high": high, "whole": whole, "percent": percent}
    given = {name: options[name] for name in ("decimal", "date_order")}
    return given | {"names": list(columns), "columns": list(columns.values())}
