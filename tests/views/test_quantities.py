import pytest

from foldbook.core.terms import Factor
from foldbook.datasets import Column
from foldbook.prepare.columns import Input
from foldbook.views.sentences.quantities import amount, amounts, span


@pytest.mark.parametrize(
    ("ends", "column", "text"),
    [
        ([59.907], Column("t", unit="°F", low=11, high=78), "59.9 °F"),
        ([1913.04], Column("year", low=1871, high=1970), "1913.0"),
        ([4.62], Column("x", low=0, high=10_000), "4.6"),
        ([50.01, 50.02], Column("x", low=0, high=90), "50.01 to 50.02"),
        ([3.94e-12], Column("x", low=0, high=1e-11), "3.94 × 10⁻¹²"),
        ([19783.3], Column("d", "date", low=19000, high=20000), "1 Mar 2024"),
        ([19783.25], Column("d", "date", low=19783, high=19784), "1 Mar 2024 06:00"),
    ],
)
def test_places_are_as_fine_as_the_column_needs(ends, column, text):
    assert span(ends, column) == text


@pytest.mark.parametrize(
    ("form", "written"),
    [
        ({"origin": 19783.5, "side": 1}, "max(0, d (1) − 1 Mar 2024 12:00)"),
        ({"origin": -365, "side": -1}, "max(0, 1 Jan 1969 − d (1))"),
        ({"origin": -365, "power": 2}, "(d (1) − 1 Jan 1969)²"),
        ({}, "(d (1) − 1 Jan 1970)"),
    ],
)
def test_days_in_a_term_become_a_date(form, written):
    assert str(Factor(Input(Column("d (1)", "date")), **form)) == written


def test_errors_have_three_figures_unless_the_ends_would_look_alike():
    y = Column("y")
    assert amount(15_673.2, y) == "15,700"
    assert amounts([8.051, 51.86], y) == "8.05 to 51.9"
    assert amounts([14_211.0, 14_236.0], y) == "14,210 to 14,240"
