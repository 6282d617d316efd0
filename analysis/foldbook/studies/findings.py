"""Things to watch for. Thresholds are strict, so clean data gets none.

A message is for a reader with no statistics. Lines, options and terms of art go in its remedy.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import stdtrit

from foldbook.core import Finding, Parameter
from foldbook.studies.analysis import Analysis
from foldbook.wording import listing, number, percent, roughly


def copy_of_target(analysis: Analysis) -> Iterator[Finding]:
    data, step = analysis.data, len(analysis.data) // 100_000 + 1
    y = analysis.model.target.amounts(data.y, data.weights)
    for column, values in zip(data.columns, data.values, strict=True):
        values = column.filled(values)
        steps = np.diff(values[:100])
        counts_time = (steps == steps[0]).all()  # As a column of years does.
        both_vary = np.ptp(values[::step]) > 0 and np.ptp(y[::step]) > 0
        if column.kind == "number" and not counts_time and both_vary:
            share = np.corrcoef(values[::step], y[::step])[0, 1] ** 2
            if share > 0.999:
                yield Finding(
                    "copy-of-target",
                    f"The column {column.name} looks like a copy of the target, so the errors "
                    "here may be too good to be true.",
                    f"A straight line in it explains {percent(share, 1)} of the variance of "
                    f"{data.target.name}. If it is computed from the target, or unknown when you "
                    "predict, leave it out.",
                )


def far_value(analysis: Analysis) -> Iterator[Finding]:
    """Held out, such a row is a wild extrapolation for every model that uses its column."""
    data = analysis.data
    for column, values in zip(data.columns, data.values, strict=True):
        values = column.filled(values)
        if column.kind == "category" or len(data) < 12:
            continue
        squares = (values - values.mean()) ** 2
        row, share = squares.argmax(), squares.max() / squares.sum()
        if share > 0.8 and np.ptp(np.delete(values, row)) > 0:
            line = int(data.lines[row])
            # Not one stray value, but the largest of a column whose rows differ by factors.
            skewed = values.min() > 0 and np.divide(*np.percentile(values, [75, 25])) > 10
            yield Finding(
                "far-value",
                f"One row lies far from all the others in {column.name}, and could decide the "
                "choice of model alone.",
                f"It is {data.line_word} {line}, and supplies {percent(share)} of that column’s "
                "variance. "
                + (
                    "The column spans several powers of ten: add its logarithm to the table and "
                    "use that."
                    if skewed
                    else "Check it against the source. If it is a mistake, or beyond where you "
                    "will predict, list it under exclude in the study file."
                ),
                (line,),
            )


def influential_rows(analysis: Analysis) -> Iterator[Finding]:
    checks, data = analysis.diagnostics, analysis.data
    n, freedom = len(checks.rows), len(checks.rows) - checks.leverage.sum() - 1
    if checks.exact or freedom < 2:
        return
    squares = checks.residuals**2 * analysis.rows.row_weights[checks.rows]
    # Bonferroni's test of each studentised residual, at 5% and at 0.1%.
    odd, wild = np.abs(checks.studentised) > -stdtrit(
        freedom, np.array([[0.05], [0.001]]) / (2 * n)
    )
    moves_fit = (checks.cooks_distance > 1) & (odd | (n >= 30))
    rows = np.flatnonzero(moves_fit | (wild & (squares > 0.1 * squares.sum())))
    if len(rows):
        lines = tuple(sorted(data.lines[checks.rows[rows]].tolist()))
        one, where = len(rows) == 1, listing(map(str, lines), most=6)
        distance = number(checks.cooks_distance[rows].max(), 2)
        evidence = (
            f"Cook’s distance {'' if one else 'up to '}{distance}"
            if moves_fit[rows].all()
            else f"{percent(squares[rows].sum() / squares.sum())} of the squared error"
        )
        yield Finding(
            "influential-rows",
            "One unusual row sways the result, and is worth checking."
            if one
            else f"{len(rows)} unusual rows sway the result, and are worth checking.",
            f"Compare {data.line_word}{'' if one else 's'} {where} ({evidence}) with the source. "
            "Correct a mistake, or list it under exclude in the study file; keep a true value.",
            lines,
        )


def correlated_residuals(analysis: Analysis) -> Iterator[Finding]:
    statistic, data = analysis.diagnostics.durbin_watson, analysis.data
    steps = np.diff(data.y)
    sorted_by_y = data.times is None and ((steps >= 0).all() or (steps <= 0).all())
    if statistic is None or data.groups is not None or sorted_by_y:
        return
    correlation = 1 - statistic / 2
    if correlation > max(0.2, 3 / np.sqrt(len(data))):
        timed = data.times is not None
        yield Finding(
            "correlated-residuals",
            "Errors come in runs over time, so a total of many predictions can be further off "
            "than its parts suggest."
            if timed
            else "Neighbouring rows in the file have similar errors, so the model may do worse on "
            "truly new rows than it did here.",
            f"The correlation of neighbouring residuals is {number(correlation, 2)}. "
            + (
                "The folds already respect time. A predictor that tracks the slow change may help."
                if timed
                else "If the rows are in time order use --time, and if they come in groups use "
                "--group; shuffled folds flatter the model in both cases."
            ),
        )


def changing_spread(analysis: Analysis) -> Iterator[Finding]:
    checks = analysis.diagnostics
    # Errors that are even on another scale are uneven in the user's units.
    scaled = analysis.model.target.scale != "linear"
    if checks.breusch_pagan is None or (checks.breusch_pagan > 0.005 and not scaled):
        return
    rows = analysis.rows.take(checks.rows).in_units
    predictions = analysis.model.at(rows.predictors)
    alone = analysis.x is not None and len(rows.inputs) == 1
    order = np.argsort(rows.x if alone else predictions, kind="stable")
    thirds = np.array_split((rows.y - predictions)[order], 3)
    low, high = (float(np.sqrt(np.mean(third**2))) for third in thirds[::2])
    if max(low, high) > 1.5 * min(low, high):
        along = rows.inputs[0].label if alone else "the prediction"
        yield Finding(
            "changing-spread",
            f"Errors are larger where {along} is {'high' if high > low else 'low'}, so no one "
            "typical error fits every row.",
            f"Residuals are about {roughly(low, 2)} in its lowest third and {roughly(high, 2)} in "
            "its highest. The intervals allow for this: quote a prediction’s own, not the RMSE.",
        )


def collinearity(analysis: Analysis) -> Iterator[Finding]:
    inflated = [name for name, factor in analysis.diagnostics.vif.items() if factor > 10]
    if inflated:
        yield Finding(
            "collinearity",
            "Some predictors overlap so much that their separate effects are uncertain. "
            "Predictions are unharmed.",
            f"Variance inflation is above 10 for {listing(inflated, most=5)}, so do not read one "
            "coefficient as that column’s effect.",
        )


def lost_the_test(analysis: Analysis) -> Iterator[Finding]:
    test = analysis.test
    if test and not analysis.is_mean and test.scores.mse > test.baseline.mse:
        yield Finding(
            "lost-the-test",
            "On the rows kept for a final test, the model did worse than the mean, so try it on "
            "more new rows before relying on it.",
            f"Its RMSE is {roughly(test.scores.rmse)}, against {roughly(test.baseline.rmse)}.",
        )


def edge_of_grid(analysis: Analysis) -> Iterator[Finding]:
    curve = analysis.curve
    tried, parameter = curve.family.candidates(curve.rows), Parameter(curve.family.parameter)
    if parameter.option and len(tried) > 1:
        lowest = curve.best == tried.min() and curve.best > parameter.least
        if lowest or curve.best == tried.max():
            yield Finding(
                "edge-of-grid",
                "The model is at the limit of the settings that were tried, so a better one may "
                "lie beyond.",
                f"The best {parameter}, {number(curve.best, trim=True)}, is the "
                f"{'lowest' if lowest else 'highest'}. Widen {parameter.option}.",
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
            f"The model did much {'worse' if test.scores.mse > cv else 'better'} on the rows kept "
            "for a final test than on the others, so its typical error is less sure than it looks.",
            f"The test RMSE is {roughly(test.scores.rmse)}, and the cross-validated one "
            f"{roughly(cv**0.5)}. Look for unusual rows, or a change over time. Do not shop for a "
            "kinder seed.",
        )


_MOST_IMPORTANT_FIRST = (
    copy_of_target,
    far_value,
    lost_the_test,
    influential_rows,
    correlated_residuals,
    edge_of_grid,
    of_the_family,
    test_far_from_cv,
    changing_spread,
    collinearity,
)


def find(analysis: Analysis) -> tuple[Finding, ...]:
    return tuple(finding for check in _MOST_IMPORTANT_FIRST for finding in check(analysis))
