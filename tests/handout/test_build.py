"""The command, really rendered, once."""

import base64
import re
import shutil
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from published import problems
from pypdf import PdfReader

from foldbook.cli.main import main
from foldbook.publishing import quarto

pytestmark = pytest.mark.xdist_group("handout")

TITLE = "{{< env HOME >}} {{ 7 * 7 }} @a $b$ <i>"
STUDENTS = {"handout.pdf", "handout.docx", "handout.html", "slides.html", "lab.ipynb", "data.csv"}
STUDENTS.add("lab.yml")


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
    pattern = r"bent line bend (\S+) (\S+) .* ridge λ \S+ (\S+) .* RMSE of (\S+) and the mean (\S+)"
    return re.search(pattern, key).groups()


def leaks(folder, out):
    marks = [*lab_answers(out), "Deal whole patients", "extra coefficients"]
    pattern = re.compile(rf"(?<![\d.])({'|'.join(map(re.escape, marks))})(?!\d)")
    files = [f for f in folder.rglob("*") if f.is_file() and out / "instructor" not in f.parents]
    return [file.name for file in files if pattern.search(readable(file))]


def test_the_folder_is_whole_offline_and_keeps_its_secrets(out):
    names = {file.relative_to(out).as_posix() for file in out.rglob("[!.]*.*")}
    assert names == STUDENTS | {"instructor/solutions.pdf"}
    assert problems(out) == []
    assert leaks(out, out) == []


def test_a_planted_answer_is_found(out, tmp_path):
    docx = shutil.copy(out / "handout.docx", tmp_path)
    with zipfile.ZipFile(docx, "a", zipfile.ZIP_DEFLATED) as planted:
        planted.writestr("word/media/a.svg", f"<text>{lab_answers(out)[0]}</text>")
    assert leaks(tmp_path, out) == ["handout.docx"]


def test_it_has_its_pages_and_room_to_answer(out):
    pages = PdfReader(out / "handout.pdf").pages
    assert 4 <= len(pages) <= 6
    assert round(pages[0].mediabox.width) == 595
    page = BeautifulSoup(readable(out / "handout.html"), "html.parser")
    lines = sum(int(box["rows"]) for box in page.find_all("textarea"))
    assert len(page.find_all("textarea")) == 10
    assert len(page.select(".worksheet input")) == 4 * 4 + 3 * 2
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
        ("--rule one-se", "cannot honour this --rule"),
        ("--models ridge", "cannot honour this --models"),
        ("--variants 41", "from 1 to 40"),
        ("--out a --source a/b", "students would find them"),
    ],
)
def test_refusals_give_the_reason_and_write_nothing(tmp_path, monkeypatch, capsys, words, reason):
    monkeypatch.chdir(tmp_path)
    assert main(["handout", *words.split()]) == 1
    assert reason in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
