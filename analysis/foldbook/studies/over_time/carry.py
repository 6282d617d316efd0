"""What a series of values or residuals, one for each step, says of the steps to come.

A path holds a prediction for each of the next steps. statsmodels does the fitting.
"""

import warnings

import numpy as np
from scipy.special import boxcox, fdtrc, inv_boxcox

from foldbook.core.rows import Array

MOST_LAGS = 10


def history(season: int) -> int:
    """How many of the latest steps are looked at."""
    return max(240, 5 * season)


def path_length(season: int) -> int:
    return season * (2 + 60 // season)


def along(path: Array, season: int, steps: Array) -> Array:
    """A path at steps 1, 2, …. Past its end the last season repeats, and keeps its rise."""
    laps = np.ceil(np.maximum(steps - path.shape[-1], 0) / season)
    rise = path[..., -1:] - path[..., -1 - season : path.shape[-1] - season]
    return path[..., (steps - 1 - laps * season).astype(int)] + laps * rise


def baselines(series: Array, season: int) -> dict[str, Array]:
    """The paths of the rules that need no fitting."""
    steps = np.arange(1, path_length(season) + 1)
    paths = {"last": np.full(len(steps), series[-1])}
    if season > 1:
        paths["season"] = np.resize(
            series[-season:] if len(series) >= season else series[-1], len(steps)
        )
    return paths | {"drift": series[-1] + steps * (series[-1] - series[0]) / (len(series) - 1)}


def continuations(series: Array, season: int, seasonal: bool) -> Array:
    """Three paths: a level with a fading trend, a level with a drift, and a return to the mean.

    If `seasonal`, a seasonal pattern is first taken out, on the scale where it is steadiest.
    """
    length = path_length(season)
    if not (seasonal and has_season(series, season)):
        return _unseasonal(series, length)
    from statsmodels.tsa.seasonal import STL

    choices = []
    for power in (0, 0.5, 1) if series.min() > 0 else (1,):
        scaled = series if power == 1 else boxcox(series / series.mean(), power) * series.mean()
        pattern = STL(scaled, season, seasonal=9, seasonal_deg=0).fit(inner_iter=2).seasonal
        stretch = 1 if power == 1 else np.exp(np.log(series / series.mean()).mean() * (1 - power))
        choices.append((np.diff(scaled - pattern).std() * stretch, power, scaled, pattern))
    _, power, scaled, pattern = min(choices, key=lambda choice: choice[0])
    paths = _unseasonal(scaled - pattern, length) + np.resize(pattern[-season:], length)
    if power == 1:
        return paths
    return (
        inv_boxcox(np.clip(paths / series.mean(), -1 / (power or 1e-3), 20), power) * series.mean()
    )


def has_season(series: Array, season: int) -> bool:
    """An F test that the changes differ with the place in the season."""
    if season == 1 or len(series) < 2 * season:
        return False
    changes = np.diff(np.log(series) if series.min() > 0 else series)
    place = np.arange(len(changes)) % season
    means = (np.bincount(place, changes) / np.bincount(place))[place]
    spare, within = len(changes) - season, (changes - means).var()
    # Differencing makes neighbours alike in size, which halves the degrees of freedom.
    ratio = means.var() / (season - 1) / max(within / spare, 1e-300)
    return bool(fdtrc((season - 1) / 1.5, spare / 1.5, ratio) < 0.05)


def _unseasonal(series: Array, length: int) -> Array:
    from statsmodels.tsa.holtwinters import ExponentialSmoothing
    from statsmodels.tsa.stattools import levinson_durbin_pacf, pacf_burg

    count, centre, unit = len(series), series.mean(), np.diff(series).std()
    if unit <= 1e-12 * np.abs(series).max():
        return np.tile(
            baselines(series, 1)["drift"][0] + np.arange(length) * np.diff(series)[0], (3, 1)
        )
    values, steps = (series - centre) / unit, np.arange(count + length)
    drift = steps * np.polyfit(steps[:count], values, 1)[0] / 2
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A search that stops early still gives a usable path.
        trend = ExponentialSmoothing(
            values,
            trend="add",
            damped_trend=True,
            initialization_method="known",
            initial_level=values[0],
            initial_trend=np.polyfit(steps[:count][:10], values[:10], 1)[0],
            bounds={"damping_trend": (0.8, 0.98)},
        ).fit(use_brute=False)
        level = ExponentialSmoothing(
            values - drift[:count], initialization_method="known", initial_level=values[:3].mean()
        ).fit(use_brute=False)
        partial, variances = pacf_burg(values, min(MOST_LAGS, count // 6 + 1))
        lags = np.arange(len(variances))
        aicc = count * np.log(variances) + 2 * lags * count / np.maximum(count - lags - 2, 0.1)
        order = int(np.nanargmin(aicc))
        weights = levinson_durbin_pacf(partial[: order + 1])[0] if order else np.zeros(0)
        returning = np.append(values, np.zeros(length))
        for step in steps[count:]:
            returning[step] = weights[::-1] @ returning[step - order : step]
        paths = [trend.forecast(length), level.forecast(length) + drift[count:], returning[count:]]
    return centre + unit * np.array(paths)
