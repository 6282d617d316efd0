"""The model families by name. They are imported on first use, so that `--help` is instant."""

from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from foldbook.errors import FoldbookError


class Entry(NamedTuple):
    """Classes, or their places under `families` and `views.families`, and when a study runs it."""

    family: Any
    presenter: Any = None
    runs: Literal["always", "by default", "on request"] = "by default"


#: From the simplest to the most flexible: the order in which close results are settled.
FAMILIES = {
    "mean": Entry("polynomial.family:Mean", "polynomial:MeanPresenter", "always"),
    "line": Entry("polynomial.family:Line", "polynomial:LinePresenter", "always"),
    "ridge": Entry("ridge.family:Ridge", "ridge:RidgePresenter"),
    "bent-line": Entry("bent_line.family:BentLine", "bent_line:BentLinePresenter"),
    "polynomial": Entry("polynomial.family:Polynomial", "polynomial:PolynomialPresenter"),
    "additive": Entry("additive.family:Additive", "additive:AdditivePresenter"),
}


def register(family: Any, presenter: Any = None) -> None:
    """Offer a `Family` class to studies that name it in `models`, and to `load`.

    It counts as the most flexible family. Without a `Presenter` class it is described plainly.
    """
    if family.name in names("always", "by default"):
        raise FoldbookError(f"The name {family.name!r} is taken by one of foldbook's families.")
    FAMILIES[family.name] = Entry(family, presenter, "on request")


def names(*runs: str) -> tuple[str, ...]:
    return tuple(name for name, entry in FAMILIES.items() if entry.runs in runs)


def family_class(name: str) -> Any:
    if name not in FAMILIES:
        raise FoldbookError(f"There is no family {name!r}. Register it with fb.register first.")
    return _resolved(FAMILIES[name].family, "families")


def presenter_class(name: str) -> Any:
    return _resolved(FAMILIES[name].presenter, "views.families")


def _resolved(given: Any, package: str) -> Any:
    return resolve_name(f"foldbook.{package}.{given}") if isinstance(given, str) else given
