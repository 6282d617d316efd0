"""Find Quarto, or install it, and run it."""

import json
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from foldbook.errors import FoldbookError
from foldbook.lifeline import tied
from foldbook.publishing import installer
from foldbook.publishing.scratch import scratch_folder

_OLDEST = (1, 9)
_INSTALLED = "1.9"


def run(
    arguments: Sequence[str],
    folder: Path,
    *,
    progress: bool = False,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """Run Quarto in ``folder``. With ``progress``, name each page on stderr as it is reached."""
    if progress:
        logging.getLogger("foldbook").info("Running Quarto")
    log = []
    with (
        _session() as (program, environment),
        subprocess.Popen(
            tied([program, *arguments]),
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process,
    ):
        meanwhile()
        for raw in process.stdout or ():
            line = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", raw).strip()
            log.append(line)
            if progress and re.match(r"\[ *\d+/\d+\]|WARN", line):
                print(line, file=sys.stderr)
    if process.returncode:
        raise FoldbookError(f"Quarto could not render the document: {_cause(log)}")


def pass_through(arguments: Sequence[str]) -> int:
    """Run ``quarto ARGUMENTS`` on the user's terminal and return its exit status."""
    with _session() as (program, environment):
        return subprocess.call(tied([program, *arguments]), env=environment)


@contextmanager
def _session() -> Iterator[tuple[str, dict[str, str]]]:
    """The command, with a folder for Quarto's leavings and this Python as its first kernel."""
    program, environment = command()
    with scratch_folder() as folder:
        kernel = folder / "kernels" / "python3" / "kernel.json"
        kernel.parent.mkdir(parents=True)
        start = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        kernel.write_text(
            json.dumps({"argv": start, "display_name": "Python 3", "language": "python"})
        )
        folders = ("JUPYTER_PATH", "IPYTHONDIR", "TMPDIR", "TEMP", "TMP")
        yield program, environment | dict.fromkeys(folders, str(folder))


@cache
def command() -> tuple[str, dict[str, str]]:
    """The program and its environment: a recent Quarto on PATH, or else foldbook's own."""
    program, environment = shutil.which("quarto"), dict(os.environ)
    if not (program and _version(program) >= _OLDEST):
        program, variables = _own_quarto()
        environment |= variables
    # conda's activation sets this, and Quarto then loses the font that holds its callout icons.
    environment.pop("TYPST_FONT_PATHS", None)
    environment.pop("VIRTUAL_ENV", None)  # Quarto would prefer its kernels.
    return program, environment | {"QUARTO_PYTHON": sys.executable}


def _version(program: str) -> tuple[int, ...]:
    try:
        printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return ()
    return tuple(map(int, re.findall(r"\d+", printed)[:2]))


def _own_quarto() -> tuple[str, dict[str, str]]:
    prefix = user_cache_path("foldbook") / f"quarto-{_INSTALLED}"
    receipt = prefix / "foldbook.json"
    if not installer.is_whole(receipt):
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not installer.is_whole(receipt):
                _install(receipt)
    found = installer.settings(prefix)
    # Windows finds a program's libraries by PATH.
    path = os.pathsep.join([str(Path(found["program"]).parent), os.environ.get("PATH", "")])
    return found["program"], found["variables"] | {"PATH": path}


def _install(receipt: Path) -> None:
    doing = "Repairing" if receipt.exists() else "Installing"
    print(f"{doing} Quarto {_INSTALLED} in {receipt.parent} (once; 120 MB).", file=sys.stderr)
    with scratch_folder(receipt.parents[1]) as packages:
        line = [sys.executable, "-P", installer.__file__, _INSTALLED, str(receipt), str(packages)]
        finished = subprocess.run(
            tied(line), capture_output=True, encoding="utf-8", errors="replace"
        )
    by_hand = (
        f"install Quarto {_INSTALLED} or later from quarto.org/docs/download, so that it is on "
        "PATH. A report with `--to json` needs no Quarto."
    )
    if finished.returncode == installer.NO_PACKAGE:
        machine = f"{platform.system()} on {platform.machine()}"
        raise FoldbookError(
            f"conda-forge has no Quarto {_INSTALLED} for {machine}. Please {by_hand}"
        )
    if finished.returncode:
        cause = re.sub(r"\w+://[^\s)]+", "conda-forge", _cause(finished.stderr.splitlines()))
        raise FoldbookError(
            f"Quarto could not be installed: {cause}\nCheck the network, or {by_hand}"
        )


def _cause(log: list[str]) -> str:
    """The line that best explains a failure: Python's exception, else the first error reported."""
    exceptions = [line for line in log if re.match(r"[\w.]+(Error|Exception): ", line)]
    errors = [line for line in log if line.lower().startswith("error")]
    return [*exceptions[-1:], *errors, *filter(None, reversed(log)), "no reason given"][0][:300]


if __name__ == "__main__":
    sys.exit(pass_through(sys.argv[1:]))
