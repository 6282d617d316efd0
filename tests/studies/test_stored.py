"""Stored studies open whole in every later release, and damaged ones are refused in a line."""

import copy
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook.options.declared import DECLARED
from foldbook.storage import plain
from foldbook.studies.stored import read_results

OLD = Path(__file__).with_name("format-1")
FOLDERS = sorted(each.parent for each in OLD.glob("*/results.json"))
each_study = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def warnings_in(caplog):
    return [record.message for record in caplog.records if record.levelname == "WARNING"]


def places(value, path=()):
    """Every field, and the first entry of every list."""
    items = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:1])
        if isinstance(value, list)
        else ()
    )
    for key, item in items:
        yield (*path, key), item
        yield from places(item, (*path, key))


@each_study
def test_format_1_predicts_as_it_did(folder):
    model, then = fb.load(folder), pd.read_csv(folder / "predictions.csv")
    assert_allclose(model.predict(OLD / "new.csv")[then.columns], then, rtol=1e-10)
    total = pd.read_csv(folder / "total.csv").select_dtypes("number")
    assert_allclose(model.total(OLD / "new.csv")[total.columns], total, rtol=1e-10)


@each_study
def test_format_1_opens_whole(folder):
    header, results, _ = read_results(folder)
    opened = dict(places(plain(header) | plain(results)))
    for path, value in places(json.loads((folder / "results.json").read_text("utf-8"))):
        assert isinstance(value, dict | list) or opened[path] == value, path


@each_study
def test_format_1_reruns_as_it_ran(folder, caplog):
    then = json.loads((folder / "results.json").read_text("utf-8"))
    now = fb.study(folder / "study.yml").to_dict()
    assert now["rows"] == then["rows"]
    for old, new in zip(
        *(each.get("groups", {"": each}).values() for each in (then, now)), strict=True
    ):
        assert (new["chosen"], list(new["families"])) == (old["chosen"], list(old["families"]))
        assert new["model"]["fit"]["level"] == pytest.approx(old["model"]["fit"]["level"])
    assert [each.count("`format: 2`") for each in warnings_in(caplog)] == [1]


def test_a_study_file_records_its_defaults(tmp_path, caplog):
    shutil.copy(OLD / "table.csv", tmp_path)
    fb.study(tmp_path / "table.csv", y="bent", x="x").report(tmp_path / "out", to="json")
    written = yaml.safe_load((tmp_path / "out/study.yml").read_text("utf-8"))
    assert set(DECLARED) - set(written) == {"title", "jobs", "labels", "units"}
    assert (written["format"], written["degrees"]) == (2, list(range(1, 13)))
    assert fb.study(tmp_path / "out/study.yml").options.to == ("json",) and not warnings_in(caplog)


@pytest.mark.parametrize("y", ["bent", "mixed", None])
def test_damage_is_refused_in_a_line_or_does_no_harm(tmp_path, y):
    file, new = tmp_path / "results.json", pd.read_csv(OLD / "new.csv")
    whole = json.loads((OLD / "polynomial/results.json").read_text("utf-8"))
    if y:
        whole = fb.study(OLD / "table.csv", y=y, features="x,z,kind", extras=False).to_dict()
    whole["model"]["replicates"] = whole["model"]["replicates"][:2]
    file.write_text(json.dumps(whole))
    expected, refused = fb.load(file).predict(new), 0
    # Lists of names and of whole records can have any length.
    counted = ("levels", "replicates")
    for path, value in places({"model": whole["model"], "rows": whole["rows"]}):
        wrong = [{"a": 1}, 7 if isinstance(value, str) else [["text"]]]
        wrong += (
            [value[:-1]] if isinstance(value, list) and value and path[-1] not in counted else []
        )
        for edit in [*wrong, *[KeyError] * isinstance(path[-1], str)]:
            damaged = parent = copy.deepcopy(whole)
            for key in path[:-1]:
                parent = parent[key]
            parent.pop(path[-1]) if edit is KeyError else parent.__setitem__(path[-1], edit)
            file.write_text(json.dumps(damaged))
            try:
                model = fb.load(file)
            except fb.FoldbookError as error:
                assert "not a whole results.json" in str(error) and "\n" not in str(error)
                refused += 1
            else:
                assert not y and model.predict(new).equals(expected), (path, edit)
    assert refused > 100
