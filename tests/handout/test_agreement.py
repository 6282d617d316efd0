"""The handout chooses as a report on the same table and options does."""

import re

import pytest

import foldbook as fb
from foldbook import bundled
from foldbook.api import resolve
from foldbook.datasets import prepare
from foldbook.tables import read_table
from foldbook.teaching.handout.kit import make_kit
from foldbook.teaching.handout.samples import draw_samples
from foldbook.teaching.handout.settings import check_options
from foldbook.views.markdown import escape


def chosen_by_a_student(handout):
    """The rule as the handout words it, applied to the printed table alone. A † row is skipped."""
    rows = re.findall(r"^\| ([a-z ]+) \| \d+ \| \S+ \| (\S+) \| (\S+) \|$", handout, re.MULTILINE)
    rows = [
        (name, *(float(n.replace(",", "").replace("–", "0")) for n in rest)) for name, *rest in rows
    ]
    lowest = min(mse for _, mse, _ in rows)
    return next(name for name, mse, se in rows if mse - lowest <= se)


def assert_agrees(kit, study):
    text = {piece.path.name: piece.document.markdown for piece in kit.pieces}
    chosen = study.table().query("verdict == 'chosen'")["family"].item()
    assert chosen_by_a_student(text["handout"]) == chosen
    assert re.search(rf"choice is \*\*(the )?{chosen}\*\*", text["solutions"])
    assert escape(study.headline) in text["solutions"]
    return text


def test_a_reports_own_study_file_gives_the_gas_bills_their_bent_line(tmp_path):
    study = fb.study(bundled.path("gas.yml"))
    study.report(tmp_path, to="json")
    table, options = resolve(tmp_path / "study.yml", None, {})
    check_options(options)
    key = assert_agrees(make_kit(prepare(read_table(table), options), 1), study)["solutions"]
    assert "(a) **The polynomial**, with" in key
    assert "choice is **the bent line**" in key


def with_blanks(table):
    gaps = {"x": 7, "z": 9, "kind": 11, "day": 13}
    return table.assign(
        w=table.x.round(), **{c: table[c].mask(table.index % n == 1) for c, n in gaps.items()}
    )


@pytest.mark.parametrize(
    ("rows", "change", "options"),
    [
        (14, None, {"x": "x"}),
        (60, None, {"categorical": "kind"}),
        (60, None, {"x": "day", "features": "kind", "categorical": "kind"}),
        (60, None, {"x": "x", "repeats": 2, "rule": "one-se", "flat": "auto", "extras": True}),
        (60, None, {"features": "x,z", "models": "ridge"}),
        (80, with_blanks, {}),
        (80, lambda t: t.assign(y=t.z.sample(frac=1, random_state=0).to_numpy()), {"x": "x"}),
        (80, lambda t: t.assign(y=t.x + t.z), {"x": "x"}),
        (80, lambda t: t.assign(y=2 ** (t.x / 2 + t.z)), {"x": "x"}),
        (30, lambda t: t.loc[t.index.repeat(3)], {"x": "x"}),
        (80, lambda t: t.assign(x=t.x // 2, y=t.y // 3), {"x": "x"}),
        (80, lambda t: t.assign(on=(t.z > 0) * 1, y=t.y + 40 * (t.z > 0)), {"features": "x,on"}),
    ],
    ids=[
        *("few rows", "no x", "dates", "other rules", "one family", "blanks"),
        *("noise", "a line", "skewed", "copies", "honest ties", "a binary x"),
    ],
)
def test_the_table_and_the_key_lead_to_the_reports_choice(table_of, kit_of, rows, change, options):
    table = table_of(rows).pipe(change or (lambda table: table))
    assert_agrees(kit_of(table, **options), fb.study(table, y="y", **options))


@pytest.mark.parametrize("change", [{}, {"features": "z"}, {"scale": "log"}])
def test_it_says_when_the_studys_polynomials_are_not_the_plain_ones(table_of, kit_of, change):
    kit = kit_of(table_of().eval("y = y + 100"), **{"x": "x", "scale": "linear"} | change)
    assert ("not just the plain polynomials" in kit.pieces[0].document.markdown) == bool(change)


def test_a_code_that_the_user_keeps_as_a_number_stays_one(table_of, tmp_path):
    table, file = table_of(), tmp_path / "table.csv"
    table.assign(y=table.y.mask(table.index < 2, -9999)).to_csv(file, index=False)
    study = fb.study(file, y="y", x="x", missing="none")
    assert len(draw_samples(study.data, 1)[0].study().data) == len(study.data) == 60


def test_a_family_that_one_far_row_would_excuse_is_marked(table_of, kit_of):
    table = table_of().eval("x = exp(x / 2) * (1 + 29 * (x == x.max()))").eval("y = x + z")
    text = assert_agrees(kit_of(table, x="x"), fb.study(table, y="y", x="x"))
    assert "| mean† |" in text["handout"]
    assert "passed over" in text["solutions"]
