import json
import os
import subprocess
import sys
import time

import pytest

from foldbook.errors import FoldbookError
from foldbook.lifeline import is_alive
from foldbook.publishing import installer, quarto


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    """Put a stand-in for Quarto on PATH, and give foldbook an empty cache."""

    def put(version, script=""):
        program = tmp_path / "quarto"
        program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo {version} && exit\n{script}')
        program.chmod(0o755)
        return str(program)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(quarto, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(quarto, "command", quarto.command.__wrapped__)
    return put


def test_recent_quarto_is_used_without_condas_font_path(on_path, monkeypatch):
    monkeypatch.setenv("TYPST_FONT_PATHS", "fonts")
    expected = on_path("1.10.2")
    program, environment = quarto.command()
    assert program == expected
    assert "TYPST_FONT_PATHS" not in environment


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (1, "no route to conda-forge\nCheck the network"),
        (installer.NO_PACKAGE, r"conda-forge has no Quarto 1\.9 for .*quarto\.org"),
    ],
)
def test_old_quarto_leads_to_an_install_whose_failure_is_brief(
    on_path, monkeypatch, capsys, status, message
):
    on_path("1.8.27")
    log = "Traceback\nrattler.GatewayError: no route to https://me:pw@example.invalid/x"
    run = subprocess.run
    failed = subprocess.CompletedProcess([], status, "", log)
    monkeypatch.setattr(
        subprocess, "run", lambda line, **kw: run(line, **kw) if "--version" in line else failed
    )
    with pytest.raises(FoldbookError, match=message):
        quarto.command()
    assert "Installing Quarto" in capsys.readouterr().err


@pytest.fixture
def receipt(tmp_path):
    """A small conda prefix, laid out as on Windows."""
    prefix = tmp_path / "Zoë Ng"
    programs = ("quarto.cmd", "deno.exe", "pandoc.exe", "esbuild.exe", "sass.bat")
    names = [*(f"Library/bin/{name}" for name in programs), "bin/typst.exe", "Library/share/a"]
    paths = [{"_path": name, "path_type": "hardlink", "size_in_bytes": 2} for name in names]
    record = json.dumps({"paths_data": {"paths": paths}})
    for name, text in {
        **dict.fromkeys([*names, "done"], "ok"),
        "conda-meta/q.json": record,
    }.items():
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).write_text(text)
        (prefix / name).chmod(0o755)
    return prefix / "done"


def test_the_environment_comes_from_the_prefix(receipt):
    found = installer.settings(receipt.parent)
    assert found["program"] == str(receipt.parent / "Library" / "bin" / "quarto.cmd")
    assert found["variables"]["QUARTO_TYPST"] == str(receipt.parent / "bin" / "typst.exe")


@pytest.mark.parametrize("name", ["done", "Library/share/a", "conda-meta/q.json"])
def test_a_lost_or_shortened_file_means_repair(receipt, name):
    assert installer.is_whole(receipt)
    if name != "done":
        (receipt.parent / name).write_text("")
        assert not installer.is_whole(receipt)
    (receipt.parent / name).unlink()
    assert not installer.is_whole(receipt)


def test_the_first_kernel_that_jupyter_offers_is_this_python(on_path, tmp_path, monkeypatch):
    theirs = tmp_path / "jupyter" / "kernels" / "python3"
    theirs.mkdir(parents=True)
    (theirs / "kernel.json").write_text('{"argv": ["other"], "language": "python"}')
    for variable in ("JUPYTER_PATH", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "jupyter"))
    ask = "from jupyter_client.kernelspec import *; print(get_kernel_spec('python3').argv[0])"
    on_path("1.9.0", f'"$QUARTO_PYTHON" -c "{ask}" > kernel')
    quarto.run([], tmp_path)
    assert (tmp_path / "kernel").read_text().strip() == sys.executable


def test_quarto_and_its_children_end_with_a_killed_run(on_path, tmp_path):
    on_path("1.9.0", "sleep 60 & echo $! $$ > draft; mv draft pids; wait")
    script = "from foldbook.publishing import quarto; quarto.run([], '.')"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=environment) as run:
        while not (tmp_path / "pids").exists():
            assert run.poll() is None
            time.sleep(0.02)
        run.kill()
    deadline = time.monotonic() + 20
    while any(is_alive(int(pid)) for pid in (tmp_path / "pids").read_text().split()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_failure_gives_the_cause_and_not_the_log(on_path, tmp_path):
    on_path("1.9.0", r"printf 'noise\n\033[31mKeyError\033[0m: ccf\nERROR: failed\n'; exit 1")
    with pytest.raises(FoldbookError, match=r"^[^\n]*: KeyError: ccf$"):
        quarto.run(["render"], tmp_path)
    assert quarto.pass_through(["render"]) == 1
