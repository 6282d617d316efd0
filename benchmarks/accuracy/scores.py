"""Out-of-fold error and interval coverage of a default study, told only the target."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.stats import gmean

import foldbook as fb
from benchmarks.accuracy.tables import HERE, Table, tables
from benchmarks.speed.timing import header, row, verdict


def held_out(table: Table) -> tuple[float, float, str]:
    """The RMSE, the share of rows inside their 95% interval, and the commonest choice."""
    errors, covered, choices = [], [], Counter[str]()
    for train, test in table.splits():
        study, truth = fb.study(train, y=table.y), test.pop(table.y).to_numpy()
        found = study.predict(test)
        errors.append(truth - found.prediction.fillna(train[table.y].mean()).to_numpy())
        covered.append((found.lower.to_numpy() <= truth) & (truth <= found.upper.to_numpy()))
        choices[f"{study.chosen}, {study.model.target.scale}"] += 1
    rmse = np.sqrt(np.mean(np.concatenate(errors) ** 2))
    return rmse, np.concatenate(covered).mean(), choices.most_common(1)[0][0]


def run(wanted: list[str]) -> None:
    peers = pd.read_csv(HERE / "peers.tsv", sep="\t", index_col="table")
    header("table", "set", "rows", "usual choice", "RMSE", "best peer", "score", "coverage")
    found = []
    for table in tables(wanted):
        (rmse, coverage, choice), theirs = held_out(table), peers.loc[table.name]
        score = rmse / theirs.min()
        found.append({"set": table.set, "coverage": coverage, "foldbook": score})
        found[-1] |= theirs / theirs.min()
        shown = f"{rmse:.5g}", theirs.idxmin(), f"{score:.3f}", f"{coverage:.1%}"
        row(table.name, table.set, f"{len(table.frame):,}", choice, *shown)

    header("set", "foldbook", "worst", "coverage", "lowest", *peers.columns)
    for name, each in pd.DataFrame(found).groupby("set", sort=False):
        score, worst = gmean(each.foldbook), each.foldbook.max()
        coverage, lowest = each.coverage.mean(), each.coverage.min()
        row(
            f"{name} ({len(each)})",
            f"{score:.3f} {verdict('≤ 0.98', score <= 0.98)}",
            f"{worst:.2f} {verdict('≤ 1.25', worst <= 1.25)}",
            f"{coverage:.1%} {verdict('93.5–96.5%', 0.935 <= coverage <= 0.965)}",
            f"{lowest:.1%} {verdict('≥ 90%', lowest >= 0.9)}",
            *(f"{gmean(each[peer].dropna()):.2f}" for peer in peers),
        )
