"""A tab drawn off screen at any size, as pixels or as vectors."""

from dataclasses import replace
from typing import Any, Self

from PySide6.QtCore import QEvent, QIODevice, QMarginsF, QPoint, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication, QWidget

from sgdviz import catalog
from sgdviz.app.page import Page
from sgdviz.app.player import Player
from sgdviz.app.worker import LOG, Worker
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.ui.strips import Switch
from sgdviz.ui.style import dress
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column, label, row

Size = tuple[int, int]

SLIDE: Size = (1920, 1080)
SMALLEST, LARGEST = 160, 8192
_TAB_EMS = (85, 47)  # the least that a tab needs
_FIGURE_EMS = (60, 34)
_PAPER_POINTS = 7.5


def check_size(size: Size) -> None:
    if not (min(size) >= SMALLEST and max(size) <= LARGEST and max(size) <= 5 * min(size)):
        raise InputError(
            f"A picture's sides must be {SMALLEST} to {LARGEST:,} pixels, and within 5 to 1, "
            f"not {size[0]}x{size[1]}."
        )


def _type_size(size: Size, figure: bool, alone: bool, dpi: int | None) -> float:
    """In the picture's pixels. Several plots, and the controls, need more room than one."""
    across, down = _FIGURE_EMS if figure else _TAB_EMS
    fitting = min(size[0] / across, size[1] / down)
    if dpi is None:
        return fitting
    on_paper = _PAPER_POINTS * dpi / 72
    return on_paper if alone else min(on_paper, fitting)


class Slide:
    """Use it in a `with`. `plot` picks one of the view's panels in place of the whole tab.

    One plot, or anything for paper at `dpi`, is a figure: it has no controls and no hints.
    The type suits the size, unless a `theme` is given, whose `em` is in the picture's pixels.
    """

    def __init__(
        self,
        scene: Scene,
        size: Size,
        dark: bool = False,
        plot: int | None = None,
        theme: Theme | None = None,
        dpi: int | None = None,
    ) -> None:
        entry = catalog.ENTRIES[scene.topic]
        self.size = size
        self.is_figure = plot is not None or dpi is not None
        self._plot = plot
        self._dpi = dpi
        alone = plot is not None or len(scene.arrangement.panels) == 1
        em = theme.em if theme else _type_size(size, self.is_figure, alone, dpi)
        zoom = max(14 / em, 1)  # a small picture is laid out larger, and scaled down
        theme = theme or Theme(dark, presenting=not self.is_figure)
        self.theme = replace(theme, em=int(em * zoom + 1e-9))
        self._player = Player(Worker(threaded=False), scene, entry.topic.presets[0].speed)
        self.page = Page(self.theme, entry, self._player)
        self.page.view.set_arrangement(scene.arrangement)
        self.caption = label(self.theme, role="muted", size=0.88 if dpi else 0.75)
        self.caption.setWordWrap(True)
        self.step = label(self.theme, bold=True)
        self.step.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._holder = QWidget()
        self._holder.setObjectName("page")
        self._holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        dress(self._holder, self.theme)
        whole = column(self.page, self._footer(), gap=0)
        whole.setStretch(0, 1)
        self._holder.setLayout(whole)
        self._holder.setFixedSize(round(size[0] * zoom), round(size[1] * zoom))
        for part in (self.page.transport, self.page.strip, self.page.banner):
            part.for_print()
        if self.is_figure:
            self.page.view.set_clean(True)
            for hidden in (self.page.sidebar, self.page.transport, self.page.strip):
                hidden.hide()
        for drawn in self.page.view.plots():
            drawn.canvas.for_print()
        self._holder.show()
        self._drawn = False

    def _footer(self) -> QWidget:
        self._foot = QWidget()
        line = row(self.caption, self.step, gap=self.theme.px(1))
        line.setStretch(0, 1)
        line.setContentsMargins(self.theme.px(1), 0, self.theme.px(0.8), self.theme.px(0.4))
        self._foot.setLayout(line)
        self.step.hide()
        self._foot.hide()
        return self._foot

    def set_caption(self, text: str) -> None:
        self.caption.setText(text)
        self._foot.show()

    def show_step(self, last: int) -> None:
        """Write each frame's step under a figure, with room for every step up to the last."""
        if self.is_figure:
            metrics = QFontMetrics(self.theme.font(bold=True))
            self.step.setFixedWidth(metrics.horizontalAdvance(f"step {last:,}") + self.theme.em)
            self.step.show()
            self._foot.show()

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
        self.step.setText(f"step {frame.step:,}")
        if self._plot is not None:
            panels = self.page.view.panels
            if self._plot >= len(panels) and not self._drawn:
                LOG.warning("There is no plot %d, so this is plot %d.", self._plot + 1, len(panels))
            self.page.view.enlarge(panels[min(self._plot, len(panels) - 1)])
        if self.is_figure:
            for switch in self.page.view.findChildren(Switch):
                switch.hide()  # a clean view would keep its room
        for _ in range(4):  # legends change their heights, which changes the plots'
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            for plot in self.page.view.plots():
                plot.canvas.flush()
        self._drawn = True

    def image(self) -> QImage:
        image = QImage(self._holder.size(), QImage.Format.Format_RGB32)
        self._holder.render(image)
        smooth = Qt.TransformationMode.SmoothTransformation
        stretch = Qt.AspectRatioMode.IgnoreAspectRatio
        return image.scaled(*self.size, stretch, smooth)

    def pdf(self, name: str | QIODevice) -> QPdfWriter:
        """A writer for pages of this shape, with a unit to each pixel: a slide is 13⅓ inches wide.

        Give it the device from `export.saving`, since Qt does not report a failure to write.
        """
        writer = QPdfWriter(name)
        writer.setCreator("sgdviz")
        width = self.size[0] / self._dpi if self._dpi else 40 / 3
        writer.setResolution(max(round(self._holder.width() / width), 1))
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
