import csv
import io

import openpyxl
import pandas as pd

from foldbook.tables.writing import csv_text, file_bytes


def test_formulas_become_text_and_numbers_stay_numbers():
    formulas = ["=1+1", " @SUM(A1)", "-2+3", "+cmd", "\tx"]
    harmless = ["-1.5", "-1e-3", "-1.234,5", "-$3", "a=b", "-", "Ω"]
    frame = pd.DataFrame({"=name": [*formulas, *harmless, None], "value": -2.5})
    header, *rows = csv.reader(io.StringIO(csv_text(frame)))
    assert header == ["'=name", "value"]
    assert [row[0] for row in rows] == [*(f"'{cell}" for cell in formulas), *harmless, ""]
    assert {row[1] for row in rows} == {"-2.5"}


def test_each_file_keeps_accents_text_and_numbers():
    texts = ["Sète", "=1+1", "{=A1}", "https://example.org"]
    frame = pd.DataFrame({"text": texts, "id": "007", "x": ["1.5", "", "-2", "3"], "y": 0.25})
    assert file_bytes(frame, ".csv").startswith("\ufefftext,id,x,y\nSète,007,1.5,0.25".encode())
    sheet = openpyxl.load_workbook(io.BytesIO(file_bytes(frame, ".xlsx"))).active
    cells = [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]]
    assert cells == [(text, "s", None) for text in texts]
    assert [cell.value for cell in sheet[2]] == ["Sète", "007", 1.5, 0.25]
    saved = pd.read_parquet(io.BytesIO(file_bytes(frame, ".parquet")))
    assert saved.iloc[2].tolist() == ["{=A1}", "007", -2, 0.25]
