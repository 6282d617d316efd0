"""The order of a report, its first page, and where its numbers come from."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeRegressor

import foldbook as fb
from foldbook import registry
from foldbook.views.pages.report import report
from foldbook.views.sentences.presenter import presenter


def text_of(page):
    return re.sub("[\\\\`\u2060]", "", re.sub(r"\]\(figures/.*", "", page.markdown))


@pytest.fixture(scope="module")
def houses():
    random, n = np.random.default_rng(0), 300
    table = pd.DataFrame({name: random.uniform(500, 3_000, n).round() for name in ("area", "yard")})
    table["rooms"] = (table.area / 400 + random.normal(0, 0.6, n)).round()
    table["town"] = random.choice(["Ash", "Elm", "Oak"], n)
    size = 4e-4 * table.area + 1e-4 * table.yard + 0.04 * table.rooms + 0.4 * (table.town == "Oak")
    table["price"] = 60_000 * np.exp(size + random.normal(0, 0.1, n))
    table.loc[40, "price"] *= 5
    rivals = {"a tree": DecisionTreeRegressor(random_state=0)}
    options = {"models": "ridge", "penalties": "5,9", "scale": "log", "others": "none"}
    return fb.study(table, y="price", units={"price": "USD"}, rivals=rivals, **options)


@pytest.fixture(scope="module")
def page(houses):
    return report(houses)


def test_sections_come_in_the_readers_order(page):
    assert re.findall(r"^## (.*)", text_of(page), re.M) == [
        "What matters, and how",
        "How well it predicts",
        "The data",
        "Tuning each family",
        "Other folds, more rows",
        "Diagnostics",
        "Method",
    ]


def test_the_first_page_needs_no_statistics(houses, page):
    first, rest = text_of(page).split("::: new-sheet")
    for jargon in ("--", "λ", "RMSE", "Cook", r"row \d", "esidual"):
        assert not re.search(jargon, first) and re.search(jargon, rest)
    share = houses.expected_mse.estimate**0.5 / houses.data.y.mean()
    assert f"That is {share:.0%} of the average price" in first
    assert "rely most on area, then on town" in first
    assert "One unusual row" in first
    assert first.count("![") == 1


def test_the_scale_the_bound_shared_credit_and_rivals_are_stated(page):
    text = text_of(page)
    for phrase in ("logarithm of price", "never go below 0", "area with rooms", "USD for a tree"):
        assert phrase in text


def test_no_error_is_squared(page, bills):
    for each in (page, report(bills)):
        axes = [axes for figure in each.figures.values() for axes in figure.axes]
        labels = " ".join(one.get_xlabel() + " " + one.get_ylabel() for one in axes)
        assert not re.search(r"\bMSE|(USD|ccf)\)?²|sum of squares", labels + text_of(each))


def numbers_in(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(item)
    elif isinstance(value, str):
        yield from (number for number, _ in written_numbers(value))
    elif value is not None:
        yield abs(value)


def written_numbers(text):
    """Each with half of its last place."""
    for whole, decimals, percent in re.findall(r"(?<![\w.])(\d[\d,]*)(?:\.(\d+))?(%?)", text):
        whole, scale = whole.replace(",", ""), 100 if percent else 1
        places = min(len(whole) - len(whole.rstrip("0")), max(len(whole) - 3, 0))
        step = 10.0 ** (-len(decimals) if decimals else places)
        yield float(f"{whole}.{decimals}") / scale, step / 2 / scale


def test_every_number_shown_is_in_the_results(houses, page, bills):
    for study, shown in ((houses, page), (bills, report(bills))):
        results = json.loads(json.dumps(study.to_dict()))
        # Long lists would hold almost any number by chance.
        del results["model"]["replicates"], results["model"]["spread"], results["profile"]["marks"]
        for each in results["effects"]:
            del each["settings"], each["values"], each["lower"], each["upper"]
        stored = np.array([0.95, 0.001, *numbers_in(results)])
        text = re.sub(r"tbl-colwidths.*", "", text_of(shown).split("- Settings:")[0])
        absent = [n for n, half in written_numbers(text) if abs(stored - n).min() > half * 1.0001]
        assert absent == []


def test_effects_divide_the_axes_among_the_predictors(houses):
    axes = houses.plot("effects", Figure().add_subplot())
    names = [each.get_xlabel() + each.get_ylabel() for each in axes.figure.axes]
    assert [name.replace("price (USD)", "") for name in names[:2]] == ["area", "town"]
    one = houses.plot("effects", Figure().add_subplot(), column="yard")
    assert (len(one.figure.axes), one.get_xlabel()) == (1, "yard")
    with pytest.raises(fb.FoldbookError, match="yard"):
        houses.plot("effects", one, column="yards")


@pytest.mark.parametrize("name", list(registry.FAMILIES))
def test_each_family_describes_itself_in_one_sentence(name):
    assert re.fullmatch(r"[A-Z][^.]+\.", presenter(name).description)
