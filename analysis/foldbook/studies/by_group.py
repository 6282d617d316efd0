"""One analysis for each meter, site or subject."""

import gc
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed

from foldbook.datasets import prepare, split_table
from foldbook.datasets.naming import respelled
from foldbook.errors import FoldbookError
from foldbook.lifeline import follow
from foldbook.options import Options
from foldbook.options.spelling import quoted
from foldbook.registry import FAMILIES, Entry
from foldbook.storage import plain
from foldbook.studies.change_records import GroupChanges
from foldbook.studies.predictor import GroupPredictor
from foldbook.studies.reported import Reported, header_of
from foldbook.studies.results import GroupedResults, RowCounts
from foldbook.tables import Table

log = logging.getLogger("foldbook")

# Fewer groups are done before worker processes would have started.
WORTH_WORKERS = 40


@dataclass(frozen=True, eq=False, repr=False)
class GroupedAnalysis:
    """An analysis for each value of the column `options.by`, in order of first appearance.

    Attributes:
        failed: The groups that could not be analysed, each with the reason.
    """

    options: Options
    source: str | None
    digest: str
    rows_read: int
    groups: dict[str, Any]
    failed: dict[str, str]

    @classmethod
    def run(cls, table: Table, options: Options, kind: type[Reported] = Reported) -> Self:
        """Groups go through joblib, so `joblib.parallel_config` can send them to a cluster."""
        options = respelled(table, options)
        pieces = split_table(table, str(options.by))
        jobs = options.jobs or (-1 if len(pieces) >= WORTH_WORKERS else None)
        tasks = (delayed(_analyse)(kind, piece, options, FAMILIES) for piece in pieces.values())
        groups, failed = {}, {}
        log.info("Analysing the groups")
        workers = Parallel(jobs, return_as="generator", initializer=follow, initargs=(os.getpid(),))
        for label, outcome in zip(pieces, _uncollected(workers(tasks)), strict=True):
            if isinstance(outcome, str):
                failed[label] = outcome
            else:
                groups[label] = outcome
            log.info("Finished %s of %s groups", len(groups) + len(failed), len(pieces))
        if not groups:
            label, reason = next(iter(failed.items()))
            raise FoldbookError(f"No group could be analysed. For {quoted(label)}: {reason}")
        return cls(options, table.source, table.digest, len(table), groups, failed)

    @cached_property
    def predictor(self) -> GroupPredictor:
        predictors = {label: group.predictor for label, group in self.groups.items()}
        return GroupPredictor(str(self.options.by), predictors)

    @property
    def changes(self) -> GroupChanges | None:
        """On a rerun, the comparison with the earlier study."""
        return None

    @cached_property
    def results(self) -> GroupedResults:
        each = {label: group.results for label, group in self.groups.items()}
        counts = np.sum([astuple(one.rows)[1:] for one in each.values()], axis=0).tolist()
        return GroupedResults(RowCounts(self.rows_read, *counts), self.failed, each, self.changes)

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return plain(header_of(self.source, self.digest, self.options)) | plain(self.results)


def _uncollected(outcomes: Iterable[Any]) -> Iterator[Any]:
    """Spare the garbage collector from walking all the finished studies again for each new one."""
    try:
        for outcome in outcomes:
            yield outcome
            gc.collect()
            gc.freeze()
    finally:
        gc.unfreeze()


def _analyse(
    kind: type[Reported], table: Table, options: Options, families: dict[str, Entry]
) -> Reported | str:
    FAMILIES.update(families)  # A worker process knows only the built-in ones.
    try:
        analysis = kind.run(prepare(table, options))
        _ = analysis.results  # The costly parts are computed here, by the worker.
    except (FoldbookError, np.linalg.LinAlgError) as error:
        return str(error)
    return analysis
