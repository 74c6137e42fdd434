"""The sums behind one output pixel, written out."""

import numpy as np
from PySide6.QtCore import QRectF

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.photo_maps import Arithmetic
from sgdviz.topics.cnn.settings import COLOURS, CnnSettings
from sgdviz.topics.cnn.view.painting import Painting, sign_role
from sgdviz.topics.cnn.view.pipeline import weight_text
from sgdviz.ui.theme import Theme


def rounded(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−") if abs(value) < 100 else number(value)


class Sums(Painting):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Arithmetic", "The window and the sums behind one output pixel.")
        self.shown: Arithmetic | None = None
        self.settings: CnnSettings | None = None

    def display(self, shown: Arithmetic, settings: CnnSettings) -> None:
        self.shown, self.settings = shown, settings
        terms = " + ".join(map(rounded, [*shown.filtered, settings.bias]))
        self.setAccessibleDescription(
            f"z = {terms} = {rounded(shown.z)}; output {rounded(shown.output)}"
        )
        self.update()

    def paint(self) -> None:
        if (shown := self.shown) is None or (settings := self.settings) is None:
            return
        em, unit = self.em, (self.width() - 2) / 62.6
        height = min(self.height() - 1.7 * em, 12 * unit)
        top = (self.height() - 1.7 * em - height) / 2

        def part(left: float, width: float) -> QRectF:
            return QRectF(round(left * unit), round(top), round(width * unit), round(height))

        for c, colour in enumerate(COLOURS):
            window = part(11.4 * c, 9.8)
            self._window(window, shown.windows[c], shown.weights[c])
            self._total(window, f"{colour}: {rounded(shown.filtered[c])}")
            self.words(part(11.4 * c + 9.8, 1.6), "+", "ink", 1.2)
        self._value(part(34.2, 4.4), "bias b", settings.bias)
        self.words(part(38.6, 1.6), "=", "ink", 1.2)
        self._value(part(40.2, 4.4), "sum z", shown.z)
        block = part(47.2, 8)
        self.link(44.6 * unit, block.left(), block.center().y())
        self._block(block.adjusted(0, height / 6, 0, -height / 6), shown)
        self.link(block.right(), 57.8 * unit, block.center().y())
        self._value(part(57.8, 4.8), settings.pooling, shown.output)

    def _total(self, box: QRectF, text: str) -> None:
        line = QRectF(box.left(), box.bottom() + 0.2 * self.em, box.width(), 1.3 * self.em)
        self.words(line, text, "ink", 1, bold=True)

    def _value(self, box: QRectF, name: str, value: float) -> None:
        self.words(box.translated(0, -1.5 * self.em), name)
        self.words(box, rounded(value), "ink", 1.25, bold=True)

    def _window(self, box: QRectF, pixels: Array, weights: Array) -> None:
        reach = np.abs(weights).max() or 1
        for (i, j), weight in np.ndenumerate(weights):
            cell, role = _cell(box, 3, i, j), sign_role(weight)
            self.painter.fillRect(cell, self.theme.colour(role, 0.25 * abs(weight) / reach))
            self.outline(cell)
            text = f"{pixels[i, j]:.2f}\n× {weight_text(float(weight))}"
            self.words(cell.adjusted(1, 0, -1, 0), text, "ink" if weight else "muted")

    def _block(self, box: QRectF, shown: Arithmetic) -> None:
        for (i, j), value in np.ndenumerate(shown.block):
            self.outline(_cell(box, 2, i, j))
            self.words(_cell(box, 2, i, j).adjusted(2, 0, -2, 0), rounded(value), "ink", 1)
        self.mark(_cell(box, 2, shown.pixel[0] % 2, shown.pixel[1] % 2))
        self.below(box, "g(z) in its 2×2 block", 4)


def _cell(box: QRectF, count: int, row: int, column: int) -> QRectF:
    width, height = box.width() // count, box.height() // count
    return QRectF(box.left() + column * width, box.top() + row * height, width, height)
