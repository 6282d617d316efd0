"""The chapters run, at the prompt too, and what their fixed prose claims of results holds."""

import re
import sys
from functools import cache
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from teaching.reading import CHAPTERS, paste, plain, read, source, visible

from foldbook import bundled
from foldbook.teaching.book import labs, sources
from foldbook.views import style

pytestmark = pytest.mark.xdist_group("chapters")

NAMES = [file.stem for _, file, _ in sources.chapters()]
ON_ANY_TABLE = [name for name in NAMES if re.search(r"teaching\.load\((needs|\))", source(name))]
HOSTILE = "*a* {{< meta lang >}} @b"
RANDOM = np.random.default_rng(0)
on_gas = cache(read)


@pytest.fixture(autouse=True)
def quickly(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("QUARTO_PROJECT_DIR", raising=False)
    monkeypatch.setattr(style, "svg", lambda figure: b"")
    monkeypatch.setattr(labs, "lab", str)


def seen(name):
    return SimpleNamespace(**on_gas(name).variables)


@pytest.mark.parametrize("name", [*NAMES, "answers", "key"])
def test_pasted_at_the_prompt_the_code_prints_what_the_book_does(name):
    """The PDF omits folded code, and an answer may follow only the opening block."""
    blocks = [code for _, code in visible(name)]
    folded = [code for options, code in visible(name) if "code-fold" in options]
    printed = paste(blocks, aside=folded if name in NAMES else blocks[1:])
    assert printed == on_gas(name).printed
    assert printed and "False" not in printed  # which a check against foldbook would print


def test_the_preface_runs():
    text = (bundled.root() / "index.qmd").read_text("utf-8")
    assert paste(re.findall(r"(?s)```python\n(.*?)```", text)).startswith("97 ")


def test_the_prompt_refuses_what_only_a_script_would_take():
    with pytest.raises(SyntaxError):
        paste(["for i in (1, 2):\n    pass\nprint(i)"])


@pytest.mark.parametrize("name", NAMES)
def test_a_lab_holds_the_chapters_code_aims_and_tasks(name):
    notebook = labs.notebook(name)
    nbformat.validate(notebook)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    words = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert list(filter(None, code)) == [block.strip() for _, block in visible(name)]
    assert code.count("") == 7 and "You will learn to:\n\n- " in words
    assert f"**Exercise {NAMES.index(name) + 1}.4.**" in words
    assert not re.search(r"@[a-z]|\{python\}|\{#|:::|\{\{|\[Answer\]", words)


def test_odd_exercises_are_answered_in_the_book_and_even_ones_marked_in_the_key():
    asked = [label for name in NAMES for label in re.findall(r"\{#exr-([\w-]+)", source(name))]
    linked = [to for name in NAMES for to in re.findall(r"qmd#answer-([\w-]+)", source(name))]
    answered = re.findall(r"@exr-([\w-]+)\.\*\*\]\{#answer-\1\}", source("answers"))
    marked = re.split(r'exercise\("([\w-]+)"\)', source("key"))[1:]
    assert linked == answered == asked[::2] and marked[::2] == asked[1::2]
    for answer in marked[1::2]:
        assert sum(map(int, re.findall(r"\*\*\[(\d)\]\*\*", answer))) == 5, answer


def test_every_label_is_used_once():
    text = "".join(file.read_text("utf-8") for file in CHAPTERS.glob("*.qmd"))
    labels = re.findall(r"\{#([\w-]+)", text) + re.findall(r'\b(?:figure|table)\(\s*"[\w-]+', text)
    assert len(labels) == len(set(labels))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {HOSTILE: pd.date_range("2020-01-01", periods=12, freq="MS"), "y": RANDOM.random(12)},
            ["9 training rows, 3 test rows", "days since", "the powers u to"],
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
    text = "".join(read(name).text for name in ON_ANY_TABLE)
    assert HOSTILE in plain(text)
    assert "{{< meta" not in text and "*a*" not in text
    assert not re.search(r"\bnan\b|np\.float|\bFalse\b", text)
    assert [words for words in expected if words not in plain(text)] == []


def test_the_first_figure_overfits_and_the_parts_of_the_error_add_up():
    line, cubic, wild = map(float, re.findall(r"new (\d\.\d+)", on_gas("overfitting").printed))
    assert cubic < line < wild / 3
    parts = seen("overfitting").parts
    total = parts["noise"] + parts["squared bias"] + parts["variance"]
    assert list(parts["new error"]) == pytest.approx(list(total), rel=0.02)
    assert list(parts["variance"]) == pytest.approx((np.arange(13) + 1) * 0.09 / 15, rel=0.05)
    assert parts["new error"].idxmin() == 3 and parts["training error"][12] < 0.09


def test_three_ways_to_cross_validate_agree_and_the_test_rows_were_lucky():
    it = seen("k-fold")
    assert it.cv == pytest.approx(it.curve.mse)
    assert it.cv == pytest.approx(-it.search.cv_results_["mean_test_score"])
    assert not np.isin(it.worst, it.gas.test).any()
    assert np.mean(np.array(it.retests) <= it.tested.mse) < 0.05
    assert 0.3 < np.mean(np.array(it.retests) <= it.chosen.best_mse) < 0.8


def test_scikit_learn_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert "not installed" in paste([visible("k-fold")[-1][1]])


@pytest.mark.parametrize("name", ["leave-one-out", "exact-bend", "nested", "scale", "answers"])
def test_ours_is_foldbooks(name):
    pairs = re.findall(r"ours ([\d.]+),?\sfoldbook's ([\d.]*\d)", on_gas(name).printed)
    assert pairs and all(ours == theirs for ours, theirs in pairs)


def test_the_zigzag_traps_a_descent():
    left, right = re.findall(r"to ([\d.]+), with an MSE of ([\d.]+)", on_gas("exact-bend").printed)
    assert (left[0], right[0]) == ("1.9", "8.2") and left[1] < right[1]


def test_ridge_on_the_raw_cars():
    it = seen("ridge")
    known = [23.44591837, -0.88502194, -0.82980478, -1.13719174, -2.19549533, -0.08672785]
    assert it.model["w"][:6] == pytest.approx(known) and len(it.raw) == 398
    assert it.cars.to_numpy().tolist() == pd.read_csv(bundled.path("auto-mpg.csv")).values.tolist()
    assert it.path[0, 1] > 0 and (it.path[-1, :4] < 0).all()
    assert it.few.min() < 0.8 * it.few[0] and it.many.min() > 0.99 * it.many[0]


def test_the_lowest_error_flatters_and_the_nested_one_does_not():
    it = seen("nested")
    assert it.lowest < it.true < it.nested < 1.1 * it.true


def test_the_intervals_of_the_chapter_on_certainty():
    it = seen("certainty")
    assert it.heavy[0] < it.normal[0] < 0.93 < it.normal[1] and it.heavy[0] < it.heavy[1] < 0.93
    assert it.log_interval(it.straight)[0] < it.log_interval(it.bent)[1]
    assert it.d.mean() > it.reach and it.mild < it.q(it.bent) < it.cold
    assert it.study.chosen == it.gas.study.chosen == "bent-line"
    gaps = it.learning[:, 1] - it.learning[:, 0]
    assert 0 < gaps[-1] < gaps[0] / 4


def test_the_bootstrap():
    it = seen("bootstrap")
    assert it.means.std() == pytest.approx(it.y.std() / 97**0.5, rel=0.05)
    assert np.median(it.bends) - it.low > 2 * (it.high - np.median(it.bends))
    assert np.mean(it.whole) < 1 < it.validated < np.mean(it.out_of_bag)


def test_curves_beat_a_plane_for_the_cars():
    it = seen("additive")
    assert it.errors[it.best] < 0.85 * it.ridge
    assert it.theirs == pytest.approx(it.errors[it.best], rel=0.1)
    assert it.with_product == pytest.approx(it.errors[it.best], rel=0.02)


def test_the_logarithm_suits_the_cars_and_needs_its_factor():
    assert pd.Series(seen("scale").rmse).idxmin() == "log"
    factors = re.findall(r"(?m)^\w+ +(\d\.\d\d)$", on_gas("scale").printed)
    assert list(map(float, factors)) == pytest.approx([np.exp(0.49 / 2)] * 3, rel=0.02)


def test_each_pitfall_flatters():
    it = seen("pitfalls")
    assert it.leaky == pytest.approx(0.5, abs=0.1) and np.mean(it.errors) > 1
    assert 3 * it.by_row.best_mse < it.by_person.best_mse > it.by_person.rows.y.var()
    assert it.shuffled.best > 8 and 0.3 < it.future / it.forward.best_mse < 3
    assert it.naive < it.forward.mse.min() and it.naive_future < it.future


def test_the_furnace():
    it, printed = seen("time"), on_gas("time").printed
    assert "MSE 206 without the shift, 127 with it" in printed and it.p < 0.02
    assert "July 2005: high efficiency gas furnace" in printed
    assert it.best[len(it.best) // 2].year == 2005 and "2005-07-01" in it.best
    assert it.study.chosen == "bent-line"
    assert it.study.shift.found and it.when[1] <= pd.Timestamp("2005-07-01") <= it.when[2]
    assert np.mean((it.actual - it.blind) ** 2) > 1.2 * it.rmse**2
    assert it.scored.RMSE.is_monotonic_decreasing
    assert it.scored["mean miss"]["one bent line"] < 0 < it.scored["mean miss"]["with the shift"]


def test_the_four_traps_quote_the_known_values():
    text = plain(on_gas("case-studies").text)
    known = ["at 57 °F, by a margin of 0.26", "59.9 °F", "107.4 | 71.41", "307.4 | 313.15"]
    assert [each for each in [*known, "3.134 | 3.922 | 3.922"] if each not in text] == []
    assert "is the same as the plain one" in text


def test_the_answers_describe_their_experiments():
    it, key = seen("answers"), seen("key")
    assert 0 < it.wins < 50 and it.fixed < it.afresh and np.mean(it.alarms) > 0.15
    assert it.squares.shuffled.mean() < it.same.shuffled < it.same.forward
    assert key.tested < key.retested / 2 and key.shuffled < 0.7 * key.together
    assert key.bills.cook.max() < 1 and key.curve.best == 2
    assert abs(key.d.mean()) < key.stats.sem(key.d)
