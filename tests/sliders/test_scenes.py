"""What the sliders show, on tables of every kind."""

import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook import bundled
from foldbook.teaching.sliders import scenes
from foldbook.teaching.sliders.scenes import MOST_STEPS
from foldbook.teaching.sliders.still import still
from foldbook.teaching.sliders.widget import widget


def with_dates(frame):
    return frame.assign(x=pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.x * 99 // 1, "D"))


def four_values(frame):
    return frame.assign(x=frame.x // 2.5)


# Each table, and the sliders that have to borrow the gas bills.
TABLES = {
    "no x": ({}, ""),
    "categories": ({"x": "x", "features": "kind"}, ""),
    "dates": ({"x": "x", "change": with_dates}, ""),
    "four values of x": ({"x": "x", "change": four_values}, "bend"),
    "12 rows": ({"x": "x", "rows": 12}, ""),
    "no bent line": ({"x": "x", "models": "ridge"}, "bend"),
}


@pytest.mark.parametrize("name", scenes.SCENES)
@pytest.mark.parametrize("table", TABLES)
def test_any_table_gives_something_to_move(tmp_path, write_study, table, name):
    settings, borrowed = TABLES[table]
    scene = scenes.SCENES[name](write_study(tmp_path, **settings))
    traces = scene.picture.traces
    assert len(traces) == len(scene.steps) > 1
    assert not np.array_equal(traces[0], traces[-1], equal_nan=True)
    assert ("gas bills" in still(scene)[1].text) == (name in borrowed)


def test_lines_and_errors_are_those_of_the_study(tmp_path, write_study):
    study = fb.study(file := write_study(tmp_path, x="x"))
    x, y = study.x_values[study.plan.train], study.data.y[study.plan.train]
    scene = scenes.degree(file)
    grid, line = scene.picture.traces[2].T
    assert line == pytest.approx(np.polyval(np.polyfit(x, y, 3), grid))
    errors = [
        np.mean((y[held] - np.polyval(np.polyfit(x[kept], y[kept], 3), x[held])) ** 2)
        for kept, held in study.plan.folds
    ]
    assert scene.readout(2).startswith(f"degree 3: validation MSE {np.mean(errors):#.3g}")


def test_the_chosen_bend_follows_the_points(tmp_path, write_study):
    scene = scenes.bend(write_study(tmp_path, x="x"))
    corners = scene.picture.traces[scene.chosen]
    assert corners[1] == pytest.approx([6, 0], abs=0.6)


def test_one_predictor_gives_powers_that_shrink_to_the_mean(tmp_path, write_study):
    scene = scenes.penalty(write_study(tmp_path, x="x"))
    picture, highest = scene.picture, len(scene.lesson.names)
    grid, line = picture.traces[0].T
    unpenalised = np.polynomial.Polynomial.fit(*picture.points, highest)
    assert line == pytest.approx(unpenalised(grid), abs=1e-3)
    assert picture.traces[-1][:, 1] == pytest.approx(picture.points[1].mean(), abs=0.1)


def test_the_gas_book_shrinks_the_weights_of_cars():
    scene = scenes.penalty(bundled.path("gas.yml"))
    assert scene.picture.names[scene.picture.shown[0]] == "weight"
    assert "Auto MPG" in still(scene)[1].text


def test_many_rows_and_candidates_leave_the_page_small(tmp_path, write_study):
    file = write_study(tmp_path, 100_000, x="x", bends=np.arange(1, 9, 0.01).tolist())
    scene = scenes.bend(file)
    html, caption = widget(scene, "bend")
    assert len(scene.steps) <= MOST_STEPS + 1
    assert scene.curve.candidates[scene.steps[scene.chosen]] == scene.curve.best
    assert len(html) < 400_000 and "A sample of" in caption
