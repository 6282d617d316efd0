import io
import logging
import queue
import subprocess
import sys

import pandas as pd
import pytest

import foldbook as fb
from foldbook import api, bundled
from foldbook.cli import terminal
from foldbook.cli.main import main

GAS = str(bundled.path("gas.csv"))
pytestmark = pytest.mark.xdist_group("cli")


def run_alone(*arguments):
    """The command's stdout, and the packages that it imported."""
    command = [sys.executable, "-X", "importtime", "-m", "foldbook", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return done.stdout, {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


@pytest.fixture(scope="module")
def results(tmp_path_factory, gas):
    out = tmp_path_factory.mktemp("cli")
    frame = gas.assign(home=["é", "b"] * 48 + ["b"])
    fb.study(frame, y="ccf", x="temp", features="home").report(out, to="json")
    return out / "results.json"


def test_help_imports_no_numpy():
    shown, imported = run_alone("report", "--help")
    assert "--test-size" in shown
    assert "argparse" in imported
    assert "numpy" not in imported


def test_json_alone_gives_the_answer_and_draws_nothing(tmp_path):
    shown, imported = run_alone("report", bundled.path("gas.yml"), "--to=json", "--out", tmp_path)
    assert shown.startswith("A line that bends at")
    assert shown.endswith(f"Wrote results.json, study.yml in {tmp_path}\n")
    assert not imported & {"matplotlib", "foldbook.publishing.quarto"}


def test_predict_is_light_and_keeps_its_digits(results, tmp_path):
    (tmp_path / "new.csv").write_text("temp,home\n30.5,é\n", encoding="utf-8")
    shown, imported = run_alone("predict", results, tmp_path / "new.csv", "--level", "0.5")
    expected = fb.load(results).predict({"temp": [30.5], "home": ["é"]}, 0.5)
    found = pd.read_csv(io.StringIO(shown), converters={"lower": float})
    assert (found.home[0], found.lower[0]) == ("é", expected.lower[0])
    assert not imported & {"matplotlib", "statsmodels"}


def test_predict_counts_doubtful_rows(results, tmp_path, capsys):
    (tmp_path / "new.csv").write_text("30,b,150\n200,b,1\n-90,z,1\n?,b,1\n")
    arguments = ["predict", str(results), str(tmp_path / "new.csv"), "--names", "temp,home,ccf"]
    assert main(arguments) == 0
    shown, told = capsys.readouterr()
    assert pd.read_csv(io.StringIO(shown)).prediction.isna().tolist() == [0, 0, 0, 1]
    assert "2 rows of 4 outside" in told
    assert "1 row of 4 with a new category" in told
    assert "1 row of 4 that could not be scored" in told
    assert main([*arguments, "--total"]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out)).actual.tolist() == [152]


def test_a_closed_pipe_is_not_an_error_message(results, tmp_path):
    (tmp_path / "new.csv").write_text("temp,home\n" + "30,b\n" * 3)
    command = [sys.executable, "-m", "foldbook", "predict", results, tmp_path / "new.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report", GAS, "--y", "cfc"], "Did you mean 'ccf'?"),
        (["report", GAS], "Name the column to predict"),
        (["report", "gone.csv", "--y", "a"], "Cannot read 'gone.csv'"),
        (["report", GAS, "--y", "ccf", "--fold", "5"], "Did you mean '--folds'?"),
        (["report", GAS, "--y", "ccf", "--x", "temp", "--out", GAS], "not a writable folder"),
        (["predict", GAS, GAS], "not a whole results.json"),
        (["report", GAS, "--y", "ccf", "--features", "temp", "kwh"], "list with commas"),
        (["predict", GAS, GAS, "--out", "new.txt"], "must end in .csv, .xlsx or .parquet"),
        (["predict", GAS, GAS, "--out", GAS], "would replace the new data"),
        (["predict", GAS], "required: DATA"),
        (["repot"], "invalid choice"),
    ],
)
def test_errors_are_a_line_or_two(arguments, message, capsys):
    with pytest.raises(SystemExit) as stopped:
        sys.exit(main(arguments))
    shown, told = capsys.readouterr()
    assert stopped.value.code in (1, 2)
    assert message in told
    assert (shown, len(told.splitlines()) <= 2) == ("", True)


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [(KeyboardInterrupt, 130, "Interrupted"), (ZeroDivisionError, 1, "ZeroDivisionError")],
)
def test_faults_show_no_traceback(fault, status, message, monkeypatch, capsys):
    def fail(*_, **__):
        raise fault

    monkeypatch.delenv("FOLDBOOK_DEBUG", raising=False)
    monkeypatch.setattr(api, "run", fail)
    assert main(["report", GAS, "--y", "ccf"]) == status
    assert message in capsys.readouterr().err


def test_progress_names_only_the_step_under_way_and_only_once(capsys):
    progress = terminal.Progress()
    for group in range(50):
        for step in (f"Finished {group}", "Fitting"):
            progress.emit(logging.makeLogRecord({"msg": step}))
        if group in (20, 40):
            progress.announce()
            progress.announce()
    progress.close()
    progress.clock.join()
    assert capsys.readouterr().err == "Finished 20…\nFinished 40…\n"


def test_a_slow_first_step_is_named(monkeypatch):
    told = queue.Queue()
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(terminal, "tell", told.put)
    progress = terminal.Progress()
    progress.emit(logging.makeLogRecord({"msg": "Reading"}))
    assert told.get(timeout=10) == "Reading…"
    progress.close()


def test_a_clash_is_refused_before_the_analysis(tmp_path, monkeypatch, capsys):
    (tmp_path / "report.pdf").write_text("mine")
    monkeypatch.delattr(api, "study")
    assert main(["report", GAS, "--y", "ccf", "--out", str(tmp_path)]) == 1
    assert "report.pdf is not foldbook's" in capsys.readouterr().err


def test_what_was_left_out_is_told_and_a_folder_can_be_rerun(gas, tmp_path, capsys):
    frame = gas.assign(home=["a"] * 95 + ["b"] * 2, ccf=gas.ccf.mask(gas.index < 4))
    frame.to_csv(table := tmp_path / "homes.csv")
    options = ["--y=ccf", "--x=temp", "--by=home", "--to=json", f"--out={tmp_path / 'out'}"]
    assert main(["report", str(table), *options]) == 0
    shown = capsys.readouterr().out
    assert "- 4 rows left out: ccf is blank.\n- No model for home b: At least 6" in shown
    assert main(["report", str(tmp_path / "out")]) == 0
    assert capsys.readouterr().out == shown


def test_predict_writes_a_file_and_says_what_it_took_for_missing(results, tmp_path, capsys):
    (tmp_path / "new.csv").write_text("temp,home\n30,é\n-1,é\n", encoding="utf-8")
    options = ["--missing", "-1,-2", "--out", str(tmp_path / "out.xlsx")]
    assert main(["predict", str(results), str(tmp_path / "new.csv"), *options]) == 0
    written = pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")
    assert (written.home[0], written.prediction.isna().tolist()) == ("é", [False, True])
    shown, told = capsys.readouterr()
    assert not shown
    assert "-1 was read as a code" in told


def test_predict_names_the_column_that_the_model_needs(results, capsys):
    assert main(["predict", str(results), GAS]) == 1
    assert "no column 'home', which the model needs" in capsys.readouterr().err


def test_quarto_gets_its_own_flags_and_status(capfd):
    assert main(["quarto", "--version"]) == 0
    assert capfd.readouterr().out.startswith("1.")
    assert main(["quarto", "no-such-command"]) != 0
