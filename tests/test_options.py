import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from foldbook.errors import FoldbookError
from foldbook.options import Options, add_arguments
from foldbook.options.combinations import CONFLICTS
from foldbook.options.declared import DECLARED

MANUAL = (Path(__file__).parents[1] / "docs" / "options.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("degrees", "1:3,7", (1, 2, 3, 7)),
        ("degrees", range(3, 0, -1), (1, 2, 3)),
        ("degrees", np.int64(4), (4,)),
        ("bends", "-0.1:0.3:0.1", (-0.1, 0.0, 0.1, 0.2, 0.3)),
        ("bends", np.array([2.5, 1.0]), (1.0, 2.5)),
        ("bends", "1970-01-11", (10.0,)),
        ("penalties", "5, 0,1e-3", (0.0, 0.001, 5.0)),
        ("folds", "LOO", "loo"),
        ("folds", "5", 5),
        ("test_size", "22", 22),
        ("test_size", "0.2", 0.2),
        ("test_size", "25%", 0.25),
        ("test_size", 0.0, 0),
        ("features", 'a, "b, c",a', ("a", "b, c")),
        ("features", [2020, "b, c"], ("2020", "b, c")),
        ("models", "ridge,Bent_Line,mean", ("mean", "ridge", "bent-line")),
        ("extras", "no", False),
        ("decimal", ",", "comma"),
    ],
)
def test_text_and_python_values_are_parsed(name, given, expected):
    assert repr(getattr(Options.parse(y="y", **{name: given}), name)) == repr(expected)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ({"degree": 3}, "Did you mean 'degrees'"),
        ({"degrees": "1:21"}, "--degrees must be a whole number from 1 to 20; got '1:21'"),
        ({"degrees": "5:1"}, "rising range"),
        ({"bends": "0:1e300"}, "at most 10,000"),
        ({"bends": range(10**12)}, "at most 10,000"),
        ({"bends": "nan"}, "--bends must be numbers"),
        ({"penalties": [-1]}, "0 or more"),
        ({"folds": 1}, "from 2 to 1,000, or loo"),
        ({"repeats": 101}, "from 1 to 100"),
        ({"seed": True}, "whole number"),
        ({"test_size": 1.0}, "share below 1"),
        ({"x": ["a", "b"]}, "one name"),
        ({"exclude": ["temp > 3"]}, "where"),
        ({"y": None}, "with --y"),
        ({"x": "y"}, "both --y and --x"),
        ({"per": "d", "features": "d"}, "both --per and --features"),
        ({"per": "d", "time": "d"}, "both --per and --time"),
    ],
)
def test_bad_values_are_refused_with_the_rule(raw, message):
    with pytest.raises(FoldbookError, match=message):
        Options.parse(**{"y": "y"} | raw)


CLASHES = [
    {"time": "t", "group": "g"},
    {"time": "t", "repeats": 2},
    {"time": "t", "folds": "loo"},
    {"folds": "loo", "repeats": 2},
    {"weights": "w", "per": "d"},
    {"bends": "0", "max_bends": 2},
    {"bends": "0", "flat": "auto"},
    {"flat": "middle", "max_bends": 3},
    {"flat": "left", "models": "ridge"},
]


@pytest.mark.parametrize(("raw", "conflict"), list(zip(CLASHES, CONFLICTS, strict=True)))
def test_options_that_work_alone_are_refused_together(raw, conflict):
    one, other = ({name: value} for name, value in raw.items())
    Options.parse(y="y", **other)
    alone = Options.parse(y="y", **one)
    with pytest.raises(FoldbookError, match=conflict.reason):
        alone.updated(**other)


def test_time_may_be_a_predictor_and_groups_may_be_left_out_singly():
    assert Options.parse(y="y", x="t", time="t").time == "t"
    assert Options.parse(y="y", features="t", time="t").time == "t"
    assert Options.parse(y="y", group="g", folds="loo").folds == "loo"


def test_the_manual_lists_exactly_the_conflicts_and_options():
    reference, _, conflicts = MANUAL.replace("`", "").partition("## Options that do not combine")
    documented = re.findall(r"^\| (--.+) \| (.+) \| (.+) \|$", conflicts, re.MULTILINE)
    assert documented == [conflict[:3] for conflict in CONFLICTS]
    names = re.findall(r"^\| --([a-z-]+)", reference, re.MULTILINE)
    flags = {name for name, option in DECLARED.items() if option.metadata["metavar"] is not None}
    assert {name.replace("-", "_") for name in names} == flags


def test_options_survive_json():
    exclude = [{"where": {"meter": "007", "temp": np.float64(4.5)}, "reason": "faulty"}]
    options = Options.parse(y="y", bends=np.arange(3), units={"y": "kg"}, exclude=exclude)
    saved = json.loads(json.dumps(options.to_dict()))
    assert saved == options.to_dict()
    assert saved["exclude"][0]["where"] == {"meter": "007", "temp": 4.5}
    assert Options.parse(**saved) == options


def test_flags_override_only_what_was_typed():
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    typed = vars(parser.parse_args(["--fold-seed", "42", "--no-extras"]))
    options = Options.parse(y="y", folds=3).updated(**typed)
    assert (options.folds, options.fold_seed, options.extras) == (3, 42, False)
    assert options.updated(folds=None).folds is None


def test_options_import_no_numerical_library():
    code = "import sys, foldbook.options; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
