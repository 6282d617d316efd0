import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.ticker import MaxNLocator

import foldbook as fb
from foldbook.views import groups
from foldbook.views.figures.thumbnail import round_numbers
from foldbook.views.group_summary import shortened
from foldbook.views.pages import group_report as page_of


@pytest.fixture(scope="module")
def meters():
    """Only m0 bends, m5 is noisy and m6 has no pattern."""
    random, x = np.random.default_rng(0), np.linspace(0, 10, 50)
    shapes = [6 * np.abs(x - 4), *[3 * x] * 5, 0 * x + 15]
    noises = [1, 1, 1, 1, 1, 4, 1]
    parts = [
        pd.DataFrame(
            {"meter": f"m{j}", "x": x, "y": 20 + shape + noise * random.uniform(-1.5, 1.5, 50)}
        )
        for j, (shape, noise) in enumerate(zip(shapes, noises, strict=True))
    ]
    table = pd.concat([*parts, pd.DataFrame({"meter": "short", "x": [1, 2], "y": [3, 4]})])
    return fb.study(table, y="y", x="x", by="meter", models="bent-line", scale="linear")


def test_groups_that_need_a_look_come_first_with_the_reason(meters):
    rows = groups.overview(meters)
    assert [(row.name, row.concerns) for row in rows[:2]] == [
        ("m5", ["large error"]),
        ("m6", ["no pattern"]),
    ]
    assert groups.attention(meters, rows) == "2 groups need a look: “m5” and “m6”."


def test_only_a_chosen_bend_is_shown(meters):
    shown = groups.in_print(groups.overview(meters)).set_index("group")
    assert (shown["bend (95% interval)"] != "–").equals(shown.model == "bent line")
    assert float(shown["bend (95% interval)"]["m0"].split()[0]) == pytest.approx(4, abs=0.1)
    assert meters.table().bend_1.notna().sum() == 7


def test_paper_has_a_stated_selection_with_equations(meters, monkeypatch):
    monkeypatch.setattr(page_of, "MOST_TABULATED", 4)
    monkeypatch.setattr(page_of, "MOST_DRAWN", 2)
    page = page_of.group_report(meters)
    text = re.sub("[\\\\\u2060]", "", page.markdown)
    assert "the first 4 of 7" in text and "the first 2 of 7" in text
    assert f"![m5. {meters.groups['m5'].equation}]" in text
    assert "| short | At least 6 rows are needed" in text
    assert len(page.figures) == 2


def test_a_long_equation_is_cut_between_terms(meters):
    whole = meters.groups["m0"].equation
    cut = shortened(whole, len(whole) - 3)
    assert cut.startswith(whole.split(" × x")[0] + " × x …")


def test_a_thumbnail_has_the_ticks_that_matplotlib_would_give_it():
    random = np.random.default_rng(0)
    for low, high in np.sort(random.normal(size=(300, 2))) * np.logspace(-9, 9, 300)[:, None]:
        ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)
        assert round_numbers(low, high) == pytest.approx(ticks[(ticks >= low) & (ticks <= high)])
