"""Seeded inputs for timing."""

import numpy as np
import pandas as pd


def bent(n: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Gas-like data: every x is distinct, and the line bends at 60."""
    random = np.random.default_rng(seed)
    x = random.uniform(10, 90, n)
    return x, 280 - 4.4 * x + 3.5 * np.maximum(x - 60, 0) + random.normal(0, 14, n)


def linear(n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    x = random.normal(size=(n, p)) + random.normal(size=(n, 1))
    return x, x @ random.normal(size=p) + random.normal(0, 20, n)


def table(n: int, columns: int = 2) -> pd.DataFrame:
    """x, y and further numeric columns, the first of which matters."""
    x, y = bent(n)
    others = np.random.default_rng(1).normal(size=(columns - 2, n)).round(4)
    extra = {f"z{number}": values for number, values in enumerate(others)}
    return pd.DataFrame({"x": x, "y": y + 5 * extra.get("z0", 0), **extra})


def additive(n: int) -> pd.DataFrame:
    """Ten predictors, with two bends and an interaction that only the additive family can fit."""
    random = np.random.default_rng(4)
    z = random.normal(size=(n, 10)).round(4)
    y = np.abs(z[:, :2]).sum(axis=1) + z[:, 2] * z[:, 3] + 0.3 * z[:, 2:].sum(axis=1)
    return pd.DataFrame(z).add_prefix("z").assign(y=(20 + y + random.normal(size=n)).round(4))


def meters(count: int, days: int = 365) -> pd.DataFrame:
    """Daily use of meters that heat, and in half of which cooling adds a second bend."""
    random = np.random.default_rng(2)
    shape = (count, days)
    temp = 50 - 28 * np.cos(np.arange(days) * 2 * np.pi / 365) + random.normal(0, 7, shape)
    heating = np.maximum(random.uniform(52, 62, (count, 1)) - temp, 0)
    cooling = np.maximum(temp - 70, 0) * (np.arange(count) % 2)[:, None]
    use = 10 + 0.8 * heating + cooling + random.normal(0, 3, shape)
    meter = np.repeat([f"m{number}" for number in range(count)], days)
    return pd.DataFrame({"meter": meter, "x": temp.ravel().round(3), "y": use.ravel().round(3)})
