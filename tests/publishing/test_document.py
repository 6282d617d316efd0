"""Documents are really rendered, once, with every kind of awkward text in every position."""

import re
import subprocess
import tempfile
import time
import zipfile

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright
from programs import need_cjk_font, program
from published import problems
from pypdf import PdfReader

from foldbook import bundled
from foldbook.errors import FoldbookError
from foldbook.publishing.document import Document, render
from foldbook.views import style
from foldbook.views.markdown import escape, image, table

pytestmark = pytest.mark.xdist_group("document")

AWKWARD = [
    "{{< env HOME >}} {{< include notes.txt >}}",
    "@home $x$ ^2^ ~a~ *b* _c_ `{python} 1` [d](e) :smile:",
    '<b>bold</b> &amp; "q" it\'s a\\b | #f() // g -- h...',
    "line\n# two\n---",
    "1. one",
    "= two",
    "- three",
    "/ four: five",
    "気温 température Ελλάδα",
    "ends {#tbl-x .y z=1}",
]
ALL = " ".join(AWKWARD)


def squeezed(text):
    return re.sub(r"[\s\u2060\u00ad]", "", text)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        axes.scatter(*np.random.default_rng(0).normal(size=(2, 5000)), s=2)
        axes.set(xlabel="気温 $a$ <b>", ylabel="cost")
    long = pd.DataFrame({"row": range(60), "note": "word " * 25, "name": "W" * 70})
    wide = pd.DataFrame(np.arange(28).reshape(2, 14) * 1234.5).add_prefix("column")
    blocks = [
        f"## HEADING {escape(ALL)}",
        f"PROSE {escape(ALL)} cites @fig-cloud, @tbl-cells and $\\hat y^2$.",
        image("cloud", f"FIGURE {escape(ALL)}", f"ALT {ALL}"),
        table(pd.DataFrame({"text": AWKWARD, "n": -1.5}), f"TABLE {escape(ALL)}", "cells"),
        "::: {.callout-note}\n## Watch for\nA callout.\n:::",
        table(wide),
        table(long, "A long table.", "long"),
    ]
    document = Document(f"TITLE {ALL}", f"SUB {ALL}", "\n\n".join(blocks), {"cloud": figure})
    folder = tmp_path_factory.mktemp("document")
    render(document, ["html", "pdf", "docx", "revealjs"], folder, "r", paper="a4")
    return folder


def soup(file):
    if file.suffix == ".docx":
        return BeautifulSoup(
            zipfile.ZipFile(file).read("word/document.xml").decode(), "html.parser"
        )
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
@pytest.mark.parametrize("name", ["r.html", "r.pdf", "r.docx", "r-slides.html"])
def test_text_stays_text_everywhere(folder, name):
    if name == "r.pdf":
        need_cjk_font()
        text = "".join(page.extract_text() for page in PdfReader(folder / name).pages)
    else:
        text = soup(folder / name).get_text()
    for place in ["TITLE", "SUB", "HEADING", "PROSE", "FIGURE", "TABLE"]:
        assert squeezed(place + ALL) in squeezed(text), place
    assert squeezed("".join(f"{cell}−1.50" for cell in AWKWARD)) in squeezed(text)
    assert "tbl-colwidths" not in text


@pytest.mark.parametrize("name", ["r.html", "r-slides.html"])
def test_alt_text_and_page_title_stay_text(folder, name):
    page = soup(folder / name)
    assert squeezed(page.img["alt"]) == squeezed("ALT" + ALL)
    assert squeezed(page.title.get_text()) == squeezed("TITLE" + ALL)


def test_outputs_are_whole_offline_and_name_no_local_path(folder):
    assert problems(folder) == []
    assert (folder / "r.html").stat().st_size < 300_000
    with zipfile.ZipFile(folder / "r.docx") as docx:
        assert any(name.endswith(".png") for name in docx.namelist())
        contents = [docx.read(name) for name in docx.namelist()]
    for content in contents + [file.read_bytes() for file in folder.iterdir()]:
        for path in (
            f"{tempfile.gettempdir()}/foldbook",
            bundled.root(),
            style.mpl.get_data_path(),
        ):
            assert str(path).encode() not in content


def test_pdf_has_its_paper_and_continues_long_tables(folder):
    pages = PdfReader(folder / "r.pdf").pages
    assert round(pages[0].mediabox.width) == 595
    assert sum("row note name" in page.extract_text() for page in pages) > 1


def test_pdf_keeps_long_words_on_the_page(folder):
    boxes = subprocess.check_output(
        [program("pdftotext"), "-bbox", folder / "r.pdf", "-"], text=True
    )
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 595 - 70


def test_docx_has_its_paper(folder):
    body = zipfile.ZipFile(folder / "r.docx").read("word/document.xml")
    assert re.search(rb'<w:pgSz [^>]*w:w="11906"', body)


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
def test_docx_columns_keep_their_alignment_and_figures_their_captions(folder):
    body = soup(folder / "r.docx")
    for heading, side in (("text", "left"), ("n", "right")):
        paragraph = body.find("w:t", string=heading).find_parent("w:p")
        assert [each["w:val"] for each in paragraph.find_all("w:jc")] == [side]
    caption = body.find("w:t", string=re.compile("FIGURE"))
    assert caption.find_parent("w:tr").find("w:cantsplit")
    assert not body.find("w:t", string="text").find_parent("w:tr").find("w:cantsplit")


def test_page_fits_a_phone(folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.goto((folder / "r.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_unknown_format_is_refused(tmp_path):
    with pytest.raises(FoldbookError, match=r"html, pdf.*'odt'"):
        render(Document("t", "", ""), ["odt"], tmp_path, "r")


def test_a_figure_that_cannot_be_drawn_does_not_leave_quarto_waiting(tmp_path, monkeypatch):
    monkeypatch.setattr(style, "svg", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        render(Document("t", "", "", {"f": style.new_figure()}), ["html"], tmp_path, "r")


def test_quarto_waits_for_a_slow_figure(tmp_path, monkeypatch):
    quick = tmp_path / "quick.html"
    page = ("t", "", "![](figures/f.svg)", {"f": style.new_figure()})
    monkeypatch.setattr(style, "svg", lambda _: b"<svg/>")
    render(Document(*page), ["html"], tmp_path, "quick")
    monkeypatch.setattr(style, "svg", lambda _: time.sleep(5) or b"<svg/>")
    (slow,) = render(Document(*page), ["html"], tmp_path, "slow")
    assert slow.read_bytes() == quick.read_bytes()
    assert b"figures/f.svg" not in slow.read_bytes()
