"""The network, with the part that the current line works on lit."""

from itertools import combinations
from math import tanh

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from sgdviz.maths.arrays import Array
from sgdviz.maths.backprop import Line
from sgdviz.maths.network import Architecture, Layers
from sgdviz.topics.backprop.diagram_numbers import (
    edge_values,
    short,
    shorter_and_shorter,
    unit_values,
)
from sgdviz.topics.backprop.experiment import Picture
from sgdviz.topics.backprop.settings import Parameter
from sgdviz.topics.backprop.view.diagram_layout import DiagramLayout, lay_out
from sgdviz.topics.backprop.view.disc import PICKED, Disc
from sgdviz.topics.backprop.view.edge_labels import label_boxes
from sgdviz.topics.backprop.view.listing import PHASES
from sgdviz.ui.edges import Mark, edge_pen, sign_marks
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe

CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
FEW_EDGES = 40  # past this many in a layer, they are hairlines
RESTING = 0.45  # the opacity of the edges that the current line does not use
_NONE_IN_USE = 0.75  # their opacity while the line uses no edges at all
_MOST_LABELS = 12  # past this many edges in a layer, their numbers are left out
_SMALLEST = 0.75  # the least size of a number, in ems


def legend(theme: Theme) -> list[Mark]:
    return [*sign_marks(theme), Mark("checked", _halo(theme, 8))]


def _halo(theme: Theme, width: float) -> QPen:
    return QPen(theme.colour(*PICKED), theme.stroke(width), c=Qt.PenCapStyle.FlatCap)


