"""Things to watch for, each with a remedy. Thresholds are strict, so clean data gets none."""

from collections.abc import Iterator

import numpy as np
from scipy.special import stdtr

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
                    f"{column.name} looks like a copy of the target: a straight line in it "
                    f"explains {percent(share, 1)} of the variance of {data.target.name}.",
                    "If it is computed from the target, or unknown when you predict, leave it out.",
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
                f"{data.line_word.capitalize()} {line} lies far from every other row in "
                f"{column.name}, and supplies {percent(share)} of that column's variance. It can "
                "decide the choice of model alone.",
                "The column spans several powers of ten: add its logarithm to the table and use "
                "that, perhaps with the logarithm of the target."
                if skewed
                else "Check it against the source. If it is a mistake, or beyond where you will "
                "predict, list it under exclude in the study file.",
                (line,),
            )


def influential_rows(analysis: Analysis) -> Iterator[Finding]:
    checks, data = analysis.diagnostics, analysis.data
    n, freedom = len(checks.rows), len(checks.rows) - checks.leverage.sum() - 1
    if checks.exact or freedom < 2:
        return
    squares = checks.residuals**2 * analysis.rows.row_weights[checks.rows]
    surprise = 2 * n * stdtr(freedom, -np.abs(checks.studentised))
    moves_fit = (checks.cooks_distance > 1) & ((surprise < 0.05) | (n >= 30))
    rows = np.flatnonzero(moves_fit | ((surprise < 0.001) & (squares > 0.1 * squares.sum())))
    if len(rows):
        lines = tuple(sorted(data.lines[checks.rows[rows]].tolist()))
        one, where = len(rows) == 1, listing(map(str, lines), most=6)
        distance = number(checks.cooks_distance[rows].max(), 2)
        effect = (
            f"{'moves' if one else 'move'} the fit more than any row should "
            f"(Cook's distance {'' if one else 'up to '}{distance})"
            if moves_fit[rows].all()
            else f"{'supplies' if one else 'supply'} "
            f"{percent(squares[rows].sum() / squares.sum())} of the squared error"
        )
        yield Finding(
            "influential-rows",
            f"{data.line_word.capitalize()}{'' if one else 's'} {where} {effect}.",
            f"Check {'it' if one else 'them'} against the source. Correct a mistake, or list it "
            "under exclude in the study file; keep a true value.",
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
            f"Residuals of neighbouring rows {'in time' if timed else 'in the file'} are alike "
            f"(correlation {number(correlation, 2)}), so the rows may not be independent.",
            "The folds already respect time. A predictor that tracks the slow change may help."
            if timed
            else "If the rows are in time order use --time, and if they come in groups use "
            "--group; shuffled folds flatter the model in both cases.",
        )


def changing_spread(analysis: Analysis) -> Iterator[Finding]:
    checks = analysis.diagnostics
    if checks.breusch_pagan is None or checks.breusch_pagan > 0.005:
        return
    alone = analysis.x is not None and len(analysis.rows.inputs) == 1
    position = analysis.rows.x[checks.rows] if alone else checks.fitted
    thirds = np.array_split(checks.residuals[np.argsort(position, kind="stable")], 3)
    low, high = (float(np.sqrt(np.mean(third**2))) for third in thirds[::2])
    if max(low, high) > 1.5 * min(low, high):
        along = analysis.rows.inputs[0].name if alone else "the predictions"
        yield Finding(
            "changing-spread",
            f"The spread changes: residuals are about {roughly(low, 2)} in the lowest third of "
            f"{along} and {roughly(high, 2)} in the highest.",
            "The intervals allow for this. Quote a prediction's own interval, not the RMSE.",
        )


def collinearity(analysis: Analysis) -> Iterator[Finding]:
    inflated = [name for name, factor in analysis.diagnostics.vif.items() if factor > 10]
    if inflated:
        yield Finding(
            "collinearity",
            f"{listing(inflated, most=5)} can {'each ' * (len(inflated) > 1)}be largely predicted "
            "from the other predictors (variance inflation above 10).",
            "Predictions are unharmed, but do not read one coefficient as that column's effect.",
        )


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
