"""Checks of the chosen model, and of how it came to be chosen."""

from collections.abc import Iterator

import numpy as np

from foldbook.core.family import Finding, Parameter
from foldbook.studies.analysis import Analysis
from foldbook.wording import number, roughly


def lost_the_test(analysis: Analysis) -> Iterator[Finding]:
    test = analysis.test
    if test and not analysis.is_mean and test.scores.mse > test.baseline.mse:
        yield Finding(
            "lost-the-test",
            "On the test rows the chosen model did worse than the mean "
            f"(RMSE {roughly(test.scores.rmse)} against {roughly(test.baseline.rmse)}).",
            "Try it on more new rows before relying on it.",
        )


def edge_of_grid(analysis: Analysis) -> Iterator[Finding]:
    curve = analysis.curve
    tried, parameter = curve.family.candidates(curve.rows), Parameter(curve.family.parameter)
    if parameter.option and len(tried) > 1:
        lowest = curve.best == tried.min() and curve.best > parameter.least
        if lowest or curve.best == tried.max():
            yield Finding(
                "edge-of-grid",
                f"The best {parameter}, {number(curve.best, trim=True)}, is the "
                f"{'lowest' if lowest else 'highest'} that was tried, "
                "so a better one may lie beyond.",
                f"Widen {parameter.option}.",
            )


def of_the_family(analysis: Analysis) -> Iterator[Finding]:
    inspection = analysis.inspections.get(analysis.chosen)
    return analysis.curve.family.findings(analysis.fit, analysis.rows, inspection)


def test_far_from_cv(analysis: Analysis) -> Iterator[Finding]:
    test, held, tested = analysis.test, analysis.held_out, len(analysis.plan.test)
    if test is None or analysis.diagnostics.exact or not test.scores.mse:
        return
    parts = [held.mean_error(part) for part in (slice(-tested), slice(-tested, None))]
    # Were the two alike, the test rows would vary as much as the larger sample shows.
    variation = max(parts[0].se / (parts[0].value or 1), np.sqrt(2 / parts[0].units))
    spread = variation * np.sqrt(1 + parts[0].units / parts[1].units)
    cv = analysis.families[analysis.chosen].mse
    if cv and abs(np.log(test.scores.mse / cv)) > max(3.2 * spread, np.log(1.25)):
        yield Finding(
            "test-far-from-cv",
            f"The test RMSE, {roughly(test.scores.rmse)}, is far "
            f"{'above' if test.scores.mse > cv else 'below'} "
            f"the cross-validated {roughly(cv**0.5)}.",
            "Look for unusual rows, or a change over time. Do not shop for a kinder seed.",
        )
