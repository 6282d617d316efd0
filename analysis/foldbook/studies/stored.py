"""Opening a results.json. Predicting needs nothing else, and starts no analysis code."""

import json
import os
from pathlib import Path

from foldbook.errors import FoldbookError
from foldbook.studies.predictor import GroupPredictor, Predictor
from foldbook.tables.disk import decode, read_bytes

FORMAT = 1


def load(path: str | os.PathLike[str]) -> Predictor | GroupPredictor:
    """Open a results.json, or a report's folder, for `predict` and `total`."""
    file = Path(path).expanduser()
    file = file / "results.json" if file.is_dir() else file
    text = decode(read_bytes(file))
    try:
        stored = json.loads(text)
        if (found := stored["format"]) <= FORMAT:
            if "groups" not in stored:
                return Predictor.from_dict(stored["model"])
            groups = {
                label: Predictor.from_dict(each["model"])
                for label, each in stored["groups"].items()
            }
            return GroupPredictor(stored["options"]["by"], groups)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise FoldbookError(
            f"{file.name} is not a whole results.json from foldbook. Give the one that "
            "`foldbook report` wrote, then the new data."
        ) from None
    raise FoldbookError(
        f"{file.name} is in format {found}, and this foldbook reads format {FORMAT}. "
        "Upgrade foldbook."
    )
