"""The shape of a sheet's table: its width, and which of its columns hold numbers."""

from collections import Counter, defaultdict

from sgdviz.data.cells import Cell, fold, is_gap, is_undetected, number
from sgdviz.data.names import axis_of
from sgdviz.data.sources import Row

SAMPLE = 200  # rows that are looked at to tell what a column holds


def spread(rows: list[Row]) -> list[Row]:
    return rows[:: len(rows) // SAMPLE + 1]


def is_word(cell: Cell) -> bool:
    return not (number(cell) or is_gap(cell) or is_undetected(cell))


def used_width(row: Row) -> int:
    return max(at for at, cell in enumerate(row.cells, start=1) if cell != "")


class Shape:
    """Which columns hold numbers, and in what unit."""

    def __init__(self, rows: list[Row], spaced: bool, fewest_columns: int) -> None:
        """Where spaces part the cells, every sentence with a number in it looks like a row."""
        self.spaced = spaced
        sample = [row for row in spread(rows) if any(map(number, row.cells))]
        votes: dict[int, float] = defaultdict(float)
        for row in sample:
            share = sum(1 for cell in row.cells if number(cell)) / len(row.cells)
            votes[len(row.cells)] += share**2 if spaced else 1
        self.width = max(
            votes, key=lambda width: (width >= fewest_columns, votes[width], width), default=0
        )
        if spaced:
            sample = [row for row in sample if len(row.cells) == self.width]
        self.units: dict[int, str] = {}
        for index in range(self.width):
            cells = [row.cells[index] for row in sample if index < len(row.cells)]
            units = Counter(found.unit for found in map(number, cells) if found)
            words = [fold(cell) for cell in cells if is_word(cell)]
            if units.total() > len(words) or (units.total() > 1 and len(set(words)) == 1):
                self.units[index] = units.most_common(1)[0][0]

    def cells(self, row: Row) -> list[Cell]:
        return [row.cells[index] for index in self.units if index < len(row.cells)]

    def numbers(self, row: Row) -> int:
        pairs = zip(map(number, self.cells(row)), self.units.values(), strict=False)
        return sum(found is not None and found.unit == unit for found, unit in pairs)

    def words(self, row: Row) -> int:
        return sum(map(is_word, self.cells(row)))

    def is_data(self, row: Row) -> bool:
        if self.spaced and len(row.cells) != self.width:
            return False
        return self.numbers(row) >= max(min(len(self.units), 2), self.words(row) + 1)

    def is_heading(self, row: Row) -> bool:
        """Whether words stand where the body has numbers."""
        words = self.words(row)
        numbers = self.numbers(row)
        named = any(axis_of(cell) for cell in self.cells(row) if isinstance(cell, str))
        if len(row.cells) < min(self.width, 2) or not words:
            return False
        if self.spaced and len(row.cells) != self.width and any(map(number, row.cells)):
            return False  # a sentence
        return (named and numbers > 0) or (words > numbers and 2 * words >= len(self.units))
