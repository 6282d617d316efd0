"""Things to watch for, each with a remedy. Thresholds are strict, so clean data gets none."""

from foldbook.core.family import Finding
from foldbook.studies.analysis import Analysis
from foldbook.studies.findings import in_the_choice, in_the_data

__all__ = ["Finding", "find"]

_MOST_IMPORTANT_FIRST = (
    in_the_data.copy_of_target,
    in_the_data.far_value,
    in_the_choice.lost_the_test,
    in_the_data.influential_rows,
    in_the_data.repeated_rows,
    in_the_data.correlated_residuals,
    in_the_choice.edge_of_grid,
    in_the_choice.of_the_family,
    in_the_choice.test_far_from_cv,
    in_the_data.changing_spread,
    in_the_data.collinearity,
)


def find(analysis: Analysis) -> tuple[Finding, ...]:
    return tuple(finding for check in _MOST_IMPORTANT_FIRST for finding in check(analysis))
