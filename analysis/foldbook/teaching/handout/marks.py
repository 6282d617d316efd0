"""What each exercise is worth, and about how long it takes."""

from typing import NamedTuple

from foldbook.views.markdown import Markup
from foldbook.wording import plural


class Exercise(NamedTuple):
    """`parts` has the marks for (a), (b) and so on."""

    parts: tuple[int, ...]
    minutes: int


class Stage(NamedTuple):
    """A part of the class: some minutes of slides, then its exercises by number."""

    title: str
    talk: int
    exercises: dict[int, Exercise]

    @property
    def marks(self) -> int:
        return sum(sum(each.parts) for each in self.exercises.values())

    @property
    def minutes(self) -> int:
        return sum(each.minutes for each in self.exercises.values())


STAGES = (
    Stage("Cross-validation by hand", 10, {1: Exercise((6,), 7), 2: Exercise((2, 1), 3)}),
    Stage(
        "Choosing a degree",
        3,
        {3: Exercise((1, 1, 1), 3), 4: Exercise((2,), 4), 5: Exercise((1, 2, 1), 5)},
    ),
    Stage("Choosing a family", 7, {6: Exercise((2, 1, 2), 8)}),
    Stage(
        "In the lab",
        3,
        {7: Exercise((2, 1, 1), 10), 8: Exercise((2, 2), 6), 9: Exercise((1, 2), 7)},
    ),
    Stage("How validation goes wrong", 2, dict.fromkeys((10, 11, 12), Exercise((2,), 4))),
)
EXERCISES = {number: each for stage in STAGES for number, each in stage.exercises.items()}


def heading(number: int) -> Markup:
    """As in `**Exercise 5.** *4 marks (1 + 2 + 1), 5 minutes.*`, on a line of its own."""
    parts, minutes = EXERCISES[number]
    split = f" ({' + '.join(map(str, parts))})" * (len(parts) > 1)
    worth = f"{plural(sum(parts), 'mark')}{split}, {plural(minutes, 'minute')}"
    return Markup(f"**Exercise {number}.** *{worth}.*\\")
