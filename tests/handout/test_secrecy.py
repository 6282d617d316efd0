"""Change every answer, and nothing that students are given may change."""

from dataclasses import replace

import pytest

from foldbook.teaching.handout import figures, kit, lab
from foldbook.teaching.handout.by_hand import Working, hand_examples
from foldbook.teaching.handout.error_table import ErrorTable


def contents(made, secret):
    pieces = [piece for piece in made.pieces if piece.is_secret == secret]
    texts = {} if secret else made.files
    return texts | {str(p.path): (p.document.markdown, p.document.drawings) for p in pieces}


def change_the_answers(patch):
    """Students are given the tables of errors, so those stay; what is chosen does not."""
    honest = lab.cross_validate

    def cross_validate(family, x, y, folds):
        curve = honest(family, x, y, folds)
        return replace(curve, best=curve.candidates[curve.mse.argmax()].item())

    def other_hands(count, seed):
        (example,) = hand_examples(count, seed)
        unsolved = [0, 0, 99, 99, 99, 99]
        mean, line = (
            Working(each.predictions + unsolved, each.squares + unsolved)
            for each in (example.mean, example.line)
        )
        return [replace(example, mean=mean, line=line)]

    patch.setattr(lab, "cross_validate", cross_validate)
    for name, other in {
        "rmse": [1, 2],
        "standard_errors": [1, 2, 3],
        "flattered": ["mean"],
    }.items():
        patch.setattr(lab.Lab, name, other)
    patch.setattr(lab.Study, "headline", "Another answer.")
    patch.setattr(kit, "hand_examples", other_hands)
    patch.setattr(ErrorTable, "simplest", 0)


@pytest.fixture
def changed(table_of, kit_of, monkeypatch):
    """The names of the files that change with the answers."""

    def names():
        before = kit_of(table_of(), x="x")
        change_the_answers(monkeypatch)
        after = kit_of(table_of(), x="x")
        assert contents(before, True) != contents(after, True)
        old, new = contents(before, False), contents(after, False)
        return [name for name in old if old[name] != new[name]]

    return names


def test_the_students_files_do_not_depend_on_the_answers(changed):
    assert changed() == []


def test_a_marked_minimum_would_be_caught(changed, monkeypatch):
    monkeypatch.setattr(figures, "replace", lambda curve, best: curve)
    assert changed() == ["handout", "slides"]
