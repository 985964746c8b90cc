from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qualitygate.text.figures import find_figures, parse_number


def only(text, **options):
    (figure,) = find_figures(text, **options)
    return figure


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("worth $1.2B", "1200000000", "money"),
        ("1,200 million", "1200000000", "plain"),
        ("a result of (1,234) this year", "-1234", "plain"),
        ("$(5.5)", "-5.5", "money"),
        ("1.234,56 €", "1234.56", "money"),
        ("12 345,60 €", "12345.60", "money"),
        ("CHF 1'250.50", "1250.50", "money"),
        ("₹1,23,456", "123456", "money"),
        ("up 7.5p", "0.075", "money"),
        ("25 bps", "0.25", "points"),
        ("1.5 percentage points", "1.5", "points"),
        ("−3.2%", "-3.2", "percent"),
        ("4 per cent", "4", "percent"),
        ("twenty-five staff", "25", "plain"),
        ("two million euros", "2000000", "money"),
        ("three quarters of them", "75", "percent"),
        ("one in ten", "10", "percent"),
        ("it doubled", "2", "times"),
        ("売上は3億円", "300000000", "money"),
    ],
)
def test_figures_are_read_as_people_write_them(text, value, unit):
    figure = only(text)
    assert (figure.value, figure.unit) == (Decimal(value), unit)


def test_dates_times_and_addresses_are_not_figures():
    assert find_figures("On 3 May 2026 at 10:30, see https://example.org/a/123 or ask bo7@example.org") == []


@pytest.mark.parametrize("text", ["3.9.2", "AB-2026-17", "Q3"])
def test_versions_and_references_are_ids(text):
    assert only(f"see {text} now").form == "id"


def test_a_figure_that_ends_a_sentence_is_no_date():
    assert only("Waste is down from 2.08.").value == Decimal("2.08")


def test_both_ends_of_a_range_take_its_unit():
    assert [(f.value, f.unit) for f in find_figures("$2 to $3 million, or 4-6%")] == [
        (2_000_000, "money"),
        (3_000_000, "money"),
        (4, "percent"),
        (6, "percent"),
    ]


@pytest.mark.parametrize(
    ("text", "fits", "misses"),
    [
        ("$26.2K", "26249", "26300"),
        ("about 500", "530", "620"),
        ("nearly 500", "480", "520"),
        ("more than 500", "540", "480"),
        ("3.4%", "3.44", "3.46"),
    ],
)
def test_a_figure_stands_for_the_precision_that_it_shows(text, fits, misses):
    assert only(text).matches(Decimal(fits))
    assert not only(text).matches(Decimal(misses))


@pytest.mark.parametrize(
    ("cell", "comma", "value"),
    [("-$0.33", False, "-0.33"), ("1.052,50", True, "1052.50"), ("(13)%", False, "-13"), ("1.234", True, "1234")],
)
def test_cells_are_read_whole(cell, comma, value):
    assert parse_number(cell, comma) == Decimal(value)


@pytest.mark.parametrize("cell", ["", "--", "n/a", "2026-01-02", "3 boxes"])
def test_other_cells_are_no_numbers(cell):
    assert parse_number(cell) is None


@given(st.decimals(min_value="0.01", max_value="999999999", places=2), st.integers(0, 2), st.booleans())
def test_any_rounding_of_a_value_matches_it(value, places, comma):
    written = f"{value:,.{places}f}"
    written = written.translate(str.maketrans(",.", ".,")) if comma else written
    assert only(f"it cost €{written} in all", decimal_comma=comma).matches(value)
