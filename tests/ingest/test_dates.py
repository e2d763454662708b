from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cltc_spark.errors import UserError
from cltc_spark.ingest.date_orders import choose_orders
from cltc_spark.ingest.dates import read_date

DMY, MDY, YMD = range(3)
SPELLINGS = {
    "2024-03-05": [
        *["2024-03-05", "2024/3/5", "2024.03.05", "2024. 3. 5.", "20240305", " 2024-3-5 ", "45356", "1709596800"],
        *["March 5, 2024", "5 Mar 2024", "5th March 2024", "Tuesday, March 5th, 2024", "05-Mar-24", "Mar. 5, 2024"],
        *["2024年3月5日", "2024 年 03 月 05 号", "２０２４年３月５日", "二〇二四年三月五日", "24年3月5日 星期二"],
        *["民國113年3月5日", "113年3月5日", "Published March 5, 2024", "2024 Mar 05", "2024 / 03 / 05"],
        *["Posted 2024-03-05", "发布时间：2024-03-05"],
    ],
    "2024-03-05 14:30": [
        *["2024-03-05T14:30:00Z", "2024-03-05 22:30:00+08:00", "2024/03/05 2:30 PM", "2024-03-05 14:30:00 UTC"],
        *["Tue, 05 Mar 2024 09:30:00 -0500", "Tue Mar 05 14:30:00 +0000 2024", "March 5, 2024 at 2:30 pm CST"],
        *["Tue Mar 05 2024 22:30:00 GMT+0800 (China Standard Time)", "2024-03-05 22:30 UTC+8", "14:30 2024/3/5"],
        *["2024年3月5日14时30分", "2024年3月5日 下午2:30", "2024/3/5 下午 02:30:00", "2024年03月05日 22:30 +08:00"],
        *[
            "2024-03-05 14:30 来源：新华网",
            "发布时间：2024-03-05 14:30:00",
            "2024年3月5日下午2点半",
            "2024/3/5 2:30:00 下午",
        ],
        *["2024-03-05 22:30:00 +0800 CST", "2024-03-05T22:30:00+08:00[Asia/Shanghai]", "2024/3/5 22:30 (GMT+8)"],
        *["2024/3/5 22:30 UTC +08:00", '{"$date": "2024-03-05T14:30:00Z"}', "05/Mar/2024:22:30:00 +0800"],
        *["1709649000", "1709649000000", "1709649000000000000", "20240305143000", "202403051430", "45356.6041667"],
    ],
    "2024-03-05 00:30": ["2024/3/5 上午 12:30:00", "2024/3/5 12:30 AM"],
    "2024-03-05 12:30": ["2024/3/5 下午 12:30:00", "2024年3月5日中午12点30分"],
    "2024-03-05 15:00": ["March 5, 2024, 3 p.m.", "5 March 2024 3pm"],
    "2024-03-25": ["2024年三月廿五日", "2024年3月24日晚上12点"],
    "2024-09-05": ["Sept. 5, 2024"],
    "2024-12-20": ["二〇二四年十二月二十日"],
    "2024-03-01": ["2024-03", "2024.03", "March 2024", "202403", "2024年3月", "03/2024"],
    "2024-01-01": ["2024", "2024年"],
}


@pytest.mark.parametrize(("text", "meant"), [(text, meant) for meant, texts in SPELLINGS.items() for text in texts])
def test_dates_as_people_spell_them(text, meant):
    assert read_date(text) == (datetime.fromisoformat(meant),) * 3


@pytest.mark.parametrize(
    "text",
    [
        *["", "n/a", "yesterday", "March 5", "3月5日", "14:30", "3/5", "17", "0", "1.5", "0000-00-00", "2024-13-05"],
        *[
            "10年前",
            "平成30年3月5日",
            "2024年第3季度",
            "2024年下半年",
            "113/03/05",
            "March 5-7, 2024",
            "5-7 March 2024",
        ],
        *["2024-03-05 - 2024-03-08", "2024-03-05 27:00", "31/04/55", "-1"],
        *["31/02/2024", "20241305", "2024013", "9" * 30, "0000年3月5日", "²", "2024-03-05" + " " * 100 + "x"],
    ],
)
def test_what_names_no_day_gives_none(text):
    assert read_date(text) == (None, None, None)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("03/04/2024", ["2024-04-03", "2024-03-04", None]),
        ("13.04.2024 08:15", ["2024-04-13 08:15", None, None]),
        ("05 03 2024", ["2024-03-05", "2024-05-03", None]),
        ("4/13/24", [None, "2024-04-13", None]),
        ("01-02-03", ["2003-02-01", "2003-01-02", "2001-02-03"]),
    ],
)
def test_three_numbers_have_a_reading_for_each_order_that_fits(text, readings):
    assert read_date(text) == tuple(one and datetime.fromisoformat(one) for one in readings)


@given(st.datetimes(datetime(1980, 1, 1), datetime(2026, 1, 1)))
def test_a_moment_comes_back_from_its_spellings(moment):
    moment = moment.replace(microsecond=0)
    for layout, order in [("%d/%m/%Y %H:%M:%S", DMY), ("%m-%d-%y %I:%M:%S %p", MDY), ("%y/%m/%d %H:%M:%S", YMD)]:
        assert read_date(moment.strftime(layout))[order] == moment
    seconds = int(moment.replace(tzinfo=UTC).timestamp())
    for text in (moment.strftime("%d %B %Y %H:%M:%S"), moment.strftime("%Y%m%d%H%M%S"), seconds, seconds * 1000):
        assert read_date(str(text)) == (moment,) * 3


@given(st.text("0123456789/-.: 年月日时下午十TZ+aMr", max_size=24))
def test_no_text_raises(text):
    assert len(read_date(text)) == 3


def test_a_file_has_its_own_order_or_else_that_of_all_the_files():
    both = {"us": ["03/04/2024", "04/13/2024"], "eu": ["03/04/2024", "13/04/2024"]}
    assert choose_orders(both, "day", None).by_file == {"us": MDY, "eu": DMY}
    daily = choose_orders({"3rd": ["04/03/2024"], "13th": ["04/13/2024"]}, "day", None)
    assert daily.by_file == {"3rd": MDY, "13th": MDY} and "'04/03/2024' in 3rd was read month first" in daily.note
    with pytest.raises(UserError, match="'05/06/2024' in new could be 6 May 2024 or 5 June 2024: give --date-order"):
        choose_orders(both | {"new": ["05/06/2024"]}, "day", None)


def test_a_date_that_reads_alike_in_both_orders_needs_no_choice():
    assert choose_orders({"a": ["05/05/2024", "2024-03-04"]}, "day", None).note is None


def test_mixed_orders_are_refused_unless_one_is_given():
    mixed = {"a": ["13/04/2024", "04/13/2024"]}
    with pytest.raises(UserError, match="different orders, as in '13/04/2024' and '04/13/2024'"):
        choose_orders(mixed, "day", None)
    assert choose_orders(mixed, "day", "dmy") == ({"a": DMY}, "04/13/2024", None)
