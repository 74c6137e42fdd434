"""The algorithm as pseudocode, with the current line lit."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sgdviz.maths.backprop import Line
from sgdviz.topics.backprop.view.symbols import Symbols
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


class Listing(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.line = Line("choose", 1)
        self._symbols = Symbols(theme)
        describe(self, "The algorithm", "→ runs the next line, and ← takes one back.")

    def display(self, line: Line) -> None:
        if line != self.line:
            self.line = line
            self.setAccessibleDescription(next(row[2] for row in ROWS if row[0] == line.kind))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        symbols = self._symbols
        widest = max(_INDENT * inside + symbols.width(latex) for _, inside, latex in ROWS)
        pitch = min(self.height() / len(ROWS), theme.px(3.2))
        size = min(pitch / 1.36, self.width() / (widest + 2 * _MARGIN))
        width = min(self.width(), size * (widest + 5))
        lit = next(at for at, row in enumerate(ROWS) if row[0] == self.line.kind)
        loop = max(at for at in range(lit + 1) if not ROWS[at][1])
        phase = PHASES[self.line.kind]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (kind, inside, latex) in enumerate(ROWS):
                box = QRectF(0, at * pitch, width, pitch)
                own = PHASES[kind or ROWS[at + 1][0]]
                if at == lit:
                    painter.fillRect(box, theme.colour(own, 0.2))
                stripe = QRectF(0, box.top(), theme.px(0.3 if at == lit else 0.15), pitch)
                painter.fillRect(stripe, theme.colour(own, 1 if at == lit else 0.45))
                start = QPointF(size * (_MARGIN + _INDENT * inside), box.center().y() + 0.33 * size)
                symbols.draw(painter, "ink" if kind else "muted", start, size, latex)
                if at == loop and loop != lit:
                    painter.setFont(theme.font(max(0.8 * size / theme.em, 0.95), bold=True))
                    painter.setPen(theme.colour(phase))
                    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    painter.drawText(box.adjusted(0, 0, -2, 0), right, f"ℓ = {self.line.l}")
