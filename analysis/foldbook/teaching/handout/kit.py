"""Everything that a class needs, computed once, by its place in the folder."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from foldbook.datasets import Dataset
from foldbook.errors import FoldbookError
from foldbook.publishing.document import Document
from foldbook.teaching.handout.by_hand import hand_examples
from foldbook.teaching.handout.figures import figures
from foldbook.teaching.handout.lab import RESHUFFLES, Lab
from foldbook.teaching.handout.quiz import quizzes
from foldbook.teaching.handout.samples import Sample, draw_samples
from foldbook.teaching.handout.writing import fill, notebook
from foldbook.views.figures.drawing import short
from foldbook.views.markdown import escape, image
from foldbook.views.sentences import choice
from foldbook.wording import listing

TITLE = "Choosing a model by cross-validation"
INSTRUCTOR = "instructor"
_SUFFIXES = {"revealjs": "html"}


class Piece(NamedTuple):
    """A document, its formats, and its path without a suffix."""

    document: Document
    formats: tuple[str, ...]
    path: PurePosixPath

    @property
    def files(self) -> dict[str, str]:
        return {each: f"{self.path}.{_SUFFIXES.get(each, each)}" for each in self.formats}

    @property
    def is_secret(self) -> bool:
        return self.path.parts[0] == INSTRUCTOR


@dataclass
class Kit:
    """The documents to render, the students' files that are ready as they are, and the quizzes."""

    pieces: list[Piece] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    quizzes: dict[str, bytes] = field(default_factory=dict)

    def add(self, path: str, formats: tuple[str, ...], document: Document) -> None:
        self.pieces.append(Piece(document, formats, PurePosixPath(path)))


def make_kit(data: Dataset, variants: int) -> Kit:
    numbers = (
        [f"{i:0{len(str(variants))}}" for i in range(1, variants + 1)] if variants > 1 else [""]
    )
    # Every sample is tried before any figure is drawn, so that a refusal comes at once.
    labs = list(map(_lab, draw_samples(data, variants), numbers))
    kit, keys = Kit(), []
    for version, lab, hand in zip(
        numbers, labs, hand_examples(variants, data.options.seed), strict=True
    ):
        facts = _facts(lab) | {"hand": hand, "version": version}
        keys.append(facts)
        _add_version(kit, lab, facts)
    if variants > 1:
        sheet = Document("Answer sheet", TITLE, fill("answer-sheet", keys=keys))
        kit.add(f"{INSTRUCTOR}/answer-sheet", ("pdf",), sheet)
    return kit


def _add_version(kit: Kit, lab: Lab, facts: dict[str, Any]) -> None:
    data, version, drawn = lab.study.data, facts["version"], figures(lab)
    folder, topic = version and f"version-{version}/", short(data.options.title or "", 120)
    topic = topic or f"Predicting {data.target.label}"
    subtitle = f"{topic} · Version {version}" if version else topic
    pictures = {name: figure for name, (figure, _) in drawn.items()}

    shown = {name: image(name, escape(c.text), c.alt) for name, (_, c) in drawn.items()}
    handout = Document(TITLE, subtitle, fill("handout", **facts, figure=shown), pictures)
    kit.add(f"{folder}handout", ("pdf", "docx", "html"), handout)
    kit.files |= {folder + name: text for name, text in lab.sample.files.items()}
    kit.files[f"{folder}lab.ipynb"] = notebook(fill("lab", **facts)).encode()
    key = Document("Solutions", f"{TITLE} · {subtitle}", fill("solutions", **facts))
    suffix, title = version and f"-{version}", TITLE + (version and f", version {version}")
    kit.add(f"{INSTRUCTOR}/solutions{suffix}", ("pdf",), key)
    for ending, quiz in quizzes(title, lab, facts["hand"]).items():
        kit.quizzes[f"{INSTRUCTOR}/quiz{suffix}-{ending}"] = quiz
    if int(version or 1) == 1:
        bare = {name: image(name, "", caption.alt) for name, (_, caption) in drawn.items()}
        deck = Document(TITLE, topic, fill("slides", **facts, figure=bare), pictures)
        kit.add("slides", ("revealjs",), deck)


def _lab(sample: Sample, version: str) -> Lab:
    try:
        return Lab.run(sample)
    except FoldbookError as error:
        if len(sample.rows) == len(sample.whole):
            raise
        which = f"version {version}'s" if version else "the"
        raise FoldbookError(f"In {which} sample of {len(sample.rows):,} rows: {error}") from None


def _facts(lab: Lab) -> dict[str, Any]:
    """What the templates may refer to."""
    study = lab.study
    return {
        "lab": lab,
        "study": study,
        "data": study.data,
        "whole": lab.sample.whole,
        "plan": study.plan,
        "n_train": len(study.plan.train),
        "n_test": len(study.plan.test),
        "degrees": lab.degree_table,
        "families": lab.family_table,
        "left_out": choice.left_out(study),
        "wins": listing(f"{count} for degree {d}" for d, count in lab.reshuffled.items()),
        "reshuffles": RESHUFFLES,
    }
