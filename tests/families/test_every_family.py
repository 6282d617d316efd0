"""What every registered family promises as a study's choice."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook import registry
from foldbook.studies import selection
from foldbook.views import style
from foldbook.views.pages.report import report
from foldbook.views.sentences.presenter import presenter

pytestmark = pytest.mark.parametrize("name", list(registry.FAMILIES))
random = np.random.default_rng(1)
TABLE = pd.DataFrame({"x": random.uniform(0, 10, 120), "z": random.normal(size=120)})
TABLE["kind"] = random.choice(["a", "b", "c"], 120)
TABLE["y"] = 9 + abs(TABLE.x - 4) + TABLE.z + (TABLE.kind == "b") + random.normal(0, 0.4, 120)


@pytest.fixture
def choosing(name, monkeypatch):
    """A study in which this family wins, whatever its errors."""
    compare = selection.compare
    monkeypatch.setattr(
        selection, "compare", lambda *given: replace(compare(*given), chosen=name, lowest=name)
    )
    return lambda table=TABLE, **options: fb.study(table, y="y", models=name, **options)


@pytest.mark.parametrize("options", [{}, {"x": "x", "features": "z,kind"}])
def test_its_report_is_whole(choosing, name, options):
    study = choosing(**options)
    page = report(study)
    assert presenter(name).shape(study).endswith(".") and study.headline.endswith(".")
    assert not {"nan", "None", "inf"} & set(page.markdown.replace("\\", " ").split())
    assert all(style.svg(figure).count(b"<path") > 3 for figure in page.figures.values())


def test_it_predicts_the_same_once_stored(choosing, tmp_path):
    study, new = choosing(), TABLE.assign(x=TABLE.x * 1.2, kind=TABLE.kind.replace("c", "d"))
    (tmp_path / "results.json").write_text(json.dumps(study.to_dict(), allow_nan=False))
    assert fb.load(tmp_path).predict(new).equals(study.predict(new))
    assert fb.load(tmp_path).total(new).equals(study.total(new))


def test_a_held_out_row_changes_nothing_in_its_folds_model(choosing, name):
    before = choosing(test_size=0, folds=5)
    _, held = next(iter(before.plan.folds))
    changed = TABLE.copy()
    changed.loc[held[0], ["x", "z", "y"]] = 400, np.float64(-300), -900
    after = choosing(changed, test_size=0, folds=5)
    one, other = (each.families[name].residuals[0] for each in (before, after))
    assert_allclose(one[held[1:]], other[held[1:]], atol=1e-6)
    assert not np.allclose(np.delete(one, held), np.delete(other, held))