class Diagram(QWidget):
    """A unit shows the newest of its z, a and δ, and the edges in use show their numbers."""

    picked = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.counted = True  # whether the shapes of W and b are written
        self.marks_parameter = True
        self.looks_ahead = False  # whether to write the weights that the next line will use
        self.sizes: tuple[int, ...] = (1, 1)
        self.picture: Picture | None = None
        self.parameter = Parameter(2, 1, 1)
        self.written: list[tuple[str, QRectF]] = []  # the numbers on the edges, as last painted
        self._weights: Layers = {}
        self.setMouseTracking(True)
        describe(
            self,
            "The network",
            "Thick edges are large weights, and blue dashed ones are negative. Click an edge to "
            "check its weight, or a unit to check its bias.",
        )

    def display(
        self, picture: Picture, sizes: tuple[int, ...], parameter: Parameter, counted: bool
    ) -> None:
        self.picture = picture
        self.sizes = sizes
        self.parameter = parameter
        self.counted = counted
        rho = picture.trace.rho if picture.rho is None else picture.rho
        W, _ = Architecture(sizes, ()).unpack(rho[None])
        self._weights = {l: matrices[0] for l, matrices in W.items()}
        self.update()

    @property
    def _layout(self) -> DiagramLayout:
        return lay_out(self.theme, self.sizes, self.width(), self.height())

    def centre(self, l: int, unit: int) -> QPointF:
        return QPointF(self._layout.centres[l][unit - 1])

    def edge(self, l: int, row: int, column: int) -> QLineF:
        return QLineF(self.centre(l - 1, column), self.centre(l, row))

    def lit(self) -> tuple[int | None, int | None]:
        """The layer whose incoming edges are at work, and the layer whose units are."""
        assert self.picture is not None
        kind, l = self.picture.lines[self.picture.at]
        edges = {"z": l, "delta": l + 1, "outer": l, "W": l}.get(kind)
        return edges, None if kind in ("outer", "W") else l

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_edges(painter, self.picture)
            self._paint_units(painter, self.picture)
            self._paint_edge_values(painter, self.picture)
            self._paint_y(painter, self.picture)
            self._paint_captions(painter, self.picture)

    def _paint_edges(self, painter: QPainter, picture: Picture) -> None:
        theme = self.theme
        kind = picture.lines[picture.at].kind
        lit, _ = self.lit()
        resting = _NONE_IN_USE if lit is None else RESTING
        l, row, column = self.parameter
        if column and self.marks_parameter:
            painter.setPen(_halo(theme, 12 * self._layout.growth))
            painter.drawLine(self.edge(l, row, column))
        for l, lines in self._layout.edges.items():
            opacity = 1 if l == lit else resting
            edges = list(zip(lines, self._weights[l].ravel().tolist(), strict=True))
            if len(edges) > FEW_EDGES:
                for positive in (True, False):
                    painter.setPen(edge_pen(theme, positive, 1, 0.6 * opacity))
                    painter.drawLines([line for line, w in edges if (w >= 0) == positive])
                continue
            for line, weight in edges:
                thinnest = 2 if l == lit else 1
                width = theme.stroke(thinnest + 2.2 * tanh(abs(weight)))
                pen = edge_pen(theme, weight >= 0, width, opacity)
                if not weight:
                    pen.setColor(theme.colour("ghost", opacity))
                painter.setPen(pen)
                painter.drawLine(line)
                if l == lit and kind == "z":
                    self._paint_arrow(painter, line)
                elif l == lit and kind == "delta":
                    self._paint_arrow(painter, QLineF(line.p2(), line.p1()))

    def _paint_arrow(self, painter: QPainter, line: QLineF) -> None:
        radius = self._layout.radius
        along = (line.p2() - line.p1()) / max(line.length(), 1)
        tip = line.p2() - along * radius
        length = min(0.7 * self._layout.em, 0.8 * radius)
        base = tip - along * length
        side = QPointF(-along.y(), along.x()) * 0.45 * length
        painter.setBrush(painter.pen().color())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPolygon(QPolygonF([tip, base + side, base - side]))

    def _paint_units(self, painter: QPainter, picture: Picture) -> None:
        radius = self._layout.radius
        _, lit = self.lit()
        phase = PHASES[picture.lines[picture.at].kind]
        for l, centres in self._layout.centres.items():
            shown = unit_values(picture, l)
            if l == lit:
                role = phase
            elif shown is None:
                role = "guide"
            else:
                role = "third" if shown[0] == "δ" else "muted"
            shows_delta = shown is not None and shown[0] == "δ"
            for unit, at in enumerate(centres, start=1):
                picked = self.marks_parameter and Parameter(l, unit) == self.parameter
                Disc(self.theme, radius, role, l == lit, shows_delta, picked).draw(painter, at)
                if shown is not None:
                    self._paint_value(painter, at, radius, shown[0], shown[1][unit - 1])

    def _paint_value(
        self, painter: QPainter, at: QPointF, radius: float, symbol: str, value: float
    ) -> None:
        """The symbol over the number. A small unit has only the number, or else the symbol."""
        theme = self.theme
        if radius < 0.8 * theme.em:
            return
        metrics = QFontMetricsF(theme.font(1))
        tallest = 0.62 * radius / theme.em  # with the symbol above it
        for text in shorter_and_shorter(value):
            size = min(1.72 * radius / metrics.horizontalAdvance(text), max(tallest, _SMALLEST))
            if size >= _SMALLEST:
                break
        else:
            text = ""
        if text and tallest < _SMALLEST:
            painter.setFont(theme.font(size))
            painter.setPen(theme.colour("ink"))
            painter.drawText(QRectF(at.x(), at.y(), 0, 0), CENTRE, text)
            return
        painter.setFont(theme.font(max(0.5 * radius / theme.em, _SMALLEST), bold=True))
        painter.setPen(theme.colour("third" if symbol == "δ" else "muted"))
        raised = 0.5 * radius if text else 0
        painter.drawText(QRectF(at.x(), at.y() - raised, 0, 0), CENTRE, symbol)
        if text:
            painter.setFont(theme.font(size))
            painter.setPen(theme.colour("ink"))
            painter.drawText(QRectF(at.x(), at.y() + 0.16 * radius, 0, 0), CENTRE, text)

    def _line_in_numbers(self, picture: Picture) -> Line:
        """The line whose edges have their numbers written."""
        line = picture.lines[picture.at]
        if self.looks_ahead and line.kind in ("choose", "D", "last"):
            following = picture.lines[picture.at + 1]
            return following if following.kind in ("z", "delta") else line
        return line

    def _edge_boxes(self, l: int, texts: list[str], size: float) -> list[QRectF]:
        """A box for the number on each edge into layer l, or none if they do not fit apart.

        All are placed at one width, so that they stay still while the numbers change.
        """
        layout = self._layout
        metrics = QFontMetricsF(self.theme.font(size))
        widths = [metrics.horizontalAdvance(text) for text in texts]
        if max(widths) > layout.across - 2 * layout.radius:
            return []
        widest = max(*widths, metrics.horizontalAdvance("−0.00"))
        padding = 0.44 * size * self.theme.em
        places = label_boxes(layout.ends(l), widest + padding, metrics.height(), layout.radius)
        boxes = [
            place.adjusted((widest - width) / 2, 0, (width - widest) / 2, 0)
            for place, width in zip(places, widths, strict=True)
        ]
        return [] if any(one.intersects(other) for one, other in combinations(boxes, 2)) else boxes

    def _paint_edge_values(self, painter: QPainter, picture: Picture) -> None:
        self.written = []
        current = self._line_in_numbers(picture)
        shown = edge_values(current, picture.trace, self._weights)
        if shown is None or shown[2].size > _MOST_LABELS:
            return
        name, l, values = shown
        texts = [short(value) for value in values.ravel().tolist()]
        for size in (0.9 * self._layout.growth, _SMALLEST):
            if boxes := self._edge_boxes(l, texts, size):
                break
        else:
            return
        self.written = list(zip(texts, boxes, strict=True))
        role = PHASES[current.kind]
        painter.setFont(self.theme.font(size))
        for text, box in self.written:
            self._paint_label(painter, box, text, role)
        if current.kind == "z":
            self._paint_tags(painter, l, "b", picture.trace.b[l][:, 0], role)
        elif current == picture.lines[picture.at] and current.kind == "delta":
            self._paint_tags(painter, current.l, "σ′", np.diag(picture.trace.D[current.l]), role)
        painter.setPen(self.theme.colour(role))
        painter.setFont(self.theme.font(0.92 * self._layout.growth, bold=True))
        x = (self.centre(l - 1, 1).x() + self.centre(l, 1).x()) / 2
        top = min(box.top() for _, box in self.written)
        painter.drawText(
            QRectF(x, max(top - 1.3 * self._layout.em, 1.9 * self._layout.em), 0, 0), CENTRE, name
        )

    def _paint_label(self, painter: QPainter, box: QRectF, text: str, role: str) -> None:
        painter.setPen(QPen(self.theme.colour(role), 1))
        painter.setBrush(self.theme.colour("paper"))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(self.theme.colour("ink"))
        painter.drawText(box, CENTRE, text)

    def _paint_tags(self, painter: QPainter, l: int, name: str, values: Array, role: str) -> None:
        """A number on the lower rim of each unit of a layer, if there is room for all."""
        radius = self._layout.radius
        size = min(0.38 * radius / self.theme.em, 0.9 * self._layout.growth)
        if size < _SMALLEST:
            return
        painter.setFont(self.theme.font(size))
        metrics = QFontMetricsF(painter.font())
        tags = []
        for unit, value in enumerate(values.tolist(), start=1):
            text = f"{name} = {short(value)}"
            box = QRectF(
                0, 0, metrics.horizontalAdvance(text) + 0.4 * self._layout.em, metrics.height()
            )
            box.moveCenter(self.centre(l, unit) + QPointF(0, 0.95 * radius))
            box.moveRight(min(box.right(), self.width() - 1))
            if any(box.intersects(taken) for _, taken in self.written):
                return
            tags.append((text, box))
        for text, box in tags:
            self._paint_label(painter, box, text, role)

    def _paint_y(self, painter: QPainter, picture: Picture) -> None:
        """While the output is being compared with it."""
        L = len(self.sizes)
        if picture.lines[picture.at] in (Line("a", L), Line("last", L)):
            self._paint_tags(painter, L, "y", picture.trace.y[:, 0], "ink")

    def _paint_captions(self, painter: QPainter, picture: Picture) -> None:
        theme = self.theme
        em = self._layout.em
        kind, current = picture.lines[picture.at]
        size = 0.92 * self._layout.growth
        room = self._layout.across / QFontMetricsF(theme.font(size)).horizontalAdvance("0")
        for l, units in enumerate(self.sizes, start=1):
            x = self.centre(l, 1).x()
            painter.setFont(theme.font(size, bold=l == current))
            painter.setPen(theme.colour(PHASES[kind] if l == current else "muted"))
            name = f"layer {l}" if room > 7 else str(l)
            painter.drawText(QRectF(x, 0.8 * em, 0, 0), CENTRE, name)
            if l == 1 or not self.counted or (room < 4.4 and l != current):
                continue
            shape = f"{units}×{self.sizes[l - 2]}"
            captions = (f"W: {shape}", f"b: {units}") if room > 7 else (shape, f"+ {units}")
            for caption, above in zip(captions, (2.0, 0.8), strict=True):
                painter.drawText(QRectF(x, self.height() - above * em, 0, 0), CENTRE, caption)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        parameter = self._layout.parameter_at(event.position())
        self.setCursor(shapes.PointingHandCursor if parameter else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        parameter = self._layout.parameter_at(event.position())
        if parameter and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(str(parameter))
        else:
            event.ignore()
