"""Score the seven peers: `python -m benchmarks.accuracy.peers [set or table ...]`.

It rewrites those rows of peers.tsv, and needs interpret-core, and R's glmnet, earth and mgcv.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from interpret.glassbox import ExplainableBoostingRegressor
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.accuracy.tables import HERE, Table, tables


def ebm() -> Any:
    return ExplainableBoostingRegressor(interactions=10, outer_bags=4, n_jobs=1, random_state=0)


def encoder() -> Any:
    """One-hot categories, and median-filled blanks with an indicator."""
    columns = make_column_transformer(
        (
            SimpleImputer(strategy="median", add_indicator=True),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(columns, VarianceThreshold())


def errors_of(table: Table) -> pd.Series:
    """Each peer's out-of-fold RMSE; NaN for one that fails."""
    folds, truths = [], []
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for train, test in table.splits():
            y, truth = train.pop(table.y), test.pop(table.y)
            encoded = encoder().fit(train)
            x, new = encoded.transform(train), encoded.transform(test)
            models = {
                "ridge": make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 4, 30))),
                "forest": RandomForestRegressor(random_state=0),
                "boosting": HistGradientBoostingRegressor(random_state=0),
            }
            predictions = {name: model.fit(x, y).predict(new) for name, model in models.items()}
            folds.append(pd.DataFrame(predictions | {"ebm": ebm().fit(train, y).predict(test)}))
            truths.append(truth)
            both = pd.DataFrame(np.vstack([x, new])).add_prefix("x")
            both.insert(0, "y", y.reset_index(drop=True))
            paths.append(Path(folder, f"{len(paths)}.csv"))
            both.to_csv(paths[-1], index=False)
        subprocess.run(["Rscript", HERE / "peers.R", *paths], check=True)
        found = pd.concat(f.join(pd.read_csv(p)) for f, p in zip(folds, paths, strict=True))
    return found.sub(np.concatenate(truths), axis=0).pow(2).mean(skipna=False).pow(0.5)


if __name__ == "__main__":
    stored = pd.read_csv(HERE / "peers.tsv", sep="\t", index_col="table")
    for table in tables(sys.argv[1:]):
        stored.loc[table.name] = errors_of(table)
        stored.to_csv(HERE / "peers.tsv", sep="\t", float_format="%.5g")
