"""`study`, and the objects that it returns."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import pandas as pd

from foldbook.core import Array
from foldbook.datasets import prepare
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.declared import READING
from foldbook.options.spelling import quoted, suggestion
from foldbook.publishing.report import write_report
from foldbook.registry import FAMILIES
from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.new_rows import Predicts, as_table
from foldbook.studies.reported import Reported
from foldbook.studies.stored import Stored
from foldbook.studies.study_file import read_study_file, upgrade_note
from foldbook.tables import Table
from foldbook.tables.rules import ReadingRules
from foldbook.views import groups, reruns, tables, time_tables
from foldbook.views.group_summary import summarise
from foldbook.views.sentences import answer, choice
from foldbook.views.sentences.presenter import presenter

if TYPE_CHECKING:
    from matplotlib.axes import Axes

log = logging.getLogger("foldbook")

Source = str | os.PathLike[str] | pd.DataFrame | Mapping[str, Any]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Finished(Predicts):
    """What a single study and a study by group both offer."""

    # The table's path and the options as the user spelled them, for the study file.
    _table: Path | None = None
    _asked: Options | None = None
    # The table as it was read, and on a rerun the earlier results.
    _cells: Table | None = None
    _earlier: Stored | None = None

    def compare(self: Any, old: Any) -> Any:
        """What changed since an earlier study of the same target: see `changed` and `verdict`.

        Args:
            old: A study, the path of a report's folder or results.json, or what `load` returned.
        """
        return reruns.comparison(self, self._cells, reruns.stored_of(old))

    @cached_property
    def changes(self: Any) -> Any:
        """On a rerun from a report's study file, `compare` with that report. Otherwise None."""
        return self._earlier and reruns.on_rerun(self, self._cells, self._earlier)

    @property
    def reading(self: Any) -> ReadingRules:
        """How the table was read, and so how new rows will be."""
        return self.predictor.reading

    def added_columns(self: Any, table: Table, level: float) -> dict[str, Array]:
        return self.predictor.added_columns(table, level)

    def totals(self: Any, table: Table, level: float) -> list[dict[str, Any]]:
        return self.predictor.totals(table, level)

    def report(
        self: Any, out: str | os.PathLike[str], to: str | Iterable[str] | None = None
    ) -> list[Path]:
        """Write the report, its results and a `study.yml` that repeats it, and return their paths.

        Args:
            out: A folder. An earlier report in it is replaced; no other file is touched.
            to: Any of "html", "pdf", "docx" and "json". The default is the study's own `to`.
        """
        options = self._asked or self.options
        options = options if to is None else options.updated(to=to)
        return write_report(self, Path(out).expanduser(), options, self._table)


@dataclass(frozen=True, eq=False, repr=False)
class Study(_Finished, Reported):
    """A finished analysis of one table, as `study` returns it.

    `chosen`, `equation`, `expected_mse`, `bend`, `test` and `findings` hold the answer, and
    `to_dict()` all that results.json does. Costly parts are computed when first read.
    """

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        return answer.headline(self)

    def table(self, name: str = "comparison", *, family: str | None = None) -> pd.DataFrame:
        """One of the report's tables, with its numbers unrounded.

        Args:
            name: "comparison", "importance", "effects", "errors", "curve", "test", "segments",
                "slopes", "coefficients", "columns" or "dropped"; with time, "shift" or "ahead".
            family: For "curve", a family other than the chosen one, or "bend-location".
        """
        if name == "curve":
            return tables.curve(choice.curve_of(self, family))
        own = {k: v for each in FAMILIES for k, v in presenter(each).tables().items()}
        known = tables.BY_NAME | time_tables.BY_NAME | own
        if name not in known:
            advice = suggestion(name, [*known, "curve"])
            raise FoldbookError(f"There is no table {quoted(name)}. {advice}")
        return known[name](self)

    def plot(
        self,
        name: str = "fit",
        axes: Axes | None = None,
        *,
        family: str | None = None,
        bend: int = 0,
        column: str | None = None,
    ) -> Axes:
        """Draw one of the report's figures, and return its axes.

        Args:
            name: "fit", "importance", "effects", "held-out", "test", "curve", "ridge-path",
                "comparison", "profile", "stability", "learning", "residuals", "qq" or "influence";
                with time, "shift", "regimes" or "ahead".
            axes: Where to draw. By default pyplot opens a new figure.
            family: For "curve" and "stability", a family other than the chosen one, or
                "bend-location".
            bend: For "profile", which bend, counting from 0.
            column: For "effects", one predictor. Otherwise the axes are divided among those that
                matter, and the first is returned.
        """
        from foldbook.views import style  # Only figures need matplotlib.
        from foldbook.views.figures import catalogue

        if axes is None:
            from matplotlib import pyplot

            with style.styled():
                axes = pyplot.subplots(
                    figsize=catalogue.size(self, name, column), layout="constrained"
                )[1]
        catalogue.draw(axes, self, name, family, bend, column)
        return axes

    def __repr__(self) -> str:
        return f"<Study: {self.headline}>"

    def _repr_html_(self) -> str:
        from foldbook.views.pages.notebook import study_html

        return study_html(self)


