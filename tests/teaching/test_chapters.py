"""The chapters run, and what their fixed prose claims of simulations and bundled data holds."""

import re
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
from teaching.reading import CHAPTERS, plain, read

from foldbook.teaching.book import simulations
from foldbook.views import style

ON_ANY_TABLE = [
    "overfitting", "train-test", "k-fold", "leave-one-out", "exact-bend", "ridge", "nested",
    "diagnostics", "certainty", "answers",
]  # fmt: skip
SLOW = {name: cache(getattr(simulations, name)) for name in ("coverage", "winners_curse")}
HOSTILE = "*a* {{< meta lang >}} @b"
RANDOM = np.random.default_rng(0)


@pytest.fixture(autouse=True)
def quickly(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("QUARTO_PROJECT_DIR", raising=False)
    monkeypatch.setattr(style, "svg", lambda figure: b"")
    for name, simulation in SLOW.items():
        monkeypatch.setattr(simulations, name, simulation)


@pytest.mark.parametrize("name", [*ON_ANY_TABLE, "pitfalls", "case-studies"])
def test_visible_code_needs_no_hidden_cell(name):
    assert read(name, visible_only=True)[1].keys() & {"fb", "teaching"}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {HOSTILE: pd.date_range("2020-01-01", periods=12, freq="MS"), "y": RANDOM.random(12)},
            ["keeps no test set", "days since", "the powers u to", "Nothing beats the mean"],
        ),
        (
            {HOSTILE: np.arange(60) % 4, "kind": ["a", "b", "c"] * 20}
            | {"y": np.arange(60) % 4 + RANDOM.normal(size=60)},
            ["picked this one", "too few distinct values", "for each category"],
        ),
    ],
    ids=["twelve dates and no relation", "few distinct x and a category"],
)
def test_chapters_follow_an_awkward_table(study_of, columns, expected):
    study_of(columns, "y: y")
    text = "".join(read(name)[0] for name in ON_ANY_TABLE)
    assert HOSTILE in plain(text)
    assert "{{< meta" not in text and "*a*" not in text
    assert not re.search(r"\bnan\b|np\.float", text)
    assert [words for words in expected if words not in plain(text)] == []


def test_every_exercise_has_one_answer():
    prose = "".join(file.read_text(encoding="utf-8") for file in CHAPTERS.glob("*.qmd"))
    asked, answered = re.findall(r"\{#(exr-[\w-]+)", prose), re.findall(r"\*\*@([\w-]+)\.", prose)
    assert asked and sorted(asked) == sorted(answered)


def test_the_parts_of_the_error_add_up():
    seen = read("overfitting")[1]
    parts, noise = seen["parts"], seen["noise"] ** 2
    assert parts.new_error == pytest.approx(noise + parts.squared_bias + parts.variance, rel=0.02)
    assert parts.variance == pytest.approx((parts.degrees + 1) * noise / 20, rel=0.03)
    assert seen["best"] == 3 and parts.training_error[-1] < noise


def test_scikit_learn_agrees_or_is_said_to_be_missing(monkeypatch):
    assert "choose the same bend" in read("k-fold")[0]
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert "built without scikit-learn" in plain(read("k-fold")[0])


def test_the_zigzag_traps_a_descent():
    seen = read("exact-bend")[1]
    assert seen["other"] == pytest.approx(8.2) and seen["stuck"] > seen["least"]


def test_ridge_helps_a_handful_of_cars():
    errors = read("ridge")[1]["few"].validate_rmse
    assert errors.min() < 0.9 * min(errors[0], errors[-1])


def test_the_lowest_error_flatters_and_the_nested_one_does_not():
    curse = read("nested")[1]["curse"]
    assert curse.lowest < curse.true < curse.nested < 1.1 * curse.true


def test_only_the_interval_from_the_folds_falls_short():
    normal, heavy = read("certainty")[1]["covered"].to_numpy()[:, 1:]
    assert heavy[0] < normal[0] < 0.93 and normal[2] > 0.96 and heavy[2] > 0.94
    assert normal[0] < normal[1] < 0.945 and heavy[0] < heavy[1] < 0.93


def test_each_pitfall_flatters():
    seen = read("pitfalls")[1]
    assert seen["leaky"] == pytest.approx(0.5, abs=0.1) and np.mean(seen["errors"]) > 1
    assert 3 * seen["by_row"].best_mse < seen["by_person"].best_mse
    assert seen["by_person"].best_mse > seen["by_person"].rows.y.var()
    assert seen["shuffled"].best > 8 and 0.3 < seen["future"] / seen["forward"].best_mse < 3


def test_the_four_traps_quote_the_known_values():
    text = plain(read("case-studies")[0])
    known = ["at 57 °F, by a margin of 0.26", "59.9 °F", "107.4 | 71.41", "307.4 | 313.15"]
    assert [each for each in [*known, "3.134 | 3.922 | 3.922"] if each not in text] == []


def test_the_answers_describe_their_experiments():
    seen = read("answers")[1]
    assert 0 < seen["wins"] < 50
    assert seen["shuffled"] < 0.7 * seen["together"]
    assert seen["together"] == pytest.approx(seen["variance"], rel=0.1)
