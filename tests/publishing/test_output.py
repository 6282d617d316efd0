import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil
import pytest

from foldbook.errors import FoldbookError
from foldbook.lifeline import is_alive
from foldbook.publishing.output import publish
from foldbook.publishing.scratch import scratch_folder


def write(folder, files, **options):
    with publish(folder, **options) as stage:
        for name, text in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_text(text)


def contents(folder):
    files = [file for file in folder.rglob("[!.]*") if file.is_file()]
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def test_rerun_replaces_ours_and_drops_stale_but_not_the_users(tmp_path):
    write(tmp_path, {"a": "1", "old/b": "1", "edited": "1"})
    (tmp_path / "edited").write_text("mine")
    (tmp_path / "notes").write_text("mine")
    write(tmp_path, {"a": "2"})
    assert contents(tmp_path) == {"a": "2", "edited": "mine", "notes": "mine"}
    assert not (tmp_path / "old").exists()


def test_products_share_a_folder(tmp_path):
    write(tmp_path, {"report": "1"})
    write(tmp_path, {"handout": "1"}, product="handout")
    assert set(contents(tmp_path)) == {"report", "handout"}


def test_known_clash_is_refused_before_the_work(tmp_path):
    write(tmp_path, {"a": "1"})
    (tmp_path / "a").write_text("mine")
    with pytest.raises(FoldbookError, match="edited since"), publish(tmp_path, ["a"]):
        pytest.fail("the work began")


def test_late_clash_changes_nothing_and_an_identical_file_is_none(tmp_path):
    (tmp_path / "b").write_text("mine")
    with pytest.raises(FoldbookError, match="not foldbook's"):
        write(tmp_path, {"a": "1", "b": "1"})
    assert contents(tmp_path) == {"b": "mine"}
    write(tmp_path, {"a": "1", "b": "mine"})
    assert contents(tmp_path) == {"a": "1", "b": "mine"}


def test_edited_study_file_is_kept(tmp_path):
    write(tmp_path, {"study.yml": "1", "a": "1"})
    study = tmp_path / "study.yml"
    study.write_text("mine")
    write(tmp_path, {"study.yml": "2", "a": "2"}, names=["study.yml", "a"], keep=[study])
    assert contents(tmp_path) == {"study.yml": "mine", "a": "2"}


def test_failed_run_makes_no_folder(tmp_path):
    with pytest.raises(KeyError), publish(tmp_path / "out") as stage:
        (stage / "a").touch()
        raise KeyError
    assert not (tmp_path / "out").exists()


def test_a_rename_that_fails_undoes_the_others(tmp_path):
    write(tmp_path, {"a": "1", "b": "1"})
    (tmp_path / "d").write_text("mine")
    with pytest.raises(FoldbookError, match="Cannot write"):
        write(tmp_path, {"a": "2", "c": "2", "d/e": "2"})
    assert contents(tmp_path) == {"a": "1", "b": "1", "d": "mine"}


@pytest.mark.skipif(os.name == "nt", reason="uses a process group")
def test_a_run_killed_while_renaming_leaves_whole_output_and_the_next_clears_up(
    tmp_path, monkeypatch
):
    out, temporary, names = tmp_path / "out", tmp_path / "tmp", [f"{k:03}" for k in range(300)]
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    write(out, dict.fromkeys(names, "old"))
    script = (
        "import pathlib, sys; from foldbook.publishing.output import publish\n"
        "with publish(pathlib.Path(sys.argv[1])) as stage:\n"
        "    for name in sys.argv[2:]: (stage / name).write_text('new')\n"
    )
    environment = os.environ | {"TMPDIR": str(temporary)}
    first = (out / "000").stat().st_ino
    line = [sys.executable, "-c", script, out, *names]
    with subprocess.Popen(line, env=environment, start_new_session=True) as run:
        with suppress(FileNotFoundError):
            while (out / "000").stat().st_ino == first:
                assert run.poll() is None
        renamers = psutil.Process(run.pid).children()
        os.killpg(run.pid, signal.SIGKILL)
    while any(is_alive(renamer.pid) for renamer in renamers):
        time.sleep(0.01)
    assert {(out / name).read_text() for name in names} == {"new"}
    assert any(temporary.iterdir())
    write(out, {"a": "3"})
    assert {file.name for file in out.iterdir()} == {"a", ".foldbook-report.json"}
    assert not any(temporary.iterdir())


def test_output_is_never_made_in_a_private_folder(tmp_path):
    (tmp_path / "plain").mkdir()
    with scratch_folder(tmp_path) as spare:
        assert spare.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_manifest_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "mine").write_text("x")
    write(tmp_path / "out", {})
    listed = {"../mine": [hashlib.sha256(b"x").hexdigest()]}
    (tmp_path / "out" / ".foldbook-report.json").write_text(json.dumps(listed))
    write(tmp_path / "out", {})
    assert contents(tmp_path) == {"mine": "x"}


def test_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(FoldbookError, match="not a writable folder"):
        write(tmp_path / "out", {})
