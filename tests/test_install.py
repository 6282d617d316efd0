"""The built wheel, in a new environment, makes a report from an empty folder."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from programs import IN_CI
from pypdf import PdfReader

from foldbook import bundled


def test_wheel_makes_a_report_from_an_empty_folder(tmp_path, monkeypatch):
    (wheel,) = WheelBuilder(str(bundled.root())).build(
        directory=str(tmp_path), versions=["standard"]
    )
    home, empty = tmp_path / "venv", tmp_path / "empty"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    scripts = Path(paths["scripts"])
    pip = [sys.executable, "-m", "pip", "--python", home]
    if IN_CI:  # As a new user: every dependency installed, and no Quarto in the cache.
        pins = bundled.root() / "constraints.txt"
        subprocess.run([*pip, "install", "--quiet", "--no-compile", "-c", pins, wheel], check=True)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    else:
        subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
        # Borrowing our dependencies saves a minute. The .pth files among them are not read, so the
        # checkout stays out of reach.
        Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    empty.mkdir()
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(program, *arguments):
        return subprocess.check_output([scripts / program, *arguments], cwd=empty, text=True)

    study = run("python", "-c", "from foldbook import bundled; print(bundled.path('gas.yml'))")
    assert Path(study.strip()).is_relative_to(home.resolve())
    run("foldbook", "report", study.strip())
    first_page = PdfReader(empty / "gas-report" / "report.pdf").pages[0].extract_text()
    assert "A line that bends at" in first_page
    assert (empty / "gas-report" / "report.html").stat().st_size > 50_000
