"""Whole commands against their budgets, with defaults and all intervals on."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import data
from benchmarks.speed.timing import duration, header, peak_bytes, row, timed, verdict
from foldbook import bundled
from foldbook.publishing import quarto

EMPTY_PAGE = "---\ntitle: Empty\nformat: {html: default, typst: default}\n---\n\nNo code.\n"


def run() -> None:
    header("command", "time", "memory", "budget")
    with TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(bundled.path(""), folder, dirs_exist_ok=True)
        (folder / "empty.qmd").write_text(EMPTY_PAGE)
        program, environment = quarto.command()
        floor, _ = timed(
            lambda: peak_bytes([program, "render", "empty.qmd"], folder, environment), 8
        )
        row("Quarto, a page with no code to HTML and PDF", duration(floor), "", "")

        def check(
            line: str, seconds: float, gigabytes: float | None = None, note: str = ""
        ) -> None:
            command = [sys.executable, "-m", "foldbook", *line.split()]
            took, peak = timed(lambda: peak_bytes(command, folder), min(seconds * 4, 8))
            budget = f"{note}{duration(seconds)}" + (f", {gigabytes} GB" if gigabytes else "")
            met = took <= seconds and peak / 1e9 <= (gigabytes or float("inf"))
            shown = line.split(" --out")[0]
            row(f"`foldbook {shown}`", duration(took), f"{peak / 1e9:.2f} GB", verdict(budget, met))

        check("report gas.yml --out gas", 2.5 * floor, note="2.5 × Quarto = ")
        check("--help", 0.3)
        check("predict gas/results.json gas-later.csv", 1)
        # A child's peak memory starts from its parent's, so large inputs are made in a child too.
        peak_bytes([sys.executable, "-m", __name__, folder], Path.cwd())
        check("report 1e6x10.csv --y y --out a", 20, 1.5)
        check("report 1e6x10-additive.csv --y y --out d", 20, 1.5)
        check("report 1e7x2.parquet --y y --x x --out b", 60, 3)
        check("report 1000x365.csv --y y --x x --by meter --out c", 20)


if __name__ == "__main__":
    inputs = Path(sys.argv[1])
    data.table(1_000_000, 10).to_csv(inputs / "1e6x10.csv", index=False)
    data.additive(1_000_000).to_csv(inputs / "1e6x10-additive.csv", index=False)
    data.table(10_000_000).to_parquet(inputs / "1e7x2.parquet")
    data.meters(1_000).to_csv(inputs / "1000x365.csv", index=False)
