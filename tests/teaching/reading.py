"""Run a chapter's Python without Quarto: as Quarto would, or as a reader would at the prompt."""

import ast
import code
import io
import re
import sys
from contextlib import contextmanager, redirect_stdout
from typing import NamedTuple
from unittest import mock

import matplotlib as mpl
from matplotlib import pyplot

from foldbook import bundled
from foldbook.teaching.book import sources

CHAPTERS = bundled.root() / "chapters"
PIECES = re.compile(r"^```\{python\}\n(.*?)^```$|`\{python\} (.*?)`", re.M | re.S)


def source(name):
    text = (CHAPTERS / f"{name}.qmd").read_text(encoding="utf-8")
    return text.replace("{{< include _setup.qmd >}}", (CHAPTERS / "_setup.qmd").read_text("utf-8"))


class Read(NamedTuple):
    """A chapter's text with values in place of code, its variables, and what its code printed."""

    text: str
    variables: dict
    printed: str


def read(name):
    variables, outputs = {}, []

    def run(piece):
        cell, inline = piece.groups()
        *statements, last = ast.parse(cell or inline).body
        with redirect_stdout(io.StringIO()) as printed:
            if not isinstance(last, ast.Expr):
                statements, last = [*statements, last], ast.parse("None").body[0]
            exec(compile(ast.Module(statements, []), name, "exec"), variables)
            value = eval(compile(ast.Expression(last.value), name, "eval"), variables)
        outputs.append(printed.getvalue())
        return printed.getvalue() + ("" if value is None else str(value))

    with _own_figures():
        return Read(PIECES.sub(run, source(name)), variables, "".join(outputs))


def visible(name):
    """The options and the code of each cell that a reader sees."""
    return [cell for cell in sources.CELL.findall(source(name)) if sources.is_visible(cell[0])]


class Prompt(code.InteractiveConsole):
    """Python's own prompt, except that an error is raised rather than shown."""

    def showtraceback(self, *_, **__):
        raise

    showsyntaxerror = showtraceback


def paste(blocks, aside=()):
    """Type each block line by line, with a last Enter, and return what was printed.

    The blocks in `aside` leave no variable behind, so no later block may need them.
    """
    prompt, no_echo = Prompt(), mock.patch.object(sys, "displayhook")
    with _own_figures(), no_echo, redirect_stdout(io.StringIO()) as printed:
        for block in blocks:
            typed = Prompt(dict(prompt.locals)) if block in aside else prompt
            waiting = [typed.push(line) for line in [*block.splitlines(), ""]]
            assert not waiting[-1], block
    return printed.getvalue()


def plain(text):
    return re.sub(r"\\(?=\W)|\u2060", "", text)


@contextmanager
def _own_figures():
    with mpl.rc_context():
        pyplot.switch_backend("agg")
        yield
    pyplot.close("all")
