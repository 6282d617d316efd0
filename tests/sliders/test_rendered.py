"""The three sliders in a rendered book: in a real browser, and on paper."""

import re
import shutil

import pytest
import yaml
from playwright.sync_api import sync_playwright
from programs import program
from published import problems
from pypdf import PdfReader

from foldbook import bundled
from foldbook.teaching.book import build as book

pytestmark = pytest.mark.xdist_group("slider")

LABELS = {"degree": "Degree", "bend": "Bend", "penalty": "Penalty λ"}
HOSTILE = '</script>"<b>{{< meta lang >}}@a $x$ `'
CHAPTER = """# Sliders

```{{python}}
#| include: false
before = set(dir())
```

{sliders}

Names left behind: `{{python}} len([n for n in set(dir()) - before if n[0] != "_"]) - 1`.
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory, write_study):
    project, out = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("book")
    shutil.copytree(bundled.root() / "chapters", project / "chapters")
    names = {"x": HOSTILE, "y": HOSTILE}
    write_study(project, x="x", features="other", labels=names, units=names)
    config = yaml.safe_load((bundled.root() / "_quarto.yml").read_text())
    config["book"] |= {"chapters": ["index.qmd"], "appendices": []}
    (project / "_quarto.yml").write_text(yaml.safe_dump(config))
    sliders = (f"@fig-play-{n}\n\n{{{{< include chapters/play/_{n}.qmd >}}}}" for n in LABELS)
    (project / "index.qmd").write_text(CHAPTER.format(sliders="\n\n".join(sliders)))
    book.render_project(project, out)
    return out


@pytest.fixture(scope="module")
def page(built):
    chromium, faults = program("chromium"), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent))
        page.goto((built / "index.html").as_uri())
        yield page
    assert faults == []


@pytest.mark.parametrize("name", LABELS)
def test_a_key_moves_the_fit_the_point_and_the_readout(page, name):
    figure = page.locator(f"#fig-play-{name}")
    slider = figure.get_by_role("slider", name=LABELS[name])

    def after(key):
        slider.press(key)
        readout = figure.locator(".slider-readout").text_content()
        assert slider.get_attribute("aria-valuetext") == readout
        return [*(path.get_attribute("d") for path in figure.locator("path").all()), readout]

    best = figure.locator(".slider-best").text_content()
    first, last = after("Home"), after("End")
    assert figure.locator(".slider-best").text_content() == best
    assert figure.locator("b").all_text_contents() == ["● Now", "○ Best"]
    assert all(one != other for one, other in zip(first, last, strict=True))
    assert after("ArrowLeft")[2] not in (first[2], last[2])


@pytest.mark.parametrize("name", LABELS)
def test_the_chosen_point_sits_in_the_ring_that_matplotlib_drew(page, name):
    figure = page.locator(f"#fig-play-{name}")
    figure.locator("input").fill(figure.locator("input").get_attribute("value"))
    now, best = (figure.locator(f".slider-{row}").text_content() for row in ("readout", "best"))
    assert now == best
    panel = figure.locator(".slider-panel").last
    drawing = panel.locator("img").evaluate("image => atob(image.src.split(',')[1])")
    (ring,) = re.findall(r'<use [^>]* x="([\d.]+)" y="([\d.]+)" style="fill-opacity: 0;', drawing)
    image, pin = (panel.locator(part).bounding_box() for part in ("img", ".slider-pin"))
    scale = image["width"] / float(re.search(r'viewBox="0 0 ([\d.]+)', drawing)[1])
    dot = pin["x"] + pin["width"] / 2 - image["x"], pin["y"] + pin["width"] / 2 - image["y"]
    assert dot == pytest.approx([scale * float(at) for at in ring], abs=1)


def test_a_phone_shows_a_whole_slider_at_once(page):
    page.set_viewport_size({"width": 340, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    for play in page.locator(".slider").all():
        assert play.bounding_box()["height"] < 800
        assert all(image.bounding_box()["width"] > 270 for image in play.locator("img").all())


def test_names_stay_text_and_none_is_left_in_the_kernel(page):
    figure = page.locator("#fig-play-penalty")
    assert HOSTILE in page.locator("#fig-play-bend .slider-readout").text_content()
    assert HOSTILE in figure.locator("img").first.get_attribute("alt")
    assert HOSTILE in figure.locator("figcaption").text_content().replace("\u2060", "")
    assert "Names left behind: 0" in page.text_content("main")


def test_the_pdf_has_a_still_figure_for_each(built):
    text = " ".join(" ".join(p.extract_text() for p in PdfReader(built / book.PDF).pages).split())
    assert text.count("Both panels show") == 3 and "Drag the slider" not in text
    assert problems(built) == []
