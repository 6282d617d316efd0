"""The models that any other has to beat."""

from typing import Any, ClassVar

from foldbook.core.family import Family
from foldbook.families.polynomial.family import Polynomial


class _FixedDegree(Polynomial):
    degree: ClassVar[int]

    def __init__(self) -> None:
        super().__init__(self.degree)

    @classmethod
    def from_options(cls, options: Any) -> Family:
        return cls()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Mean(_FixedDegree):
    """The mean of y, whatever the predictors."""

    name, degree, accepts = "mean", 0, "nothing"


class Line(_FixedDegree):
    """The least-squares straight line in x, with any covariates."""

    name, degree, label = "line", 1, "the straight line"
