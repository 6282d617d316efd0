"""The book's frame, around one small chapter. CI builds and checks the real chapters."""

import shutil
import zipfile
from tempfile import gettempdir

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from published import problems
from pypdf import PdfReader

from foldbook import bundled
from foldbook.cli.main import main
from foldbook.studies.study_file import read_study_file
from foldbook.teaching.book import build as book

CHAPTER = """# Preface

```{{python}}
#| echo: false
import foldbook as fb
from foldbook import bundled
with open({log!r}, "a") as log:
    log.write("ran")
study = fb.study(bundled.book_study_file())
print(study.x.name, study.options.degrees)
```
"""
TITLE = "*Jam* {{< meta lang >}} @home"


@pytest.fixture
def table(tmp_path):
    rows = (f"{i},{i * i % 7},private-{i}" for i in range(12))
    (tmp_path / "mine.csv").write_text("\n".join(["marmalade,toast,owner", *rows]))
    return tmp_path / "mine.csv"


@pytest.fixture
def small_book(tmp_path, monkeypatch):
    root = tmp_path / "root"
    for name in ("chapters", "data"):
        shutil.copytree(bundled.root() / name, root / name)
    config = yaml.safe_load((bundled.root() / "_quarto.yml").read_text())
    config["book"] |= {"chapters": ["index.qmd"], "appendices": ["chapters/last.qmd"]}
    config["format"]["typst"]["papersize"] = "a4"
    (root / "_quarto.yml").write_text(yaml.safe_dump(config, width=1000))
    (root / "index.qmd").write_text(CHAPTER.format(log=str(tmp_path / "log")))
    (root / "chapters" / "last.qmd").write_text("# Last {#sec-last}\n\nThis is @sec-last.\n")
    monkeypatch.setattr(bundled, "root", lambda: root)


def test_book_runs_once_on_the_study_and_leaves_a_project(tmp_path, table, small_book):
    out, source, study = tmp_path / "out", tmp_path / "source", tmp_path / "mine.yml"
    study.write_text("data: mine.csv\ny: toast\ndegrees: 1:3\n")
    typed = [study, "--x", "marmalade", "--title", TITLE, "--out", out, "--source", source]

    assert main(["book", *map(str, typed)]) == 0

    pages = PdfReader(out / book.PDF).pages
    assert (len(pages), round(pages[0].mediabox.width)) == (4, 595)
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert f"“{TITLE}” (mine.csv)" in texts[0]
    assert "marmalade (1, 2, 3)" in texts[2]
    assert "Appendix A" in texts[3]
    assert "marmalade (1, 2, 3)" in (out / "index.html").read_text()
    assert (tmp_path / "log").read_text() == "ran"
    assert problems(out) == []
    built = b"".join(file.read_bytes() for file in out.rglob("*") if file.is_file())
    assert b"private-" not in built and f"{gettempdir()}/".encode() not in built
    assert read_study_file(source / "study.yml")[0] == source / "data" / "mine.csv"
    assert "foldbook quarto render" in (source / "README.md").read_text()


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
