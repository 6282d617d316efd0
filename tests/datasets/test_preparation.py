import json

import numpy as np
import pandas as pd
import pytest

from foldbook.datasets.new_cells import read_cells
from foldbook.errors import FoldbookError
from foldbook.prepare.preparation import Preparation
from foldbook.storage import plain, restored
from foldbook.tables import read_table

TRAIN, TEST = np.arange(5), np.array([5, 6])


@pytest.fixture
def data(prepared):
    columns = {"x": [1, 2, 3, 4, 5, 6, 90], "c": [7, 8, 8, 8, 7, 7, 9]}
    return prepared(columns, x="x", features="c", categorical="c", blanks="drop")


def test_only_training_rows_shape_the_encoding(data):
    encoding = Preparation.learn(data.cells, TRAIN)
    assert [term.level for term in encoding.inputs] == [None, "8", "7"]
    assert (encoding.columns[0].low, encoding.columns[0].high) == (1, 5)
    assert encoding.matrix(data.cells, TEST).tolist() == [[6, 0, 1], [90, 0, 0]]
    assert (encoding.unseen(data.cells, TRAIN), encoding.unseen(data.cells, TEST)) == (0, 1)


def test_a_saved_encoding_keeps_and_marks_every_new_row(data):
    saved = json.dumps(plain(Preparation.learn(data.cells, TRAIN)), allow_nan=False)
    new = pd.DataFrame({"C": [7.0, 3.0, None, 8.0], "X": ["5", "6", "oops", "inf"]})
    opened = restored(Preparation, json.loads(saved))
    encoded = read_cells(read_table(new), opened.columns)
    assert opened.matrix(encoded.cells)[:2].tolist() == [[5, 0, 1], [6, 0, 0]]
    assert encoded.scorable.tolist() == [True, True, False, False]
    assert encoded.extrapolated.tolist() == [False, True, False, False]
    assert encoded.notes.tolist() == [
        "",
        "x is outside the range fitted; c is a new category",
        "x is not a number; c is blank",
        "x is infinite",
    ]


def test_too_wide_a_matrix_is_refused_before_it_is_built(prepared):
    columns = dict.fromkeys("abcdef", list(range(900)) * 2)
    with pytest.raises(FoldbookError, match="5,400 columns; the limits are 5,000"):
        prepared(columns, categorical=list(columns))
