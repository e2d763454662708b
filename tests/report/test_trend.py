import functools
from collections import Counter
from datetime import datetime, timedelta

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import document, page, texts

from cltc_spark.output import timeline
from cltc_spark.output.timeline import Timeline
from cltc_spark.report.periods import periods

MONDAY = datetime(2030, 1, 7)


def timeline_of(dates, answers=None):
    dates = pa.chunked_array([dates], pa.timestamp("us"))
    return Timeline().merged(Timeline.of(dates, pa.chunked_array([answers or ["a"] * len(dates)], pa.string())))


def spread(days, count=800):
    return [MONDAY + timedelta(days=days * n / count) for n in range(count)]


@given(st.lists(st.lists(st.datetimes(datetime(1960, 1, 1), datetime(1975, 1, 1)), max_size=5), max_size=5))
def test_a_timeline_does_not_depend_on_its_parts(parts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(timeline, "_MOST_PERIODS", 4)
        dates = [date for part in parts for date in part]
        merged = functools.reduce(Timeline.merged, map(timeline_of, parts), Timeline())
        assert merged == timeline_of(dates)
        assert merged.counts_in("Y") == Counter((date.year - 1970, "a") for date in dates)


@pytest.mark.parametrize(
    ("days", "name", "first", "count"),
    [
        (1, "hour", "2030-01-07T00", 24),
        (5, "six hours", "2030-01-07T00", 20),
        (30, "day", "2030-01-07", 30),
        (140, "week", "2030-01-07", 20),
        (700, "month", "2030-01", 24),
        (2000, "quarter", "2030-01", 22),
        (7000, "year", "2030", 20),
        (30000, "decade", "2030", 9),
    ],
)
def test_the_period_suits_the_span(days, name, first, count):
    found = periods(timeline_of(spread(days)), ["a"])
    assert (found.name, str(found.starts[0]), found.counts.shape, found.counts.sum()) == (name, first, (1, count), 800)


def test_a_few_wrong_dates_do_not_squeeze_the_chart():
    found = periods(timeline_of([datetime(1970, 1, 1), *spread(30), datetime(9999, 12, 31), None]), ["a"])
    assert (found.name, found.counts.sum(), found.outside) == ("day", 800, 2)


def test_dates_in_one_hour_or_none_make_no_chart():
    assert periods(timeline_of([MONDAY] * 50), ["a"]) is None
    assert texts(page([document("a", "a", 0.9)]), "#trend") == []


def test_only_changes_beyond_chance_are_marked():
    weeks = {"up": (20, 80), "down": (100, 36), "steady": (40, 44)}
    documents = [
        document(f"{name}{week}-{n}", name, 0.9, date=MONDAY + timedelta(weeks=week, days=n % 2 * 6))
        for name, counts in weeks.items()
        for week, count in zip((0, 4), counts, strict=True)
        for n in range(count)
    ]
    html = page([*documents, document("undated", "up", 0.9)])
    assert texts(html, "#trend tbody tr") == ["down falling 62.5% 22.5%", "up rising 12.5% 50.0%", "steady 25.0% 27.5%"]
    assert texts(html, "#stack title")[:3] == ["2030-01-07, down: 100", "2030-01-07, up: 20", "2030-01-07, steady: 40"]
    assert "Left out: 1 without a date." in texts(html, "#trend")[0]
