"""The working of one line: matrices under their symbols. Some numbers can be typed over."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sgdviz.engine.report import superscript
from sgdviz.topics.backprop.line_in_numbers import LineInNumbers, Term
from sgdviz.topics.backprop.view.symbols import Symbols
from sgdviz.ui.theme import Theme
from sgdviz.ui.value_box import ValueBox
from sgdviz.ui.widgets import describe

SMALLEST, LARGEST = 0.88, 2.2  # the numbers' size in ems
# In units of that size:
PITCH = 1.4
HEAD = 1.9
FOOT = 1.3
PAD = 0.35
GAP = 0.45
SYMBOL = 1.25

CENTRE = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Block:
    """A term's text, with its last rows and columns cut off if there is no room for them."""

    term: Term
    cells: list[list[str]]
    factor: str  # a power of ten that all the cells share
    cut: tuple[bool, bool]


def block(term: Term, rows: int, columns: int, decimals: int = 4) -> Block:
    """It has fewer decimals if they say all there is."""
    largest = np.abs(term.values[np.isfinite(term.values)]).max(initial=0)
    power = 0 if largest == 0 or 0.01 <= largest < 100 else int(np.floor(np.log10(largest)))
    if term.diagonal:
        rows = columns = min(rows, columns)
    cuts_rows = len(term.values) > rows
    cuts_columns = term.values.shape[1] > columns
    kept = term.values[: rows - 1] if cuts_rows else term.values
    kept = kept[:, : columns - 1] if cuts_columns else kept
    kept = kept / 10.0 ** max(power, -300)
    if largest >= 10 and not power:
        decimals -= 1
    exact = (d for d in range(4) if np.abs(kept - kept.round(d)).max() < 1e-12)
    decimals = next(exact, decimals)
    cells = []
    for i, row in enumerate(kept):
        texts = [f"{value:z.{decimals}f}".replace("-", "−") for value in row]
        if term.diagonal:
            texts = [text if j == i else "0" for j, text in enumerate(texts)]
        cells.append([*texts, "⋯"] if cuts_columns else texts)
    if cuts_rows:
        dots = ["⋮"] * kept.shape[1]
        cells.append([*dots, "⋱"] if cuts_columns else dots)
    return Block(
        term, cells, f"×10{superscript(power)}" if power else "", (cuts_rows, cuts_columns)
    )


