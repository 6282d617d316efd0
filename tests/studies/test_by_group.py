import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, get_task_stream

import foldbook as fb
from foldbook import api
from foldbook.studies import by_group
from foldbook.studies.stored import json_text

random = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {"meter": ["a", "b", "7"] * 60 + ["short"] * 3, "x": random.uniform(0, 10, 183)}
)
TABLE["y"] = 3 * np.maximum(
    TABLE.meter.map({"a": 3, "b": 7}).fillna(0) - TABLE.x, 0
) + random.normal(0, 0.5, 183)


@pytest.fixture(scope="module")
def study():
    return fb.study(TABLE, y="y", x="x", by="meter")


def test_each_group_is_its_own_study_and_a_failure_stops_no_other(study):
    assert list(study.groups) == ["a", "b", "7"]
    assert "6" in study.failed["short"]
    for label, group in study.to_dict()["groups"].items():
        alone = fb.study(TABLE[TABLE.meter == label], y="y", x="x").to_dict()
        assert all(group[part] == alone[part] for part in ("chosen", "families", "bend", "model"))
        assert (group["stability"], group["learning_curve"]) == ({}, None)


def test_predictions_come_from_each_rows_own_group(study, tmp_path):
    (tmp_path / "results.json").write_text(json_text(study.to_dict()), encoding="utf-8")
    new = pd.DataFrame({"meter": ["b", "other", "a", "7", "b"], "x": [1, 1, 1, 1, 9]})
    found = fb.load(tmp_path).predict(new)
    assert found.prediction.tolist() == pytest.approx([18, np.nan, 6, 0, 0], abs=0.5, nan_ok=True)
    assert "no model" in found.note[1]
    assert study.total(new).rows.tolist() == [2, 0, 1, 1]


def test_studies_that_were_let_go_are_done_again_alike(study, monkeypatch):
    monkeypatch.setattr(by_group, "WORTH_SENDING", np.inf)
    light = api.run(TABLE, None, None, {"y": "y", "x": "x", "by": "meter"}, keep_groups=False)
    assert light.to_dict() == study.to_dict()
    assert light.table().equals(study.table())
    assert not any(light.groups.kept.values())
    assert list(light.groups) == list(study.groups)
    assert light.groups["b"].to_dict() == study.groups["b"].to_dict()


def test_a_dask_cluster_gives_the_same_results(study):
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "dashboard_address": None,
        "host": "127.0.0.1",
    }
    with Client(**local), get_task_stream() as stream, joblib.parallel_config(backend="dask"):
        spread = fb.study(TABLE, y="y", x="x", by="meter")
    assert stream.data
    assert spread.to_dict() == study.to_dict()
