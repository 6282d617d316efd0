"""Sentences on which rows were used, and how they were split and weighted."""

from collections import Counter
from collections.abc import Iterable

from foldbook.datasets import Dropped
from foldbook.studies.analysis import Analysis
from foldbook.studies.plan import FEW_GROUPS, SMALL
from foldbook.views.sentences.quantities import sentences
from foldbook.wording import listing, plural


def rows(study: Analysis) -> str:
    data = study.data
    source = data.source or "the table"
    if study.options.by:
        source = f"this group of {source}"
    if len(data) == data.rows_read:
        return f"All {len(data):,} rows of {source} were used."
    return f"Of the {data.rows_read:,} rows of {source}, {len(data):,} were used."


def dropped(studies: Iterable[tuple[Dropped, ...]], most: int) -> list[str]:
    """How many rows the studies left out, for each of the commonest reasons."""
    counts: Counter[str] = Counter()
    for each in (each for study in studies for each in study):
        counts[each.reason] += each.count
    return [f"{plural(n, 'row')} left out: {why}." for why, n in counts.most_common(most)]


def set_aside(study: Analysis) -> str:
    """The columns that were not taken as predictors, and why."""
    by_reason: dict[str, list[str]] = {}
    for each in study.data.set_aside:
        by_reason.setdefault(each.reason, []).append(each.column)
    clauses = [f"{listing(names, most=12)} ({reason})" for reason, names in by_reason.items()]
    return f"Set aside: {'; '.join(clauses)}." if clauses else ""


def weighting(study: Analysis) -> str:
    options = study.options
    if options.per:
        return (
            f"The models fit a rate, {options.y} divided by {options.per}, and weight each row by "
            "the length of its period. Errors here are errors in that rate; predictions for new "
            "rows are multiplied back into amounts."
        )
    if options.weights:
        return f"Each row is weighted by {options.weights}, in fitting and in scoring alike."
    return ""


def split(study: Analysis) -> str:
    """Which rows were kept for the test, or why none were."""
    plan, options = study.plan, study.options
    tied = (
        f"whole groups of {options.group}" if options.group else "rows with the same time together"
    )
    strained = abs(len(plan.test) - plan.asked) > max(plan.asked / 4, 1)
    why = (
        f" Keeping {tied}, the test set can come no nearer the {plan.asked:,} rows asked for."
        * strained
    )
    if plan.asked and not len(plan.test):
        return f"There is no test set.{why}"
    if not len(plan.test):
        few = f"{SMALL} rows" if len(study.data) < SMALL else f"{FEW_GROUPS} groups"
        if options.test_size is None:
            return f"With fewer than {few}, none can be spared for a test set."
        return "No test set was asked for."
    tested = plural(len(plan.test), "row")
    held = {
        "grouped": f"Whole groups of {options.group}, {tested} in all, were",
        "forward": f"The latest {tested} by {options.time} were",
    }.get(plan.design, f"A random sample of {tested} was")
    return f"{held} kept for the test; every choice was made on the other {len(plan.train):,}.{why}"


def folds(study: Analysis) -> str:
    """How the training rows were cross-validated."""
    plan, options = study.plan, study.options
    repeats = f", dealt {plan.repeats} times" if plan.repeats > 1 else ""
    return {
        "leave-one-out": "Each row was left out in turn and predicted from the rest.",
        "shuffled": f"The rows were shuffled into {plan.k} folds{repeats}, and each fold was "
        "predicted from the rest.",
        "grouped": f"The {plan.training_units:,} groups of {options.group} were dealt whole into "
        f"{plan.k:,} folds{repeats}, so errors are those on groups that the model has not seen.",
        "forward": f"The later half of the training rows was cut into {plan.k} periods by "
        f"{options.time}, and each was predicted only from the rows before it.",
    }[plan.design]


def nesting(study: Analysis) -> str:
    """Why the families are compared on other errors than their curves show."""
    plan = study.plan
    return sentences(
        "A family with many candidates can get a low error by luck, so families are compared by "
        "nested cross-validation: tuned again inside each fold, then scored on rows that had no "
        "part in it.",
        plan.outer_k != plan.k
        and f"Nesting {plan.k:,} folds would be too slow, so the comparison uses {plan.outer_k}.",
    )


def refit(study: Analysis) -> str:
    """Which results come from which fit."""
    if study.test is None:
        return f"The equation and the predictions come from a fit to all {len(study.data):,} rows."
    return (
        f"Tuning, the comparison and the model that was tested use only the "
        f"{len(study.plan.train):,} training rows. The choice was then refitted to all "
        f"{len(study.data):,} for the equation, the diagnostics and predictions."
    )
