"""The book's project and its refusals, with no rendering."""

import zipfile

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

from foldbook import bundled
from foldbook.cli.main import main
from foldbook.studies.study_file import read_study_file
from foldbook.teaching.book import build as book


@pytest.fixture
def table(tmp_path):
    rows = (f"{i},{i * i % 7},private-{i}" for i in range(12))
    (tmp_path / "mine.csv").write_text("\n".join(["marmalade,toast,owner", *rows]))
    return tmp_path / "mine.csv"


@pytest.mark.parametrize("name", ["gas", "auto-mpg"])
def test_only_other_data_is_named_in_the_subtitle(tmp_path, name):
    book.write_project(tmp_path, *read_study_file(bundled.path(f"{name}.yml")))
    subtitle = yaml.safe_load((tmp_path / "_quarto.yml").read_text())["book"]["subtitle"]
    assert ("worked on" in subtitle) == (name != "gas")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("--data gone.csv --y toast", "gone.csv"),
        ("--data mine.csv", "--y"),
        ("--data mine.csv --y taost", "Did you mean"),
        ("--data mine.csv --y toast --folds 50", "50 folds"),
        ("--data mine.csv --y toast --x marmalade --time marmalade", "cannot honour --time"),
        ("--folds many", "--folds must be"),
        ("by.yml", "single study"),
        ("--source _book/project", "outside --out"),
        ("--key _book", "--key holds the answers"),
    ],
)
def test_bad_input_is_refused_before_quarto_starts(table, monkeypatch, capsys, typed, message):
    monkeypatch.chdir(table.parent)
    monkeypatch.setattr(book.quarto, "run", lambda *_, **__: pytest.fail("Quarto was started"))
    table.with_name("by.yml").write_text("data: mine.csv\ny: toast\nby: owner\n")
    assert main(["book", *typed.split()]) == 1
    assert message in capsys.readouterr().err
    assert not table.with_name("_book").exists()


@pytest.mark.parametrize(("version", "copied"), [("standard", True), ("editable", False)])
def test_only_a_real_wheel_holds_the_project(tmp_path, version, copied):
    builder = WheelBuilder(str(bundled.root()))
    (wheel,) = builder.build(directory=str(tmp_path), versions=[version])
    names = zipfile.ZipFile(wheel).namelist()
    for name in ("_quarto.yml", "index.qmd", "chapters/theme/look.css", "data/gas.yml"):
        assert (f"foldbook/_project/{name}" in names) == copied
