"""The answer in plain words, and what a reader of it should also know."""

import shlex

import numpy as np

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.explained import Explained
from foldbook.studies.plan import SMALL
from foldbook.studies.reported import Reported
from foldbook.views.markdown import one_line
from foldbook.views.sentences import choice, design, over_time
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import amount, level, sentences, target, the
from foldbook.wording import listing, plural

MOST = 3


def headline(study: Explained) -> str:
    """The whole answer in one sentence."""
    if timed := over_time.headline(study):
        return timed
    y = target(study)
    error, baseline = (amount(e.estimate**0.5, y) for e in (study.expected_mse, study.baseline_mse))
    if len(study.families) == 1:
        return f"Only the mean of {y.label} could be fitted; its typical error is {error}."
    if study.is_mean:
        mean = study.model.at(study.rows.predictors[:1])[0]
        clearly = "" if study.selection.comparison.lowest == study.chosen else "clearly "
        return (
            f"Nothing beats the mean: no model tried predicts {y.label} {clearly}better than its "
            f"average, {level(mean, y)}, which has a typical error of {error}."
        )
    columns = study.model.preparation.columns
    used = listing(c.label for c in columns) if len(columns) < 4 else f"{len(columns)} columns"
    name = presenter(study.chosen).model_name(study)
    if study.is_exact:
        return f"{name} gives {y.label} exactly from {used}."
    return (
        f"{name} predicts {y.label} from {used} with a typical error of {error}, "
        f"against {baseline} for the mean alone."
    )


def shape(study: Explained) -> str:
    """What the model says about the data, in its units."""
    return presenter(study.chosen).shape(study)


def equation_key(study: Explained) -> str:
    """How to read the terms that are not plain numbers. Empty if all are."""
    columns = () if study.is_mean else study.model.preparation.columns
    baselines = [f"{column.name} = {column.levels[0]}" for column in columns if column.levels]
    return sentences(
        any(column.kind == "date" for column in columns)
        and "In the equation, one date minus another is a number of days.",
        baselines
        and "A term in square brackets is 1 where it holds and 0 elsewhere; the baseline is "
        f"{listing(baselines, most=4)}.",
    )


def watch_for(study: Reported) -> list[str]:
    """The warnings in plain words, most important first."""
    few = len(study.data) < SMALL and not study.is_exact
    rough = few and f"With only {len(study.data)} rows, the model and its error are both rough."
    said = [*(finding.message for finding in study.findings), rough, two_valued(study)]
    return [each for each in said if each]


def cautions(study: Reported) -> list[str]:
    """The same, each with its remedy."""
    found = [f"{finding.message} {finding.remedy}" for finding in study.findings]
    return [*filter(None, [*found, two_valued(study), picked(study)])]


def two_valued(study: Explained) -> str:
    """That a yes-or-no target has been treated as a quantity."""
    y = study.data.y
    if study.is_mean or not np.isin(y, [y.min(), y.max()]).all():
        return ""
    return (
        f"There are only two values of {study.data.target.label}, so read a prediction as the "
        "average of similar rows."
    )


def picked(study: Explained) -> str:
    """That the curves' predictor was not the user's choice, and what follows from it."""
    x, columns, picks = study.x, study.data.columns, study.selection.picks
    if study.options.x or x is None or len(columns) == 1 or study.recipes.whole.others:
        return ""
    folds, others = sum(picks.values()), [c.name for c in columns if c.name != x.name]
    wider = [the(n) for n, f in study.families.items() if len(f.models[0].preparation.columns) > 1]
    features = shlex.quote(",".join(others)) if len(others) <= 15 else "…"
    return sentences(
        f"No x was named, so foldbook picked {x.name}, "
        + (
            f"the best single predictor in {picks.get(x.name, 0)} of {plural(folds, 'fold')}."
            if picks
            else "the only predictor that is not a category."
        ),
        "The lines and curves use it alone"
        + (
            f", while {listing(wider)} use{'s' * (len(wider) == 1)} every predictor."
            if wider
            else "."
        ),
        f"To give curves the others too, use --x {shlex.quote(x.name)} --features {features}",
    )


def summary(study: Reported | GroupedAnalysis) -> list[str]:
    """For the terminal, besides the headline: what was left out, then the chief findings."""
    if isinstance(study, GroupedAnalysis):
        dropped = [group.dropped for group in study.summaries.values()]
        failed = list(study.failed.items())[:MOST]
        said = [f"No model for {study.options.by} {name}: {why}" for name, why in failed]
    else:
        dropped = [study.data.dropped]
        said = [*over_time.remarks(study), design.set_aside(study), choice.left_out(study)]
        said += [
            sentences(each.message, each.lines and f"See {_lines(study, each.lines)}.")
            for each in study.findings[:MOST]
        ]
    return [one_line(remark) for remark in (*design.dropped(dropped, MOST), *said) if remark]


def _lines(study: Explained, lines: tuple[int, ...]) -> str:
    return f"{study.data.line_word}{'s' * (len(lines) > 1)} {listing(map(str, lines), most=6)}"