@dataclass(frozen=True, eq=False, repr=False)
class GroupedStudy(_Finished, GroupedAnalysis):
    """A study for each value of the `by` column, as `study` returns it.

    Attributes:
        groups: Each group's `Study`, with its own tables and figures.
        failed: The groups that could not be analysed, each with the reason.
    """

    groups: Mapping[str, Study]

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        return groups.headline(self)

    def table(self) -> pd.DataFrame:
        """A row for each group, as in results.csv: its choice, errors, bends and slopes."""
        return groups.results(self)

    def plot(self, group: str, name: str = "fit", axes: Axes | None = None, **which: Any) -> Axes:
        """Draw one group's figure. The other arguments are those of `Study.plot`."""
        if (group := str(group)) not in self.groups:
            why = self.failed.get(group) or suggestion(group, self.groups)
            raise FoldbookError(f"There is no study of group {quoted(group)}. {why}")
        return self.groups[group].plot(name, axes, **which)

    def __repr__(self) -> str:
        return f"<GroupedStudy: {self.headline}>"

    def _repr_html_(self) -> str:
        from foldbook.views.pages.notebook import groups_html

        return groups_html(self)


@overload
def study(source: Source, /, *, by: str, data: Source | None = ..., **o: Any) -> GroupedStudy: ...
@overload
def study(source: Source, /, *, by: None = ..., data: Source | None = ..., **o: Any) -> Study: ...
def study(
    source: Source,
    /,
    *,
    data: Source | None = None,
    rivals: Mapping[str, Any] | None = None,
    **options: Any,
) -> Study | GroupedStudy:
    """Compare the model families on a table, choose one and say how well it will predict.

    Args:
        source: A DataFrame, the path of a table, or the path of a study file.
        data: With a study file, a table to use in place of its own.
        rivals: scikit-learn regressors by name, to score on the same folds. They are shown in the
            comparison, and never chosen or stored.
        options: Those of `foldbook report`, such as `y="ccf", x="temp", folds=5`. They override
            a study file's.

    Returns:
        A `Study`, or with `by` (given here or in the study file) a `GroupedStudy`.

    >>> study({"x": range(12), "y": [3 + 2 * x for x in range(12)]}, y="y").equation
    'y = 3 + 2 × x'
    """
    return run(source, data, rivals, options, keep_groups=True)


def run(
    source: Source, data: Source | None, rivals: Any, options: dict[str, Any], keep_groups: bool
) -> Study | GroupedStudy:
    """As `study`. A caller that will only write the report need not keep each group's study."""
    study_file = is_study_file(source) and str(source)
    source, asked = resolve(source, data, options)
    if study_file and (note := upgrade_note(study_file)):
        log.warning(note)
    log.info("Reading the table")
    table = as_table(source, **{name: getattr(asked, name) for name in READING})
    path = Path(source).expanduser().absolute() if isinstance(source, str | os.PathLike) else None
    if asked.by and rivals:
        raise FoldbookError("rivals do not combine with by. Study one group to compare them.")
    if not isinstance(rivals or {}, Mapping):
        raise FoldbookError('rivals must map names to regressors, as {"forest": forest} does.')
    earlier = reruns.beside(Path(study_file).expanduser()) if study_file else None
    done = (
        GroupedStudy.run(table, asked, Study, summarise, keep_groups or bool(earlier))
        if asked.by
        else Study.run(prepare(table, asked), rivals)
    )
    return replace(done, _table=path, _asked=asked, _cells=table, _earlier=earlier)


def resolve(source: Any, data: Any, options: dict[str, Any]) -> tuple[Any, Options]:
    """The table to read and the options, whether `source` is a table or a study file."""
    if not is_study_file(source):
        if data is not None:
            raise FoldbookError(
                "--data replaces a study file's table, but no study file was given."
            )
        return source, Options.parse(**options)
    own, settings = read_study_file(source)
    if data is None and own is None:
        raise FoldbookError(f"{Path(source).name} names no table. Give one with --data.")
    return own if data is None else data, settings.updated(**options)


def is_study_file(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return is_path and Path(source).suffix.lower() in (".yml", ".yaml")
