"""The book's frame, around one small chapter: on paper, and from disk in a real browser.

CI builds and checks the real chapters.
"""

import json
import shutil
from tempfile import gettempdir

import nbformat
import pytest
import yaml
from playwright.sync_api import expect, sync_playwright
from programs import program
from published import problems
from pypdf import PdfReader

from foldbook import bundled
from foldbook.cli.main import main
from foldbook.studies.study_file import read_study_file
from foldbook.teaching.book import build as book

pytestmark = pytest.mark.xdist_group("book")

TITLE, AUTHOR = "*Jam* {{< meta lang >}} @home", "A. *Cook* {{< meta lang >}}"
FILLER = "Bread is sliced.\n\n" * 40
PAGES = {
    "index": "# Preface {.unnumbered}\n\nSee @sec-toast, @eq-hat and @sec-answers.\n",
    "chapters/toast": r"""# Toast {#sec-toast}

{{< include _setup.qmd >}}

::: {.objectives}
- butter it.
:::

## Slicing

FILLER

## Browning

It takes on a [**crust**]{#term-crust}.

$$
\hat y = 7531
$$ {#eq-hat}

```{python}
#| include: false
with open("LOG", "a") as log:
    log.write("ran")
```

```{python}
import foldbook as fb
from foldbook import bundled
study = fb.study(bundled.book_study_file())
print(study.x.name, study.options.degrees)
```

```{python}
#| code-fold: true
tucked_away = 1
```

FILLER

## Lab

See `{python} lab("toast")`.

## Exercises

::: {#exr-odd}
Why?
[Answer](answers.qmd#answer-odd){.answer}
:::

::: {#exr-even}
Solve @eq-hat.
:::
""",
    "chapters/answers": "# Answers {#sec-answers}\n\n[**@exr-odd.**]{#answer-odd} Because.\n",
    "chapters/api": "# Reference {#sec-api .web-only}\n\nSignatures.\n",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    root, table, study = folder / "root", folder / "mine.csv", folder / "mine.yml"
    for name in ("chapters", "data"):
        shutil.copytree(bundled.root() / name, root / name)
    config = yaml.safe_load((bundled.root() / "_quarto.yml").read_text())
    appendices = [f"chapters/{name}.qmd" for name in ("answers", "terms", "api")]
    config["book"] |= {"chapters": ["index.qmd", "chapters/toast.qmd"], "appendices": appendices}
    config["format"]["typst"]["papersize"] = "a4"
    (root / "_quarto.yml").write_text(yaml.safe_dump(config, width=1000))
    for name, text in PAGES.items():
        filled = text.replace("FILLER", FILLER).replace("LOG", (folder / "log").as_posix())
        (root / f"{name}.qmd").write_text(filled)
    key = root / "chapters" / "key.qmd"
    opening = key.read_text().partition("Each exercise")[0]
    key.write_text(opening + '> `{python} exercise("even")`\n\nQuince (5).\n')
    rows = (f"{i},{i * i % 7},private-{i}" for i in range(12))
    table.write_text("\n".join(["marmalade,toast,owner", *rows]))
    study.write_text("data: mine.csv\ny: toast\ndegrees: 1:3\n")
    typed = [study, "--x", "marmalade", "--title", TITLE, "--author", AUTHOR]
    typed += [each for name in ("out", "source", "key") for each in (f"--{name}", folder / name)]
    stranger = json.dumps({"argv": ["no-such-python"], "display_name": "", "language": "python"})
    for name in ("another", "python3"):  # kernels of the user's, which the book must pass over
        (folder / "jupyter" / "kernels" / name).mkdir(parents=True)
        (folder / "jupyter" / "kernels" / name / "kernel.json").write_text(stranger)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(folder / "jupyter"))
        patch.setenv("JUPYTER_PATH", str(folder / "jupyter"))
        patch.setattr(bundled, "root", lambda: root)
        assert main(["book", *map(str, typed)]) == 0
    return folder


def texts(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(pdf).pages]


def test_the_chapters_run_once_on_the_study_and_leave_a_project(built):
    assert "marmalade (1, 2, 3)" in (built / "out/chapters/toast.html").read_text()
    assert "marmalade (1, 2, 3)" in " ".join(texts(built / "out" / book.PDF))
    assert (built / "log").read_text() == "ran"
    assert problems(built / "out") == []
    assert read_study_file(built / "source/study.yml")[0] == built / "source/data/mine.csv"
    assert "foldbook quarto render" in (built / "source/README.md").read_text()


def test_the_book_holds_neither_the_table_nor_the_key(built):
    files = [file for file in (built / "out").rglob("*") if file.is_file()]
    held = b"".join(file.read_bytes() for file in files)
    assert not [
        word for word in ("private-", f"{gettempdir()}/", "Quince") if word.encode() in held
    ]
    assert [file.name for file in files if file.suffix == ".pdf"] == [book.PDF]
    assert "Exercise 1.2. Solve Equation 1.1. Quince" in texts(built / "key" / book.KEY)[0]


def test_the_pdf(built):
    pages = texts(built / "out" / book.PDF)
    assert round(PdfReader(built / "out" / book.PDF).pages[0].mediabox.width) == 595
    assert f"“{TITLE}” (mine.csv)" in pages[0] and AUTHOR in pages[0]
    assert "See Chapter 1, Equation (1.1) and Appendix A" in pages[2]
    assert "Which Model" not in pages[3] and pages[4].startswith("1 Toast Which Model")
    (defined,) = (number for number, page in enumerate(pages, 1) if "on a crust." in page)
    assert pages[-1].startswith(f"B Index crust, {defined}")
    assert not [word for word in ("Signatures", "Reference", "tucked") if word in " ".join(pages)]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def visit(built, browser):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent))
    page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))
    yield lambda name: (page.goto((built / "out" / f"{name}.html").as_uri()), page)[1]
    page.close()
    assert faults == []


def test_search(visit):
    page = visit("index")
    page.locator(".aa-Input").first.fill("crust")
    page.locator(".aa-Item a", has_text="Browning").first.click()
    expect(page.locator("#term-crust")).to_be_in_viewport()


def test_a_reference_names_its_kind_and_previews_its_target(visit):
    page = visit("index")
    expect(page.locator("main a.quarto-xref")).to_have_text(
        ["Chapter 1", "Equation 1.1", "Appendix A"]
    )
    page.locator("main a.quarto-xref").nth(1).hover()
    expect(page.locator(".tippy-content")).to_contain_text("7531")
    expect(page.locator(".tippy-content mover mo")).to_have_text("\u02c6")


def test_the_contents_follow_the_reader(visit):
    page = visit("chapters/toast")
    page.locator("#browning").evaluate("section => section.scrollIntoView()")
    expect(page.locator("#TOC a.active")).to_contain_text("Browning")


def test_an_exercise_leads_to_its_answer_and_back(visit):
    page = visit("chapters/toast")
    page.locator("a.answer").click()
    page.locator("#answer-odd a").click()
    expect(page.locator("#exr-odd")).to_be_in_viewport()


def test_the_index_leads_to_a_term(visit):
    page = visit("chapters/terms")
    page.locator(".line-block a").click()
    expect(page.locator("#term-crust")).to_be_in_viewport()


def test_the_lab_can_be_saved(visit):
    link = visit("chapters/toast").locator("a[download][href^='blob:']")
    with link.page.expect_download() as saved:
        link.click()
    assert saved.value.suggested_filename == "toast.ipynb"
    assert "tucked_away = 1" in [cell.source for cell in nbformat.read(saved.value.path(), 4).cells]
