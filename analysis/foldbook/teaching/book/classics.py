"""The sums behind the case studies, which always run on the bundled tables."""

import pandas as pd

from foldbook.core.curve import Curve
from foldbook.core.designs import kfold
from foldbook.core.family import Family
from foldbook.core.rows import Array
from foldbook.core.splits import train_test_split
from foldbook.families import BentLine, Polynomial
from foldbook.inference.resampling import Stability, stability

#: As in section 16.3 of Learning Data Science.
PUBLISHED_BEND, TEST_ROWS, FOLDS, FOLD_SEED = 58, 22, 3, 42


def over_fold_seeds(curve: Curve, seeds: int) -> Stability:
    """The curve's own winner, and those of other shuffles of the same rows."""
    others = range(FOLD_SEED + 1, FOLD_SEED + seeds)
    return stability(curve, (kfold(len(curve.rows), FOLDS, seed=seed) for seed in others))


def same_test_sets(x: Array, y: Array, seeds: list[int]) -> pd.DataFrame:
    """The test MSE of the cubic and of the published bent line, on each seed's split."""
    models: dict[str, Family] = {"cubic": Polynomial(3), "bent line": BentLine(PUBLISHED_BEND)}
    rows = []
    for seed in seeds:
        train, test = train_test_split(len(y), TEST_ROWS, seed=seed)
        fits = (model.fit(x[train], y[train]) for model in models.values())
        rows.append((seed, *(fit.score(x[test], y[test]).mse for fit in fits)))
    return pd.DataFrame(rows, columns=["seed", *models])


def by_period(cars: pd.DataFrame, labels: Array, plain: Curve) -> pd.DataFrame:
    """What each unshuffled fold holds, and how the curve's first candidate fares on it."""
    assert plain.fold_mse is not None
    rows = [
        (number, f"19{fold.year.min()} to 19{fold.year.max()}", fold.mpg.mean(), mse**0.5)
        for number, ((_, fold), mse) in enumerate(
            zip(cars.groupby(labels), plain.fold_mse[:, 0], strict=True), 1
        )
    ]
    return pd.DataFrame(rows, columns=["fold", "model years", "mean mpg", "RMSE (mpg)"])
