"""A paragraph of plain text with typeset mathematics between dollar signs."""

import re

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sgdviz.data.latex import MATHS, maths_in
from sgdviz.ui.equation import Typeset, try_typeset
from sgdviz.ui.theme import Theme

_PIECE = re.compile(MATHS + r"|(?P<gap>[ \t\n]+)|[^ \t\n$]{1,30}|\$")
_MATHS_SIZE = 1.12  # the mathematics font has a smaller body than the text's

Piece = str | Typeset
Line = tuple[list[tuple[float, Piece]], float, float]  # placed pieces, the ascent and the descent


def prepare_prose(text: str) -> None:
    """Do the slow part of making a `Prose`. Any thread may call this."""
    for latex in maths_in(_unbroken(text)):
        try_typeset(latex, "black", inline=True)


def _unbroken(text: str) -> str:
    return text.replace(" %", "\N{NO-BREAK SPACE}%")


class Prose(QWidget):
    def __init__(
        self, theme: Theme, text: str, role: str = "ink", size: float = 1, bold: bool = False
    ) -> None:
        super().__init__()
        self.text = text
        self._colour = theme.colour(role)
        self._font = theme.font(size, bold)
        self._metrics = QFontMetricsF(self._font)
        self._em = theme.px(size) * _MATHS_SIZE
        self._words: list[list[Piece] | None] = [[]]  # None ends a paragraph
        for match in _PIECE.finditer(_unbroken(text)):
            if match["gap"]:
                if match["gap"].count("\n") > 1:
                    self._words.append(None)
                self._words.append([])
            elif (word := self._words[-1]) is not None:
                word.append(self._typeset(match["maths"]) if match["maths"] else match.group())
        self._laid_out: dict[int, list[Line]] = {}  # a layout asks for the same widths many times
        self.setAccessibleName(text)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _typeset(self, latex: str) -> Piece:
        return try_typeset(latex, self._colour.name(), inline=True) or f"${latex}$"

    def pieces(self) -> list[Piece]:
        return [piece for word in self._words for piece in word or ()]

    def _width(self, piece: Piece) -> float:
        if isinstance(piece, str):
            return self._metrics.horizontalAdvance(piece)
        return piece.width * self._em

    def _lines(self, width: int) -> list[Line]:
        if width not in self._laid_out:
            self._laid_out[width] = list(map(self._measured, self._wrapped(width)))
        return self._laid_out[width]

    def _wrapped(self, width: int) -> list[list[tuple[float, Piece]]]:
        lines: list[list[tuple[float, Piece]]] = [[]]
        x = 0.0
        for word in self._words:
            if word is None or (x and x + sum(map(self._width, word)) > width):
                lines.append([])
                x = 0
            for piece in word or ():
                lines[-1].append((x, piece))
                x += self._width(piece)
            x += self._metrics.horizontalAdvance(" ") if word else 0
        return lines

    def _measured(self, line: list[tuple[float, Piece]]) -> Line:
        maths = [piece for _, piece in line if isinstance(piece, Typeset)]
        ascent = max([self._metrics.ascent() * 1.06, *(m.ascent * self._em for m in maths)])
        below = ((m.height - m.ascent) * self._em for m in maths)
        return line, ascent, max([self._metrics.descent() * 1.3, *below])

    def first_baseline(self) -> float:
        _, ascent, _ = self._lines(self.width())[0]
        return ascent

    def heightForWidth(self, width: int) -> int:
        return round(sum(ascent + descent for _, ascent, descent in self._lines(width))) + 1

    def sizeHint(self) -> QSize:
        return QSize(1, 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            painter.setPen(self._colour)
            top = 0.0
            for line, ascent, descent in self._lines(self.width()):
                for x, piece in line:
                    if isinstance(piece, str):
                        painter.drawText(QPointF(x, top + ascent), piece)
                    else:
                        size = self._em * min(1, self.width() / self._width(piece))
                        piece.draw(painter, x, top + ascent - piece.ascent * size, size)
                top += ascent + descent
