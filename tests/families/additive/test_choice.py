"""When a study chooses the additive model, and when it does not."""

import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook.inference.comparison import compare

random = np.random.default_rng(0)
TABLE = pd.DataFrame(random.uniform(-2, 2, (200, 4)), columns=[*"abcd"])
NOISE = random.normal(size=200)


@pytest.mark.parametrize(
    ("truth", "expected"),
    [
        (0, {"mean"}),
        (TABLE.a + TABLE.b - TABLE.c, {"line", "ridge"}),
        (TABLE.a**2 + 2 * TABLE.b.abs() + TABLE.c * TABLE.d, {"additive"}),
    ],
)
def test_the_simplest_family_that_holds_the_truth_wins(truth, expected):
    assert fb.study(TABLE.assign(y=truth + NOISE), y="y", folds=5).chosen in expected


def test_a_family_that_is_outdone_gets_no_margin():
    study = fb.study(TABLE.assign(y=TABLE.a + NOISE), y="y", folds=5, test_size=0)
    families, rows = study.families, study.families["mean"].curve.rows
    margins = compare(families, families, rows, None).margins
    close = max(margins, key=margins.get)
    assert margins[close] > 0
    assert compare(families, families, rows, None, outdone={close}).margins[close] == 0


def test_a_few_lucky_rows_do_not_make_a_worse_family_the_choice():
    # Straight models miss the bend in every ordinary row, and happen to suit the one far row.
    table = TABLE.assign(y=2 * TABLE.a - np.clip(TABLE.a, -0.5, 0.5) * 3 + TABLE.b + NOISE / 4)
    slope = np.polyfit(table.a, table.y, 1)[0]
    table.loc[0, ["a", "y"]] = 40, 40 * slope
    study = fb.study(table, y="y", folds=5, test_size=0, models="ridge,additive")
    assert study.families["line"].mse < study.families["additive"].mse
    assert study.chosen == "additive" and "line" in study.selection.ineligible
