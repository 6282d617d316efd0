"""What the book says of ridge regression and of its rotation."""

import numpy as np
import pandas as pd

from foldbook.core.curve import Curve
from foldbook.core.nested import Nested
from foldbook.core.rotation import ThreeWay
from foldbook.core.rows import Array
from foldbook.families import Ridge
from foldbook.studies.analysis import Analysis
from foldbook.teaching.book.holding_out import without_rounding
from foldbook.views.sentences.quantities import candidate, sentences, the
from foldbook.wording import distinct, listing, number, percent


def by_penalty(predictors: Array, y: Array, penalties: list[int]) -> pd.DataFrame:
    """What shrinks, and what it costs in fit, as λ grows."""
    fits = [Ridge(penalty).fit(predictors, y) for penalty in penalties]
    return pd.DataFrame(
        {
            "λ": penalties,
            "degrees of freedom": [fit.degrees_of_freedom for fit in fits],
            "length of w": [np.linalg.norm(fit.weights) for fit in fits],
            "training RSE": [round(fit.score(predictors, y).rse, 12) for fit in fits],
        }
    )


def gain(curve: Curve) -> str:
    """What the best penalty gains over none. The grid must start at 0."""
    chosen, plain = candidate("penalty", curve.best), curve.mse[0]
    if curve.best == 0:
        return "Cross-validation chooses λ = 0: on these rows ridge gains nothing on least squares."
    share, freedom = 1 - curve.best_mse / plain, curve.fit().degrees_of_freedom
    best, unpenalised = distinct([curve.best_mse, plain])
    return sentences(
        f"Cross-validation chooses {chosen}, with an MSE of {best} against {unpenalised} for least "
        "squares.",
        "A gain of under 1% is of no practical use."
        if share < 0.01
        else f"That is a gain of {percent(share)}.",
        freedom < 0.05
        and "At this penalty the weights have all but vanished: ridge has found that the mean "
        "predicts best.",
    )


def rotation_table(rotation: ThreeWay) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "λ": rotation.candidates,
            "training": np.sqrt(without_rounding(rotation.train_rmse**2, rotation.test_mse.max())),
            "validation": rotation.validate_rmse,
            "test": rotation.test_rmse,
        }
    )


def nested_choices(rotation: ThreeWay, plain: Curve) -> str:
    """What each test fold chose, and the nested estimate beside the lowest plain one."""
    if set(rotation.choices) == {plain.best}:
        return (
            f"Here every test fold gets {candidate('penalty', plain.best)}, which plain "
            "cross-validation chooses too, so the two errors are the same. Nesting costs nothing "
            "unless it changes a choice."
        )
    picks = listing(number(penalty, trim=True) for penalty in np.unique(rotation.choices))
    change = rotation.nested_mse / plain.best_mse - 1 if plain.best_mse else 0.0
    size = "less than 1%" if abs(change) < 0.01 else f"{abs(change):,.0%}"
    return sentences(
        f"Plain cross-validation takes {candidate('penalty', plain.best)} for every fold, whereas "
        f"the inner loops choose λ = {picks}.",
        f"That {'lowers' if change < 0 else 'raises'} the estimated error by {size}.",
        change < 0
        and "Nesting raises it on average, but not in every sample, and not in this one.",
    )


def largest_curse(study: Analysis) -> str:
    """The family whose own curve flatters it most, if by enough to notice."""
    name, nested = max(study.families.items(), key=lambda item: _flattery(item[1]))
    if _flattery(nested) < 1.05:
        return ""
    lowest, honest = distinct([nested.curve.best_mse, nested.mse])
    return f"Nesting costs {the(name)} most, taking its error from {lowest} to {honest}."


def _flattery(nested: Nested) -> float:
    return nested.mse / (nested.curve.best_mse + 100 * nested.curve.rows.rounding_mse)
