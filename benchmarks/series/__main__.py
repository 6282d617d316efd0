"""python -m benchmarks.series [first] [tuning] [reserved] [--each]"""

import argparse

import numpy as np
import pandas as pd

import foldbook as fb
from benchmarks.series.peer import ets
from benchmarks.series.tables import SETS, series

DESIGNS = {"--time date": {"x": "date", "time": "date"}, "no --time": {"x": "date"}, "ETS": None}


def scored(name: str, design: str) -> dict[str, object]:
    """The last 8 values are held back, or 12 if monthly."""
    table, season = series(name)
    count = 12 if season == 12 else 8
    past, coming = table[:-count], table[-count:].reset_index(drop=True)
    way, stated = "", np.nan
    if options := DESIGNS[design]:
        study = fb.study(past, y="value", **options)
        predicted = study.predict(coming[["date"]])
        way, stated = study.outlook.way, study.outlook.expected_mse.estimate
    else:
        predicted = ets(past.value, season, count)
    same = np.resize(past.value.ffill().to_numpy()[-season:], count)
    mse, naive = (((coming.value - each) ** 2).mean() for each in (predicted.prediction, same))
    return {
        "series": name,
        "design": design,
        "way": way,
        "ratio": (mse / naive) ** 0.5,
        "covered": coming.value.between(predicted.lower, predicted.upper)[
            coming.value.notna()
        ].mean(),
        "stated": (mse / stated) ** 0.5,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--each", action="store_true", help="print a line for each series")
    given = parser.parse_args()
    print("| series | given | RMSE ÷ same as last season | worst | covered | RMSE ÷ stated |")
    print("|---|---|--:|--:|--:|--:|")
    for name in given.sets:
        for design in DESIGNS:
            runs = pd.DataFrame([scored(each, design) for each in SETS[name].split()])
            score, stated = np.exp(np.log(runs[["ratio", "stated"]]).mean())
            print(
                f"| {name} ({len(runs)}) | {design} | {score:.2f} | {runs.ratio.max():.2f} | "
                f"{runs.covered.mean():.1%} | {stated:.2f} |".replace("nan", "")
            )
            if given.each:
                print(runs.round(2).to_string())


if __name__ == "__main__":
    main()
