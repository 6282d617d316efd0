"""One simulated study, through the public interface with default settings."""

import zlib

import numpy as np
import pandas as pd

import foldbook as fb
from benchmarks.calibration.designs import TRUTHS, Design

NEW_ROWS, TOTALLED = 3_000, 30


def run_once(design: Design, run: int) -> dict[str, float]:
    """What happened in one run. The true MSE is the known noise plus the squared bias."""
    truth = TRUTHS[design.truth]
    random = np.random.default_rng([zlib.crc32(design.name.encode()), run])
    table = design.sample(design.n, random)[0]
    if design.twist == "copies":
        table = table.iloc[
            random.permutation(np.arange(design.n).repeat(random.integers(1, 5, design.n)))
        ]
    study = fb.study(table, y="y", **design.options)
    new, (mean, variance) = design.sample(NEW_ROWS, random)
    predicted = study.predict(new)
    covered = new.y.between(predicted.lower, predicted.upper)
    rates = predicted.prediction / (new.w if design.twist == "per" else 1)
    true_mse = np.average(variance + (rates - mean) ** 2, weights=new.get("w"))
    total = study.total(new[:TOTALLED]).iloc[0]
    low, high = study.expected_mse.interval
    outcome = {
        "chosen": study.chosen == truth.choice,
        "mean": study.is_mean,
        "prediction": covered.mean(),
        "noisiest": covered[new.x >= new.x.quantile(2 / 3)].mean(),
        "total": total.lower <= total.actual <= total.upper,
        "error": low <= true_mse <= high,
        "error_ratio": high / low,
    }
    if truth.choice is None:
        outcome["chosen"] = study.model.target.scale == "log"
    if study.bend:
        outcome["rejects"] = study.bend.p_value <= 0.05
    if truth.bends and study.bend:
        # Finding the wrong number of bends counts as a miss.
        intervals = np.array([bend.interval for bend in study.bend.bends])
        right = len(intervals) == len(truth.bends)
        inside = right and (intervals[:, 0] <= truth.bends) & (truth.bends <= intervals[:, 1])
        width = np.diff(intervals).max() / 10
        outcome |= {"bend_count": right, "bend": np.mean(inside), "bend_width": width}
    return outcome


def summarise(outcomes: list[dict[str, float]]) -> dict[str, float]:
    """Shares, but medians for the two widths."""
    table = pd.DataFrame(outcomes).astype(float)
    medians = table.filter(["error_ratio", "bend_width"]).median()
    narrow = {"error_narrow": (table.error_ratio <= 2.5).mean(), "runs": len(table)}
    return {
        name: round(float(v), 4)
        for name, v in (dict(table.mean()) | dict(medians) | narrow).items()
    }
