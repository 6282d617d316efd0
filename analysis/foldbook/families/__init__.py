"""The model families. A new one is a file here and a line in `FAMILIES`."""

from foldbook.core.family import Family
from foldbook.families.baselines import Line, Mean
from foldbook.families.bent_line.family import BentLine
from foldbook.families.polynomial.family import Polynomial
from foldbook.families.ridge.family import Ridge

#: From the simplest to the most flexible: the order in which close results are settled.
FAMILIES: dict[str, type[Family]] = {
    family.name: family for family in (Mean, Line, Ridge, BentLine, Polynomial)
}
