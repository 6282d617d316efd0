"""One analysis for each meter, site or subject."""

import gc
import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from joblib import delayed

from foldbook.datasets import prepare, split_table
from foldbook.datasets.naming import respelled
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.spelling import quoted
from foldbook.registry import FAMILIES, Entry, names
from foldbook.storage import encoded, plain
from foldbook.studies.change_records import GroupChanges
from foldbook.studies.predictor import GroupPredictor
from foldbook.studies.reported import Reported, header_of
from foldbook.studies.results import GroupedResults, Results, RowCounts
from foldbook.studies.workers import workers
from foldbook.tables import Table

log = logging.getLogger("foldbook")

# Fewer groups are soon done, without worker processes or short cuts.
MANY = 40
# Seconds. To send a quicker study back from its worker would add much to its cost.
WORTH_SENDING = 0.1


class Outcome(NamedTuple):
    """What is wanted of every group, made by its worker: its results as JSON, and its summary."""

    results: bytes
    rows: RowCounts
    summary: Any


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
    groups: Mapping[str, Any]
    failed: dict[str, str]
    outcomes: dict[str, Outcome]

    @classmethod
    def run(
        cls,
        table: Table,
        options: Options,
        kind: type[Reported],
        summarise: Callable[[Reported, int], Any],
        keep_all: bool,
    ) -> Self:
        """Groups go through joblib, so `joblib.parallel_config` can send them to a cluster.

        Args:
            summarise: Is given each group's study and the number of groups.
            keep_all: Otherwise a quick study is let go, and done again if it is looked into.
        """
        options = respelled(table, options)
        pieces = split_table(table, str(options.by))
        jobs = options.jobs or (-1 if len(pieces) >= MANY else None)
        each = options
        if options.thorough is None and len(pieces) >= MANY:
            own_families = set(options.models) != set(names("by default"))
            each = replace(options, thorough=own_families or bool(options.extras))
        analyse = partial(_analyse, kind, each, FAMILIES)
        task = delayed(partial(_outcome, analyse, summarise, len(pieces), keep_all))
        kept, outcomes, failed = {}, {}, {}
        log.info("Analysing the groups")
        answers = workers(jobs, len(pieces))(map(task, pieces.values()))
        for label, answer in zip(
            pieces, _uncollected(answers) if keep_all else answers, strict=True
        ):
            if isinstance(answer, str):
                failed[label] = answer
            else:
                outcomes[label], kept[label] = answer
            log.info("Finished %s of %s groups", len(outcomes) + len(failed), len(pieces))
        if not outcomes:
            label, reason = next(iter(failed.items()))
            raise FoldbookError(f"No group could be analysed. For {quoted(label)}: {reason}")
        groups = kept if keep_all else _OnDemand(kept, pieces, analyse)
        return cls(options, table.source, table.digest, len(table), groups, failed, outcomes)

    @property
    def summaries(self) -> dict[str, Any]:
        return {label: outcome.summary for label, outcome in self.outcomes.items()}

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
        return self._results_of({label: group.results for label, group in self.groups.items()})

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return plain(self.to_store())

    def to_store(self) -> dict[str, Any]:
        # Each group stays the JSON that its worker wrote.
        header = header_of(self.source, self.digest, self.options)
        groups = {label: msgspec.Raw(each.results) for label, each in self.outcomes.items()}
        return plain(header) | plain(self._results_of({})) | {"groups": groups}

    def _results_of(self, groups: dict[str, Results]) -> GroupedResults:
        counts = np.sum([astuple(each.rows)[1:] for each in self.outcomes.values()], axis=0)
        rows = RowCounts(self.rows_read, *counts.tolist())
        return GroupedResults(rows, self.failed, groups, self.changes)


@dataclass(frozen=True, eq=False)
class _OnDemand(Mapping[str, Reported]):
    kept: dict[str, Reported | None]
    pieces: dict[str, Table]
    analyse: Callable[[Table], Reported]

    def __getitem__(self, label: str) -> Reported:
        self.kept[label] = study = self.kept[label] or self.analyse(self.pieces[label])
        return study

    def __iter__(self) -> Iterator[str]:
        return iter(self.kept)

    def __len__(self) -> int:
        return len(self.kept)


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
    kind: type[Reported], options: Options, families: dict[str, Entry], table: Table
) -> Reported:
    FAMILIES.update(families)  # A worker process knows only the built-in ones.
    return kind.run(prepare(table, options))


def _outcome(
    analyse: Callable[[Table], Reported],
    summarise: Callable[[Reported, int], Any],
    count: int,
    keep: bool,
    table: Table,
) -> tuple[Outcome, Reported | None] | str:
    start = time.thread_time()
    try:
        study = analyse(table)
        results = study.results
    except (FoldbookError, np.linalg.LinAlgError) as error:
        return str(error)
    keep = keep or time.thread_time() - start > WORTH_SENDING
    return Outcome(encoded(results), results.rows, summarise(study, count)), study if keep else None
