"""The command, really rendered, once."""

import base64
import io
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from playwright.sync_api import sync_playwright
from programs import program
from published import problems
from pypdf import PdfReader

from foldbook.cli.main import main
from foldbook.publishing import quarto

pytestmark = pytest.mark.xdist_group("handout")

TITLE = "{{< env HOME >}} {{ 7 * 7 }} @a $b$ <i>"
LAB = {"lab.ipynb", "lab.yml", "data.csv"}
STUDENTS = {"handout.pdf", "handout.docx", "handout.html", "slides.html", *LAB}
KEYS = {"solutions.pdf", "quiz-canvas.zip", "quiz-moodle.gift"}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    places = ["--out", str(folder / "out"), "--source", str(folder / "source")]
    assert main(["handout", *places, "--paper", "a4", "--title", TITLE]) == 0
    return folder / "out"


def readable(file):
    """All that a determined student could get out of a file."""
    if file.suffix == ".pdf":
        return " ".join(page.extract_text() for page in PdfReader(file).pages)
    if file.suffix == ".docx":
        with zipfile.ZipFile(file) as docx:
            parts = " ".join(docx.read(name).decode(errors="ignore") for name in docx.namelist())
        return parts + re.sub("<[^>]*>", "", parts)
    text = file.read_text(encoding="utf-8", errors="ignore")
    pictures = re.findall(r"data:image/svg\+xml;base64,([\w+/=]+)", text)
    return " ".join([text, *(base64.b64decode(each).decode() for each in pictures)])


def lab_answers(out):
    key = " ".join(readable(out / "instructor" / "solutions.pdf").split())
    pattern = r"Exercise 7\..*?\(a\) (\S+) for .* RMSE of (\S+) and the mean (\S+)"
    return re.search(pattern, key).groups()


def leaks(folder, out):
    marks = [*lab_answers(out), "Deal whole patients", "extra coefficients"]
    pattern = re.compile(rf"(?<![\d.])({'|'.join(map(re.escape, marks))})(?!\d)")
    files = [f for f in folder.rglob("*") if f.is_file() and out / "instructor" not in f.parents]
    return [file.name for file in files if pattern.search(readable(file))]


def test_the_folder_is_whole_offline_and_keeps_its_secrets(out):
    names = {file.relative_to(out).as_posix() for file in out.rglob("[!.]*.*")}
    assert names == STUDENTS | {f"instructor/{name}" for name in KEYS}
    assert problems(out) == []
    assert leaks(out, out) == []


def test_a_planted_answer_is_found(out, tmp_path):
    docx = shutil.copy(out / "handout.docx", tmp_path)
    with zipfile.ZipFile(docx, "a", zipfile.ZIP_DEFLATED) as planted:
        planted.writestr("word/media/a.svg", f"<text>{lab_answers(out)[0]}</text>")
    assert leaks(tmp_path, out) == ["handout.docx"]


def test_it_has_its_pages_and_room_to_answer(out):
    pages = PdfReader(out / "handout.pdf").pages
    assert 4 <= len(pages) <= 7
    assert round(pages[0].mediabox.width) == 595
    page = BeautifulSoup(readable(out / "handout.html"), "html.parser")
    boxes = page.select(".exercise > .answer textarea")
    lines = sum(int(box["rows"]) for box in boxes)
    assert len(boxes) == 11
    assert len(page.select(".worksheet textarea")) == 4 * 4 + 3
    word = readable(out / "handout.docx")
    assert word.count('<w:pStyle w:val="AnswerLine"') == lines
    assert word.count('<w:tblStyle w:val="Worksheet"') == 2
    assert page.select_one(".subtitle").get_text().replace("\N{WORD JOINER}", "") == TITLE


def test_the_notebook_runs_from_the_folder_and_gives_the_key(out):
    notebook = nbformat.read(out / "lab.ipynb", as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": out}}).execute()
    printed = "".join(o.get("text", "") for cell in notebook.cells for o in cell.get("outputs", []))
    assert all(answer in printed for answer in lab_answers(out))


def test_the_source_renders_an_edit_and_keeps_the_keys_apart(out):
    source = out.with_name("source")
    with (source / "handout.qmd").open("a", encoding="utf-8") as text:
        text.write("\n::: {.exercise lines=2}\nOne of my own.\n:::\n")
    quarto.run(["render"], source)
    quarto.run(["render", "instructor"], source)
    students = source / "_students"
    assert {file.name for file in students.glob("*.*")} == STUDENTS
    assert "One of my own." in readable(students / "handout.pdf")
    assert leaks(students, out) == problems(students) == []
    assert leaks(source / "instructor" / "_keys", out) == ["solutions.pdf"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("--time year", "cannot honour this --time"),
        ("--degrees 3", "cannot honour this --degrees"),
        ("--variants 41", "from 1 to 40"),
        ("--out a --source a/b", "students would find them"),
    ],
)
def test_refusals_give_the_reason_and_write_nothing(tmp_path, monkeypatch, capsys, words, reason):
    monkeypatch.chdir(tmp_path)
    assert main(["handout", *words.split()]) == 1
    assert reason in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def page(browser, out):
    page, faults = browser.new_page(offline=True, viewport={"width": 360, "height": 700}), []
    page.on("pageerror", faults.append)
    page.goto((out / "handout.html").as_uri())
    yield page
    assert faults == []


def typed(page):
    return page.locator("textarea").evaluate_all("boxes => boxes.map(box => box.value)")


def test_the_name_and_answers_outlast_a_reload_and_are_printed_whole(page):
    words = [f"word{i}." for i in range(900)]
    answers = {
        "Name": "Ada <b>Lovelace</b>",
        "Exercise 1. Answer 3": "(17 + 15 + 9 + 5) / 4 = 11.5",
        "Exercise 4. Answer 1": " ".join(words) + "\n\nThe end.",
    }
    for label, text in answers.items():
        page.get_by_label(label, exact=True).fill(text)
    page.reload()
    assert list(filter(None, typed(page))) == list(answers.values())
    hidden = "boxes => boxes.filter(box => box.scrollHeight > box.clientHeight + 1).length"
    assert page.locator("textarea").evaluate_all(hidden) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    printed = "".join(each.extract_text() for each in PdfReader(io.BytesIO(page.pdf())).pages)
    for text in answers.values():
        assert "".join(text.split()) in "".join(printed.split())
    assert "Clear my answers" not in printed


def test_answers_belong_to_one_file_and_can_be_cleared(page, out, tmp_path):
    page.get_by_label("Name").fill("Ada")
    page.goto(Path(shutil.copy(out / "handout.html", tmp_path)).as_uri())
    assert not any(typed(page))
    page.go_back()
    assert typed(page)[0] == "Ada"
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my answers").click()
    page.reload()
    assert not any(typed(page))


def test_the_page_says_when_the_browser_keeps_nothing(page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.reload()
    page.get_by_label("Name").fill("Ada")
    assert "not keeping your answers" in page.get_by_role("status").inner_text()


@pytest.mark.parametrize(("key", "slide"), [("ArrowRight", 6), ("ArrowLeft", 4), ("PageDown", 6)])
def test_keys_turn_the_slides_from_inside_a_box(page, out, key, slide):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((out / "slides.html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    page.evaluate("Reveal.slide(4)")
    box = page.locator("section.present input").first
    box.press_sequentially("12")
    assert box.input_value() == "12"
    page.keyboard.press(key)
    assert page.evaluate("Reveal.getIndices().h") + 1 == slide
