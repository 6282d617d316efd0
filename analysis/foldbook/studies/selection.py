"""Tuning every family and choosing among them. Test rows never reach this module."""

import logging
from collections import Counter
from dataclasses import dataclass, replace

from foldbook.core.curve import MAX_REFITS, Infeasible, score_curve
from foldbook.core.nested import Nested, nested_cross_validate
from foldbook.core.rows import Rows
from foldbook.datasets import Column, Encoding
from foldbook.errors import FoldbookError
from foldbook.families import FAMILIES
from foldbook.inference.comparison import Comparison, compare
from foldbook.options import Options
from foldbook.studies.plan import Plan
from foldbook.studies.screening import pick_predictor

log = logging.getLogger("foldbook")

BASELINES = ("mean", "line")


@dataclass(frozen=True, eq=False)
class Selection:
    """What the training rows say.

    Attributes:
        families: From the simplest to the most flexible.
        left_out: Families that could not be fitted, each with the reason.
        ineligible: Families that are shown but cannot be chosen: ridge on one predictor.
        x: The predictor that curves are drawn along; None if every predictor is a category.
        picks: If x was picked for the user, how many outer folds picked each column.
    """

    families: dict[str, Nested]
    left_out: dict[str, str]
    ineligible: tuple[str, ...]
    comparison: Comparison
    x: Column | None
    picks: dict[str, int]


def select(rows: Rows, encoding: Encoding, options: Options, plan: Plan) -> Selection:
    numeric = [j for j, term in enumerate(encoding.terms) if term.level is None]
    x = encoding.terms[numeric[0]].column if numeric else None
    picks, counts = None, {}
    if numeric and not options.x and len(encoding.terms) > 1:
        log.info("Picking the predictor for the curves")
        picks = pick_predictor(rows, numeric, plan.outer_folds)
        x = encoding.terms[picks[0]].column
        picked = Counter(encoding.terms[j].column.name for j in picks[1].ravel())
        counts = dict(picked.most_common()) if len(numeric) > 1 else {}

    wanted = {
        name: family.from_options(options)
        for name, family in FAMILIES.items()
        if name in (*BASELINES, *options.models)
    }
    if plan.k > MAX_REFITS and (
        plan.design != "leave-one-out" or any(f.cautious for f in wanted.values())
    ):
        raise FoldbookError(
            f"--folds loo would refit {plan.k:,} times, and the limit is {MAX_REFITS:,} for groups "
            "and for bends found by search. Use --folds 10."
        )
    families, left_out = {}, {}
    for name, family in wanted.items():
        if family.needs_x and x is None:
            left_out[name] = "no predictor is a number or a date"
            continue
        log.info("Cross-validating: %s", name)
        try:
            nested = nested_cross_validate(
                family, rows, plan.outer_folds, options.rule, picks if family.needs_x else None
            )
            if plan.outer_k != plan.k:
                curve = score_curve(family, nested.curve.rows, plan.folds, options.rule)
                nested = replace(nested, curve=curve)
            families[name] = nested
        except Infeasible:
            left_out[name] = f"in some fold, {family.requirement}"

    # On one predictor ridge is only a line with a flatter slope.
    ineligible = (
        ("ridge",) if len(encoding.terms) == 1 and {"line", "ridge"} <= set(families) else ()
    )
    units = None if plan.units is None else plan.units[plan.train]
    comparison = compare(families, set(families) - set(ineligible), rows, units)
    return Selection(families, left_out, ineligible, comparison, x, counts)
