"""The network, with the part that the current line works on lit."""

from collections.abc import Iterator
from itertools import pairwise
from math import tanh

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from sgdviz.maths.backprop import Line
from sgdviz.topics.backprop.experiment import Picture
from sgdviz.topics.backprop.settings import Parameter
from sgdviz.topics.backprop.view.disc import PICKED, Disc
from sgdviz.topics.backprop.view.listing import PHASES
from sgdviz.ui.edges import Mark, edge_pen, sign_marks
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe

CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
FEW_EDGES = 40  # past this many in a layer, they are hairlines
RESTING = 0.52  # the opacity of the edges that the current line does not use


def _short(value: float) -> str:
    text = f"{value:z.2f}" if abs(value) < 9.99 else f"{value:.0f}" if abs(value) < 999 else "…"
    return text.replace("-0.", "-.").replace("-", "−")


def legend(theme: Theme) -> list[Mark]:
    return [
        sign_marks(theme)[1],
        Mark("δ known", QPen(theme.colour("third"), theme.stroke(1.3)), ring=True),
        Mark("checked", _halo(theme, 8)),
    ]


def _halo(theme: Theme, width: float) -> QPen:
    return QPen(theme.colour(*PICKED), theme.stroke(width), c=Qt.PenCapStyle.FlatCap)


