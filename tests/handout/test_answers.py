"""The keys, against a student's own working and against the notebook."""

import contextlib
import io
import json
import re
from decimal import Decimal
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, train_test_split

from foldbook.errors import FoldbookError
from foldbook.teaching.handout.by_hand import hand_examples
from foldbook.teaching.handout.error_table import ErrorTable
from foldbook.teaching.handout.lab import Lab
from foldbook.teaching.handout.samples import draw_samples

AWKWARD = '="a\'""" ```\n{{ 7 * 7 }} \\ $x_$'


def text_of(kit, path):
    return next(piece.document.markdown for piece in kit.pieces if str(piece.path) == path)


def run_lab(kit, folder, place, monkeypatch):
    """What the notebook prints, once the student has completed its loops as the key does."""
    for name in ("data.csv", "lab.yml"):
        (folder / name).write_bytes(kit.files[place + name])
    monkeypatch.chdir(folder)
    for name in ("plot", "xlabel", "ylabel", "show"):
        monkeypatch.setattr(f"matplotlib.pyplot.{name}", Mock())
    monkeypatch.setattr("foldbook.api.Study.plot", Mock())
    cells = json.loads(kit.files[f"{place}lab.ipynb"])["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    key = next(piece.document.markdown for piece in kit.pieces if piece.is_secret)
    for loop in re.findall(r"The loop becomes `(.*)`", key):
        code = re.sub(rf"{loop.split(' in ')[0]} in .*:", f"{loop}:", code)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {})
    return printed.getvalue()


def assert_lab_matches(printed, key):
    first, second, paired = map(re.escape, re.findall(r"^SE (\S+)", printed, re.MULTILINE))
    assert re.search(rf"\*\*{first}\*\* for .* \*\*{second}\*\* for .*\n\(b\) \*\*{paired}\*", key)
    chosen = re.search(r"chosen: (\S+)", printed)[1].replace("-", " ")
    assert re.search(rf"choice is \*\*[a-z ]*{chosen}\*\*", key)
    own, mean = re.findall(r"RMSE (\S+)", printed)
    assert f"**{own}** and the mean **{mean}**" in key
    wins = pd.Series(re.findall(r"seed \d+: degree (\d+)", printed)).value_counts().to_dict()
    assert {d: int(count) for count, d in re.findall(r"(\d+) for degree (\d+)", key)} == wins


