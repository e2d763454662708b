"""Dates as people spell them."""

import functools
import re
import unicodedata
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from cltc_spark.settings import DATE_ORDERS

Readings = tuple[datetime | None, ...]  # one for each of DATE_ORDERS

_NUMBER = re.compile(r"([0-9]+)(\.[0-9]+)?")
_THREE_NUMBERS = re.compile(r"(?<!\d)(?<!\d[:/.-])(\d{4}|\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
_CHINESE_DATE = re.compile(r"([0-9]{4}|[0-9]{2}) ?年 ?(?:(\d\d?) ?月 ?(?:(\d\d?) ?[日号號]?)?)?")
_CHINESE_TIME = re.compile(r"(上午|凌晨|中午|下午|晚上)? ?(\d\d?)[:时時点點](\d\d?)?[:分]?(\d\d?)?秒?")
_CHINESE_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
# Weekdays, a zone's name in brackets, and the "GMT" of "GMT+8", for which dateutil would turn the sign round.
_NOISE = re.compile(r"(星期|周|週)[一二三四五六日天]|\(.*?\)|(GMT|UTC)(?=[+-])")
_COMPACT = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by digits
_UNIX_UNITS = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 15: 10**6, 16: 10**6, 18: 10**9, 19: 10**9}  # in a second, by digits
_UNIX_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
_NO_YEAR = datetime(4, 1, 1)  # a leap year that no document has
_LONGEST = 100  # characters


@functools.lru_cache(1 << 14)
def read_date(text: str) -> Readings:
    """What the text means under each order of day, month and year: None where it is no date.

    The readings differ only for a date such as 03/04/2024. A time with an offset is given in UTC.
    """
    text = unicodedata.normalize("NFKC", text).strip() if len(text) <= _LONGEST else ""
    if number := _NUMBER.fullmatch(text):
        return (_from_number(number[1], float(number[2] or 0)),) * len(DATE_ORDERS)
    try:
        return (_in_utc(datetime.fromisoformat(text)),) * len(DATE_ORDERS)
    except (ValueError, OverflowError):
        text = _from_chinese(_NOISE.sub(" ", text))
    found = _THREE_NUMBERS.search(text)
    if found is None:
        return (_parsed(text),) * len(DATE_ORDERS)
    rest = f"{text[: found.start()]} {text[found.end() :].removeprefix('T')}"
    days = [_day(found.group(1, 3, 4), "ymd" if len(found[1]) == 4 else order) for order in DATE_ORDERS]
    # The day stands even if the rest is no time, as in "Posted 2024-03-05".
    moments = {day: _parsed(f"{day} {rest}") or datetime(day.year, day.month, day.day) for day in {*days} if day}
    return tuple(moments[day] if day else None for day in days)


def _day(numbers: tuple[str, ...], order: str) -> date | None:
    part = dict(zip(order, numbers, strict=True))
    try:
        return date(_year(part["y"]), int(part["m"]), int(part["d"]))
    except ValueError:
        return None


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _from_number(digits: str, fraction: float) -> datetime | None:
    """Such as 20240305, Excel's 45356, or Unix time in seconds or finer."""
    if len(digits) == 5:
        return _EXCEL_EPOCH + timedelta(int(digits), round(fraction * 86400))
    if unit := _UNIX_UNITS.get(len(digits)):
        moment = _UNIX_EPOCH + timedelta(microseconds=int(digits) * 10**6 // unit + round(fraction * 10**6 / unit))
        # 2024030514 would be in 2034, and 202403051430 in 1976: both are calendar digits.
        if moment.year <= date.today().year + 1 and not (len(digits) == 12 and digits.startswith(("19", "20"))):
            return moment
    if len(digits) not in _COMPACT or fraction or not digits.startswith(("19", "20")):
        return None
    try:
        return datetime.strptime(digits, _COMPACT[len(digits)])
    except ValueError:
        return None


def _from_chinese(text: str) -> str:
    """二〇二四年三月五日 and 2024年3月5日下午2点 become 2024-3-5 and 2024-3-5 14:0:0."""
    if text.isascii():
        return text
    text = text.translate(_CHINESE_DIGITS)
    text = re.sub(r"(\d)?十(\d)?", lambda tens: f"{tens[1] or 1}{tens[2] or 0}", text)
    text = _CHINESE_DATE.sub(lambda found: f" {_year(found[1]):04}-{found[2] or 1}-{found[3] or 1} ", text)

    def clock(found: re.Match[str]) -> str:
        hour = int(found[2])
        if found[1] in ("上午", "凌晨"):
            hour %= 12
        elif found[1] in ("下午", "晚上") or (found[1] == "中午" and hour < 11):
            hour = hour % 12 + 12
        return f" {hour}:{found[3] or 0}:{found[4] or 0}"

    return _CHINESE_TIME.sub(clock, text, count=1)


def _parsed(text: str) -> datetime | None:
    try:
        # A zone's name is ignored: CST is both Chinese and American.
        moment = parser.parse(text, default=_NO_YEAR, tzinfos=lambda name, offset: offset)
        return None if moment.year == _NO_YEAR.year else _in_utc(moment)
    except (ValueError, ArithmeticError):
        return None


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
