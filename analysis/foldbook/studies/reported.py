"""An analysis with what is said of it: its findings, and its results as they are stored."""

from dataclasses import asdict
from functools import cache, cached_property
from importlib.metadata import version
from itertools import combinations
from typing import Any

from foldbook import __version__
from foldbook.core import Nested
from foldbook.core.threads import own_threads
from foldbook.families.bent_line.fit import BendRecord
from foldbook.options import Options
from foldbook.storage import plain
from foldbook.studies import results as r
from foldbook.studies.change_records import Changes
from foldbook.studies.explained import Explained
from foldbook.studies.findings import Finding, find
from foldbook.studies.migration import FORMAT
from foldbook.studies.profile import Profile

#: These are about the model alone, so they are moot where `predict` goes ahead in another way.
_OF_THE_MODEL_ALONE = ("lost-the-test", "test-far-from-cv", "correlated-residuals")


class Reported(Explained):
    @property
    def changes(self) -> Changes | None:
        """On a rerun, the comparison with the earlier study."""
        return None

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Things to watch for, most important first."""
        carried = self.options.time and self.outlook and self.outlook.way != "regression"
        moot = _OF_THE_MODEL_ALONE if carried or len(self.regimes) > 1 else ()
        return tuple(finding for finding in find(self) if finding.kind not in moot)

    @cached_property
    @own_threads()
    def results(self) -> r.Results:
        data, plan, test, selection = self.data, self.plan, self.test, self.selection
        checks, learning = self.diagnostics, self.learning_curve
        return r.Results(
            chosen=self.chosen,
            equation=self.equation,
            expected_mse=r.Error(**asdict(self.expected_mse)),
            baseline_mse=r.Error(**asdict(self.baseline_mse)),
            held_out=self.held_out.scores,
            test=None
            if test is None
            else r.TestScores(
                **asdict(test.scores), interval=test.error.interval, unseen_categories=test.unseen
            ),
            rows=r.RowCounts(data.rows_read, len(data), len(plan.train), len(plan.test)),
            dropped=data.dropped,
            set_aside=data.set_aside,
            notes=data.notes,
            design=r.Design(plan.design, plan.k, plan.outer_k, plan.repeats, plan.fold_seed),
            x=self.recipes.whole.x,
            x_picks=selection.picks,
            families={name: _tuning(nested) for name, nested in self.families.items()},
            families_left_out=selection.left_out,
            differences=tuple(
                r.Gap(a, b, **asdict(selection.comparison.differences[a, b]))
                for a, b in combinations(self.families, 2)
            ),
            bend=BendRecord.of(self.bend, self.location_curve) if self.bend else None,
            stability={name: r.Wins(**plain(wins)) for name, wins in self.stability.items()},
            learning_curve=None
            if learning is None
            else r.Learning(**plain(learning), gain_from_doubling=learning.gain_from_doubling),
            diagnostics=r.Checks(
                checks.coefficients, checks.breusch_pagan, checks.durbin_watson, {**checks.vif}
            ),
            findings=self.findings,
            model=r.StoredModel.of(self.predictor),
            shift=self.shift,
            outlook=self.outlook,
            profile=Profile.of(data),
            changes=self.changes,
            rivals={
                name: r.Rival(
                    nested.mse,
                    r.Gap(
                        name,
                        self.chosen,
                        **asdict(selection.comparison.differences[name, self.chosen]),
                    ),
                )
                for name, nested in selection.rivals.items()
            },
            **self.explanations,
        )

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        header = header_of(self.data.source, self.data.digest, self.options)
        return plain(header) | plain(self.results)


def header_of(source: str | None, digest: str, options: Options) -> r.Header:
    # These two say how to run, not what was found, so they must not change the file.
    settings = {name: v for name, v in options.to_dict().items() if name not in ("to", "jobs")}
    return r.Header(FORMAT, versions(), r.Source(source, digest), settings)


@cache
def versions() -> dict[str, str]:
    libraries = ("numpy", "scipy", "pandas", "statsmodels")
    return {"foldbook": __version__} | {name: version(name) for name in libraries}


def _tuning(nested: Nested) -> r.Tuning:
    curve = nested.curve
    return r.Tuning(
        curve.family.parameter,
        curve.candidates.tolist(),
        curve.mse.tolist(),
        curve.se.tolist(),
        curve.train_mse.tolist(),
        curve.best,
        curve.left_out.tolist(),
        nested.mse,
        curve.passed_over.tolist(),
    )
