"""Finding the study that came before this one, and comparing the two with a verdict in words."""

import logging
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from foldbook.errors import FoldbookError
from foldbook.options.spelling import flag, folded
from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.change_records import Changes, GroupChanges
from foldbook.studies.changes.comparing import compare, compare_groups
from foldbook.studies.reported import Reported, header_of
from foldbook.studies.results import GroupedResults, Header
from foldbook.studies.stored import Stored, read_results
from foldbook.tables import Table
from foldbook.views.sentences.changes import group_verdict, verdict

log = logging.getLogger("foldbook")

Finished = Reported | GroupedAnalysis


def beside(study_file: Path) -> Stored | None:
    """The results of the report that a study file belongs to."""
    results = study_file.with_name("results.json")
    if study_file.name != "study.yml" or not results.is_file():
        return None
    try:
        return read_results(results)
    except FoldbookError as error:
        log.warning("There will be no comparison with the earlier report. %s", error)
        return None


def stored_of(old: Any) -> Stored:
    if isinstance(old, str | PathLike):
        return read_results(old)
    if isinstance(old, Finished):
        return Stored(_header(old), old.results, old.predictor)
    if not isinstance(stored := getattr(old, "stored", None), Stored):
        raise FoldbookError(
            "Compare with a study, or the path of a report's folder or results.json."
        )
    return stored


def on_rerun(new: Finished, table: Table, old: Stored) -> Changes | GroupChanges | None:
    """An unchanged table keeps the comparison that it had, so that its report is the same."""
    header = _header(new)
    if header.data.sha256 == old.header.data.sha256:
        return old.results.changes if header.options == old.header.options else None
    return None if _clash(header, old.header) else comparison(new, table, old)


def comparison(new: Finished, table: Table | None, old: Stored) -> Changes | GroupChanges:
    if option := _clash(_header(new), old.header):
        raise FoldbookError(
            f"The two studies differ in {flag(option)}, so they cannot be compared."
        )
    if table is None:
        raise FoldbookError(
            "Compare the whole study, and read this group in the result's `groups`."
        )
    results, source = old.results, old.header.data.name
    if isinstance(results, GroupedResults):
        assert isinstance(new, GroupedAnalysis)
        by = str(new.options.by)
        found = compare_groups(dict(new.groups), table, by, results, source)
        worded = {k: replace(v, verdict=verdict(v, new.groups[k])) for k, v in found.groups.items()}
        return replace(found, verdict=group_verdict(found), groups=worded)
    assert isinstance(new, Reported)
    changes = compare(new, table, results, source)
    return replace(changes, verdict=verdict(changes, new))


def _header(study: Finished) -> Header:
    origin = study if isinstance(study, GroupedAnalysis) else study.data
    return header_of(origin.source, origin.digest, study.options)


def _clash(new: Header, old: Header) -> str | None:
    """The option, if any, by which the two predict different things."""
    names = ("y", "per", "by")
    return next(
        (n for n in names if folded(new.options[n] or "") != folded(old.options[n] or "")), None
    )