@pytest.mark.parametrize(
    ("rows", "change", "options"),
    [
        (12, None, {"x": "x"}),
        (60, None, {"categorical": "kind"}),
        (60, None, {"x": "day", "bends": "2021-01-01,2021-04-01", "folds": "loo"}),
        (60, None, {"x": "x", "penalties": "1,5", "test_size": 0, "fold_seed": 3}),
        (60, lambda t: t.assign(x=t.x // 3), {"x": "x", "degrees": "1,2,9"}),
        (60, lambda t: t.rename(columns={"x": AWKWARD, "y": "@y"}), {"y": "@y"}),
        (5_000, None, {"x": "x", "features": "z"}),
    ],
    ids=["twelve rows", "no x", "dates", "no test", "few x", "awkward names", "many rows"],
)
def test_the_lab_prints_the_keys_numbers(
    table_of, kit_of, tmp_path, monkeypatch, rows, change, options
):
    kit = kit_of(table_of(rows).pipe(change or (lambda table: table)), **options)
    printed = run_lab(kit, tmp_path, "", monkeypatch)
    assert_lab_matches(printed, text_of(kit, "instructor/solutions"))


def test_each_version_has_its_own_rows_key_and_line_on_the_sheet(
    table_of, kit_of, tmp_path, monkeypatch
):
    kit = kit_of(table_of(), 2, x="x")
    tables = [pd.read_csv(io.BytesIO(kit.files[f"version-{v}/data.csv"])) for v in (1, 2)]
    assert not tables[0].equals(tables[1])
    for version, table in enumerate(tables, 1):
        assert list(table) == ["y", "x"]
        assert len(table.merge(table_of())) == len(table) == 48
        printed = run_lab(kit, tmp_path, f"version-{version}/", monkeypatch)
        assert_lab_matches(printed, text_of(kit, f"instructor/solutions-{version}"))
        errors = " | ".join(re.findall(r"(?:^SE|RMSE) (\S+)", printed, re.MULTILINE))
        assert f"| {version} | {errors} |" in text_of(kit, "instructor/answer-sheet")


@pytest.mark.parametrize("signal", [1, 0])
def test_the_marks_and_minutes_add_up_and_the_key_awards_them(table_of, kit_of, signal):
    kit = kit_of(table_of(signal=signal), x="x")
    handout, key = text_of(kit, "handout"), text_of(kit, "instructor/solutions")
    heading = r"\*\*Exercise \d+\.\*\* \*(\d+) marks.*, (\d+) minutes"
    marks, minutes = np.array(re.findall(heading, handout), int).T
    assert f"carry {marks.sum()} marks, and take about {minutes.sum()} minutes" in handout
    in_bold = [answer.count("**") // 2 for answer in re.split(heading, key)[3::3]]
    assert in_bold[1:] == marks[1:].tolist()  # The first is marked from its table.


@pytest.mark.parametrize(("shift", "words"), [(0, "does not move"), (1, "does depend on the")])
def test_the_key_sets_the_reshuffles_beside_the_first_folds(
    table_of, kit_of, monkeypatch, shift, words
):
    monkeypatch.setattr(Lab, "reshuffled", property(lambda lab: {lab.degrees.best + shift: 10}))
    assert words in text_of(kit_of(table_of(), x="x"), "instructor/solutions")


@pytest.mark.parametrize(("signal", "verdict"), [(1, "Yes"), (0, "No")])
def test_the_degrees_in_the_key_agree_with_refitting(table_of, kit_of, signal, verdict):
    table = table_of(signal=signal)
    key = text_of(kit_of(table, x="x", degrees="1:6", folds=5), "instructor/solutions")
    x, y = train_test_split(table, test_size=0.2, random_state=0)[0][["x", "y"]].to_numpy().T
    errors = np.array(
        [
            [
                np.mean((np.polynomial.Polynomial.fit(x[t], y[t], degree)(x[v]) - y[v]) ** 2)
                for t, v in KFold(5, shuffle=True, random_state=0).split(x)
            ]
            for degree in range(7)
        ]
    )
    mse, se = errors.mean(axis=1), errors.std(axis=1, ddof=1) / np.sqrt(5)
    assert f"(a) **Degree {mse.argmin()}**" in key
    assert f"within it is **degree {np.argmax(mse <= mse.min() + se[mse.argmin()])}**" in key
    assert f"(c) **{verdict}.**" in key
    assert re.search(r"\*\*9\.6\*\*.*\*\*35\*\*.*\*\*28\*\*", key, re.DOTALL)


def test_hand_examples_are_least_squares_in_whole_numbers_and_differ():
    examples = hand_examples(40, seed=0)
    assert len({tuple(example.y) for example in examples}) == 40
    assert {example.winner for example in examples} == {"mean", "line"}
    for example in examples:
        fold, x, y = np.array(example.rows).T[:3]
        for degree, working in enumerate([example.mean, example.line]):
            fits = [np.polyfit(x[fold != f], y[fold != f], degree) for f in fold]
            predictions = np.array(list(map(np.polyval, fits, x)))
            assert working.predictions == pytest.approx(predictions)
            assert working.cv_mse == pytest.approx(np.mean((y - predictions) ** 2))


def test_the_table_gains_digits_until_it_can_be_read_rightly():
    curve = SimpleNamespace(
        candidates=np.arange(3), mse=np.array([2.5004, 2.0001, 2.0]), se=np.full(3, 0.5)
    )
    table = ErrorTable.of_degrees(curve)
    assert table.mse == [Decimal("2.5004"), Decimal("2.0001"), Decimal("2.0000")]
    assert (table.lowest, table.simplest) == (2, 1)


def test_twelve_rows_make_forty_different_samples(table_of, dataset_of):
    samples = draw_samples(dataset_of(table_of(12), x="x"), 40)
    assert len({sample.files["data.csv"] for sample in samples}) == 40


@pytest.mark.parametrize(
    ("rows", "change", "options", "reason"),
    [
        (9, {}, {"x": "x"}, "needs 10 usable rows, and there are 9"),
        (10, {}, {"x": "x", "variants": 2}, "too few for 2 different samples"),
        (60, {}, {"features": "kind"}, "predictor of numbers or dates"),
        (60, {"x": lambda t: t.x // 5}, {"x": "x"}, "too few distinct values"),
        (60, {"y": lambda t: t.x**2}, {"x": "x"}, "exactly"),
        (60, {}, {"x": "x", "folds": 45, "variants": 2}, "In version 1's sample of 48 rows"),
    ],
)
def test_tables_that_cannot_carry_it_are_refused(table_of, kit_of, rows, change, options, reason):
    with pytest.raises(FoldbookError, match=reason):
        kit_of(table_of(rows).assign(**change), **options)
