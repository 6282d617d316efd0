"""Which model, and how well will it predict?

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_MODULES = {
    "api": ["study", "Study", "GroupedStudy"],
    "studies.stored": ["load"],
    "studies.predictor": ["Predictor"],
    "core.curve": ["cross_validate", "Curve"],
    "core.rotation": ["rotate", "train_validate_test", "ThreeWay"],
    "core": ["train_test_split", "train_validate_test_split"],
    "core.designs": ["kfold", "leave_one_out", "group_kfold", "forward_folds"],
    "core.folds": ["Folds"],
    "core.metrics": ["scores", "Scores"],
    "core.fit": ["Fit"],
    "core.family": ["Family"],
    "registry": ["register"],
    "families.polynomial.family": ["Polynomial", "Mean", "Line"],
    "families.polynomial.fit": ["PolynomialFit"],
    "families.bent_line.family": ["BentLine"],
    "families.bent_line.fit": ["BentFit"],
    "families.ridge.family": ["Ridge", "RidgePath", "RidgeFit"],
    "families.additive.family": ["Additive"],
    "families.additive.fit": ["AdditiveFit"],
    "inference.diagnostics": ["diagnose", "Diagnostics"],
    "errors": ["FoldbookError"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'foldbook' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"foldbook.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
