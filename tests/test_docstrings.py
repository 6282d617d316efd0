"""The docstrings' examples run, and the API reference says what the docstrings do."""

import doctest
import sys
from importlib import import_module
from pathlib import Path

import pytest

import foldbook
from foldbook.teaching.book.reference import markdown, reference

PACKAGE = Path(foldbook.__file__).parent
WITH_EXAMPLES = [
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for file in sorted(PACKAGE.rglob("*.py"))
    if "    >>> " in file.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_examples(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert attempted and not failed


def test_reference_has_every_public_name_and_its_members():
    entries = {entry.split()[0]: entry for entry in reference().split("\n### ")[1:]}
    others = ["teaching.load", "teaching.Lesson"]
    others += [f"estimators.{name}CV" for name in ("Polynomial", "BentLine", "Ridge")]
    assert sorted(entries) == sorted([*foldbook.__all__, *others])
    assert "- `folds`: " in entries["teaching.Lesson"]
    assert "estimators.RidgeCV(penalties=None" in entries["estimators.RidgeCV"]
    assert "fb.kfold(n, k=10, *, seed=0" in entries["kfold"]
    for inherited in ("- `chosen`: ", "- `test`: ", "Study.predict(data"):
        assert inherited in entries["Study"]
    assert "- `mse`: " in entries["Curve"] and "Curve.fit(candidate=None)" in entries["Curve"]
    assert "- `bends`: " in entries["BentFit"] and "see [Fit](#api-fit-class)" in entries["BentFit"]
    assert "summarise" not in entries["Mean"]


def test_reference_needs_no_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert "built without scikit-learn" in reference()


def test_a_docstring_becomes_markdown():
    docstring = (
        'Costs $2*x$ or `2*x`.\n\nArgs:\n    x: One\n        "line".\n\nMore.\n\n>>> f(1)\n2'
    )
    assert markdown(docstring).split("\n\n") == [
        r"Costs \$2\*x\$ or `2*x`.",
        '- `x`: One `"line"`.',
        "More.",
        "```python\n>>> f(1)\n2\n```",
    ]
