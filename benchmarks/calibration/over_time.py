"""Simulations over time: the verdict of a rerun, the test of a shift, and predicting ahead.

python -m benchmarks.calibration.over_time [RUNS]
"""

import sys
import zlib
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import foldbook as fb
from benchmarks.calibration.designs import Design

ROWS, AHEAD, SHIFT_AT = 100, 12, 60
Random = np.random.Generator


def bills(random: Random, slope: float = 4.4) -> pd.DataFrame:
    """Like the gas bills: a heating slope below 62 °F, with noise of 14."""
    temp = random.uniform(10, 78, ROWS)
    noise = 14 * random.normal(size=ROWS)
    return pd.DataFrame({"x": temp, "y": 15 + slope * np.maximum(62 - temp, 0) + noise})


def _fresh(truth: str, noise: str) -> Callable[[Random], list[pd.DataFrame]]:
    return lambda random: [Design(truth, noise).sample(ROWS, random)[0] for _ in range(2)]


def _extended(random: Random) -> list[pd.DataFrame]:
    old = bills(random)
    return [old, pd.concat([old, bills(random)[:12]])]


#: The old and new tables, and whether the relation changed between them.
RERUNS = {
    "like the gas bills": (lambda random: [bills(random), bills(random)], False),
    "the same, 12 rows added": (_extended, False),
    "straight, funnel": (_fresh("straight", "funnel"), False),
    "flat, t(5)": (_fresh("flat", "t(5)"), False),
    "20 predictors": (_fresh("20 predictors", "even"), False),
    "the slope falls by a quarter": (lambda random: [bills(random), bills(random, 3.3)], True),
}


def rerun(name: str, random: Random) -> dict[str, float]:
    old, new = (fb.study(table, y="y", extras=False) for table in RERUNS[name][0](random))
    return {"changed": new.compare(old).changed}


def _noise(random: Random, correlation: float, kind: str = "even") -> np.ndarray:
    count = 50 + ROWS + AHEAD
    shocks = random.standard_t(5, count) * 0.6**0.5 if kind == "t(5)" else random.normal(size=count)
    return lfilter([1], [1, -correlation], shocks)[50:]


T = np.arange(ROWS + AHEAD)
SEASON = np.sin(2 * np.pi * T / 12)
#: Monthly y from x and the generator, the predictor, and whether the relation shifts.
WORLDS: dict[str, tuple[Callable[[np.ndarray, Random], np.ndarray], str, bool]] = {
    "line in x": (lambda x, r: x + _noise(r, 0), "x", False),
    "line in x, funnel": (lambda x, r: x + (0.3 + 0.15 * x) * _noise(r, 0), "x", False),
    "line in x, AR(0.5), t(5)": (lambda x, r: x + _noise(r, 0.5, "t(5)"), "x", False),
    "line in x, AR(0.9)": (lambda x, r: x + _noise(r, 0.9), "x", False),
    "slope falls by a quarter": (
        lambda x, r: x * (1 - (T >= SHIFT_AT) / 4) + _noise(r, 0),
        "x",
        True,
    ),
    "trend and season, AR(0.5)": (
        lambda x, r: 0.1 * T + 3 * SEASON + _noise(r, 0.5),
        "date",
        False,
    ),
    "random walk": (lambda x, r: _noise(r, 1), "date", False),
}


def ahead(name: str, random: Random) -> dict[str, float]:
    world, predictor, shifts = WORLDS[name]
    x, dates = random.uniform(0, 10, len(T)), pd.date_range("2010", periods=len(T), freq="MS")
    table = pd.DataFrame({"date": dates, "x": x, "y": world(x, random)})
    study = fb.study(table[:ROWS], y="y", x=predictor, time="date", extras=False)
    coming = study.predict(table[ROWS:])
    low, high = study.shift.interval
    return {
        "shifted": study.shift.found,
        "dated": low <= dates[SHIFT_AT].timestamp() / 86_400 <= high if shifts else np.nan,
        "covered": coming.y.between(coming.lower, coming.upper).mean(),
        "mse": ((coming.y - coming.prediction) ** 2).mean(),
        "stated": study.expected_mse.estimate,
    }


def markdown(runs: int) -> str:
    """Two tables of percentages. A missed target is in bold, and says so."""
    lines = ["| rerun | changed |", "|---|--:|"]
    for name, found in _means(rerun, RERUNS, runs).iterrows():
        lines.append(f"| {name} | {_alarm(found.changed, found.real)} |")
    lines += [
        "",
        "| with `--time` | shift found | date interval | prediction interval | RMSE ÷ stated |",
        "|---|--:|--:|--:|--:|",
    ]
    for name, found in _means(ahead, WORLDS, runs).iterrows():
        cells = [name, _alarm(found.shifted, found.real), _cell(found.dated, 0.9)]
        cells += [_cell(found.covered, 0.9), f"{(found.mse / found.stated) ** 0.5:.2f}"]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _means(simulate: Callable[[str, Random], dict], designs: dict, runs: int) -> pd.DataFrame:
    rows = {}
    for name, (*_, is_real) in designs.items():
        randoms = (np.random.default_rng([zlib.crc32(name.encode()), run]) for run in range(runs))
        outcomes = pd.DataFrame([simulate(name, random) for random in randoms])
        rows[name] = outcomes.assign(real=is_real).astype(float).mean()
    table = pd.DataFrame(rows).T
    table.loc["all with no change"] = table[table.real == 0].mean()
    return table


def _cell(share: float, low: float = 0, high: float = 1) -> str:
    text = "" if np.isnan(share) else f"{100 * share:.1f}"
    return f"**{text} (missed)**" if share < low or share > high else text


def _alarm(share: float, is_real: float) -> str:
    return _cell(share, low=0.9) if is_real else _cell(share, high=0.07)


if __name__ == "__main__":
    print(markdown(int(sys.argv[1]) if sys.argv[1:] else 100))
