import hashlib

import pytest

from foldbook.errors import FoldbookError
from foldbook.tables import read_table

CLEAN = "town,temp,ccf\nOrléans,1.5,1200\nNîmes,-2,30\nSète,3.25,4\n"
ROWS = CLEAN.partition("\n")[2]

FORMS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands": CLEAN.replace("1200", '"$1,200.00"'),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",", "   "),
    "aligned with commas": CLEAN.replace(",", "   ").replace(".", ","),
    "padded quotes": CLEAN.replace(",", ", ").replace("1200", '"1,200"'),
    "title": "Gas, by town\n\n" + CLEAN,
    "details": "Export\nAccount:,12345\nDate:,2024-01-01\n" + CLEAN,
    "group names": ",weather,\n" + CLEAN,
    "declared": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "spare column": CLEAN.replace("\n", ",\n"),
    "spare cells": "town,temp,ccf\n" + ROWS.replace("\n", ",\n"),
    "other case": " Town ,TEMP, Ccf\n" + ROWS,
    "totals": CLEAN + "Total,2.75,1234\n",
    "comments": "# Meter 4, north, monthly\n# Units: none, F, ccf\n" + CLEAN,
    "long comments": "# Licence, terms, conditions\n" * 300 + CLEAN,
    "comments above spaces": "# One line a month\n#\n" + CLEAN.replace(",", "  "),
    "title above spaces": "Monthly gas use in three towns\n\n" + CLEAN.replace(",", "  "),
    "header in a comment": "# Gas by town\n# " + CLEAN.replace(",", "  "),
    "numpy's header": "# " + CLEAN,
    "table of details": "site,latitude,height\nnorth,44.9,250\n" + CLEAN,
    "units": "town,temp,ccf\n,°F,ccf\n" + ROWS,
    "rule of dashes": ("town,temp,ccf\n----,----,-----\n" + ROWS).replace(",", "  "),
    "two header rows": "town,weather,\n,temp,ccf\n" + ROWS,
    "footnote below spaces": CLEAN.replace(",", "  ") + "\nSource: the gas board, 2020\n",
    "footnote with commas": CLEAN + "Read by hand, monthly, at noon, in 2020\n",
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "fenced": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_way_of_saving_gives_the_same_table(saved, content):
    table = saved(content)
    assert len(table.names) == 3
    assert table.labels("town").tolist() == ["Orléans", "Nîmes", "Sète"]
    assert table.numbers("temp").tolist() == [1.5, -2, 3.25]
    assert table.numbers("ccf").tolist() == [1200, 30, 4]


@pytest.mark.parametrize("last", ["7,8,", "7,8"], ids=["even", "uneven"])
def test_lines_count_titles_gaps_and_cells_of_several_lines(saved, last):
    table = saved(f'Title\n\nx,y,note\n1,2,"a\nb"\n\n3,4,\n5,6,c\n{last}')
    assert table.lines.tolist() == [4, 7, 8, 9]


def test_the_original_auto_mpg_layout_needs_only_names(saved):
    text = '18.0   8   130.0      3504.\t"ford pinto"\n25.0   4   ?          2046.\t"vw"\n' * 2
    with pytest.raises(FoldbookError, match="--names"):
        saved(text)
    with pytest.raises(FoldbookError, match="2 names, but the table has 5"):
        saved(text, names="a,b")
    table = saved(text, names="mpg,cylinders,hp,weight,name")
    assert table.numbers("weight").tolist() == [3504, 2046] * 2
    assert table.read("hp", "number").blank.tolist() == [False, True] * 2
    assert table.labels("name")[0] == "ford pinto"


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("temp\n12,5\n13,5\n", ("temp",), 2),
        ("mean temp\n12\n", ("mean temp",), 1),
        ("city\nNew York\nSan Jose\n", ("city",), 2),
        ("land,2019,2020\nA,1,2\nB,3,4\n", ("land", "2019", "2020"), 2),
        (",a\n0,u\n1,v\n", ("column 1", "a"), 2),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ("column 1", "x", "y"), 2),
        ("t,t,y\n1,2,3\n", ("t (1)", "t (2)", "y"), 1),
        ("#,x\n1,2\n2,4\n", ("#", "x"), 2),
        ("# of rooms,x\n1,2\n2,4\n", ("# of rooms", "x"), 2),
        ("mean temp   gas use\n1   2\n", ("mean temp", "gas use"), 1),
        ("V = a daily mean\n" * 20 + "x, y\n" + "10, 20\n" * 6, ("x", "y"), 6),
        ("<T>,<U>\n1,2\n", ("<T>", "<U>"), 1),
        ("x,y\n1,2\nx,y\n3,4\n5,6\n7,8\n", ("x", "y"), 5),
        ("a,,b,\nx,y,x,y\n1,2,3,4\n", ("a x", "a y", "b x", "b y"), 1),
        ("x y\n1 2\n3 4 Provisional\n5 6\n", ("x", "y", "column 3"), 3),
        ("x,y\noops,1\n2,3\n4,5\n", ("x", "y"), 3),
    ],
)
def test_unusual_headers(saved, text, names, rows):
    table = saved(text)
    assert (table.names, len(table)) == (names, rows)


