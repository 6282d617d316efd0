"""The API reference, as Markdown made from the public names' docstrings."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import foldbook
from foldbook import teaching
from foldbook.views.markdown import Markup
from foldbook.wording import listing

# A name goes in the first section that lists a prefix of its module.
_SECTIONS = {
    "Studies": ("api", "studies"),
    "Splits and folds": ("core.designs", "core.folds"),
    "Cross-validation": ("core.curve", "core.rotation"),
    "Models and fits": ("core.fit", "core.family", "registry", "families"),
    "Scores, diagnostics and errors": ("core", "inference", "errors"),
    "The book’s table": ("teaching",),
    "In scikit-learn": ("estimators",),
}
# What foldbook's parts call on one another. They are no promise to users.
_MACHINERY = {
    *("candidates", "cautious", "checked", "complexity", "fit_rows", "parameter", "requirement"),
    *("shape", "solve_rows", "summarise", "at", "design", "digits", "hinges", "origin", "outline"),
    *("shrinkage", "slope_contrasts", "terms", "to_terms", "inputs_for", "run", "shares"),
    *("effort", "from_options", "Fit.curve"),
}
_CODE_WIDTH = 80
_BLOCKS = re.compile(r"(?m)^([A-Z]\w+:\n(?: {4}.*\n)+|>>> .*\n(?:.+\n)*)")
_ENTRY = re.compile(r"(?m)^ {4}(\w+): (.*\n(?: {8}.*\n)*)")


def reference() -> Markup:
    """Every name of `foldbook`, `teaching` and `estimators`, under level-two headings."""
    sections: dict[str, list[str]] = {title: [] for title in _SECTIONS}
    described: dict[Any, str] = {}
    public = {name: getattr(foldbook, name) for name in foldbook.__all__}
    public |= {f"teaching.{name}": getattr(teaching, name) for name in reversed(teaching.__all__)}
    sections["In scikit-learn"], estimators = _estimators()
    for name, item in (public | estimators).items():
        module = item.__module__.removeprefix("foldbook.")
        title = next(title for title, prefixes in _SECTIONS.items() if module.startswith(prefixes))
        sections[title] += [f"### {name} {{#api-{_anchor(name)} .unnumbered}}"]
        if _is_called(item):
            call = _call(name if "." in name else f"fb.{name}", item)
            sections[title] += [f"```python\n{call}\n```"]
        sections[title] += [markdown(inspect.getdoc(item) or "")]
        if inspect.isclass(item) and name not in estimators:  # whose methods are scikit-learn's
            sections[title] += _members(item, described)
    blocks = [block for title, body in sections.items() for block in (f"## {title}", *body)]
    # A class's fields and its properties make one list.
    return Markup(re.sub(r"(?m)^(- .*\n)\n(?=- )", r"\1", "\n\n".join(filter(None, blocks))))


def markdown(docstring: str) -> str:
    """A Google-style docstring: its prose, its sections as lists, and its examples as code."""
    blocks = []
    for block in filter(str.strip, _BLOCKS.split(docstring + "\n")):
        if block.startswith(">>>"):
            blocks.append(f"```python\n{block}```")
        elif not _BLOCKS.fullmatch(block):
            blocks.append(_prose(block.strip()))
        elif block.startswith(("Args:", "Attributes:")):
            blocks.append("\n".join(_bullet(*entry) for entry in _ENTRY.findall(block)))
        else:
            blocks.append(_prose(" ".join(block.split())))
    return "\n\n".join(blocks)


def _estimators() -> tuple[list[str], dict[str, type]]:
    """What the estimators have in common, and each by name. They need an optional package."""
    if not find_spec("sklearn"):
        return ["This copy was built without scikit-learn, which `foldbook.estimators` needs."], {}
    module = import_module("foldbook.estimators")
    base = module.RidgeCV.__base__
    classes = {f"estimators.{each.__name__}": each for each in base.__subclasses__()}
    return [markdown(f"{module.__doc__} {base.__doc__}")], classes


def _members(owner: type, described: dict[Any, str]) -> Iterator[str]:
    """Properties, then methods. One that an earlier class has described is only named."""
    attributes, methods = [], []
    shared: dict[str, list[str]] = {}
    for base in owner.__mro__[1:]:
        if base.__name__ not in foldbook.__all__:
            entries = _ENTRY.findall(inspect.cleandoc(base.__doc__ or "") + "\n")
            attributes += [_bullet(*e) for e in entries if f" {e[0]}: " not in str(owner.__doc__)]
    for name, member in inspect.getmembers(owner):
        is_property = isinstance(member, property | cached_property)
        if not (is_property or inspect.isfunction(member)) or not member.__doc__:
            continue
        if name.startswith("_") or {name, f"{owner.__name__}.{name}"} & _MACHINERY:
            continue
        if member in described:
            shared.setdefault(described[member], []).append(f"`{name}`")
        elif is_property:
            attributes.append(_bullet(name, member.__doc__))
        else:
            call = f"```python\n{_call(f'{owner.__name__}.{name}', member)}\n```"
            methods += [call, markdown(inspect.cleandoc(member.__doc__))]
        described.setdefault(member, owner.__name__)
    yield "\n".join(attributes)
    for other, names in shared.items():
        yield f"For {listing(names)}, see [{other}](#api-{_anchor(other)})."
    yield from methods


def _is_called(item: Any) -> bool:
    """Dataclasses are results that functions return, so nobody needs their constructors."""
    constructed = inspect.isfunction(item.__init__) and not is_dataclass(item)
    return constructed or inspect.isfunction(item)


def _call(name: str, function: Any) -> str:
    """The signature without its types, which the docstrings give in words."""
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return textwrap.fill(f"{name}{inspect.Signature(bare)}", _CODE_WIDTH, subsequent_indent="    ")


def _anchor(name: str) -> str:
    """`study` and `Study` must differ in more than their case."""
    return name.lower().replace(".", "-") + "-class" * name[0].isupper()


def _bullet(name: str, text: str) -> str:
    return f"- `{name}`: {_prose(' '.join(text.split()))}"


def _prose(text: str) -> str:
    """Backticks and string literals are code; no other sign is markup."""
    text = re.sub(r'(`[^`]*`)|"[\w -]+"', lambda found: found[1] or f"`{found[0]}`", text)
    return re.sub(r"(`[^`]*`)|[*_$@<\[^~\\]", lambda found: found[1] or f"\\{found[0]}", text)
