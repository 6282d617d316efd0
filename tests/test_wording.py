import math
import re

import numpy as np
import pandas as pd
import pytest

from foldbook import wording
from foldbook.datasets import Column
from foldbook.views import markdown, tables
from foldbook.views.sentences import quantities


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-1234.56, "−1,235"),
        (9.996, "10.0"),
        (0.00012345, "0.000123"),
        (-2.5e-7, "−2.50 × 10⁻⁷"),
        (9.999e14, "1.00 × 10¹⁵"),
        (np.int64(7), "7"),
        (np.float32(0.5), "0.500"),
        (-0.0, "0"),
        (math.nan, "–"),
        (None, "–"),
        (-math.inf, "−∞"),
    ],
)
def test_number(value, text):
    assert wording.number(value) == text


def test_trim_keeps_the_zeros_of_whole_numbers():
    assert [wording.number(v, trim=True) for v in (0.5, 100.0, 10.0)] == ["0.5", "100", "10"]


def test_column_lines_up_points_unless_sizes_differ_greatly():
    assert wording.column([1.5, 120.25, math.nan]) == ["1.50", "120.25", "–"]
    assert wording.column([0.001, 5000.5]) == ["0.00100", "5,000"]
    assert wording.column([1.0, 20.0]) == ["1", "20"]


def test_percent_never_rounds_to_certainty():
    texts = [wording.percent(p) for p in (0, 0.001, 0.256, 0.999, 1, -0.001)]
    assert texts == ["0%", "<1%", "26%", ">99%", "100%", "0%"]


def test_p_value():
    assert wording.p_value(1e-9, named=True) == "p < 0.001"
    assert [wording.p_value(p) for p in (0.0493, 0.512)] == ["0.049", "0.51"]


def test_interval_tells_its_ends_apart():
    assert wording.interval(2019.21, 2019.24) == "2,019.21 to 2,019.24"
    assert wording.interval(1.5, 1.5) == "1.50 to 1.50"
    assert wording.interval(-1.5, math.inf) == "−1.50 to ∞"


def test_words():
    assert [wording.plural(n, "row") for n in (1, 1200)] == ["1 row", "1,200 rows"]
    assert [wording.listing("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert wording.listing("abcde", most=2) == "a, b and 3 others"


def is_true(text, value):
    """Right to its last digit. Only a number with no point may end in zeros that hold places."""
    figures, _, power = text.replace(",", "").replace("−", "-").partition(" × 10")
    scale = 10.0 ** int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0)
    whole, point, decimals = figures.partition(".")
    places = min(len(whole) - len(whole.rstrip("0")), max(len(whole.lstrip("-")) - 3, 0))
    step = 10.0 ** (-len(decimals) if point else places) * scale
    return abs(float(figures) * scale - value) <= step / 2 + 1e-14 * abs(value)


def test_the_check_knows_a_false_digit():
    assert [is_true(t, 4829.4) for t in ("4,830.0", "4,800", "4,830", "4,829.4")] == [0, 0, 1, 1]


def test_no_printed_digit_is_false():
    random = np.random.default_rng(0)
    for _ in range(400):
        centre = random.choice([1, 9.996, 4.8294]) * 10.0 ** random.integers(-8, 14)
        values = np.sort(centre * 10 ** (random.normal(size=3) * random.choice([1e-4, 0.1, 1])))
        values = (random.choice([1, -1]) * values)[:: random.choice([1, -1])].tolist()
        column = Column("y", low=min(values), high=max(values))
        table = markdown.table(tables.in_print(pd.DataFrame({"a": values})))
        for texts in (
            map(wording.number, values),
            map(wording.roughly, values),
            wording.column(values),
            wording.distinct(values),
            quantities.levels(values, column),
            quantities.amounts(values[:2], column).split(" to "),
            quantities.span(sorted(values), column).split(" to ")[
                :: 1 if values[0] < values[1] else -1
            ],
            re.findall(r"\| (.*) \|", table.replace("\\", ""))[2:],
        ):
            for text, value in zip(texts, values, strict=False):
                assert is_true(text, value), (text, value)
