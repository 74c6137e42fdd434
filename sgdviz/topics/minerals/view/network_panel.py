"""The live drawing of the network, with the buttons that reshape it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from sgdviz.engine.report import number
from sgdviz.topics.minerals.fields import ACTIVATION_NAMES, MOST_LAYERS, MOST_UNITS
from sgdviz.topics.minerals.picture import Wiring
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.view.map_plot import MineralsFrame, Unit
from sgdviz.topics.minerals.view.network_buttons import (
    CENTRE,
    Chip,
    fewer_layers,
    more_layers,
    next_activation,
    resized,
)
from sgdviz.topics.minerals.view.network_layout import (
    MOST_EDGES,
    Edge,
    NetworkLayout,
    paint_edges,
    paint_mark,
    paint_units,
)
from sgdviz.ui.edges import sign_marks
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme
from sgdviz.ui.value_box import ValueBox, read_number

REPAINT = 60  # milliseconds between paintings, which leaves the time to the map
BIAS = -1  # in place of an edge's source


class NetworkDrawing(QWidget):
    pointed = Signal()  # the unit under the mouse has changed

    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__()
        self.theme = theme
        self._edit = edit
        self.settings: MineralsSettings | None = None
        self.wiring: Wiring | None = None
        self.plan = NetworkLayout((1, 1), 0, 0, 1, 1, 1)
        self.unit: Unit | None = None
        self.edge: Edge | None = None
        self._focus: Unit | None = None  # the unit last pointed at
        self._editing: Edge | None = None
        self._mouse = QPointF()
        self._clean = False
        self._soon = QTimer(self, singleShot=True, interval=REPAINT)
        self._soon.timeout.connect(self._refresh)
        self.setMouseTracking(True)
        self.setAccessibleName("The network")

        def chip(text: str, name: str, **change: Callable[..., object]) -> Chip:
            return Chip(self, text, name, partial(edit, **change))

        self.fewer_layers = chip("−", "Remove the last hidden layer", hidden=fewer_layers)
        self.more_layers = chip("+", "Add a hidden layer", hidden=more_layers)
        self.fewer: list[Chip] = []
        self.more: list[Chip] = []
        self.kinds: list[Chip] = []
        for i in range(MOST_LAYERS):
            layer = f"layer {i + 2}"
            turn = partial(next_activation, i)
            narrower = partial(resized, i, -1)
            wider = partial(resized, i, 1)
            self.fewer.append(chip("−", f"Remove a unit from {layer}", hidden=narrower))
            self.more.append(chip("+", f"Add a unit to {layer}", hidden=wider))
            self.kinds.append(chip("tanh", f"Change the activation of {layer}", activation=turn))
        self.box = ValueBox(self)
        self.box.typed.connect(self._set_weight)

    def display(self, settings: MineralsSettings, wiring: Wiring) -> None:
        before = self.settings
        self.settings = settings
        self.wiring = wiring
        if before is None or before.architecture() != settings.architecture():
            self.unit = self.edge = self._focus = None
            self.box.cancel()
        if before is not settings:
            self._arrange()
            self.update()
        elif not self._soon.isActive():
            self._soon.start()

    def set_clean(self, clean: bool) -> None:
        """A clean drawing has no buttons to add or remove units and layers."""
        self._clean = clean
        self._arrange()
        self.update()

    def _body(self) -> QRect:
        """All that training changes, without the buttons above and below it."""
        plan = self.plan
        body = QRectF(0, plan.top, self.width(), plan.height).toRect()
        return body.adjusted(0, -2, 0, 1)

    def _refresh(self) -> None:
        self.update(self.rect() if self.tip() else self._body())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _narrow(self) -> bool:
        return self.plan.pitch < self.theme.px(4.6)

    def _name(self, activation: str) -> str:
        name = ACTIVATION_NAMES[activation]
        return f"{name[:3]}." if self._narrow() and len(name) > 4 else name

    def _arrange(self) -> None:
        if self.settings is None:
            return
        s = self.settings
        em = self.theme.em
        sizes = s.architecture().sizes
        longest = max(len(name) for name in s.input_labels())
        left = em * (1.5 if longest <= 3 else 2.8 if longest <= 6 else 4.2)
        width = max(self.width() - left - 2, 1)
        narrow = width / (len(sizes) - 0.3) < self.theme.px(4.6)
        top = em * (4.3 if narrow else 3.1)
        height = max(self.height() - top - 1.55 * em, 1)
        largest = max(4.6 * em, min(width, height) / (3.6 if self._clean else 5))
        self.plan = NetworkLayout(sizes, left, top, width, height, largest)
        apart, y = (0.73 * em, 1.9 * em) if narrow else (1.4 * em, 0.7 * em)
        for i in range(MOST_LAYERS):
            self.kinds[i].setVisible(i < len(s.hidden))
            for chip in (self.fewer[i], self.more[i]):
                chip.setVisible(i < len(s.hidden) and not self._clean)
        for chip in (self.fewer_layers, self.more_layers):
            chip.setVisible(not self._clean)
        for i, (units, activation) in enumerate(zip(s.hidden, s.activations(), strict=True)):
            x = self.plan.middle(i + 2)
            self.fewer[i].place(x - apart, y)
            self.more[i].place(x + apart, y)
            self.fewer[i].setEnabled(units > 1)
            self.more[i].setEnabled(units < MOST_UNITS)
            self.kinds[i].setText(self._name(activation))
            self.kinds[i].place(x, top - 1.1 * em, min(self.plan.pitch, 4.4 * em))
        self.fewer_layers.place(0.8 * em, self.height() - 0.7 * em)
        self.more_layers.place(2.2 * em, self.height() - 0.7 * em)
        self.fewer_layers.setEnabled(bool(s.hidden))
        self.more_layers.setEnabled(len(s.hidden) < MOST_LAYERS)

    def _value(self, edge: Edge) -> float:
        assert self.wiring is not None
        l, unit, source = edge
        return float(self.wiring.b[l][unit] if source == BIAS else self.wiring.W[l][unit, source])

    def _pointed_at(self) -> Edge | None:
        return (*self.unit, BIAS) if self.unit and self.unit[0] > 1 else self.edge

    def tip(self) -> str:
        edge = self._pointed_at()
        if edge is None or self.box.isVisible():
            return ""
        return (
            f"{'bias' if edge[2] == BIAS else 'weight'} {number(self._value(edge))}: click to set"
        )

    def _point(self, unit: Unit | None, edge: Edge | None) -> None:
        moved = unit != self.unit
        self.unit = unit
        self.edge = edge
        self._focus = unit or self._focus
        self.update()
        if moved:
            self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.wiring:
            at = self._mouse = event.position()
            unit = self.plan.unit_at(at)
            self._point(unit, None if unit else self.plan.edge_at(at, self.wiring, self._focus))

    def leaveEvent(self, event: QEvent) -> None:
        self._focus = None
        self._point(None, None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.finish()
        self.mouseMoveEvent(event)
        self._editing = self._pointed_at()
        if self._editing:
            place = self._beside_mouse(self.theme.px(6), self.theme.px(1.9))
            self.box.open(place, self._value(self._editing))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(self._editing is not None)  # or else the panel is enlarged

    def _set_weight(self, text: str) -> None:
        assert self._editing is not None and self.settings is not None
        l, unit, source = self._editing
        which = (self.settings.restarts()[self.settings.selected - 1], l, unit + 1, source + 1)
        self._edit(weight_edits=lambda s: (*s.weight_edits, (*which, read_number(text))))

    def _beside_mouse(self, width: float, height: float) -> QRectF:
        x = max(min(self._mouse.x() + 10, self.width() - width - 1), 0)
        return QRectF(x, max(self._mouse.y() - height - 8, 0), width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wiring is None or self.settings is None:
            return
        theme = self.theme
        plan = self.plan
        wiring = self.wiring
        with QPainter(self) as painter:
            paint_edges(painter, theme, plan, wiring, self._focus)
            if self.edge:
                painter.setPen(QPen(theme.colour("ink"), theme.stroke(2)))
                painter.drawLine(QLineF(*plan.lines(*self.edge)[0]))  # type: ignore[arg-type]
            paint_units(painter, theme, plan, wiring)
            for l, kind in enumerate(self.settings.activations(), start=2):
                for index in wiring.stuck[l].nonzero()[0].tolist():
                    paint_mark(painter, theme, plan.rect(l, index), kind == "relu")
            if self.unit:
                painter.setPen(QPen(theme.colour("ink"), theme.stroke(2)))
                painter.drawRect(plan.rect(*self.unit))
            self._paint_words(painter, self.settings)

    def _paint_words(self, painter: QPainter, s: MineralsSettings) -> None:
        theme = self.theme
        plan = self.plan
        em = self.theme.em
        painter.setFont(theme.font(0.92))
        painter.setPen(theme.colour("muted"))
        ends = ("in", "out") if self._narrow() else ("input", "output")
        widths = [str(units) for units in s.hidden]
        if self._clean and not self._narrow():
            widths = ["1 unit" if units == 1 else f"{units} units" for units in s.hidden]
        for l, text in enumerate((ends[0], *widths, ends[1]), start=1):
            painter.drawText(QRectF(plan.middle(l), 0.7 * em, 0, 0), CENTRE, text)
        last = QRectF(plan.middle(len(plan.sizes)), plan.top - 1.1 * em, 0, 0)
        painter.setFont(theme.font(0.88))
        painter.drawText(last, CENTRE, self._name(s.architecture().activations[-1]))
        painter.setFont(theme.font(0.92))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if not plan.block(1) and plan.boxes[1][0, 2] >= 0.8 * em:  # or the names would collide
            for index, name in enumerate(s.input_labels()):
                rect = plan.rect(1, index)
                box = QRectF(0, rect.center().y() - em, rect.left() - 0.3 * em, 2 * em)
                if s.predictors:
                    elide = Qt.TextElideMode.ElideRight
                    name = painter.fontMetrics().elidedText(name, elide, int(box.width()))
                painter.drawText(box, right | Qt.TextFlag.TextDontClip, name)
        count = len(s.hidden)
        words = f"{count or 'no'} hidden layer{'s' if count > 1 else ''}"
        if self.wiring and any(W.size > MOST_EDGES for W in self.wiring.W.values()):
            words += "; strongest edges only"
        foot = QRectF(
            0 if self._clean else 3.2 * em, self.height() - 1.4 * em, self.width(), 1.4 * em
        )
        painter.drawText(foot, Qt.AlignmentFlag.AlignVCenter, words)
        if tip := self.tip():
            box = self._beside_mouse(painter.fontMetrics().horizontalAdvance(tip) + em, 1.7 * em)
            painter.setPen(theme.colour("guide"))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(theme.colour("ink"))
            painter.drawText(box, CENTRE, tip)


@dataclass
class _StuckKey:
    theme: Theme
    label: str

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        square = QRectF(0, 0, self.theme.px(0.75), self.theme.px(0.75))
        square.moveCenter(box.center())
        paint_mark(painter, self.theme, square, self.label == "dead")


class NetworkPanel(Panel):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        self.drawing = NetworkDrawing(theme, edit)
        super().__init__(theme, "What each unit sees", self.drawing)
        self.gesture_hint = "Point at a unit to see its map. Click an edge or a unit to set it."
        self._signs = sign_marks(theme)

    def set_manner(self, teaching: bool, clean: bool) -> None:
        super().set_manner(teaching, clean)
        self.drawing.set_clean(clean)

    def draw(self, frame: MineralsFrame) -> None:
        s = frame.settings
        wiring = frame.picture.wiring
        marks = {
            "dead" if kind == "relu" else "saturated"
            for l, kind in enumerate(s.activations(), start=2)
            if wiring.stuck[l].any()
        }
        stuck = [_StuckKey(self.theme, label) for label in sorted(marks)]
        self.header.set(self.title, stuck or self._signs)  # both would wrap, and jolt the drawing
        self.drawing.display(s, wiring)
