"""Reading a whole column as dates, where the other rows settle what one cell leaves open."""

from datetime import MAXYEAR, MINYEAR, datetime, timedelta

from sgdviz.data.cells import DATE, fold, is_gap, text
from sgdviz.data.dates import Date, as_year, read_compact, read_date, time_of_day
from sgdviz.data.names import is_time
from sgdviz.data.table import Table
from sgdviz.errors import InputError

_MOSTLY = 0.9  # the share of a column that must be dates, or times, for it to be read as such


def has_compact_dates(table: Table, index: int) -> bool:
    """Numbers such as 20201231. One such as 202012 might be anything, so it needs more to show."""
    words = [text(cell) for cell in table.sample(index) if not is_gap(cell)]
    dates = [word for word in words if read_compact(word)]
    if not dates or len(dates) < _MOSTLY * len(words) or len({len(word) for word in dates}) > 1:
        return False
    if is_time(table.names[index]):
        return True
    return len(dates) > 2 if len(dates[0]) > 6 else len(set(dates)) > 12


def read_dates(table: Table, index: int, order: str, notes: list[str]) -> list[float | None]:
    """Each row's date as a year. `order` is `auto`, `day_first` or `month_first`."""
    name = table.names[index]
    words = [fold(cell) for cell in table.column(index)]
    if table.numeric.get(index) == DATE:
        dates = [read_date(word) for word in words]
        moments = _in_order(table, index, dates, order, notes)
        if any(date and date.short_year for date in dates):
            notes.append(f"Years of two digits in {name} are taken as 1969 to 2068.")
    else:
        moments = [read_compact(word) for word in words]
        notes.append(f"The numbers in {name} are dates, unless you set dates to none.")
    notes.append(f"The dates in {name} are read as years.")
    times = _times_beside(table, index)
    if times:
        notes.append(f"The time of day is taken from {table.names[index + 1]}.")
    years: list[float | None] = []
    for at, moment in enumerate(moments):
        time = times[at] if times else timedelta()
        if moment is None or time is None or moment.year in (MINYEAR, MAXYEAR):
            years.append(None)  # databases write 0001-01-01 and 9999-12-31 for a gap
        else:
            years.append(as_year(moment + time))
    return years


def _in_order(
    table: Table, index: int, dates: list[Date | None], order: str, notes: list[str]
) -> list[datetime | None]:
    differing = [at for at, date in enumerate(dates) if date and date.day_first != date.month_first]
    if differing and order not in ("day_first", "month_first"):
        can_be_day_first = all(date.day_first for date in dates if date)
        can_be_month_first = all(date.month_first for date in dates if date)
        if can_be_day_first == can_be_month_first:
            row = table.rows[differing[0]]
            trouble = "could be day-first or month-first"
            if not can_be_day_first:
                trouble = "are day-first in some rows and month-first in others"
            raise InputError(
                f"The dates in '{table.names[index]}' {trouble}: line {row.line} has "
                f"'{text(row.cells[index]):.30}'. Set dates to day_first or month_first.",
                "dates",
            )
        order = "day_first" if can_be_day_first else "month_first"
        notes.append(f"The dates in {table.names[index]} are {order.replace('_', '-')}.")
    if order == "month_first":
        return [date.month_first if date else None for date in dates]
    return [date.day_first if date else None for date in dates]


def _times_beside(table: Table, index: int) -> list[timedelta | None]:
    """The next column, if it holds times of day and the dates have none of their own."""
    if index + 1 >= len(table.names) or any(":" in str(cell) for cell in table.sample(index)):
        return []
    sample = [time_of_day(fold(cell)) for cell in table.sample(index + 1)]
    if len(sample) - sample.count(None) < _MOSTLY * len(sample):
        return []
    return [time_of_day(fold(cell)) for cell in table.column(index + 1)]
