"""The algorithm as pseudocode, with the current line lit."""

from functools import lru_cache
from math import ceil

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sgdviz.maths.backprop import Line
from sgdviz.ui.equation import Typeset, typeset
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe

# The colour of each kind of line: forward, back, and the update.
PHASES = (
    dict.fromkeys(("choose", "z", "a", "D"), "measured")
    | dict.fromkeys(("last", "delta"), "third")
    | dict.fromkeys(("outer", "W", "b"), "second")
)
# Each row's kind (none for a loop's head), whether it is inside a loop, and its text.
ROWS = (
    ("choose", False, r"\text{pick}\;k\;\text{at random};\;\,a^{(1)} = x^{(k)}"),
    ("", False, r"\text{for}\;ℓ = 2\;\text{up to}\;L"),
    ("z", True, r"z^{(ℓ)} = W^{(ℓ)} a^{(ℓ-1)} + b^{(ℓ)}"),
    ("a", True, r"a^{(ℓ)} = \sigma(z^{(ℓ)})"),
    ("D", True, r"D^{(ℓ)} = \text{diag}\;\sigma'(z^{(ℓ)})"),
    ("last", False, r"\delta^{(L)} = D^{(L)} (a^{(L)} - y^{(k)})"),
    ("", False, r"\text{for}\;ℓ = L - 1\;\text{down to}\;2"),
    ("delta", True, r"\delta^{(ℓ)} = D^{(ℓ)} (W^{(ℓ+1)})^{\top} \delta^{(ℓ+1)}"),
    ("", False, r"\text{for}\;ℓ = L\;\text{down to}\;2"),
    ("outer", True, r"\text{∂}C/\text{∂}W^{(ℓ)} = \delta^{(ℓ)} (a^{(ℓ-1)})^{\top}"),
    ("W", True, r"W^{(ℓ)} \leftarrow W^{(ℓ)} - \eta\;\text{∂}C/\text{∂}W^{(ℓ)}"),
    ("b", True, r"b^{(ℓ)} \leftarrow b^{(ℓ)} - \eta\,\delta^{(ℓ)}"),
)
_MARGIN, _INDENT = 0.6, 1.0


class Symbols:
    """Typeset pieces, kept as pixels since they are painted at every step. A PDF gets outlines."""

    def __init__(self, theme: Theme) -> None:
        self.theme = theme

    def width(self, latex: str) -> float:
        return _piece(latex, self.theme.hex("ink")).width

    def draw(
        self, painter: QPainter, latex: str, role: str, left: float, baseline: float, size: float
    ) -> None:
        piece, size = _piece(latex, self.theme.hex(role)), int(2 * size) / 2
        top = baseline - piece.ascent * size
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:
            piece.draw(painter, left, top, size)
            return
        pixels = _pixels(piece, size, painter.deviceTransform().m11())
        painter.drawImage(QPointF(round(left), round(top)), pixels)


@lru_cache(maxsize=512)
def _piece(latex: str, colour: str) -> Typeset:
    return typeset(latex, colour, inline=True)


@lru_cache(maxsize=256)
def _pixels(piece: Typeset, size: float, density: float) -> QImage:
    sides = (ceil(side * size * density) + 1 for side in (piece.width, piece.height))
    image = QImage(QSize(*sides), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    with QPainter(image) as painter:
        piece.draw(painter, 0, 0, size)
    return image


class Listing(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.line, self._symbols = theme, Line("choose", 1), Symbols(theme)
        describe(self, "The algorithm", "→ runs the next line, and ← takes one back.")

    def display(self, line: Line) -> None:
        if line != self.line:
            self.line = line
            self.setAccessibleDescription(next(row[2] for row in ROWS if row[0] == line.kind))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, symbols = self.theme, self._symbols
        widest = max(_INDENT * inside + symbols.width(latex) for _, inside, latex in ROWS)
        pitch = min(self.height() / len(ROWS), theme.px(3.2))
        size = min(pitch / 1.36, self.width() / (widest + 2 * _MARGIN))
        lit = next(at for at, row in enumerate(ROWS) if row[0] == self.line.kind)
        loop = max(at for at in range(lit + 1) if not ROWS[at][1])
        phase = PHASES[self.line.kind]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (kind, inside, latex) in enumerate(ROWS):
                box = QRectF(0, at * pitch, self.width(), pitch)
                own = PHASES[kind or ROWS[at + 1][0]]
                if at == lit:
                    painter.fillRect(box, theme.colour(own, 0.2))
                stripe = QRectF(0, box.top(), theme.px(0.3 if at == lit else 0.15), pitch)
                painter.fillRect(stripe, theme.colour(own, 1 if at == lit else 0.45))
                left, baseline = size * (_MARGIN + _INDENT * inside), box.center().y() + 0.33 * size
                symbols.draw(painter, latex, "ink" if kind else "muted", left, baseline, size)
                if at == loop != lit:
                    painter.setFont(theme.font(0.95, bold=True))
                    painter.setPen(theme.colour(phase))
                    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    painter.drawText(box.adjusted(0, 0, -2, 0), right, f"ℓ = {self.line.l}")
