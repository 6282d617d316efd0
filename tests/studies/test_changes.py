import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook.cli.main import main
from foldbook.views.pages.group_report import group_report
from foldbook.views.pages.report import report

FORMAT_1 = Path(__file__).with_name("format-1")


def sample(seed, slope=4.4, rows=100):
    random = np.random.default_rng(seed)
    x = random.uniform(10, 78, rows)
    return pd.DataFrame(
        {"x": x, "y": 60 + slope * np.maximum(62 - x, 0) + random.normal(0, 14, rows)}
    )


def studied(table, **options):
    return fb.study(table, y="y", extras=False, models="bent-line", scale="linear", **options)


@pytest.fixture(scope="module")
def old():
    return studied(sample(0))


def test_the_old_model_is_scored_on_the_new_rows(old):
    rows = sample(1, slope=5.5)
    changes, predicted = studied(rows).compare(old), old.predict(rows)
    errors, scored = rows.y - predicted.prediction, changes.old_model
    assert changes.changed
    assert (scored.mse, scored.bias) == pytest.approx(((errors**2).mean(), errors.mean()))
    assert scored.coverage == rows.y.between(predicted.lower, predicted.upper).mean()
    (real,) = (each for each in changes.moved if each.real)
    sloping = (min(real.end, 62) - real.start) / (real.end - real.start)
    assert (real.old, real.new) == pytest.approx((-4.4 * sloping, -5.5 * sloping), abs=0.3)
    assert "higher than it predicted" in changes.verdict


def test_fresh_rows_from_the_same_source_are_no_change(old):
    changes = studied(sample(1)).compare(old)
    assert not changes.changed
    assert not any(each.real for each in changes.moved)


def test_more_noise_is_a_change(old):
    rows = sample(1)
    rows["y"] += np.random.default_rng(5).normal(0, 40, 100)
    changes = studied(rows).compare(old)
    assert changes.changed
    assert changes.old_model.noisier


@pytest.mark.parametrize("how", ["appended", "shuffled in", "edited", "rolled"])
def test_rows_already_seen_are_not_scored(old, how):
    seen, fresh = sample(0), sample(1, rows=20)
    table = {
        "appended": pd.concat([seen, fresh]),
        "shuffled in": pd.concat([seen, fresh]).sort_values("x"),
        "edited": pd.concat([seen[:40], fresh, seen[60:]]),
        "rolled": pd.concat([seen[20:], fresh]),
    }[how].map(lambda value: float(f"{value:.15g}"))
    changes = studied(table).compare(old)
    assert (changes.old_model.rows, changes.shared_rows) == (20, len(table) - 20)
    assert changes.old_model.bias == pytest.approx((fresh.y - old.predict(fresh).prediction).mean())


def test_a_large_table_is_recognised_from_a_fixed_number_of_marks():
    seen, fresh = sample(0, rows=6_000), sample(1, rows=900)
    old, both = studied(seen), pd.concat([seen, fresh])
    assert len(old.to_dict()["profile"]["marks"]) == 2_048
    assert studied(both).compare(old).old_model.rows == 900
    mixed = studied(both.sort_values("x")).compare(old)
    assert mixed.matched == "sample"
    assert mixed.shared_rows == pytest.approx(6_000, rel=0.03)


def test_rows_that_match_by_chance_count_as_new():
    def rounded(seed):
        return studied((sample(seed, rows=300) / 25).round())

    assert rounded(1).compare(rounded(0)).old_model.rows == 300


def test_differences_in_the_data_are_named():
    before, after = sample(0).assign(site=["a", "b"] * 50), sample(1).assign(site=["a", "c"] * 50)
    after["x"] += 30
    changes = studied(after, x="x", features="site").compare(
        studied(before, x="x", features="site")
    )
    x, site = changes.columns
    assert x.outside == (after.x > before.x.max()).sum()
    assert x.means == pytest.approx((before.x.mean(), after.x.mean()))
    assert site.new_levels == ("c",)


def test_a_file_edited_in_place_and_then_left_alone(tmp_path, capsys, caplog):
    caplog.set_level("WARNING", "foldbook")  # Puts back the level, which the command line sets.
    table, out = tmp_path / "bills.csv", tmp_path / "out"
    sample(0).to_csv(table, index=False)
    main(
        [
            "report",
            str(table),
            "--y",
            "y",
            "--models",
            "bent-line",
            "--to",
            "json",
            "--out",
            str(out),
        ]
    )
    first = (out / "results.json").read_bytes()
    main(["report", str(out)])
    assert (out / "results.json").read_bytes() == first
    assert json.loads(first)["changes"] is None

    pd.concat([sample(0), sample(1, slope=3.3, rows=30)]).to_csv(table, index=False)
    assert "changed" in report(fb.study(out / "study.yml")).blocks[0]
    capsys.readouterr()
    main(["report", str(out)])
    second = (out / "results.json").read_bytes()
    assert json.loads(second)["changes"]["changed"] is True
    assert capsys.readouterr().out.startswith("Something has changed: on 30 new rows")
    main(["report", str(out)])
    assert (out / "results.json").read_bytes() == second


def test_groups_that_changed_come_largest_first():
    def meters(seed, slopes):
        parts = (
            sample([seed, ord(name)], slope).assign(meter=name) for name, slope in slopes.items()
        )
        return studied(pd.concat(parts), by="meter")

    old = meters(0, dict.fromkeys("abcd", 4.4))
    new = meters(1, {"a": 4.4, "b": 3.3, "c": 7, "e": 4.4})
    changes = new.compare(old)
    assert (list(changes.groups), changes.tested) == (["c", "b"], 3)
    assert (changes.added, changes.gone) == (("e",), ("d",))
    vars(new)["changes"] = changes
    assert " c and b" in group_report(new).blocks[1]


def test_a_report_of_format_1_can_be_the_old_one(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    old = fb.load(tmp_path / "bent-line")
    table, y = pd.read_csv(tmp_path / "table.csv"), old.model.target.column.name
    added = table[:15].assign(**{y: table[y][:15] + 3 * table[y].std()})
    new = fb.study(tmp_path / "bent-line/study.yml", data=pd.concat([table, added]))
    assert new.changes.changed
    assert (new.changes.matched, new.changes.old_model.rows) == ("ranges", 15)
    assert new.compare(old).verdict == new.changes.verdict


def test_other_targets_and_other_things_are_refused(old):
    with pytest.raises(fb.FoldbookError, match="differ in --y"):
        fb.study(sample(1), y="x", models="ridge").compare(old)
    with pytest.raises(fb.FoldbookError, match="Compare with a study"):
        old.compare(3)
