"""Two awkward reports in a real browser and on paper: nothing clipped, overprinted or stranded."""

import re
import subprocess
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from programs import program
from published import problems

import foldbook as fb

pytestmark = pytest.mark.xdist_group("layout")

HOSTILE = "</script><img src=x onerror=alert(1)> {{< env HOME >}} <!--insert 0-->"
METERS = [HOSTILE, *(f"Northern campus, heat network, building {j}" for j in range(1, 24))]
# Width in pixels and medium: a desktop, a phone, and the text of an A4 page.
SCREENS = [(1280, "screen"), (390, "screen"), (700, "print")]

CUT_OFF = """() => [...document.querySelectorAll("body *")]
  .filter((e) => e.checkVisibility() && !e.closest("svg") && e.clientWidth)
  .filter((e) => e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX !== "visible"
    || e.getBoundingClientRect().right > innerWidth + 1 || e.getBoundingClientRect().left < -1)
  .map((e) => e.outerHTML.slice(0, 90))"""
OVERPRINTED = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")]
    .map((t) => [t.textContent, t.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2.5
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2.5;
  const out = (b) => b.left < frame.left - 2 || b.right > frame.right + 2
    || b.top < frame.top - 2 || b.bottom > frame.bottom + 2;
  return boxes.flatMap(([text, box], at) => [
    ...(out(box) ? [text] : []),
    ...boxes.slice(0, at).filter(([, other]) => meet(box, other))
      .map(([other]) => `${text} / ${other}`),
  ]);
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Large values, dates and long names, with enough levels for a folded table."""
    home, random, n = tmp_path_factory.mktemp("layout"), np.random.default_rng(0), 240
    days, level = random.integers(0, 300, n), random.integers(0, 15, n)
    turnover = 4.2e10 + random.uniform(0, 9e5, n)
    y = 7e8 + 3e5 * days + 6e6 * level + 90 * (turnover - 4.2e10) + random.normal(0, 9e6, n)
    table = {
        "valuation_at_the_end_of_the_financial_year": y,
        "signed": pd.Timestamp("2023-03-01") + pd.to_timedelta(days, "D"),
        "turnover_in_the_preceding_twelve_months": turnover,
        "district": [f"Metropolitan_borough_of_somewhere_far, ward {j}" for j in level],
    }
    study = fb.study(table, y=next(iter(table)), models="ridge", folds=5, calendar="none")
    study.report(home / "one", to="html,pdf")

    x = np.tile(np.linspace(0, 10, 12), len(METERS))
    noise = random.uniform(-1, 1, len(x)) * np.where(np.arange(len(x)) // 12 == 7, 4, 1)
    table = {"meter": np.repeat(METERS, 12), "x": x, "y": 1e6 * (9 + 3 * x + noise)}
    meters = fb.study(table, y="y", x="x", by="meter", models="line", scale="linear", folds=3)
    meters.report(home / "many", to="html")
    return home


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


def opened(browser, report, width=1280, media="screen"):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto((report / "report.html").as_uri())
    return page


@pytest.mark.parametrize("name", ["one", "many"])
@pytest.mark.parametrize(("width", "media"), SCREENS)
def test_nothing_is_cut_off_or_scrolls_sideways(browser, folder, name, width, media):
    page = opened(browser, folder / name, width, media)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(CUT_OFF) == page.evaluate(OVERPRINTED) == []


def test_no_text_in_a_figure_overprints_or_is_clipped(browser, folder):
    page = opened(browser, folder / "one", 390)
    images = page.evaluate("[...document.images].map((i) => [i.src, i.width / i.naturalWidth])")
    assert len(images) > 10
    assert min(scale for _, scale in images) > 0.7, "too small to read on a phone"
    page.set_content("".join(b64decode(source.split(",")[1]).decode() for source, _ in images))
    assert page.evaluate(OVERPRINTED) == []
    page.set_content('<svg><text y="20">one</text><text x="5" y="22">two</text></svg>')
    assert page.evaluate(OVERPRINTED) == ["two / one"]


def test_a_long_table_is_folded_with_the_most_important_first(browser, folder):
    page = opened(browser, folder / "one")
    assert not page.locator("details table").is_visible()
    page.click("summary")
    first = page.locator("#tbl-importance td").first.inner_text()
    assert first in page.locator("details tbody tr").nth(1).inner_text()


def test_on_paper_no_heading_ends_a_page_and_no_word_leaves_it(browser, folder):
    page = opened(browser, folder / "one", media="print")
    headings = set(page.locator("h2, h3").all_inner_texts())
    page.pdf(path=folder / "printed.pdf", format="A4")
    for pdf in (folder / "one" / "report.pdf", folder / "printed.pdf"):
        text = subprocess.check_output([program("pdftotext"), "-layout", pdf, "-"], text=True)
        sheets = [re.findall(r"^.*[a-z].*", sheet, re.M) for sheet in text.split("\f")[:-1]]
        assert headings <= {line.strip() for sheet in sheets for line in sheet}
        assert [sheet[-1] for sheet in sheets if sheet[-1].strip() in headings] == []
    boxes = [program("pdftotext"), "-bbox", folder / "one" / "report.pdf", "-"]
    rights = re.findall(r'xMax="([\d.]+)"', subprocess.check_output(boxes, text=True))
    assert max(map(float, rights)) < (8.5 - 1) * 72


def test_a_group_can_be_found_opened_and_sorted(browser, folder):
    page = opened(browser, folder / "many")
    names = page.locator("tr.group td:first-child")
    assert names.first.inner_text() == METERS[7], "the noisy one"
    page.get_by_role("searchbox").fill("BUILDING 23")
    assert names.all_inner_texts() == [METERS[23]]
    stored = pd.read_csv(folder / "many" / "results.csv").iloc[23]
    assert page.locator(".equation").inner_text() == stored.equation
    assert page.locator("svg circle").count() == 12
    page.get_by_role("searchbox").fill("")
    page.get_by_text("Show them all").click()
    page.get_by_role("button", name="meter", exact=True).click()
    assert names.all_inner_texts() == METERS
    page.get_by_role("button", name="RMSE").click()
    errors = page.locator("tr.group td[data-label=RMSE]").all_inner_texts()
    errors = [float(each.replace(",", "")) for each in errors]
    assert errors == sorted(errors, reverse=True)
    assert page.locator("#explorer img").count() == 0
    assert problems(folder / "many") == []
