"""A forecasting library's answer, to show how hard a set of series is."""

import warnings

import pandas as pd
from statsmodels.tsa.exponential_smoothing.ets import ETSModel


def ets(values: pd.Series, season: int, count: int) -> pd.DataFrame:
    """statsmodels' exponential smoothing on the last 300 values, in the form with least AICc."""
    values = values.interpolate().dropna()[-300:].reset_index(drop=True)
    forms = [("add", None), ("add", "add"), ("mul", "mul")]
    forms = forms[: 1 if season == 1 else 2 + int(values.min() > 0)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        fits = [
            ETSModel(values, error, trend, damped, seasonal, season, "heuristic").fit(disp=False)
            for trend, damped in ((None, False), ("add", False), ("add", True))
            for error, seasonal in forms
        ]
        best = min(fits, key=lambda fit: fit.aicc)
        coming = best.get_prediction(len(values), len(values) + count - 1, rng=0).summary_frame()
    names = {"mean": "prediction", "pi_lower": "lower", "pi_upper": "upper"}
    return coming.rename(columns=names).reset_index(drop=True)
