"""Choosing one or two signals from the columns of a table, or from the channels of a sound file."""

from pathlib import Path

import numpy as np

from sgdviz.data.cells import fold
from sgdviz.data.channels import Channels, check_signal
from sgdviz.data.clocks import check_even, is_clock, is_ordered
from sgdviz.data.columns import NO_CODE, read_column
from sgdviz.data.names import find_column, listed
from sgdviz.data.sound import Sound, is_sound, read_sound
from sgdviz.data.table import Table, read_table
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

_SHIFT = "Leaving it out would shift every later sample in the delay line."


class SignalFile:
    """A file, or pasted text, whose signals have yet to be chosen."""

    def __init__(self, source: Path | str, sheet: str = "", lines: tuple[int, ...] = ()) -> None:
        self.content: Sound | Table
        if isinstance(source, Path) and is_sound(source):
            if sheet or lines:
                raise InputError(f"{source.name} is sound, so it has no sheet or lines.")
            self.content = read_sound(source)
            self.source = source.name
            self.names = tuple(str(at + 1) for at in range(len(self.content.channels)))
            self.signals = self.names
        else:
            self.content = read_table(source, sheet, lines, fewest_columns=1)
            self.source = self.content.sheet.source
            self.names = self.content.names
            self.signals = _likely_signals(self.content)

    def title(self, name: str) -> str:
        return f"Channel {name}" if isinstance(self.content, Sound) else f"Column '{name}'"

    def propose(self) -> tuple[str, str]:
        """The first signal as the input and the second as desired, unless their names disagree."""
        if not self.signals:
            raise InputError(
                f"{self.source} has no signal: its only numbers are times or row counts. To "
                f"predict such a column anyway, set desired from: {listed(self.names)}.",
                "desired",
            )
        if len(self.signals) == 1:
            return "", self.signals[0]
        first, second = self.signals[:2]
        if fold(first) in ("desired", "y") or fold(second) in ("input", "x"):
            return second, first
        return first, second

    def choose(self, input: str, desired: str) -> tuple[str, str]:
        """The full names of the input and the desired signal. With no input, it is predicted."""
        if not (input or desired):
            if len(self.signals) > 2:
                raise InputError(
                    f"{self.source} does not say which signal is which. Set input and desired, "
                    f"or desired alone to predict it, from: {listed(self.signals)}.",
                    "desired",
                )
            return self.propose()
        first = self._find(input, "input") if input else ""
        second = self._find(desired, "desired") if desired else first
        return "" if first == second else first, second

    def _find(self, wanted: str, setting: str) -> str:
        if isinstance(self.content, Table):
            return self.names[find_column(self.names, wanted, setting)]
        if wanted not in self.names:
            raise InputError(
                f"{setting} must be a channel of {self.source}, which has only "
                f"{listed(self.names)}, not '{wanted:.40}'.",
                setting,
            )
        return wanted

    def channels(self, input: str, desired: str, missing: str, decimal: str) -> Channels:
        """Takes the names that `choose` gave."""
        names = [name for name in (input, desired) if name]
        places = [self.names.index(name) for name in names]
        if isinstance(self.content, Sound):
            found = Channels(self.content.channels[places], self.content.rate)
        else:
            found = Channels(_columns(self.content, places, missing, decimal), 0)
        for name, signal in zip(names, found.values, strict=True):
            check_signal(signal, f"{self.title(name)} of {self.source}")
        return found


def _likely_signals(table: Table) -> tuple[str, ...]:
    """The columns that are not clocks, or else those that are clocks only by name."""
    signals = [index for index in table.numeric if not is_clock(table, index)]
    if not signals:
        signals = [index for index in table.numeric if not is_ordered(table, index)]
    return tuple(table.names[index] for index in signals)


def _columns(table: Table, places: list[int], missing: str, decimal: str) -> Array:
    source = table.sheet.source
    if table.skipped:
        raise InputError(f"{source} has a gap: a row with {next(iter(table.skipped))}. {_SHIFT}")
    columns = [read_column(table, at, "measure", missing, decimal) for at in places]
    present = [np.flatnonzero(np.isfinite(column.values)) for column in columns]
    lengths = [int(rows[-1]) + 1 if len(rows) else 0 for rows in present]
    for column, length in zip(columns, lengths, strict=True):
        for reason, rows in column.faults.items():
            is_padding = reason.endswith("is missing") and not rows[:length].any()
            if not is_padding:
                line = table.rows[int(rows.argmax())].line
                advice = " If it is a real value, set missing to none." if "code" in reason else ""
                raise InputError(f"{source} has a gap on line {line}: {reason}. {_SHIFT}{advice}")
    if len(set(lengths)) > 1:
        raise InputError(
            f"The signals in {source} have unequal lengths: '{columns[0].name}' has "
            f"{lengths[0]:,} values and '{columns[1].name}' has {lengths[1]:,}."
        )
    lines = np.array([row.line for row in table.rows[: lengths[0]]])
    spacing = np.diff(lines)
    if len(spacing) and spacing.max() > spacing.min():
        line = lines[np.argmax(spacing > spacing.min())] + spacing.min()
        raise InputError(f"{source} has a gap on line {line}, which holds no sample. {_SHIFT}")
    for index in table.numeric:
        if index not in places and fold(missing) != NO_CODE and is_clock(table, index):
            check_even(table, index, lengths[0])
    return np.array([column.values[: lengths[0]] for column in columns])