class Diagram(QWidget):
    """A unit shows its a once that is known. It has a second ring once its δ is."""

    picked = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.counted = theme, True
        self.sizes: tuple[int, ...] = (1, 1)
        self.picture: Picture | None = None
        self.parameter = Parameter(2, 1, 1)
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
        self.picture, self.sizes, self.parameter, self.counted = picture, sizes, parameter, counted
        self.update()

    def _spacing(self) -> tuple[float, float, float]:
        """Between layers and between units, and a unit's radius."""
        em = self.theme.em
        across = self.width() / len(self.sizes)
        down = min((self.height() - 4.4 * em) / max(self.sizes), 7 * em)
        return across, down, max(min(0.3 * across, 0.38 * down, 2.2 * em), 1.5)

    def centre(self, l: int, unit: int) -> QPointF:
        across, down, _ = self._spacing()
        middle = (self.height() - 1.2 * self.theme.em) / 2
        return QPointF((l - 0.5) * across, middle + (unit - (self.sizes[l - 1] + 1) / 2) * down)

    def edge(self, l: int, row: int, column: int) -> QLineF:
        return QLineF(self.centre(l - 1, column), self.centre(l, row))

    def _lines(self) -> dict[int, list[QLineF]]:
        """The edges into each layer, in the order of W's entries."""
        layers = enumerate(self.sizes, start=1)
        centres = [[self.centre(l, unit + 1) for unit in range(n)] for l, n in layers]
        return {
            l: [QLineF(start, end) for end in after for start in before]
            for l, (before, after) in enumerate(pairwise(centres), start=2)
        }

    def _edges(self) -> Iterator[tuple[Parameter, QLineF]]:
        for l, lines in self._lines().items():
            for at, line in enumerate(lines):
                row, column = divmod(at, self.sizes[l - 2])
                yield Parameter(l, row + 1, column + 1), line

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
            self._paint_captions(painter, self.picture)

    def _paint_edges(self, painter: QPainter, picture: Picture) -> None:
        theme, kind, lit = self.theme, picture.lines[picture.at].kind, self.lit()[0]
        l, row, column = self.parameter
        if column:
            painter.setPen(_halo(theme, 12))
            painter.drawLine(self.edge(l, row, column))
        for l, lines in self._lines().items():
            weights, opacity = picture.trace.W[l].ravel().tolist(), 1 if l == lit else RESTING
            edges = list(zip(lines, weights, strict=True))
            if len(edges) > FEW_EDGES:
                for positive in (True, False):
                    painter.setPen(edge_pen(theme, positive, 1, 0.6 * opacity))
                    painter.drawLines([line for line, w in edges if (w >= 0) == positive])
                continue
            for line, weight in edges:
                width = theme.stroke(1 + (l == lit) + 2.2 * tanh(abs(weight)))
                pen = edge_pen(theme, weight >= 0, width, opacity)
                if not weight:
                    pen.setColor(theme.colour("ghost", opacity))
                painter.setPen(pen)
                painter.drawLine(line)
                if l == lit and kind in ("z", "delta"):
                    forward = kind == "z"
                    self._paint_arrow(painter, line if forward else QLineF(line.p2(), line.p1()))

    def _paint_arrow(self, painter: QPainter, line: QLineF) -> None:
        radius = self._spacing()[2]
        along = (line.p2() - line.p1()) / max(line.length(), 1)
        tip, length = line.p2() - along * radius, min(0.8 * self.theme.em, 0.8 * radius)
        base, side = tip - along * length, QPointF(-along.y(), along.x()) * 0.45 * length
        painter.setBrush(painter.pen().color())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPolygon(QPolygonF([tip, base + side, base - side]))

    def _paint_units(self, painter: QPainter, picture: Picture) -> None:
        theme, radius, lit = self.theme, self._spacing()[2], self.lit()[1]
        done, phase = picture.lines[: picture.at + 1], PHASES[picture.lines[picture.at].kind]
        size = min(radius / theme.em / 1.32, 1.3)
        painter.setFont(theme.font(max(size, 0.88)))
        for l, units in enumerate(self.sizes, start=1):
            known = l == 1 or Line("a", l) in done
            blamed = Line("delta", l) in done or Line("last", l) in done
            role = phase if l == lit else "muted" if known else "guide"
            for unit in range(1, units + 1):
                at, picked = self.centre(l, unit), Parameter(l, unit) == self.parameter
                Disc(theme, radius, role, l == lit, blamed, picked).draw(painter, at)
                if known and size >= 0.85:
                    painter.setPen(theme.colour("ink"))
                    painter.drawText(
                        QRectF(at, at), CENTRE, _short(picture.trace.a[l][unit - 1, 0])
                    )

    def _paint_captions(self, painter: QPainter, picture: Picture) -> None:
        theme, em, across = self.theme, self.theme.em, self._spacing()[0]
        kind, current = picture.lines[picture.at]
        room = across / QFontMetricsF(theme.font(0.92)).horizontalAdvance("0")
        for l, units in enumerate(self.sizes, start=1):
            x = (l - 0.5) * across
            painter.setFont(theme.font(0.92, bold=l == current))
            painter.setPen(theme.colour(PHASES[kind] if l == current else "muted"))
            painter.drawText(
                QRectF(x, 0.8 * em, 0, 0), CENTRE, f"layer {l}" if room > 7 else str(l)
            )
            if l == 1 or not self.counted or (room < 4.4 and l != current):
                continue
            shape = f"{units}×{self.sizes[l - 2]}"
            captions = (f"W: {shape}", f"b: {units}") if room > 7 else (shape, f"+ {units}")
            for caption, above in zip(captions, (2.0, 0.8), strict=True):
                painter.drawText(QRectF(x, self.height() - above * em, 0, 0), CENTRE, caption)

    def _under(self, at: QPointF) -> Parameter | None:
        radius = self._spacing()[2]
        for l, units in enumerate(self.sizes, start=1):
            for unit in range(1, units + 1):
                if QLineF(at, self.centre(l, unit)).length() <= radius:
                    return Parameter(l, unit) if l > 1 else None

        def distance(line: QLineF) -> float:
            t = (
                QPointF.dotProduct(at - line.p1(), line.p2() - line.p1())
                / max(line.length(), 1) ** 2
            )
            return QLineF(at, line.pointAt(min(max(t, 0), 1))).length()

        parameter, line = min(self._edges(), key=lambda edge: distance(edge[1]))
        return parameter if distance(line) <= 0.6 * self.theme.em else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.setCursor(
            shapes.PointingHandCursor if self._under(event.position()) else shapes.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if parameter := self._under(event.position()):
            self.picked.emit(str(parameter))
        else:
            event.ignore()
