from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qualitygate.text.dates import find_dates

WRITTEN = date(2026, 3, 11)
SPELLINGS = ["%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%a %d %b %Y", "%d.%m.%Y", "%Y/%m/%d", "%m/%d/%Y", "%d-%b-%Y"]


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.sampled_from(SPELLINGS))
def test_any_spelling_of_a_day_is_read(day, spelling):
    (mention,) = find_dates(f"It is due {day.strftime(spelling)} at the latest.")
    assert day in mention.days(WRITTEN)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("by tomorrow", [12]),
        ("bis zum 17. März", [17]),
        ("from 4 to 6 March", [4, 6]),
        ("March 20–22", [20, 22]),
        ("on Friday", [13]),
        ("3月18日まで", [18]),
    ],
)
def test_days_count_from_the_day_of_writing(text, days):
    assert [mention.days(WRITTEN)[0] for mention in find_dates(text)] == [date(2026, 3, day) for day in days]


@pytest.mark.parametrize(
    "text", ["it rose 12 percent", "3 may attend", "she sat in the sun", "rated 4/5", "Guten Morgen"]
)
def test_words_and_numbers_that_only_look_like_dates_are_left(text):
    assert find_dates(text) == []


def test_a_time_keeps_its_zone():
    (mention,) = find_dates("at 4:30 pm Tokyo time")
    assert (mention.clocks, str(mention.zone)) == ((time(16, 30),), "Asia/Tokyo")


def test_a_range_of_times_is_two_times_and_no_offset():
    assert [(m.clocks, m.zone) for m in find_dates("09:00-10:30")] == [
        ((time(9),), None),
        ((time(10, 30), time(22, 30)), None),
    ]


@pytest.mark.parametrize(("text", "count"), [("Due on Sat.", 1), ("The Sun reports it.", 0), ("She sat down.", 0)])
def test_a_short_weekday_that_is_also_a_word_needs_a_lead(text, count):
    assert len(find_dates(text)) == count