class Matrices(QWidget):
    typed = Signal(object, int, int, str)  # a term, the row and the column, and what was typed

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.role = "measured"
        self.working = LineInNumbers("", ())
        self.decimals = 4
        self.underlines = True  # the numbers that can be typed over
        self.size_drawn = 0.0  # in ems
        self._symbols = Symbols(theme)
        self._metrics = QFontMetricsF(theme.font(5))
        self._editing: tuple[Term, int, int] | None = None
        self.editor = ValueBox(self)
        self.editor.typed.connect(self._hand_in)
        self.setMouseTracking(True)
        describe(self, "The working", "Click an underlined number to type your own.")

    def display(self, working: LineInNumbers, role: str) -> None:
        if working.title != self.working.title:
            self.editor.cancel()
        self.working = working
        self.role = role
        self.update()

    def _width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text) / self.theme.px(5)

    def _cell(self, part: Block) -> float:
        """A cell's width. A long number has room for a sign, so that little moves as it plays."""
        longest = max((text for row in part.cells for text in row), key=len)
        if len(longest) > 3:
            longest = "−" + longest.lstrip("−")
        return self._width(longest) + 0.6

    def _widths(self, part: Block | str) -> tuple[float, float]:
        """Of the matrix itself, and of the room that it takes with its symbol and its factor."""
        if isinstance(part, str):
            return (self._width(part) * 1.1,) * 2
        columns = len(part.cells[0]) - 0.6 if part.cut[1] else len(part.cells[0])
        own = self._cell(part) * columns + 2 * PAD
        symbol = SYMBOL * self._symbols.width(*part.term.symbol)
        return own, max(own, symbol) + self._width(part.factor)

    def _fit(self) -> tuple[list[Block | str], float]:
        """The parts and their size in pixels: cut as little as keeps the numbers legible."""
        em = self.theme.em
        parts = self.working.parts
        rows = max(int((self.height() / (SMALLEST * em) - HEAD - FOOT) / PITCH), 2)
        for columns in range(8, 1, -1):
            blocks = [
                p if isinstance(p, str) else block(p, rows, columns, self.decimals) for p in parts
            ]
            width = sum(self._widths(part)[1] + GAP for part in blocks) + GAP
            if self.width() / width >= SMALLEST * em:
                break
        tallest = max([2, *(len(part.cells) for part in blocks if isinstance(part, Block))])
        height = HEAD + FOOT + PITCH * min(tallest, rows)
        return blocks, min(self.width() / width, self.height() / height, LARGEST * em)

    def _placed(self) -> tuple[list[tuple[Block | str, QRectF]], float]:
        blocks, size = self._fit()
        x = (self.width() - size * (sum(self._widths(part)[1] + GAP for part in blocks) - GAP)) / 2
        middle = (self.height() + size * (HEAD - FOOT)) / 2
        placed = []
        for part in blocks:
            own, room = (size * width for width in self._widths(part))
            height = size * PITCH * (1 if isinstance(part, str) else len(part.cells))
            spare = room - own - (0 if isinstance(part, str) else size * self._width(part.factor))
            placed.append((part, QRectF(x + spare / 2, middle - height / 2, own, height)))
            x += room + size * GAP
        return placed, size

    def _cells(self, part: Block, box: QRectF, size: float) -> Iterator[tuple[int, int, QRectF]]:
        cell = self._cell(part)
        for i, row in enumerate(part.cells):
            for j in range(len(row)):
                width = cell * (0.4 if part.cut[1] and j == len(row) - 1 else 1)
                left = box.left() + size * (PAD + j * cell)
                top = box.top() + size * PITCH * i
                yield i, j, QRectF(left, top, size * width, size * PITCH)

    def editable(self) -> list[tuple[Term, int, int, QRectF]]:
        placed, size = self._placed()
        return [
            (part.term, i, j, cell)
            for part, box in placed
            if isinstance(part, Block) and part.term.setting
            for i, j, cell in self._cells(part, box, size)
            if part.cells[i][j][-1].isdigit()
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        placed, size = self._placed()
        self.size_drawn = size / theme.em
        top = min((box.top() for _, box in placed), default=0)
        bottom = max((box.bottom() for _, box in placed), default=0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for part, box in placed:
                if isinstance(part, str):
                    painter.setFont(theme.font(1.1 * self.size_drawn))
                    painter.setPen(theme.colour("ink"))
                    painter.drawText(box, CENTRE | Qt.TextFlag.TextDontClip, part)
                    continue
                term = part.term
                role = self.role if term.result else "ink"
                left = box.center().x() - size * SYMBOL * self._symbols.width(*term.symbol) / 2
                start = QPointF(left, top - 0.55 * size)
                self._symbols.draw(painter, role, start, SYMBOL * size, *term.symbol)
                self._paint_matrix(painter, part, box, size, role)
                painter.setFont(theme.font(max(0.75 * self.size_drawn, SMALLEST)))
                painter.setPen(theme.colour("muted"))
                shape = QRectF(box.left(), bottom + 0.1 * size, box.width(), size * (FOOT - 0.1))
                painter.drawText(shape, CENTRE, "{}×{}".format(*term.values.shape))

    def _paint_matrix(
        self, painter: QPainter, part: Block, box: QRectF, size: float, role: str
    ) -> None:
        theme = self.theme
        term = part.term
        if term.result:
            painter.fillRect(box, theme.colour(role, 0.13))
        painter.setPen(QPen(theme.colour(role), theme.stroke(1.4)))
        for x, tip in ((box.left(), PAD * size), (box.right(), -PAD * size)):
            corners = (
                (x + tip, box.top()),
                (x, box.top()),
                (x, box.bottom()),
                (x + tip, box.bottom()),
            )
            painter.drawPolyline([QPointF(*corner) for corner in corners])
        painter.setFont(theme.font(size / theme.em))
        painter.setPen(theme.colour("ink"))
        painter.drawText(
            QPointF(box.right() + 0.1 * size, box.center().y() + 0.35 * size), part.factor
        )
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for i, j, cell in self._cells(part, box, size):
            text = part.cells[i][j]
            inner = cell.adjusted(0, 0, -0.3 * size, 0)
            faint = text in "⋯⋮⋱" or (term.diagonal and i != j)
            painter.setPen(theme.colour("muted" if faint else "ink"))
            painter.drawText(cell if faint else inner, CENTRE if faint else right, text)
            if term.setting and self.underlines and not faint:
                painter.setPen(QPen(theme.colour("ghost"), 1, Qt.PenStyle.DotLine))
                y = cell.bottom() - 0.16 * size
                start = inner.right() - size * self._width(text)
                painter.drawLine(QPointF(start, y), QPointF(inner.right(), y))

    def _under(self, event: QMouseEvent) -> tuple[Term, int, int, QRectF] | None:
        return next((cell for cell in self.editable() if cell[3].contains(event.position())), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.IBeamCursor if self._under(event) else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._under(event)
        self.editor.finish()
        if found is None or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        term, i, j, cell = found
        self._editing = term, i, j
        self.editor.open(cell.adjusted(-6, -4, 6, 4), term.values[i, j])

    def _hand_in(self, text: str) -> None:
        assert self._editing is not None
        self.typed.emit(*self._editing, text)
