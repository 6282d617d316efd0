"""Rows, folds, scoring and choosing: arrays only.

The layers above import from here, except the tools that a family builds its own solver from.
"""

# ruff: noqa: F401
from foldbook.core.arguments import as_count, as_rows
from foldbook.core.choosing import Infeasible
from foldbook.core.curve import MAX_REFITS, Curve, score_curve
from foldbook.core.designs import train_test_split, train_validate_test_split
from foldbook.core.family import Accepts, Family, Finding, Parameter, as_grid
from foldbook.core.fit import Fit, LeastSquaresFit
from foldbook.core.folds import MAX_BLOCKS, WHOLE, Blocks, Folds, Partition, each_in_turn
from foldbook.core.metrics import Scores, scores
from foldbook.core.model import Model, Recipe
from foldbook.core.nested import Nested, nested_cross_validate
from foldbook.core.rows import Array, Rows, pieces, ratio, some_of, typical
from foldbook.core.scoring import Scorer
from foldbook.core.terms import Factor, Term, date, round_origin, straight_terms
