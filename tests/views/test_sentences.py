"""The prose follows the results. Each case reads a whole report, as text."""

import re

import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook.inference.comparison import Difference
from foldbook.views import style
from foldbook.views.pages.report import report
from foldbook.views.sentences import answer, choice

OTHER = np.random.default_rng(1).normal(size=60)
DAYS = pd.date_range("2024-01-01", periods=60)


def text_of(page):
    return re.sub("[\\\\`\u2060]", "", page.markdown)


# Each is: the study, what its report must say, and what it must not.
CASES = {
    "no relationship": (
        {"y": lambda x, noise: noise},
        ["Nothing beats the mean", "The test finds no bend", "Made to bend anyway", "open-ended"],
        ["not a straight line", "removes", "tbl-segments"],
    ),
    "exact line": (
        {"y": lambda x, noise: x},
        ["gives y exactly from x", "No bend", "copy of the target", "no residuals"],
        ["typical error", "fig-residuals", "Held at one place"],
    ),
    "exact hinge": (
        {"y": lambda x, noise: 3 * np.maximum(x - 4, 0)},
        ["y = 0 + 3 × max(0, x − 4)\n", "stays level until 4, then rises by 3.00"],
        ["95% interval 4"],
    ),
    "cubic": (
        {"y": lambda x, noise: x * (x - 5) * (x - 10) + noise, "degrees": "1:4"},
        ["rises until 2.", ", then falls until 7.", "does not prove a sharp corner"],
        ["A line that bends", "swings"],
    ),
    "large y": ({"y": lambda x, noise: 1e9 + 500 + x + noise}, ["y = 1000000"], ["1e+09"]),
    "picked": (
        {"columns": {"a b": OTHER}},
        ["picked x", "ridge uses every predictor", "--x x --features 'a b'"],
        ["cannot be chosen"],
    ),
    "categories only": (
        {"y": lambda x, noise: 5.0 * (np.arange(60) % 3) + noise, "columns": {"x": [*"abc"] * 20}},
        [
            "leaves out the straight line",
            "no predictor is a number",
            "baseline is x = a",
            "between the known",
        ],
        ["Is there a bend", "| p-value"],
    ),
    "three values": (
        {"columns": {"x": np.arange(60) // 20}},
        ["leaves out the bent line: in some fold", "degree 3, degree 4", "cannot be chosen"],
        ["Is there a bend"],
    ),
    "dates": (
        {"columns": {"x": DAYS}, "x": "x", "flat": "left"},
        ["Over time", "per day", "x − 24 Jan 2024", "number of days", "holds before", "NMBE is"],
        ["19,74", "1974"],
    ),
    "grid": (
        {"bends": "2:8", "penalties": "1,5", "rule": "one-se", "degrees": "2"},
        ["keeps the grid’s winner, 4.", "strongest penalty tried", "only candidate is degree 2"],
        ["afresh"],
    ),
    "few groups": (
        {"columns": {"g": np.arange(60) % 4}, "x": "x", "group": "g"},
        ["fewer than 8 groups", "needs 8 independent groups", "needs random folds", "new groups"],
        ["Wins over", "The test set"],
    ),
    "time": (
        {"y": lambda x, noise: np.minimum(x, 24 - 2 * x) + noise / 9, "x": "x", "time": "x"},
        ["later rows", "no learning curve", "follow time", "did worse than the mean"],
        ["fig-firmness", "shuffled into"],
    ),
    "rate": (
        {"columns": {"d": 28 + np.arange(60) % 4}, "x": "x", "per": "d", "units": {"d": "day"}},
        ["y per day", "y / d =", "length of its period"],
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_report_says_what_is_true(made, case):
    arguments, said, unsaid = CASES[case]
    page = report(made(**arguments))
    text = text_of(page)
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []
    assert not re.search(r"\b(nan|None|False)\b", text)
    assert style.svg(next(iter(page.figures.values()))).count(b"<text") > 4


def test_gas_report_quotes_the_study(bills):
    text, (bend,) = text_of(report(bills)), bills.bend.bends
    assert text.startswith(f"**A line that bends at {bend.estimate:.1f} °F predicts gas use")
    assert f"typical error of {bills.expected_mse.estimate**0.5:.1f} ccf" in text
    assert "{:.1f} to {:.1f} °F".format(*bend.interval) in text
    assert "not the residual standard error" in text
    assert "a bad meter reading | 1 | 55 |" in text
    assert re.search(r"\| max\(0, temp − [\d.]+\) \|.*\| – \|", text), "no p-value for the hinge"


def test_twelve_rows_have_no_test_set(gas):
    text = text_of(report(fb.study(gas.head(12), y="ccf", x="temp")))
    assert "With fewer than 30 rows" in text
    assert "Each row was left out in turn" in text


def test_many_folds_are_compared_on_ten(gas):
    study = fb.study(gas, y="ccf", x="temp", folds="loo", models="ridge", extras=False)
    assert "Nesting 77 folds would be too slow, so the comparison uses 10" in text_of(report(study))


def test_an_exact_fit_shows_its_bend_in_full_and_no_rounding_error(made):
    text = text_of(report(made(lambda x, noise: np.maximum(x - 4.25, 0))))
    assert "bends at 4.25 gives y" in text
    assert not re.search("× 10⁻[¹²³].", text)


def test_a_yes_or_no_target_is_pointed_out(made):
    assert "only two values" in answer.cautions(made(lambda x, noise: 1.0 * (x + noise > 5)))[-1]
    assert not answer.two_valued(made())


def test_large_errors_are_rounded_and_no_figure_is_tall(made):
    page = report(made(lambda x, noise: 1e5 * (np.abs(x - 4) + noise)))
    assert not re.search(r"\d,\d{3},(?!000)\d{3}", text_of(page))
    assert max(figure.get_figheight() for figure in page.figures.values()) < 3


@pytest.mark.parametrize(("gap", "verdict"), [(9.0, "probably worse"), (-9.0, "probably better")])
def test_an_unsure_rout_is_told_the_right_way_round(bills, monkeypatch, gap, verdict):
    unsure = Difference(gap, 9.0, (gap - 20, gap + 20), False, False)
    monkeypatch.setattr(choice, "gaps", lambda _: dict.fromkeys(bills.families, unsure))
    assert choice.standing(bills, "mean") == verdict
    assert ("far ahead of" if gap > 0 else "far behind") in choice.contests(bills)
