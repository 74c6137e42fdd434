"""What a plot's series are called, and which of those names go in its legend."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.ui.canvas import Canvas
from sgdviz.ui.curve_names import CurveName, name_curves
from sgdviz.ui.overlays import Text
from sgdviz.ui.pins import Pin, Pins, main_measurements
from sgdviz.ui.redraw import same_value
from sgdviz.ui.series import Curve, Series, Spans
from sgdviz.ui.theme import MEASURED


@dataclass(frozen=True)
class Entry:
    """A series under the name that it is shown by."""

    series: Series
    label: str
    switched_off: bool = False
    pin: int | None = None  # the index of the pin that it stands for
    bold: bool = False

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        self.series.swatch(painter, box)


def entries(canvas: Canvas, pins: Pins) -> list[Entry]:
    """Hidden series stay, dimmed, so that a click can bring them back. A slide leaves them out."""
    lists_hidden = not (canvas.teaching or canvas.clean or canvas.printing)
    by_label: dict[str, Series] = {}
    for series in canvas.series:
        listed = series.present() or (lists_hidden and series.available())
        earlier = by_label.get(series.label)
        if series.label and listed and not (earlier and earlier.present() and series.switched_off):
            by_label[series.label] = series
    pinned = [entry for pin in pins.shown for entry in _pin_entries(canvas, pins, pin)]
    main = _counterpart(canvas, pinned[0].series) if pinned and canvas.teaching else None
    live = [
        Entry(series, canvas.worded(label), series.switched_off)
        for label, series in by_label.items()
        if not (main and label == main.label)
    ]
    if main:
        live.insert(0, Entry(main, _joined("now", pins.live_name), bold=True))
    return live + pinned


def _counterpart(canvas: Canvas, copy: Series) -> Series | None:
    """The live series to call "now": the pinned one, unless its label tells it from a rival."""
    live = copy.follows
    if live is None or not live.present():
        return None
    labelled = [series for series in canvas.series if series.label and series.present()]
    rivals = [s for s in labelled if s.role in MEASURED and s.role != live.role and not s.theory]
    rivals += [s for s in main_measurements(canvas) if s in labelled and s.label != live.label]
    return None if rivals else live


def _pin_entries(canvas: Canvas, pins: Pins, pin: Pin) -> list[Entry]:
    copies = [copy for copy in pin.copies if copy.present()]
    if not copies or pin.index >= len(pins.names):
        return []
    name = pins.names[pin.index]
    if not canvas.teaching:
        return [Entry(copies[0], name or "pinned", pin=pin.index)]
    copies = [c for c in copies if c.follows and not same_value(c.data, c.follows.data)]
    if not copies:  # they all lie unseen under the live series
        return []
    curves = {
        copy.follows.label: copy
        for copy in copies
        if _is_line(copy) and not copy.theory and copy.follows and copy.follows.label
    }
    if len(curves) == 2 and len(pins.shown) == 1:  # such as training and held out
        return [
            Entry(copy, _joined("before", f"{label}, {name}" if name else label), pin=pin.index)
            for label, copy in curves.items()
        ]
    return [Entry(copies[0], _joined("before", name), pin=pin.index)]


def _joined(when: str, name: str) -> str:
    return f"{when}: {name}" if name else when


def _is_line(series: Series) -> bool:
    return isinstance(series, Curve) and not isinstance(series, Spans)


def name_in_place(
    canvas: Canvas, pins: Pins, listed: Sequence[Entry], covered: Sequence[QRectF]
) -> list[Entry]:
    """Name the curves where they lie, and return the entries that are left for the legend."""
    drawn = [series for series in (*canvas.series, *pins.copies()) if series.present()]
    written = {s.text for s in drawn if isinstance(s, Text) and s.box}
    names = []
    for entry in listed:
        namesakes = [s for s in drawn if s.label and s.label == entry.series.label]
        lines = [s for s in (entry.series, *namesakes) if isinstance(s, Curve) and _is_line(s)]
        if lines and entry.label not in written and not entry.series.stays_in_legend:
            names.append(CurveName(lines[0], entry.label, entry.bold))
    names.sort(key=lambda name: (not name.bold, name.curve.weight == "thin", name.curve.theory))
    written |= {name.text for name in name_curves(canvas, names, drawn, covered)}
    return [entry for entry in listed if entry.label not in written]
