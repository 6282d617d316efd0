"""The docs' code runs as written, and their links lead somewhere."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from foldbook.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_runs(page, checkout):
    blocks, names = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S), {}
    exec("\n".join(blocks), names)
    assert len(names["curve"].mse) == 30


def test_the_energy_page_leads_to_a_saving(checkout, capsys):
    for line in re.findall(
        r"^    foldbook (.*)", (ROOT / "docs/energy.md").read_text("utf-8"), re.M
    ):
        capsys.readouterr()
        assert not main(shlex.split(line))
    assert "difference_upper" in capsys.readouterr().out


def test_every_field_of_results_json_is_described():
    stored = json.loads((ROOT / "tests/studies/format-1.json").read_text("utf-8"))
    fields = {*stored, *stored["bend"], *stored["model"], *stored["families"]["line"]}
    assert fields <= set(re.findall(r"`(\w+)`", (ROOT / "docs/results.md").read_text("utf-8")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
