"""The additive family."""

import numpy as np

from foldbook.core.family import Family, Parameter
from foldbook.core.rows import Array, Rows
from foldbook.core.threads import own_threads
from foldbook.families.additive.evidence import evidence, varies
from foldbook.families.additive.fit import AdditiveFit
from foldbook.families.additive.main_effects import MainEffects
from foldbook.families.additive.search import search
from foldbook.families.additive.tidying import Tidier

#: More rows than this would change a few hundred coefficients by too little to matter.
MAX_ROWS = 30_000


class Additive(Family):
    """A bent line in every number, an amount for every level, and a few pairwise interactions.

    Each term has its own penalty, which the fit estimates, so there is one candidate.
    """

    name, fit_type, label = "additive", AdditiveFit, "the additive model"
    yardstick = catch_all = thread_safe = True
    parameter, accepts = Parameter("penalties", written="penalties by {}", axis="names"), "codes"

    def __repr__(self) -> str:
        return "Additive()"

    def candidates(self, rows: Rows) -> Array:
        return np.array(["REML"])

    def fit_all(self, rows: Rows, candidates: Array) -> list[AdditiveFit]:
        return [self.fit_one(rows)]

    @own_threads()
    def fit_one(self, rows: Rows) -> AdditiveFit:
        rows = evidence(rows, MAX_ROWS)
        if not varies(rows):
            level, none = (
                np.average(rows.y, weights=rows.weights),
                np.zeros(rows.predictors.shape[1]),
            )
            return AdditiveFit(float(level), none, none, none, (), (), 1.0, len(rows), 1.0)
        main = MainEffects(rows)
        return Tidier(main, *search(main, rows)).fit(rows)
