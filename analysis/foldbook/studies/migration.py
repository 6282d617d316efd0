"""The number of the stored formats, and the way from format 1 to it."""

from typing import Any

from foldbook.errors import FoldbookError

FORMAT = 2
#: What a format-1 study meant when it did not say.
FORMAT_1_DEFAULTS = {
    "models": "polynomial,bent-line,ridge",
    "scale": "linear",
    "blanks": "drop",
    "others": "none",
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
        reading = {name: options[name] for name in ("decimal", "date_order")}
        study["model"] |= {"coded": False, "reading": reading}
    return stored
