"""The live drawing of the network, with the buttons that reshape it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sgdviz.engine.report import number
from sgdviz.topics.minerals.fields import ACTIVATION_NAMES, INPUTS, MOST_LAYERS, MOST_UNITS
from sgdviz.topics.minerals.map_plot import MineralsFrame, Unit
from sgdviz.topics.minerals.picture import Wiring
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.wiring import (
    MOST_EDGES,
    Edge,
    Plan,
    edge_pen,
    paint_edges,
    paint_mark,
    paint_units,
)
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import FlatButton, describe

REPAINT = 60  # milliseconds between paintings, which leaves the time to the map
BIAS = -1  # in place of an edge's source
CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class Chip(FlatButton):
    """A small round + or −, or a word to click."""

    def __init__(
        self, parent: "Drawing", text: str, name: str, action: Callable[[], object]
    ) -> None:
        super().__init__(name)
        self.theme = parent.theme
        self.setParent(parent)
        self.setText(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: action())

    def place(self, x: float, y: float, width: float = 0) -> None:
        side = self.theme.px(1.35)
        width = round(width) or side
        self.setGeometry(round(x - width / 2), round(y - side / 2), width, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, centre = self.theme, QRectF(self.rect()).center()
        role = "measured" if self.underMouse() or self.hasFocus() else "muted"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(theme.colour(role if self.isEnabled() else "line"), theme.stroke(1.2))
            )
            if self.text() not in "+−":
                font = theme.font(0.88)
                font.setUnderline(role == "measured")
                painter.setFont(font)
                painter.drawText(self.rect(), CENTRE, self.text())
                return
            painter.drawEllipse(centre, theme.em * 0.52, theme.em * 0.52)
            for arm in (QPointF(1, 0), QPointF(0, 1))[: 1 + (self.text() == "+")]:
                painter.drawLine(centre - arm * theme.em * 0.26, centre + arm * theme.em * 0.26)


class ValueBox(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
        if event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_Escape:  # type: ignore[attr-defined]
            event.accept()
            return True
        return super().event(event)


class Drawing(QWidget):
    pointed = Signal()  # the unit under the mouse has changed

    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__()
        self.theme, self._edit = theme, edit
        self.settings: MineralsSettings | None = None
        self.wiring: Wiring | None = None
        self.plan = Plan((1, 1), 0, 0, 1, 1, 1)
        self.unit: Unit | None = None
        self.edge: Edge | None = None
        self._focus: Unit | None = None  # the unit last pointed at
        self._editing: Edge | None = None
        self._mouse = QPointF()
        self._soon = QTimer(self, singleShot=True, interval=REPAINT)
        self._soon.timeout.connect(self._refresh)
        self.setMouseTracking(True)
        self.setAccessibleName("The network")
        self.fewer_layers = Chip(
            self, "−", "Remove the last hidden layer", partial(self._layers, -1)
        )
        self.more_layers = Chip(self, "+", "Add a hidden layer", partial(self._layers, 1))
        layers = range(MOST_LAYERS)
        self.fewer, self.more = (
            [Chip(self, sign, f"{verb} layer {i + 2}", partial(self._units, i, by)) for i in layers]
            for sign, verb, by in (("−", "Remove a unit from", -1), ("+", "Add a unit to", 1))
        )
        self.kinds = [
            Chip(self, "tanh", f"Change the activation of layer {i + 2}", partial(self._turn, i))
            for i in layers
        ]
        self.box = ValueBox(self)
        describe(self.box, "New value", "Type a value and press Enter.")
        self.box.returnPressed.connect(self._commit)
        self.box.hide()

    def _layers(self, by: int) -> None:
        self._edit(hidden=lambda s: s.hidden[:-1] if by < 0 else s.hidden + (s.hidden[-1:] or (3,)))

    def _units(self, layer: int, by: int) -> None:
        self._edit(hidden=lambda s: tuple(n + by * (i == layer) for i, n in enumerate(s.hidden)))

    def _turn(self, layer: int) -> None:
        def turned(s: MineralsSettings) -> str | tuple[str, ...]:
            order = [*ACTIVATION_NAMES] * 2
            names = tuple(
                order[order.index(n) + (i == layer)] for i, n in enumerate(s.activations())
            )
            return names[0] if len(set(names)) == 1 else names

        self._edit(activation=turned)

    def display(self, settings: MineralsSettings, wiring: Wiring) -> None:
        before, self.settings, self.wiring = self.settings, settings, wiring
        if before is None or before.architecture() != settings.architecture():
            self.unit = self.edge = self._focus = None
            self.box.hide()
        if before is not settings:
            self._arrange()
            self.update()
        elif not self._soon.isActive():
            self._soon.start()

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

    def _arrange(self) -> None:
        if self.settings is None:
            return
        s, em = self.settings, self.theme.em
        sizes = s.architecture().sizes
        left = em * (2.8 if any(len(INPUTS[name]) > 3 for name in s.inputs) else 1.5)
        width = max(self.width() - left - 2, 1)
        narrow = width / (len(sizes) - 0.3) < self.theme.px(4.6)
        top = em * (4.3 if narrow else 3.1)
        height = max(self.height() - top - 1.55 * em, 1)
        self.plan = Plan(sizes, left, top, width, height, max(4.6 * em, min(width, height) / 5))
        for i in range(MOST_LAYERS):
            for chip in (self.fewer[i], self.more[i], self.kinds[i]):
                chip.setVisible(i < len(s.hidden))
            if i < len(s.hidden):
                x, apart, y = (
                    self.plan.middle(i + 2),
                    0.73 if narrow else 1.4,
                    1.9 if narrow else 0.7,
                )
                self.fewer[i].place(x - apart * em, y * em)
                self.more[i].place(x + apart * em, y * em)
                self.fewer[i].setEnabled(s.hidden[i] > 1)
                self.more[i].setEnabled(s.hidden[i] < MOST_UNITS)
                name = ACTIVATION_NAMES[s.activations()[i]]
                self.kinds[i].setText(name[:4] if narrow else name)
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
        moved, self.unit, self.edge = unit != self.unit, unit, edge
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
        self.mouseMoveEvent(event)
        self._editing = self._pointed_at()
        self.box.setVisible(self._editing is not None)
        if self._editing:
            self.box.setGeometry(self._beside_mouse(self.theme.px(6), self.theme.px(1.9)).toRect())
            self.box.setText(f"{self._value(self._editing):.4g}")
            self.box.selectAll()
            self.box.setFocus()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(self._editing is not None)  # or else the panel is enlarged

    def _commit(self) -> None:
        assert self._editing is not None and self.settings is not None
        l, unit, source = self._editing
        restart = self.settings.restarts()[self.settings.selected - 1]
        change = (restart, l, unit + 1, source + 1, self.box.text().replace("−", "-"))
        self.box.hide()
        self._edit(weight_edits=lambda s: (*s.weight_edits, change))

    def _beside_mouse(self, width: float, height: float) -> QRectF:
        x = max(min(self._mouse.x() + 10, self.width() - width - 1), 0)
        return QRectF(x, max(self._mouse.y() - height - 8, 0), width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wiring is None or self.settings is None:
            return
        theme, plan, wiring = self.theme, self.plan, self.wiring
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
        theme, plan, em = self.theme, self.plan, self.theme.em
        painter.setFont(theme.font(0.92))
        painter.setPen(theme.colour("muted"))
        ends = ("in", "out") if self._narrow() else ("input", "output")
        for l, text in enumerate((ends[0], *map(str, s.hidden), ends[1]), start=1):
            painter.drawText(QRectF(plan.middle(l), 0.7 * em, 0, 0), CENTRE, text)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for index, name in enumerate(s.inputs):
            rect = plan.rect(1, index)
            box = QRectF(-em, rect.center().y() - em, rect.left() + 0.7 * em, 2 * em)
            painter.drawText(box, right, INPUTS[name])
        count = len(s.hidden)
        words = f"{count or 'no'} hidden layer{'s' * (count > 1)}"
        if self.wiring and any(W.size > MOST_EDGES for W in self.wiring.W.values()):
            words += "; strongest edges only"
        foot = QRectF(3.2 * em, self.height() - 1.4 * em, self.width(), 1.4 * em)
        painter.drawText(foot, Qt.AlignmentFlag.AlignVCenter, words)
        if tip := self.tip():
            box = self._beside_mouse(painter.fontMetrics().horizontalAdvance(tip) + em, 1.7 * em)
            painter.setPen(theme.colour("guide"))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(theme.colour("ink"))
            painter.drawText(box, CENTRE, tip)


@dataclass(frozen=True)
class _Key:
    theme: Theme
    label: str

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        if self.label in ("dead", "saturated"):
            square = QRectF(0, 0, self.theme.px(0.75), self.theme.px(0.75))
            square.moveCenter(box.center())
            paint_mark(painter, self.theme, square, self.label == "dead")
        else:
            painter.setPen(edge_pen(self.theme, ">" in self.label, self.theme.stroke(3)))
            painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))


class Diagram(Panel):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        self.drawing = Drawing(theme, edit)
        super().__init__(theme, "What each unit sees", self.drawing)

    def draw(self, frame: MineralsFrame) -> None:
        s, wiring = frame.settings, frame.picture.wiring
        marks = {
            "dead" if kind == "relu" else "saturated"
            for l, kind in enumerate(s.activations(), start=2)
            if wiring.stuck[l].any()
        }
        labels = sorted(marks) or ["W > 0", "W < 0"]
        self.header.set(self.title, [_Key(self.theme, label) for label in labels])  # type: ignore[misc]
        self.drawing.display(s, wiring)
