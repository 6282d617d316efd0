"""Write a study's folder: the report, its results, and the study file that repeats it."""

import logging
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.publishing.output import check_folder, publish
from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.studies.stored import json_text
from foldbook.studies.study_file import read_study_file, study_file_text
from foldbook.tables import csv_text
from foldbook.views import groups

log = logging.getLogger("foldbook")

STUDY_FILE = "study.yml"


def write_report(
    study: Reported | GroupedAnalysis, out: Path, options: Options, table: Path | None
) -> list[Path]:
    """Write the formats in `options.to`, all or none, and return the folder's files.

    `options` and `table` go in the study file; a DataFrame has no `table`. The files of an earlier
    report are replaced or removed, so that the folder always tells of one study.
    """
    names, keep = _contents(out, options, table)
    with publish(out, names, keep=keep) as stage:
        texts = {STUDY_FILE: study_file_text(options, _relative(table, out))}
        if "json" in options.to:
            stored = study.to_store() if isinstance(study, GroupedAnalysis) else study.to_dict()
            texts["results.json"] = json_text(stored)
        if isinstance(study, GroupedAnalysis):
            texts["results.csv"] = csv_text(groups.results(study))
        for name, text in texts.items():
            (stage / name).write_bytes(text.encode())
        if documents := [format for format in options.to if format != "json"]:
            _render(study, documents, stage)
    return [out / name for name in names]


def check_report_folder(out: Path, options: Options, table: Path | None) -> None:
    """Refuse now, before any analysis, a folder that `write_report` would refuse."""
    check_folder(out, *_contents(out, options, table))


def default_folder(table: Path, study_file: Path | None) -> Path:
    """Where a report goes unless told: a rerun in place, and other data in a folder of its own."""
    folder = Path(f"{table.stem}-report")
    if study_file is None or not (study_file.parent / ".foldbook-report.json").exists():
        return folder
    if _same(read_study_file(study_file)[0], table):
        return study_file.parent if study_file.name == STUDY_FILE else folder
    return Path(f"{table.stem}-new-report") if _same(folder, study_file.parent) else folder


def _contents(out: Path, options: Options, table: Path | None) -> tuple[list[str], list[Path]]:
    """The names that a report will write, and the files that it must leave as they are."""
    names = [f"report.{format}" for format in options.to if format != "json"]
    names += ["results.json"] * ("json" in options.to) + ["results.csv"] * bool(options.by)
    # A study file that already says all this may hold the user's comments, so it stays.
    keep = [out / STUDY_FILE] if _describes(out / STUDY_FILE, options, table) else []
    return [*names, STUDY_FILE], keep + ([table] if table else [])


def _render(study: Reported | GroupedAnalysis, formats: list[str], stage: Path) -> None:
    # These import matplotlib, which JSON alone does not need.
    from foldbook.publishing.document import Document, render
    from foldbook.views.pages.group_report import group_report
    from foldbook.views.pages.report import report

    log.info("Drawing the figures")
    page = group_report(study) if isinstance(study, GroupedAnalysis) else report(study)
    document = Document(page.title, page.subtitle, page.markdown, page.figures, page.inserts)
    render(document, formats, stage, "report")


def _describes(study_file: Path, options: Options, table: Path | None) -> bool:
    with suppress(FoldbookError):
        its_table, its_options = read_study_file(study_file)
        return _same(its_table, table) and replace(its_options, jobs=options.jobs) == options
    return False


def _same(one: Path | None, other: Path | None) -> bool:
    return (one and one.resolve()) == (other and other.resolve())


def _relative(table: Path | None, out: Path) -> str | None:
    if table is None:
        return None
    path = table.parent.resolve() / table.name
    with suppress(ValueError):  # No relative path leads to another Windows drive.
        path = Path(os.path.relpath(path, out.resolve()))
    return path.as_posix()
