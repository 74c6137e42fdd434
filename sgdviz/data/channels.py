"""A user's own signals: one or two columns of a table, or channels of a sound file.

They are kept as text for a scene. Its first line is the sample rate, or 0 for a table, and the
number of channels. The rest is Base64: FLAC for sound, and compressed exact numbers for a table.
"""

import base64
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from sgdviz.data.cells import Cell, fold, number
from sgdviz.data.columns import NO_CODE, read_column
from sgdviz.data.names import find_column, is_counter, is_time, listed
from sgdviz.data.sound import MOST_SAMPLES, Sound, decode_sound, flac_bytes, is_sound, read_sound
from sgdviz.data.table import Table, read_table
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

FEWEST_SAMPLES = 8

_SMALLEST, _LARGEST = 1e-20, 1e20  # of a signal's peak
_SHIFT = "Leaving it out would shift every later sample in the delay line."


@dataclass(frozen=True, eq=False)
class Channels:
    """The input and the desired signal, or a single signal to predict."""

    values: Array  # (1 or 2, samples)
    rate: int  # 0 for a table

    def text(self) -> str:
        if self.rate:
            content = flac_bytes(self.values)
        else:
            content = zlib.compress(self.values.astype("<f8").tobytes())
        return f"{self.rate} {len(self.values)}\n{base64.encodebytes(content).decode()}"


@lru_cache(maxsize=2)
def read_channels(text: str) -> Channels:
    """The reverse of `Channels.text`."""
    first, _, rest = text.partition("\n")
    try:
        rate, count = map(int, first.split())
        content = base64.b64decode(rest)
        if rate:
            values = decode_sound(content, "The recording").channels
        else:
            unpacker = zlib.decompressobj()
            values = np.frombuffer(unpacker.decompress(content, 16 * MOST_SAMPLES), "<f8")
            values = values.reshape(count, -1) if unpacker.eof else np.empty((0, 0))
        whole = len(values) == count in (1, 2) and 0 <= rate < 10**7 and np.isfinite(values).all()
    except (ValueError, zlib.error):
        whole = False
    if not whole:
        raise InputError("The saved recording is damaged. Import its file again.", "imported")
    for signal in values:
        _check_signal(signal, "The saved signal")
    return Channels(values, rate)


def _check_signal(signal: Array, name: str) -> None:
    if len(signal) < FEWEST_SAMPLES:
        raise InputError(f"{name} has fewer than {FEWEST_SAMPLES} samples, too few to learn from.")
    if not signal.any():
        raise InputError(f"{name} is silent: every sample is 0, so there is nothing to learn.")
    if signal.min() == signal.max():
        raise InputError(f"{name} is the constant {signal[0]:g}, so there is nothing to learn.")
    if not _SMALLEST <= np.abs(signal).max() <= _LARGEST:
        raise InputError(f"{name} must peak between 1e-20 and 1e20. Give it in other units.")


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

    def choose(self, input: str, desired: str) -> tuple[str, str]:
        """The full names of the input and the desired signal. With no input, it is predicted."""
        if not (input or desired):
            if len(self.signals) > 2:
                raise InputError(
                    f"{self.source} does not say which signal is which. Set input and desired, "
                    f"or desired alone to predict it, from: {listed(self.signals)}.",
                    "desired",
                )
            return self.signals[0] if len(self.signals) == 2 else "", self.signals[-1]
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
            _check_signal(signal, f"{self.title(name)} of {self.source}")
        return found


def _is_clock(table: Table, index: int) -> bool:
    """Whether a column is named as a time or a row count, or starts by rising in equal steps."""
    name = table.names[index]
    if is_time(name) or is_counter(name):
        return True
    steps = np.diff([_plain_number(row.cells[index]) for row in table.rows[:50]])
    return bool(len(steps) and steps[0] > 0 and np.allclose(steps, steps[0], 1e-3, 0))


def _likely_signals(table: Table) -> tuple[str, ...]:
    """The columns of numbers, without a clock if there are others."""
    signals = [index for index in table.numeric if not _is_clock(table, index)]
    return tuple(table.names[index] for index in signals or table.numeric)


def _check_clock(table: Table, index: int, length: int) -> None:
    """Rows that were never written show as a rare jump. Common ones are rounding, or weekends."""
    steps = np.diff([_plain_number(row.cells[index]) for row in table.rows[:length]])
    if not (len(steps) and (steps > 0).all()):
        return
    jumps = steps > 1.75 * np.median(steps)
    if 0 < jumps.mean() < 0.1:
        line = table.rows[int(jumps.argmax()) + 1].line
        raise InputError(
            f"{table.sheet.source} has a gap before line {line}, where '{table.names[index]}' "
            "jumps. To treat the rows as evenly spaced anyway, set missing to none."
        )


def _plain_number(cell: Cell) -> float:
    found = number(cell)
    return found.value() if found else np.nan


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
        if index not in places and fold(missing) != NO_CODE and _is_clock(table, index):
            _check_clock(table, index, lengths[0])
    return np.array([column.values[: lengths[0]] for column in columns])
