"""Every kernel of every stage, as it learns."""

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent

from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.experiment.training import TrainingPicture
from sgdviz.topics.cnn.view.painting import Painting, coloured, signed, square
from sgdviz.ui.theme import Theme

SEPARATE = 128  # more kernels than this are drawn as one ruled picture, which is quicker


class Kernels(Painting):
    """A row for each channel that a stage reads, and a column for each map that it makes."""

    usual_size = (52.0, 22.0)
    picture_chosen = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "All kernels", "Every kernel of every stage, as it is now.")
        self.kernels: list[Array] = []
        self._areas: list[QRectF] = []  # of each stage

    def display(self, shown: TrainingPicture) -> None:
        self.kernels = shown.kernels
        self.update()

    def paint(self) -> None:
        if not self.kernels:
            return
        em = self.em
        top = 1.4 * em
        height = self.height() - top - 1.5 * em
        gaps = 1.5 * em * (len(self.kernels) - 1)
        self._areas = []
        # The first stage has few kernels, and the only ones that look like anything: show it large.
        mosaics = [K.swapaxes(0, 1) for K in self.kernels]
        if len(mosaics[0]) == 1:
            count = mosaics[0].shape[1]
            rows = max(r for r in range(1, int(count**0.5) + 1) if count % r == 0)
            mosaics[0] = mosaics[0].reshape(rows, -1, *mosaics[0].shape[2:])
        shares = [float(np.clip(m.shape[1] / m.shape[0], 1, 2)) for m in mosaics]
        left = 0.0
        for s, (K, mosaic) in enumerate(zip(self.kernels, mosaics, strict=True)):
            box = QRectF(left, top, (self.width() - 1 - gaps) * shares[s] / sum(shares), height)
            area = self._mosaic(box, mosaic)
            self._areas.append(area)
            drawn = QRectF(left, area.top(), box.width(), area.height())
            line = QRectF(left, drawn.top() - top, box.width(), top)
            self.words(line, f"Stage {s + 1}", "ink", 0.95, True)
            maps, channels = K.shape[:2]
            self.below(drawn, f"{channels} in × {maps} out: {channels * maps:,} kernels")
            left = box.right() + 1.5 * em

    def _mosaic(self, box: QRectF, mosaic: Array) -> QRectF:
        """Returns the part of the box that it fills."""
        rows, columns, w, _ = mosaic.shape
        pitch = min(box.width() / columns, box.height() / rows)
        area = QRectF(0, 0, columns * pitch, rows * pitch)
        area.moveCenter(box.center())
        colours = coloured(mosaic, signed(self.theme))
        strips = [
            QRectF(area.left(), area.top() + i * pitch, area.width(), pitch) for i in range(rows)
        ]
        strips += [
            QRectF(area.left() + j * pitch, area.top(), pitch, area.height())
            for j in range(columns)
        ]
        if rows * columns <= SEPARATE:
            x, y = area.left() + pitch / 2, area.top() + pitch / 2
            side = 0.86 * pitch
            boxes = [
                square(x + j * pitch, y + i * pitch, side) for i, j in np.ndindex(rows, columns)
            ]
            self.tiles(boxes, colours.reshape(-1, w, w, 3))
            return area
        self.tiles([area], colours.swapaxes(1, 2).reshape(1, rows * w, columns * w, 3))
        if pitch >= 6:
            for strip in strips:
                self.outline(strip)
        return area

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for s, area in enumerate(self._areas, start=1):
            if area.contains(event.position()):
                self.picture_chosen.emit(f"kernels_{s}")
                return
        event.ignore()
