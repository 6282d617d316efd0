import csv
import io

import pandas as pd

from foldbook.tables import csv_text


def test_formulas_become_text_and_numbers_stay_numbers():
    formulas = ["=1+1", " @SUM(A1)", "-2+3", "+cmd", "\tx"]
    harmless = ["-1.5", "-1e-3", "-1.234,5", "-$3", "a=b", "-", "Ω"]
    frame = pd.DataFrame({"=name": [*formulas, *harmless, None], "value": -2.5})
    header, *rows = csv.reader(io.StringIO(csv_text(frame)))
    assert header == ["'=name", "value"]
    assert [row[0] for row in rows] == [*(f"'{cell}" for cell in formulas), *harmless, ""]
    assert {row[1] for row in rows} == {"-2.5"}