def test_quoted_paragraphs_with_commas_are_not_mistaken_for_rows(saved):
    assert saved('x,note\n1,"a, b\nc, d\ne, f\n"\n2,"5" pipe\n').lines.tolist() == [2, 6]


def test_a_name_on_another_line_leads_to_the_header_option(saved):
    text = "Gas use\ntemp ccf\n1 2\n3 4\n"
    with pytest.raises(FoldbookError, match=r"on line 2.*--header 2"):
        saved(text).find("ccf")
    table = saved(text, header=2)
    assert (table.numbers("ccf").tolist(), table.lines.tolist()) == ([2, 4], [3, 4])
    with pytest.raises(FoldbookError, match="line 9, which is empty"):
        saved(text, header=9)


def test_another_code_page_leads_to_the_encoding_option(saved):
    data = "темп,газ\n1,2\n".encode("cp1251")
    with pytest.raises(FoldbookError, match="--encoding"):
        saved(data).find("газ")
    assert saved(data, encoding="Windows-1251").names == ("темп", "газ")
    with pytest.raises(FoldbookError, match="not utf-8 text"):
        saved(data, encoding="utf8")


def test_an_accent_far_down_a_file_decides_its_encoding(saved):
    text = "town,n\n" + "Paris,1\n" * 40_000 + "Sète,2\n"
    for encoding in ("utf-8", "cp1252"):
        assert saved(text.encode(encoding)).labels("town")[-1] == "Sète"


def test_given_names_replace_a_header(saved):
    assert saved(CLEAN, names="a,b,c").numbers("b").tolist() == [1.5, -2, 3.25]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3,1,200\n5,6\n", "Line 3 has more cells"),
        ("x,y\n" + "1,2\n" * 300 + "3,1,200\n", "Line 302 has more cells"),
        ("who,y\nAl,2\nBo,3\nCy,4\nNg, Di,5\n", "Line 5 has more cells"),
        ('x,y,z\n1,2,a\n3,4,"b\n5,6,c\n7,8,d\n', "Line 3 opens a quote"),
        ('x,y,z\n1,2,a\n"3,4,b\n5,6,c\n7,8,d\n', "Line 3 opens a quote"),
        ("x y z\n1 2 3\n4   6\n7 8 9\n", "Line 3 has fewer than 3 cells"),
        ('[{"x": 1, "y": 2}]', "not a table"),
        ("<table><tr><td>1</td></tr></table>", "not a table"),
        (b"$FL2 cut short", "cannot be read"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        (b"PAR1 cut short", "damaged"),
        (",".join(f"c{i}" for i in range(10_001)) + "\n" + "1," * 10_000 + "1", "limit is 10,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_files_are_refused_with_the_cause(saved, content, message):
    with pytest.raises(FoldbookError, match=message):
        saved(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FoldbookError, match=r"nowhere\.csv.*No such file"):
        read_table(tmp_path / "nowhere.csv")


def test_a_table_knows_its_origin_and_its_cells_as_typed(saved):
    text = "id,cost\n007,$1.50\n008,NA\n"
    table = saved(text)
    assert (table.source, table.digest) == ("table.csv", hashlib.sha256(text.encode()).hexdigest())
    assert table.frame().to_csv(index=False, lineterminator="\n") == text
    with pytest.raises(FoldbookError, match="Did you mean 'cost'"):
        table.find("cots")
