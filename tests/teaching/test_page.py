"""The phrases that follow the numbers."""

import pytest
from teaching.reading import plain

from foldbook.teaching.book.page import extent, say, versus


@pytest.mark.parametrize(
    ("error", "other", "words"),
    [
        (182, 100, "82% higher than"),
        (101.6, 100, "2% higher than"),
        (99.4, 100, "within 1% of"),
        (100.9, 100, "within 1% of"),
        (33, 100, "67% lower than"),
        (1e-9, 100, ">99% lower than"),
        (200, 100, "2.00 times"),
        (0, 0, "the same as"),
        (1, 0, "higher than"),
    ],
)
def test_a_comparison_gives_direction_and_size(error, other, words):
    assert plain(versus(error, other)) == words


@pytest.mark.parametrize(
    ("values", "words"),
    [([3, 9, 4], "runs from 3 to 9"), ([2, 2], "is always 2"), ([0.0, 0.0], "is always 0")],
)
def test_extent(values, words):
    assert plain(extent(values)) == words


def test_a_sentence_that_does_not_apply_leaves_nothing_to_see():
    assert say(False, "") == "[]{}" and say(None, "a", "b") == "a b"
