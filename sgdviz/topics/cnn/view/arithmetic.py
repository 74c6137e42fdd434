"""The sums behind one output pixel, written out."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.photo_maps import Arithmetic
from sgdviz.topics.cnn.settings import COLOURS, CnnSettings
from sgdviz.topics.cnn.view.painting import Painting, cells, side_by_side, sign_role
from sgdviz.topics.cnn.view.pipeline import weight_text
from sgdviz.ui.theme import Theme

_Row = Callable[[float, float], QRectF]  # the box at a start and of a width along a row


def rounded(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−") if abs(value) < 100 else number(value)


class Sums(Painting):
    """It shows the part of the arithmetic that belongs to the enlarged pictures, or all of it."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Arithmetic", "The window and the sums behind one output pixel.")
        self.shown: Arithmetic | None = None
        self.settings: CnnSettings | None = None

    def display(self, shown: Arithmetic, settings: CnnSettings) -> None:
        self.shown = shown
        self.settings = settings
        self.usual_size = (62.0, 10.0) if self.part() == "all" else (34.0, 10.0)
        terms = " + ".join(map(rounded, [*shown.filtered, settings.bias]))
        self.setAccessibleDescription(
            f"z = {terms} = {rounded(shown.z)}; output {rounded(shown.output)}"
        )
        self.update()

    def part(self) -> str:
        """A colour, `pooling` or `all`."""
        pictures = self.settings.pictures if self.settings else ()
        subjects = {name.split("_")[0] for name in pictures}
        if len(subjects) == 1 and subjects <= set(COLOURS):
            return subjects.pop()
        if "pooled" in subjects and subjects <= {"activation", "pooled"}:
            return "pooling"
        return "all"

    def paint(self) -> None:
        if self.shown is None or self.settings is None:
            return
        part = self.part()
        if part in COLOURS:
            self._paint_one_channel(self.shown, COLOURS.index(part), self.settings.half_turn)
        elif part == "pooling":
            self._paint_pooling(self.shown, self.settings.pooling)
        else:
            self._paint_all(self.shown, self.settings)

    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(4, 1.6 * self.em, -4, -0.3 * self.em)

    def _paint_one_channel(self, shown: Arithmetic, c: int, half_turn: bool) -> None:
        window, weights, products, total = side_by_side(self._room(), (1, 1, 1, 0.6), 1.8 * self.em)
        self._numbers(window, shown.windows[c], rounded, shaded=True)
        self._numbers(weights, shown.weights[c], weight_text)
        self._numbers(products, shown.windows[c] * shown.weights[c], rounded)
        self.above(window, "Pixels")
        self.above(weights, "Turned kernel" if half_turn else "Kernel")
        self.above(products, "Products")
        self.above(total, "Sum")
        self.sign(window, weights, "×")
        self.sign(weights, products, "=")
        self.link(products.right(), total.left(), total.center().y())
        self.words(total.adjusted(8, 0, -8, 0), rounded(shown.filtered[c]), "ink", 1.5, bold=True)
        self.mark(total)

    def _paint_pooling(self, shown: Arithmetic, pooling: str) -> None:
        room = self._room()
        room.setHeight(min(room.height(), 12 * self.em))
        room.moveCenter(self._room().center())
        block, output = side_by_side(room, (1, 0.5), 5 * self.em)
        reach = np.abs(shown.block).max()
        self._numbers(block, shown.block, rounded, reach=reach)
        self._numbers(output, np.array([[shown.output]]), rounded, reach=reach)
        self.above(block, "One 2×2 block of g(z)", 8)
        self.above(output, "Its largest" if pooling == "max" else "Its mean", 4)
        self.link(block.right(), output.left(), output.center().y())
        self.mark(block)
        self.mark(output)

    def _numbers(
        self,
        box: QRectF,
        values: Array,
        written: Callable[[float], str],
        shaded: bool = False,
        reach: float | None = None,
    ) -> None:
        """A grid of numbers, tinted by their signs, or `shaded` from black to white as pixels."""
        count = len(values)
        reach = reach or np.abs(values).max() or 1
        size = min(0.31 * box.width() / count / self.em, 2.4)
        for (i, j), value in np.ndenumerate(values):
            cell = cells(box, count, (i, i), (j, j))
            role = "ink"
            if shaded:
                self.painter.fillRect(cell, QColor.fromRgbF(value, value, value))
                role = "paper" if (value < 0.5) != self.theme.dark else "ink"
            else:
                tint = self.theme.colour(sign_role(value), 0.4 * abs(value) / reach)
                self.painter.fillRect(cell, tint)
            self.outline(cell)
            self.words(cell.adjusted(2, 0, -2, 0), written(float(value)), role, size)

    def _paint_all(self, shown: Arithmetic, settings: CnnSettings) -> None:
        """The three windows, and then the rest: beside them, or below them if there is room."""
        em = self.em
        width = self.width() - 2
        windows_wide, rest_wide = 34.2, 28.4  # in the units of `_row`
        if self.height() > 0.38 * width:
            unit = width / windows_wide
            height = min(0.62 * self.height() - 1.7 * em, 11 * unit)
            below = height + 3 * em
            self._paint_windows(_row(0.8 * unit, 0, height, unit), shown)
            unit = width / (rest_wide + 1.6)
            rest = _row(1.6 * unit, below, self.height() - below - 1.5 * em, unit)
        else:
            unit = width / (windows_wide + rest_wide)
            height = min(self.height() - 1.9 * em, 12 * unit)
            top = (self.height() - 1.5 * em - height) / 2
            self._paint_windows(_row(0, top, height, unit), shown)
            rest = _row(windows_wide * unit, top, height, unit)
        self._paint_rest(rest, shown, settings)

    def _paint_windows(self, part: _Row, shown: Arithmetic) -> None:
        for c, colour in enumerate(COLOURS):
            window = part(11.4 * c, 9.8)
            self._window(window, shown.windows[c], shown.weights[c])
            total = QRectF(window.bottomLeft(), QSizeF(window.width(), 1.7 * self.em))
            size = _size_for(window.width() / 10, self.em)
            self.words(total, f"{colour}: {rounded(shown.filtered[c])}", "ink", size, bold=True)
            if c:
                self.words(part(11.4 * c - 1.6, 1.6), "+", "ink", 1.2)

    def _paint_rest(self, part: _Row, shown: Arithmetic, settings: CnnSettings) -> None:
        total = part(6, 4.4)
        block = part(13, 8)
        output = part(23.6, 4.8)
        self.words(part(-1.6, 1.6), "+", "ink", 1.2)
        self._value(part(0, 4.4), "bias b", settings.bias)
        self.words(part(4.4, 1.6), "=", "ink", 1.2)
        self._value(total, "sum z", shown.z)
        self.link(total.right(), block.left(), block.center().y())
        self._block(block.adjusted(0, block.height() / 6, 0, -block.height() / 6), shown)
        self.link(block.right(), output.left(), block.center().y())
        self._value(output, settings.pooling, shown.output)

    def _value(self, box: QRectF, name: str, value: float) -> None:
        size = _size_for(box.width() / 5, self.em)
        self.words(box.translated(0, -1.5 * size * self.em), name, size=0.88 * size)
        self.words(box, rounded(value), "ink", 1.25 * size, bold=True)

    def _window(self, box: QRectF, pixels: Array, weights: Array) -> None:
        reach = np.abs(weights).max() or 1
        w = len(weights)
        size = min(box.height() / w / 2.5, box.width() / w / 3.2) / self.em
        for (i, j), weight in np.ndenumerate(weights):
            cell = _cell(box, w, i, j)
            tint = self.theme.colour(sign_role(weight), 0.25 * abs(weight) / reach)
            self.painter.fillRect(cell, tint)
            self.outline(cell)
            text = f"{pixels[i, j]:.2f}\n× {weight_text(float(weight))}"
            self.words(cell.adjusted(1, 0, -1, 0), text, "ink" if weight else "muted", size)

    def _block(self, box: QRectF, shown: Arithmetic) -> None:
        size = _size_for(box.width() / 9, self.em)
        for (i, j), value in np.ndenumerate(shown.block):
            self.outline(_cell(box, 2, i, j))
            self.words(_cell(box, 2, i, j).adjusted(2, 0, -2, 0), rounded(value), "ink", size)
        self.mark(_cell(box, 2, shown.pixel[0] % 2, shown.pixel[1] % 2))
        self.below(box, "g(z) in its 2×2 block", 4)


def _size_for(pixels: float, em: float) -> float:
    """A type size of about that many pixels, but no smaller than the usual."""
    return round(min(max(pixels / em, 1), 1.5), 1)


def _row(left: float, top: float, height: float, unit: float) -> _Row:
    def part(start: float, width: float) -> QRectF:
        return QRectF(round(left + start * unit), round(top), round(width * unit), round(height))

    return part


def _cell(box: QRectF, count: int, row: int, column: int) -> QRectF:
    width, height = box.width() // count, box.height() // count
    return QRectF(box.left() + column * width, box.top() + row * height, width, height)
