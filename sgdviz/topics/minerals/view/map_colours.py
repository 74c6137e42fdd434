"""Grids of colour, spread over the map."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from sgdviz.maths.arrays import Array
from sgdviz.ui.overlays import Image
from sgdviz.ui.plot import Plot
from sgdviz.ui.strokes import Drawing

RAMP = ("poor_area", "paper", "rich_area")


def show_grid(
    image: Image, grid: Array | None, box: Array, levels: tuple[float, float] = (0, 1)
) -> None:
    """The grid has its nodes on the box's edges."""
    if grid is None:
        image.clear()
        return
    x, y = box + np.diff(box) * [-0.5, 0.5] / (len(grid) - 1)
    image.show(grid, x, y, levels)


class ColourGrid(Image):
    """Smoothed to blocks of a few pixels, which takes a quarter of the time of single pixels."""

    BLOCKS = 260  # along the map's longer side, at most

    def render(self) -> Drawing:
        smooth = super().render()
        canvas = self.canvas
        block = canvas.pixels().max() / self.BLOCKS
        if canvas.printing or block < 1.5:
            return smooth
        (left, right), (bottom, top) = canvas.to_pixels(np.array([[0, 1], [0, 1]]))
        box = QRectF(left, top, right - left, bottom - top)
        size = (box.size() / block).toSize()
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as small:
            small.setWindow(box.toRect())
            smooth(small)
        if self.colours is not None and self.colours.shape[1] == 3:
            image.reinterpretAsFormat(QImage.Format.Format_RGB32)  # copied, rather than blended

        def draw(painter: QPainter) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(box, image)

        return draw


class Shading(ColourGrid):
    """One colour, laid over the map as thickly as a grid says."""

    def __init__(self, plot: Plot, role: str, label: str, opacity: float) -> None:
        self.colour = plot.theme.colour(role, opacity)
        colours = np.tile(np.array(self.colour.getRgb(), np.uint8), (256, 1))
        colours[:, 3] = np.linspace(0, self.colour.alpha(), 256)
        super().__init__(plot.canvas, colours, True)
        self.label = label

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        side = box.height() / 5
        painter.fillRect(box.adjusted(side, side, -side, -side), QColor(self.colour))
