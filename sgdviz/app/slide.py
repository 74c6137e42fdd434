"""A tab drawn off screen at any size, as pixels or as vectors."""

from dataclasses import replace
from typing import Any, Self

from PySide6.QtCore import QEvent, QIODevice, QMarginsF, QPoint, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication, QWidget

from sgdviz import catalog
from sgdviz.app.page import Page
from sgdviz.app.player import Player
from sgdviz.app.worker import LOG, Worker
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.ui.style import dress
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column

Size = tuple[int, int]

SLIDE: Size = (1920, 1080)
SMALLEST, LARGEST = 160, 8192
_EMS = (85, 47)  # the least that a tab needs


def check_size(size: Size) -> None:
    if not (min(size) >= SMALLEST and max(size) <= LARGEST and max(size) <= 5 * min(size)):
        raise InputError(
            f"A picture's sides must be {SMALLEST} to {LARGEST:,} pixels, and within 5 to 1, "
            f"not {size[0]}x{size[1]}."
        )


class Slide:
    """Use it in a `with`. `plot` picks one of the view's panels in place of the whole tab.

    The type suits the size, unless a `theme` is given, whose `em` is in the picture's pixels.
    """

    def __init__(
        self,
        scene: Scene,
        size: Size,
        dark: bool = False,
        plot: int | None = None,
        theme: Theme | None = None,
    ) -> None:
        entry, self.size, self._plot = catalog.ENTRIES[scene.topic], size, plot
        em = theme.em if theme else min(size[0] / _EMS[0], size[1] / _EMS[1])
        zoom = max(14 / em, 1)  # a small picture is laid out larger, and scaled down
        self.theme = replace(theme or Theme(dark, presenting=True), em=int(em * zoom + 1e-9))
        self._player = Player(Worker(threaded=False), scene, entry.topic.presets[0].speed)
        self.page = Page(self.theme, entry, self._player)
        self._holder = QWidget()
        self._holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        dress(self._holder, self.theme)
        self._holder.setLayout(column(self.page))
        self._holder.setFixedSize(round(size[0] * zoom), round(size[1] * zoom))
        self.page.transport.for_print()
        self.page.strip.for_print()
        if plot is not None:
            for part in (self.page.sidebar, self.page.transport, self.page.strip):
                part.hide()
        for drawn in self.page.view.plots():
            drawn.canvas.for_print()
        self._holder.show()
        self._drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.page.detach()
        self._holder.hide()
        self._holder.deleteLater()

    def draw(self, frame: Frame[Any, Any]) -> None:
        self._player.hold(frame)
        self.page.refresh()
        self.page.transport.refresh()
        if self._plot is not None:
            panels = self.page.view.panels
            if self._plot >= len(panels) and not self._drawn:
                LOG.warning("There is no plot %d, so this is plot %d.", self._plot + 1, len(panels))
            self.page.view.enlarge(panels[min(self._plot, len(panels) - 1)])
        for _ in range(4):  # legends change their heights, which changes the plots'
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            for plot in self.page.view.plots():
                plot.canvas.flush()
        self._drawn = True

    def image(self) -> QImage:
        image = QImage(self._holder.size(), QImage.Format.Format_RGB32)
        self._holder.render(image)
        smooth, stretch = (
            Qt.TransformationMode.SmoothTransformation,
            Qt.AspectRatioMode.IgnoreAspectRatio,
        )
        return image.scaled(*self.size, stretch, smooth)

    def pdf(self, name: str | QIODevice) -> QPdfWriter:
        """A writer for pages of this shape, 13⅓ inches wide, with a unit to each pixel.

        Give it the device from `export.saving`, since Qt does not report a failure to write.
        """
        writer = QPdfWriter(name)
        writer.setCreator("sgdviz")
        writer.setResolution(max(round(self._holder.width() * 0.075), 1))
        inches = QSizeF(self._holder.size()) / writer.resolution()
        writer.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        return writer

    def paint(self, painter: QPainter) -> None:
        for plot in self.page.view.plots():
            plot.canvas.for_print(vectors=True)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        self._holder.render(painter, QPoint())
