"""Dates as people spell them.

Lenient parsers make a date of almost anything: dateutil reads "March 5-7, 2024" as a day in 2007. Here every number
in the text must be part of one date and one time, or else there is no date.
"""

import functools
import re
import unicodedata
from datetime import UTC, date, datetime, timedelta

from cltc_spark.settings import DATE_ORDERS

Readings = tuple[datetime | None, ...]  # one for each of DATE_ORDERS

_LONGEST = 100  # characters
_NUMBER = re.compile(r"(-?[0-9]+)(\.[0-9]+)?")
_COMPACT = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by digits
_UNIX_UNITS = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 15: 10**6, 16: 10**6, 18: 10**9, 19: 10**9}  # in a second, by digits
_UNIX_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)

_MORNING, _AFTERNOON = r"a\.?m\b\.?|上午|早上|早晨|凌晨", r"p\.?m\b\.?|下午|中午|傍晚|晚上"
_TIME = re.compile(
    rf"(?P<before>{_MORNING}|{_AFTERNOON})? ?(?<![\d+])(?P<hour>\d\d?)"
    rf"(?:[:时時点點](?P<minute>\d\d?|半)?分?(?::?(?P<second>\d\d?(?:\.\d+)?)秒?)?(?!\d)|(?= ?[ap]\.?m\b))"
    rf" ?(?P<after>{_MORNING}|{_AFTERNOON})?"
    r"(?:[ (]*(?:gmt|utc)? ?(?P<sign>[+-])(?P<zone_hours>\d\d?)(?::?(?P<zone_minutes>\d\d))?(?![\d-]))?",
    re.ASCII,
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NAME = re.compile("|".join(rf"\b({name}|{name[:3]}|{name[:4]})(?![a-z])" for name in _MONTHS))
_THREE_NUMBERS = re.compile(r"(\d+) ?([/.-]| ) ?(\d+) ?\2 ?(\d+)", re.ASCII)
_YEAR_AND_MONTH = re.compile(r"(\d{4})[/.-](\d\d?)|(\d\d?)[/.-](\d{4})", re.ASCII)
_CHINESE_DATE = re.compile(r"(民[国國]|平成|令和|昭和)? ?(\d+) ?年 ?(?:(\d+) ?月 ?(\d+)?|$)", re.ASCII)
_CHINESE_WEEKDAY = re.compile(r"(星期|周|週)[一二三四五六日天]")
_CHINESE_NUMERAL = re.compile(r"[〇○零一二三四五六七八九十廿卅]+(?=[年月日号號时時点點分])")
_CHINESE_DIGITS = str.maketrans(dict(zip("〇○零一二三四五六七八九廿卅", [*"000123456789", "2十", "3十"], strict=True)))


@functools.lru_cache(1 << 14)
def read_date(text: str) -> Readings:
    """What the text means under each order of day, month and year: None where it is no date.

    The readings differ only for a date such as 03/04/2024. A time with an offset is given in UTC.
    """
    text = unicodedata.normalize("NFKC", text).strip() if len(text) <= _LONGEST else ""
    if (number := _NUMBER.fullmatch(text)) and not _YEAR_AND_MONTH.fullmatch(text):
        return (_from_number(number[1], float(number[2] or 0)),) * len(DATE_ORDERS)
    try:
        moment = datetime.fromisoformat(text)
        return (moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment,) * len(DATE_ORDERS)
    except (ValueError, OverflowError):
        text = _CHINESE_NUMERAL.sub(_in_digits, _CHINESE_WEEKDAY.sub(" ", text.lower()))
    time = _TIME.search(text)
    day_text = f"{text[: time.start()]} {text[time.end() :]}".strip() if time else text
    return tuple(_moment(day_text, order, time) for order in DATE_ORDERS)


def _moment(day_text: str, order: str, time: re.Match[str] | None) -> datetime | None:
    try:
        return datetime(*_year_month_day(day_text, order)) + (_since_midnight(time) if time else timedelta())
    except (ValueError, OverflowError):
        return None


def _year_month_day(text: str, order: str) -> tuple[int, int, int]:
    """Raises a ValueError unless the text's numbers make one date. A missing month or day is the first."""
    numbers = re.findall(r"\d+", text)
    if (found := _CHINESE_DATE.search(text)) and len(numbers) == sum(map(bool, found.group(2, 3, 4))):
        era, year, month, day = found.groups()
        if era in ("民国", "民國") or (not era and len(year) == 3):  # Taiwan counts its years from 1912
            return 1911 + int(year), int(month or 1), int(day or 1)
        if not era and (month or len(year) == 4):
            return _year(year), int(month or 1), int(day or 1)
    elif (found := _MONTH_NAME.search(text)) and found.lastindex:
        if len(numbers) == 1 and len(numbers[0]) == 4:
            return int(numbers[0]), found.lastindex, 1
        day, year = sorted(numbers, key=lambda number: len(number) == 4)
        return _year(year), found.lastindex, int(day)
    elif (found := _THREE_NUMBERS.search(text)) and len(numbers) == 3:
        part = dict(zip("ymd" if len(numbers[0]) == 4 else order, numbers, strict=True))
        return _year(part["y"]), int(part["m"]), int(part["d"])
    elif found := _YEAR_AND_MONTH.fullmatch(text):
        return int(found[1] or found[4]), int(found[2] or found[3]), 1
    raise ValueError(text)


def _year(digits: str) -> int:
    """Two digits stand for a year from 1969 to the next one, so the 31 of 31/04/24 cannot pass for a year."""
    if len(digits) == 4:
        return int(digits)
    year = datetime.strptime(digits, "%y").year
    if year > date.today().year + 1:
        raise ValueError(digits)
    return year


def _since_midnight(time: re.Match[str]) -> timedelta:
    """In UTC if the time has an offset. A zone's name is ignored: CST is both Chinese and American."""
    hour, minute = int(time["hour"]), 30 if time["minute"] == "半" else int(time["minute"] or 0)
    if hour > 24 or minute > 59:
        raise ValueError(time[0])
    half = time["before"] or time["after"]
    if half and re.fullmatch(_MORNING, half):
        hour %= 12
    elif half == "晚上" and hour == 12:  # the midnight that ends the day
        hour = 24
    elif half and not (half == "中午" and hour == 11):
        hour = hour % 12 + 12
    offset = timedelta(hours=int(time["zone_hours"] or 0), minutes=int(time["zone_minutes"] or 0))
    local = timedelta(hours=hour, minutes=minute, seconds=float(time["second"] or 0))
    return local + offset if time["sign"] == "-" else local - offset


def _from_number(digits: str, fraction: float) -> datetime | None:
    """Such as 20240305, Excel's 45356, or Unix time in seconds or finer."""
    if digits.startswith("-"):
        return None
    if len(digits) == 5:
        return _EXCEL_EPOCH + timedelta(int(digits), round(fraction * 86400))
    if unit := _UNIX_UNITS.get(len(digits)):
        moment = _UNIX_EPOCH + timedelta(microseconds=int(digits) * 10**6 // unit + round(fraction * 10**6 / unit))
        # As Unix time, 2024030514 would be in 2034, and 202403051430 in 1976.
        if moment.year <= date.today().year + 1 and not (len(digits) == 12 and digits.startswith(("19", "20"))):
            return moment
    if len(digits) not in _COMPACT or fraction or not digits.startswith(("19", "20")):
        return None
    try:
        return datetime.strptime(digits, _COMPACT[len(digits)])
    except ValueError:
        return None


def _in_digits(numeral: re.Match[str]) -> str:
    """二〇二四 is 2024, and 二十五 is 25."""
    digits = numeral[0].translate(_CHINESE_DIGITS)
    return re.sub(r"(\d)?十(\d)?", lambda tens: f"{tens[1] or 1}{tens[2] or 0}", digits)
