import pickle

import pandas as pd

from foldbook.datasets import split_table
from foldbook.tables import read_table


def test_pieces_keep_their_lines_and_the_whole_tables_formats(tmp_path):
    path = tmp_path / "meters.csv"
    path.write_text("m;day;use\nb;01/02/1970;1,234\na;13/01/1970;2,5\n;14/01/1970;3\nb;;1,000\n")
    pieces = pickle.loads(pickle.dumps(split_table(read_table(path), "M")))
    lines = [(label, piece.lines.tolist()) for label, piece in pieces.items()]
    assert lines == [("b", [2, 5]), ("a", [3]), ("(blank)", [4])]
    assert pieces["b"].numbers("use").tolist() == [1.234, 1]
    assert pieces["b"].numbers("day")[0] == 31


def test_a_piece_does_not_carry_the_rest_of_the_table():
    labels = pd.Categorical([f"meter {i // 40}" for i in range(40_000)])
    pieces = split_table(read_table(pd.DataFrame({"m": labels, "y": range(40_000)})), "m")
    assert len(pickle.dumps(pieces["meter 5"])) < 5_000
