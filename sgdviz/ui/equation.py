"""Typeset mathematics."""

from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from xml.etree.ElementTree import tostring

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame

from sgdviz.data.latex import check_maths
from sgdviz.ui.theme import Theme

_SIZE = 100
_ONE_AT_A_TIME = Lock()


@dataclass(frozen=True)
class Typeset:
    """Measured in units of the font size."""

    svg: bytes
    width: float
    height: float
    ascent: float

    def draw(self, painter: QPainter, left: float, top: float, size: float) -> None:
        box = QRectF(left, top, self.width * size, self.height * size)
        QSvgRenderer(QByteArray(self.svg)).render(painter, box)


@lru_cache(maxsize=512)
def _outline(latex: str, inline: bool) -> Typeset:
    import ziamath

    check_maths(latex)
    ziamath.config.svg2 = False  # Qt draws only fragments of SVG 2
    with _ONE_AT_A_TIME:
        root = ziamath.Latex(latex, size=_SIZE, inline=inline).svgxml()
    _, top, width, height = map(float, root.attrib["viewBox"].split())
    return Typeset(tostring(root), width / _SIZE, height / _SIZE, -top / _SIZE)


def typeset(latex: str, colour: str, inline: bool = False) -> Typeset:
    """One line of LaTeX. The first use of a line takes some 50 ms, so keep live numbers out."""
    plain = _outline(latex, inline)
    ink = colour.encode()
    svg = plain.svg.replace(b'"black"', b'"%s"' % ink).replace(
        b"<svg ", b'<svg fill="%s" ' % ink, 1
    )
    return replace(plain, svg=svg)


def try_typeset(latex: str, colour: str, inline: bool = False) -> Typeset | None:
    """None for LaTeX that is wrong, or past the limits."""
    try:
        return typeset(latex, colour, inline)
    except Exception:  # the typesetter has no error of its own for bad LaTeX
        return None


def prepare(latex: str) -> str:
    """Do the slow part of `Equation.set`. Any thread may call this."""
    for line in latex.splitlines():
        _outline(line, False)
    return latex


class Equation(QFrame):
    """Centred lines of LaTeX on a card, as large as fits."""

    def __init__(self, theme: Theme, card: bool = True) -> None:
        super().__init__()
        self.theme = theme
        self.latex = ""
        self._lines: list[Typeset] = []
        self.setObjectName("card" if card else "")
        self.setAccessibleName("Equation")
        self.setFixedHeight(theme.px(4.6))

    def set(self, latex: str) -> None:
        if latex != self.latex:
            self.latex = latex
            self._lines = [typeset(line, self.theme.hex("ink")) for line in latex.splitlines()]
            self.setAccessibleDescription(latex)
            self.setFixedHeight(self.theme.px(max(4.6, 1.2 + 1.3 * self._height())))
            self.update()

    def _height(self) -> float:
        return sum(line.height + 0.3 for line in self._lines) - 0.3

    def size_drawn(self) -> float:
        widest = max((line.width for line in self._lines), default=1)
        em = self.theme.em
        tall = max(self._height(), 1)
        return min(1.4 * em, (self.width() - em) / widest, (self.height() - em) / tall)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        size = self.size_drawn()
        top = (self.height() - size * self._height()) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line in self._lines:
                line.draw(painter, (self.width() - size * line.width) / 2, top, size)
                top += size * (line.height + 0.3)
