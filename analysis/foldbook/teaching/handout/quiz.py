"""The answers that a computer can mark, as a quiz for Canvas (QTI) and one for Moodle (GIFT).

A question is worth one mark, as on paper. None holds the user's text, so none needs escaping.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from text2qti.config import Config  # type: ignore[import-untyped]
from text2qti.qti import QTI  # type: ignore[import-untyped]
from text2qti.quiz import Quiz  # type: ignore[import-untyped]

from foldbook.teaching.handout.by_hand import HandExample
from foldbook.teaching.handout.lab import RESHUFFLES, Lab
from foldbook.teaching.handout.writing import fill
from foldbook.views.sentences.quantities import family_name, the

# Room for an answer given to three figures, and worked from a table that was itself rounded.
TOLERANCE = 0.01


class Question(NamedTuple):
    """The answer is a number give or take `margin`, or a position among `choices`."""

    part: str
    text: str
    answer: float
    margin: float = 0.01
    choices: Sequence[str] = ()


def quizzes(title: str, lab: Lab, hand: HandExample) -> dict[str, bytes]:
    """Each file's contents, by the end of its name."""
    asked = [*_by_hand(hand), *_on_paper(lab), *_in_the_lab(lab)]
    canvas = Quiz(fill("canvas", title=title, questions=asked), config=Config())
    moodle = fill("moodle", title=title, questions=asked)
    return {"canvas.zip": QTI(canvas).zip_bytes(), "moodle.gift": moodle.encode()}


def _by_hand(hand: HandExample) -> Iterator[Question]:
    for fold, first in ((2, 2), (3, 4)):
        held = f"With fold {fold} held out, what does the"
        yield Question("1", f"{held} mean predict?", hand.mean.predictions[first])
        for x, predicted in enumerate(hand.line.predictions[first : first + 2], 1):
            yield Question("1", f"{held} line predict where x is {x}?", predicted)
    yield Question("2(a)", "What is the CV MSE of the mean?", hand.mean.cv_mse)
    yield Question("2(a)", "What is the CV MSE of the line?", hand.line.cv_mse)
    yield _choice("2(b)", "Which has the lower CV MSE?", ["mean", "line"], hand.winner)


def _on_paper(lab: Lab) -> Iterator[Question]:
    table, families, counts = lab.degree_table, lab.family_table, lab.counts
    yield _measured("3(a)", "How many rows does a fold hold, on average", counts.fold_size)
    yield Question("3(b)", "How many fits does it take to score all the degrees?", counts.fits)
    yield Question("3(c)", "How many of those fits does one row help to train?", counts.trained)
    yield Question("5(a)", "Which degree has the lowest CV MSE?", table.names[table.lowest])
    yield _measured("5(b)", "What is the lowest CV MSE plus its SE", float(table.limit))
    simplest = table.names[table.simplest]
    yield Question("5(b)", "Which degree does the one-standard-error rule choose?", simplest)
    case = "By that rule, is there a case for using the predictor in a polynomial?"
    yield _choice("5(c)", case, ["yes", "no"], "yes" if simplest else "no")
    names = list(map(family_name, families.names))
    lowest = "Which family has the lowest nested MSE? In a tie, take the simpler."
    yield _choice("6(b)", lowest, names, names[families.lowest])
    yield _choice("6(c)", "Which family does the rule choose?", names, names[families.simplest])


def _in_the_lab(lab: Lab) -> Iterator[Question]:
    *alone, paired = lab.standard_errors
    for name, se in zip(lab.pair, alone, strict=True):
        yield _measured("7(a)", f"What is the SE of the MSE of {the(name)}", se)
    yield _measured("7(b)", "What is the SE of their difference", paired)
    kind = "nested" if lab.study.test is None else "test"
    for model, rmse in zip(("the chosen model", "the mean"), lab.rmse, strict=True):
        yield _measured("8(a)", f"What is the {kind} RMSE of {model}", rmse)
    wins = f"Of the {RESHUFFLES} seeds, how many does the most frequent degree win?"
    yield Question("9(a)", wins, max(lab.reshuffled.values()))


def _choice(part: str, text: str, choices: list[str], right: str) -> Question:
    return Question(part, text, choices.index(right), choices=choices)


def _measured(part: str, text: str, value: float) -> Question:
    """text2qti keeps four decimals, so a very small or large number is asked for in other units."""
    power = 0 if value == 0 or 0.1 <= value < 1e12 else math.floor(math.log10(value))
    value /= 10.0**power
    units = f", in units of 1e{power}" * (power != 0)
    text = f"{text}{units}? Give at least three significant figures."
    return Question(part, text, round(value, 4), round(TOLERANCE * value + 2e-4, 4))
