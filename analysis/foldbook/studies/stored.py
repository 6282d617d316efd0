"""Writing and opening results.json. Predicting needs nothing else, and starts no analysis code."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from foldbook.errors import FoldbookError
from foldbook.registry import family_class
from foldbook.storage import check_whole, encoded, restored
from foldbook.studies.migration import FORMAT, check_format, results_from_format_1
from foldbook.studies.predictor import GroupPredictor, Predictor
from foldbook.studies.results import GroupedResults, Header, Results, StoredModel
from foldbook.tables.disk import read_bytes


class Stored(NamedTuple):
    header: Header
    results: Results | GroupedResults
    predictor: Predictor | GroupPredictor


def load(path: str | os.PathLike[str]) -> Predictor | GroupPredictor:
    """Open a results.json, or a report's folder, for `predict` and `total`."""
    stored = read_results(path)
    vars(stored.predictor)["stored"] = stored  # For `Study.compare`.
    return stored.predictor


def read_results(path: str | os.PathLike[str]) -> Stored:
    """All of a results.json of any format, checked."""
    file = Path(path).expanduser()
    file = file / "results.json" if file.is_dir() else file
    data = read_bytes(file)
    try:
        stored = json.loads(data)
        is_current = check_format(stored["format"], file.name) == FORMAT
        stored = stored if is_current else results_from_format_1(stored)
        header = restored(Header, stored)
        results: Any = restored(GroupedResults if header.options["by"] else Results, stored)
        if is_current:
            check_whole(results, stored)
        if isinstance(results, Results):
            return Stored(header, results, _tried(results.model, is_current))
        groups = {label: _tried(each.model, is_current) for label, each in results.groups.items()}
        return Stored(header, results, GroupPredictor(str(header.options["by"]), groups))
    except FoldbookError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        said = " ".join(str(error).split())
        cause = f"{error} is missing" if isinstance(error, KeyError) else said
        raise FoldbookError(
            f"{file.name} is not a whole results.json from foldbook ({cause[:160]}). Give the one "
            "that `foldbook report` wrote, then the new data."
        ) from None


def json_text(results: dict[str, Any]) -> str:
    """Strict JSON, with a line for each top-level field and for each group."""

    def parts(value: Any, depth: int) -> Iterator[bytes]:
        if depth == 2 or not (isinstance(value, dict) and value):
            yield msgspec.json.format(encoded(value), indent=0)
            return
        indent = b"\n" + b"  " * depth
        for j, (key, item) in enumerate(value.items()):
            yield (b"," if j else b"{") + indent + b"  " + encoded(key) + b": "
            yield from parts(item, depth + 1)
        yield indent + b"}"

    return b"".join([*parts(results, 0), b"\n"]).decode()


def _tried(stored: StoredModel, is_current: bool) -> Predictor:
    """One prediction finds what the types alone cannot."""
    for column in stored.columns:
        has_range = column.low is not None and column.high is not None
        if (column.kind == "category") != bool(column.levels) or has_range == bool(column.levels):
            raise ValueError(f"column {column.name!r} needs either levels or a range")
    if not stored.columns and family_class(stored.family).accepts != "nothing":
        raise ValueError("`columns` is empty")
    predictor = stored.predictor()
    if is_current:
        check_whole(predictor.model.fit, stored.fit, "$.model.fit")
        check_whole(predictor.replicates, stored.replicates, "$.model.replicates")
    with np.errstate(all="ignore"):
        zeros = np.zeros((1, len(predictor.model.preparation.inputs) or 1))
        predictor.spread.reach({}, predictor.model.at(zeros))
    return predictor
