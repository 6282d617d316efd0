"""Tuning every family and choosing among them. Test rows never reach this module."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldbook import registry
from foldbook.core import MAX_REFITS, Family, Infeasible, Nested, nested_cross_validate
from foldbook.errors import FoldbookError
from foldbook.inference.comparison import Comparison, compare, outdone_by
from foldbook.inference.noise import FEWEST_ROWS, leaves_only_noise
from foldbook.prepare.target import Target
from foldbook.studies.recipes import Recipes
from foldbook.studies.rivals import Rival

log = logging.getLogger("foldbook")

ONLY_NOISE = "a simpler family leaves only noise"


@dataclass(frozen=True, eq=False)
class Selection:
    """What the training rows say.

    Attributes:
        families: From the simplest, which is the mean, to the most flexible.
        left_out: Families that could not be fitted, or were not worth trying, each with the reason.
        ineligible: Families that are shown but cannot be chosen, each with the reason.
        picks: If x was picked for the user, how many outer folds picked each column.
        rivals: Outside regressors on the same folds. `comparison` has their differences too.
    """

    families: dict[str, Nested]
    left_out: dict[str, str]
    ineligible: dict[str, str]
    comparison: Comparison
    picks: dict[str, int]
    rivals: dict[str, Nested]


def select(recipes: Recipes, rivals: Mapping[str, Any]) -> Selection:
    options, plan = recipes.data.options, recipes.plan
    wanted: dict[str, Family] = {
        name: registry.family_class(name).from_options(options)
        for name in registry.FAMILIES
        if name in (*registry.names("always"), *options.models)
    }
    if plan.k > MAX_REFITS and (
        plan.design != "leave-one-out" or any(f.cautious for f in wanted.values())
    ):
        raise FoldbookError(
            f"--folds loo would refit {plan.k:,} times, and the limit is {MAX_REFITS:,} for groups "
            "and for bends found by search. Use --folds 10."
        )
    outside = {str(name): _rival(recipes, str(name), each) for name, each in rivals.items()}
    quick = options.thorough is False and _if_plain(wanted, recipes, outside)
    return quick or _among(wanted, recipes, outside)


def _if_plain(
    wanted: dict[str, Family], recipes: Recipes, outside: dict[str, Nested]
) -> Selection | None:
    """The choice among the simple curves alone, if it and the best of them leave only noise."""
    whole = recipes.whole
    if len(whole.columns) > 1 or whole.x is None or len(recipes.plan.train) < FEWEST_ROWS:
        return None
    simple = {
        name: family
        for name, family in wanted.items()
        if family.accepts in ("nothing", "curve") and not family.catch_all
    }
    found = _among(simple, recipes, outside, brief=True)
    x, verdict = (
        whole.columns[0].filled(recipes.data.values[0][recipes.plan.train]),
        found.comparison,
    )
    if not all(leaves_only_noise(found.families[n], x) for n in {verdict.chosen, verdict.lowest}):
        return None
    untried = {name: ONLY_NOISE for name in wanted if name not in simple}
    return replace(found, left_out=found.left_out | untried)


def _among(
    wanted: dict[str, Family], recipes: Recipes, outside: dict[str, Nested], brief: bool = False
) -> Selection:
    options, plan = recipes.data.options, recipes.plan
    families, left_out = {}, {}
    for name, family in wanted.items():
        if family.accepts == "curve" and recipes.whole.x is None:
            left_out[name] = "no predictor is a number or a date"
            continue
        log.info("Cross-validating: %s", name)
        finer = plan.folds if plan.outer_k != plan.k and not family.refits else None
        rows_of, folds = recipes.training_rows, plan.outer_folds
        try:
            families[name] = nested_cross_validate(
                family, rows_of, folds, options.rule, *recipes.of(family), finer, brief
            )
        except Infeasible:
            left_out[name] = f"in some fold, {family.requirement}"
    reasons = {name: wanted[name].redundancy(each.curve.rows) for name, each in families.items()}
    ineligible = {name: why for name, why in reasons.items() if why}
    units = None if plan.units is None else plan.units[plan.train]
    if plan.times is not None:
        # Runs of time are so few that even a large gap would pass for chance.
        units = np.unique(plan.times[plan.train], return_inverse=True)[1]
    rows = next(iter(families.values())).curve.rows
    outdone: set[str] = set()
    yardstick = next((name for name in families if wanted[name].yardstick), None)
    if yardstick and len(recipes.whole.columns) > 1 and not options.x:
        outdone = outdone_by(yardstick, families, rows)
        least = min(families[name].mse for name in set(families) - outdone)
        why = f"a few rows flatter it, and its absolute errors exceed {wanted[yardstick].label}’s"
        ineligible |= {n: why for n in families if n in outdone and families[n].mse <= least}
    eligible = set(families) - set(ineligible)
    comparison = compare(families | outside, eligible, rows, units, outdone, recipes.choices_of_x)
    picked = Counter(each.x for each in recipes.by_split if each.x and recipes.has_choice_of_x)
    return Selection(
        families, left_out, ineligible, comparison, dict(picked.most_common()), outside
    )


def _rival(recipes: Recipes, name: str, regressor: Any) -> Nested:
    if name in registry.FAMILIES:
        raise FoldbookError(f"A rival cannot be called {name!r}, which is the name of a family.")
    log.info("Cross-validating: %s", name)
    whole, pairs = recipes.of(family := Rival(name, regressor))
    plain = Target(whole.target.column)
    own = [(replace(each, target=plain),) * 2 for _, each in pairs]
    folds = recipes.plan.outer_folds
    return nested_cross_validate(
        family, recipes.training_rows, folds, "min", replace(whole, target=plain), own
    )
