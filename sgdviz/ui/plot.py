"""A titled plot. Views make its series once, and then only set their data."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.ui import legend, reading
from sgdviz.ui.canvas import Aspect, Canvas, Range
from sgdviz.ui.colour_bar import ColourBar
from sgdviz.ui.hiding import hidden_series, toggled
from sgdviz.ui.hints import without_hints
from sgdviz.ui.names import named_parts
from sgdviz.ui.overlays import Handle, Image, Text
from sgdviz.ui.panel import Key, Panel
from sgdviz.ui.pins import Pins, take_pin
from sgdviz.ui.plot_mouse import PlotMouse
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.series import Band, Curve, Dash, Points, Series, Spans, Weight
from sgdviz.ui.theme import Theme


class Plot(Panel):
    """Series are drawn in the order made. Roles are the theme's colours.

    Series with the role `theory`, or `theory=True`, are dashed, and hidden until a lesson reveals
    them. Aspect `expand` widens the ranges to keep units square; `box` shrinks the plot instead.
    The ranges never follow the data: call `frame`.
    """

    clicked = Signal(float, float, object)  # with pyqtgraph's event, for its button and modifiers
    dragged = Signal(float, float, object)  # the event also has isStart and isFinish
    hovered = Signal(object)  # (x, y), or None on leaving
    range_changed = Signal()  # what `visible_range` last gave is no longer true
    options_wanted = Signal(object)  # the user has zoomed, switched a scale or hidden a series
    pin_menu_wanted = Signal(object)  # a pin's name was clicked, at this point of the screen
    why_wanted = Signal(str)  # a prediction was clicked: its `explanation`

    takes_drags = True  # if not, a left drag pans even though `dragged` has a listener

    def __init__(
        self,
        theme: Theme,
        title: str,
        x_label: str = "",
        y_label: str = "",
        *,
        log_x: bool = False,
        log_y: bool = False,
        aspect: Aspect = "free",
        axes: bool = True,
        takes_clicks: bool = False,
    ) -> None:
        self.canvas = Canvas(theme, (log_x, log_y), aspect, axes)
        super().__init__(theme, title, self.canvas)
        self.takes_clicks = takes_clicks  # if so, only a double click on the title enlarges it
        self.set_labels(x_label, y_label)
        self._range_given: tuple[Range, Range] | None = None
        self._colour_bars: list[ColourBar] = []
        self._close_ups: list[Plot] = []
        self._any_switched_off = False
        self._marks: Spans | None = None
        self._marked: tuple[tuple[int, ...], int] | None = None
        self.pinned = Pins(self.canvas)
        self._names_cache = RedrawCache()
        self._unplaced: list[legend.Entry] = []
        self.mouse = PlotMouse(self)
        self.canvas.laid_out.connect(self._list_keys)
        self.canvas.laid_out.connect(self._check_range)
        self.header.key_clicked.connect(self._key_clicked)

    def curve(
        self,
        role: str,
        label: str = "",
        weight: Weight = "bold",
        dash: Dash | None = None,
        opacity: float = 1.0,
        theory: bool | None = None,
    ) -> Curve:
        """Give noisy or many-part curves the `thin` weight."""
        return Curve(self.canvas, role, label, weight, dash, opacity, theory)

    def spans(
        self, role: str, label: str = "", weight: Weight = "medium", dash: Dash = "solid"
    ) -> Spans:
        return Spans(self.canvas, role, label, weight, dash)

    def band(
        self, role: str, label: str = "", opacity: float = 0.2, theory: bool | None = None
    ) -> Band:
        return Band(self.canvas, role, label, opacity, theory)

    def points(
        self,
        role: str,
        label: str = "",
        symbol: str = "o",
        size: float = 0.55,
        hollow: bool = False,
        opacity: float = 1.0,
        theory: bool | None = None,
    ) -> Points:
        """`size` is in ems."""
        return Points(self.canvas, role, label, symbol, size, hollow, opacity, theory)

    def image(self, colours: Array | None = None, smooth: bool = True) -> Image:
        return Image(self.canvas, colours, smooth)

    def text(
        self, role: str = "muted", anchor: tuple[float, float] = (0, 1), boxed: bool = False
    ) -> Text:
        """`anchor` is the part of the text put at the point: (0, 0) is its top left."""
        return Text(self.canvas, role, anchor, boxed)

    def handle(
        self, role: str, moved: Callable[[float, float], None], symbol: str = "o", size: float = 1.0
    ) -> Handle:
        return Handle(self.canvas, role, symbol, size, moved)

    def colour_bar(self, colours: Array, label: str = "") -> ColourBar:
        """It joins the legend once `show(low, high)` is called."""
        self._colour_bars.append(ColourBar(self.theme, colours, label))
        return self._colour_bars[-1]

    def add_close_up(self, plot: "Plot") -> None:
        """Its series count as this plot's, for their names and for hiding."""
        self._close_ups.append(plot)

    def all_series(self) -> list[Series]:
        """Shown or not, and those of the close-up too."""
        return [series for plot in (self, *self._close_ups) for series in plot.canvas.series]

    def named_series(self) -> dict[str, list[Series]]:
        """By the attribute that holds them, on this plot or else on its view."""
        holders: list[QWidget] = [self, *self._close_ups]
        ancestor = self.parentWidget()
        while ancestor is not None and not hasattr(holders[-1], "named_panels"):
            holders.append(ancestor)
            ancestor = ancestor.parentWidget()
        own = set(self.all_series())
        named = {
            name: [series for series in parts if series in own]
            for name, parts in named_parts(holders, Series).items()
        }
        return {name: parts for name, parts in named.items() if parts}

    def apply_hiding(self) -> None:
        """Call this after drawing, since labels and companions change with the frame."""
        options = self.canvas.options
        hiding = bool(options.hide) or options.only is not None
        if not (hiding or self._any_switched_off):
            return
        self._any_switched_off = hiding
        hidden = hidden_series(self.all_series(), self.named_series(), options)
        for series in self.all_series():
            if series.switched_off != (series in hidden):
                series.switched_off = series in hidden
                series.touch()

    def visible_range(self) -> tuple[Range, Range]:
        """The x and y on screen, in the data's units, after any zoom. Call `frame` first.

        A plot that has asked is drawn again whenever the answer changes.
        """
        self._range_given = self.canvas.visible_range()
        return self._range_given

    def followed_range(self) -> tuple[Range, Range] | None:
        """The visible range, if the drawing depends on it."""
        return self.canvas.visible_range() if self._range_given else None

    def _check_range(self) -> None:
        if self._range_given and self._range_given != self.canvas.visible_range():
            self._range_given = self.canvas.visible_range()
            self.range_changed.emit()

    def set_log(self, x: bool, y: bool) -> None:
        """The tab's own choice of scales, which the user's overrides."""
        self.canvas.set_own_log((x, y))

    def set_labels(self, x_label: str, y_label: str = "") -> None:
        self._names = (without_hints(x_label) or "x", without_hints(y_label) or "y")
        self.canvas.set_labels(x_label, y_label)

    def frame(self, x: Range | None = None, y: Range | None = None, ratio: float = 1.0) -> None:
        """Set the ranges. With an aspect, a unit of x is drawn as long as `ratio` units of y."""
        for index, ends in enumerate((x, y)):
            if ends is not None:
                self.canvas.set_range(index, *ends)
        if ratio != self.canvas.ratio:
            self.canvas.ratio = ratio
            self.canvas.touch(axes=True)

    def ticks(
        self, axis: int, named: Sequence[tuple[float, str]] | None, whole: bool = False
    ) -> None:
        """Name the ticks of axis 0 (x) or 1 (y), or keep the automatic ones to whole numbers."""
        wanted = None if named is None else list(named)
        if (wanted, whole) != (self.canvas.named[axis], self.canvas.whole[axis]):
            self.canvas.named[axis], self.canvas.whole[axis] = wanted, whole
            self.canvas.touch(axes=True)

    def time_axis(self, frame: Frame[Any, Any]) -> None:
        """Make x the run's steps, with its live changes marked."""
        self.frame(x=(1 if self.canvas.own_log[0] else 0, frame.span), ratio=self.canvas.ratio)
        self.ticks(0, None, whole=True)
        if self._marks is None:
            self._marks = self.spans("muted", weight="thin", dash="dot")
        if (frame.marks, frame.span) == self._marked:
            return
        self._marked = (frame.marks, frame.span)
        steps = np.array(frame.marks, float)
        # Of a crowd of changes, as from one drag, only the first and the last are marked.
        gap_before = np.diff(steps, prepend=-np.inf) > frame.span / 80
        gap_after = np.diff(steps, append=np.inf) > frame.span / 80
        self._marks.set(steps[gap_before | gap_after], -np.inf, 1e300)

    def pin(self, pinned: bool) -> None:
        """Keep what the plot shows now, in grey, or let it go. `View.set_pins` does much more."""
        self.pinned.taken = [take_pin(self.canvas, 0)] if pinned else []
        self.pinned.names = [""]
        self.pinned.update()

    def name_ghost(self, label: str) -> None:
        self.pinned.names = [label]
        self.canvas.touch()

    def conceal(self, concealed: bool) -> None:
        self.canvas.concealed = concealed
        for series in self.canvas.series:
            if series.theory:
                series.touch()
        self.pinned.update()

    def set_manner(self, teaching: bool, clean: bool) -> None:
        super().set_manner(teaching, clean)
        self.canvas.set_manner(teaching, clean)

    def series(self) -> list[Series]:
        """Those that show something now, and then the pins' copies."""
        return [each for each in (*self.canvas.series, *self.pinned.copies()) if each.present()]

    def _list_keys(self) -> None:
        canvas = self.canvas
        entries = legend.entries(canvas, self.pinned)
        for entry in entries:
            if entry.pin is not None:
                entry.series.label = entry.label
        coming = []
        if self.header.is_small:  # a close-up shares its host's legend
            entries = [e for e in entries if e.pin is None and not (e.bold or e.switched_off)]
        elif canvas.teaching and not self.isHidden():  # placing names is dear
            entries = self._name_in_place(entries)
        if canvas.concealed:
            hidden = [s for s in canvas.series if s.label and s.filled and not s.switched_off]
            if canvas.teaching:
                hidden = [series for series in hidden if not isinstance(series, Curve)]
            coming = [canvas.worded(series.label) for series in hidden]
            coming += [entry.label for entry in entries]
        bars = [bar for bar in self._colour_bars if bar.ends]
        self.header.set(self.title, [*entries, *bars], tuple(dict.fromkeys(coming)))

    def _name_in_place(self, entries: list[legend.Entry]) -> list[legend.Entry]:
        covered = [
            QRectF(self.canvas.mapFrom(self, plot.mapTo(self, QPointF())), plot.size()).adjusted(
                *np.array([-1, -1, 1, 1]) * self.theme.em
            )
            for plot in self._close_ups
            if plot.isVisibleTo(self)
        ]
        if self._names_cache.changed(self.canvas.revision, entries, covered):
            with np.errstate(all="ignore"):
                self._unplaced = legend.name_in_place(self.canvas, self.pinned, entries, covered)
        return self._unplaced

    def _key_clicked(self, key: Key) -> None:
        if not isinstance(key, legend.Entry):
            return
        if key.pin is not None:
            self.pin_menu_wanted.emit(
                self.header.mapToGlobal(self.header.key_box(key).bottomLeft())
            )
        else:
            named, options = self.named_series(), self.canvas.options
            self.options_wanted.emit(toggled(key.series, self.all_series(), named, options))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mouse.cancel_why()
        is_on_the_picture = self.canvas.geometry().contains(event.position().toPoint())
        if not (self.takes_clicks and is_on_the_picture):
            super().mouseDoubleClickEvent(event)

    def hint(self) -> str:
        where = " the title" if self.takes_clicks else ""
        menu = "Right-click the title" if self.takes_right_button else "Right-click"
        parts = (self.gesture_hint, self.mouse.hint(), f"Double-click{where} to enlarge.")
        return " ".join([*filter(None, parts), f"{menu} for more."])

    def reading(self, x: float, y: float) -> str:
        """The values of the labelled curves that pass near a point."""
        return reading.curve_values(self.canvas, self.series(), self._names, x, y)

    def coordinates(self, x: float, y: float) -> str:
        """Maps and planes say where the pointer is."""
        if self.canvas.aspect == "free" or not self.canvas.has_axes:
            return ""
        return reading.coordinates(self.canvas, self._names, x, y)


def decades(low: float, high: float, most: int = 10) -> Range:
    """Whole powers of ten around two positive values, so that a log axis seldom moves."""
    top = np.ceil(np.log10(high) - 1e-9) if 0 < high < np.inf else 0.0
    bottom = np.floor(np.log10(low) + 1e-9) if 0 < low < np.inf else top - most
    return float(10 ** np.clip(bottom, top - most, top - 1)), float(10**top)


def padded(*values: Any, share: float = 0.08) -> Range:
    """A range round all the finite values, rounded outwards so that it seldom moves."""
    flat = np.concatenate([np.ravel(value) for value in values]).astype(float)
    flat = np.clip(flat[np.isfinite(flat)], -1e150, 1e150)
    low, high = (flat.min(), flat.max()) if len(flat) else (0.0, 1.0)
    width = (high - low) or max(abs(high), 1.0)
    unit = 2.0 ** np.floor(np.log2(width / 8))
    return (
        float(np.floor((low - share * width) / unit) * unit),
        float(np.ceil((high + share * width) / unit) * unit),
    )
