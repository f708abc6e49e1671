import pytest

from slopewise.learn.wording import figure, linear_form, listed


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (89597.9, "89,598"),
        (-8738.02, "−8,738"),
        (139.21, "139.2"),
        (999.96, "1,000"),
        (9999.6, "10,000"),
        (4.28e-7, "4.28e-7"),
        (2.5e12, "2.5e12"),
    ],
)
def test_figures(value, text):
    assert figure(value) == text


def test_an_equation():
    found = linear_form([89597.9, 139.21, -8738.02], ["", "size", "bedrooms"])
    assert found == "89,598 + 139.2·size − 8,738·bedrooms"
    assert linear_form([-1.0], ["x"]) == "−1·x"


def test_lists():
    assert [listed("abc"[:count]) for count in (1, 2, 3)] == ["a", "a and b", "a, b and c"]
    assert listed("abcd", most=2) == "a, b and 2 more"
