"""Dates as tables write them, each read as a year and a fraction."""

import re
from calendar import isleap
from datetime import datetime, timedelta
from typing import NamedTuple

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_TIME = r"(?P<h>\d\d?)[:.](?P<m>\d\d)(?:[:.](?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_ZONE = r" ?(?:z|utc|gmt|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?"
_CLOCK = re.compile(_TIME + _ZONE, re.ASCII)
_WITH_TIME = re.compile(r"(?P<date>.*?\d)(?:t|,? )(?P<time>\d\d?:\d\d.*)", re.ASCII)
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)", re.ASCII)
_UNAMBIGUOUS = [
    _YEAR_FIRST,
    re.compile(r"(?P<year>[12]\d{3})(?:-|/|m)(?P<month>\d\d)", re.ASCII),
    re.compile(r"(?P<year>[12]\d{3})[-/ ](?P<month>[a-z]{3,9})(?:[-/ ](?P<day>\d\d?))?", re.ASCII),
    re.compile(r"(?P<month>\d\d?)[-/](?P<year>(?:1[89]|20)\d\d)", re.ASCII),
    re.compile(r"(?P<day>\d\d?)[-/ ]?(?P<month>[a-z]{3,9})[-/ ]?(?P<year>\d{4}|\d\d)", re.ASCII),
    re.compile(r"(?P<month>[a-z]{3,9})\.?[- ](?:(?P<day>\d\d?),? )?(?P<year>\d{4})", re.ASCII),
]
_QUARTER = re.compile(r"(\d{4})[- ]?q([1-4])", re.ASCII)
_COMPACT = re.compile(r"(1[5-9]\d\d|2[01]\d\d)(\d\d)(\d\d)?(\d\d)?(\d\d)?(\d\d)?", re.ASCII)


class Date(NamedTuple):
    """03/04/2021 has two readings. 13/04/2021 has one, and 2021-04-03 has the same one twice."""

    day_first: datetime | None
    month_first: datetime | None
    short_year: bool = False


def as_year(moment: datetime) -> float:
    length = timedelta(366 if isleap(moment.year) else 365)
    return moment.year + (moment - datetime(moment.year, 1, 1)) / length


def read_date(word: str) -> Date | None:
    """From text in lower case, with or without a time of day."""
    time: timedelta | None = timedelta()
    if timed := _WITH_TIME.fullmatch(word):
        word = timed["date"]
        time = time_of_day(timed["time"])
    if time is None:
        return None
    if match := _YEAR_LAST.fullmatch(word):
        first, _, second, year = match.groups()
        day_first = _moment(year, second, first, time)
        month_first = _moment(year, first, second, time)
        return Date(day_first, month_first, len(year) == 2) if day_first or month_first else None
    if quarter := _QUARTER.fullmatch(word):
        word = f"{quarter[1]}-{3 * int(quarter[2]) - 2:02}"
    for spelling in _UNAMBIGUOUS:
        if match := spelling.fullmatch(word):
            moment = _moment(match["year"], match["month"], match.groupdict().get("day"), time)
            return Date(moment, moment, len(match["year"]) == 2) if moment else None
    return None


def read_compact(digits: str) -> datetime | None:
    """202012, 20201231, or that with hours, minutes and seconds after it."""
    match = _COMPACT.fullmatch(digits)
    if not match:
        return None
    year, month, day, hours, minutes, seconds = match.groups()
    time = time_of_day(f"{hours or '00'}:{minutes or '00'}:{seconds or '00'}")
    return None if time is None else _moment(year, month, day, time)


def time_of_day(word: str) -> timedelta | None:
    """The time since midnight, which is at Greenwich if the text gives an offset."""
    match = _CLOCK.fullmatch(word)
    if not match or (":" not in word and match["s"] is None):  # 12.30 is a number
        return None
    hours = int(match["h"])
    if hours > (12 if match["half"] else 24) or int(match["m"]) > 59:
        return None
    if match["half"]:
        hours = hours % 12 + (12 if match["half"] == "pm" else 0)
    time = timedelta(hours=hours, minutes=int(match["m"]), seconds=float(match["s"] or 0))
    if match["zone"]:
        offset = timedelta(hours=abs(int(match["zone"])), minutes=int(match["zone_minutes"] or 0))
        time += offset if match["zone"].startswith("-") else -offset
    return time


def _moment(year: str, month: str, day: str | None, time: timedelta) -> datetime | None:
    if month.isdigit():
        months = [int(month)]
    else:
        months = [at for at, name in enumerate(_MONTHS, start=1) if name.startswith(month)]
    century = 0
    if len(year) == 2:
        century = 1900 if int(year) >= 69 else 2000
    try:
        return datetime(century + int(year), months[0], int(day or 1)) + time
    except (ValueError, IndexError, OverflowError):
        return None
