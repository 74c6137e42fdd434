"""One stage in pictures: R, G and B, their kernels, the sum, the activation and the pooling."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QResizeEvent

from sgdviz.data.images import PHOTO_CREDIT
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.experiment.inspection import InspectionPicture
from sgdviz.topics.cnn.filters import Kernel
from sgdviz.topics.cnn.photo_maps import PhotoMaps, Pixel
from sgdviz.topics.cnn.settings import COLOURS, CnnSettings
from sgdviz.topics.cnn.view.painting import (
    RIGHT,
    SIGNS,
    Painting,
    cell_at,
    cells,
    coloured,
    natural,
    picture,
    ramp,
    sign_role,
    square,
)
from sgdviz.ui.theme import Theme
from sgdviz.ui.value_box import ValueBox, read_number

InspectionFrame = Frame[CnnSettings, InspectionPicture]

TONES = SIGNS  # of the dark theme in both: a photograph's zero is black
TINTS = np.array([(1, 0.25, 0.2), (0.25, 1, 0.35), (0.35, 0.55, 1)])  # pure blue is too dark
ACTIVATION_NAMES = {"relu": "ReLU", "tanh": "tanh", "sigmoid": "sigmoid", "linear": "no activation"}


@lru_cache(maxsize=128)
def weight_text(value: float) -> str:
    """Short enough for a cell: a ninth is 1/9."""
    decimal, fraction = f"{value + 0:.4g}", Fraction(value).limit_denominator(16)
    exact = len(decimal.lstrip("-")) > 3 and abs(fraction - value) < 1e-6
    return (str(fraction) if exact else decimal).replace("-", "−")


def _reach(values: Array) -> float:
    """A few extreme pixels, such as the rim's, should not leave the rest dark."""
    size = np.abs(values)
    return float(np.quantile(size[..., 1:-1, 1:-1], 0.99) or size.max())


class WeightBox(ValueBox):
    """It opens with the weight as its cell shows it."""

    def open(self, place: QRectF, value: float) -> None:
        super().open(place, value)
        self.setText(weight_text(value))
        self.selectAll()


class Pipeline(Painting):
    pointed = Signal()

    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        help = "Point at any pixel to see its arithmetic. Click a kernel's number to change it."
        super().__init__(theme, "One stage", help)
        self.edit = edit
        self.frame: InspectionFrame | None = None
        self._images: tuple[PhotoMaps, dict[str, QImage]] | None = None
        self._laid_out: tuple[QSize, dict[str, QRectF]] = QSize(), {}
        self._editing = (0, 0, 0)
        self.box = WeightBox(self)
        self.box.setStyleSheet("padding: 0;")
        self.box.typed.connect(self._typed)

    def display(self, frame: InspectionFrame) -> None:
        self.frame = frame
        self.update()

    def places(self) -> dict[str, QRectF]:
        if self._laid_out[0] != self.size():
            self._laid_out = self.size(), self._lay_out()
        return self._laid_out[1]

    def _lay_out(self) -> dict[str, QRectF]:
        em, width, height = self.em, self.width() - 4, self.height() - 1.5 * self.em - 3
        small = max(min((height - 0.8 * em) / 3, width / 9.2), 6)
        sign, arrow = 1.3 * em, 1.7 * em
        room = width - 3 * small - 2 * sign - 4.6 * arrow
        large = max(min(room / 3.62, height - 4 * em), 6)
        arrow += max(room - 3.62 * large, 0) / 4.6
        middle, places, left = 1.5 * em + height / 2, {}, 2.0
        for name, side, gap in (
            ("photo", large, 1.3 * arrow),
            ("channel", small, sign),
            ("kernel", small, sign),
            ("filtered", small, 1.3 * arrow),
            ("sum", large, arrow),
            ("activation", large, arrow),
            ("pooled", 0.62 * large, 0),
        ):
            if name in ("channel", "kernel", "filtered"):
                for c in range(3):
                    y = middle + (c - 1) * (small + 0.4 * em)
                    places[f"{name}{c}"] = square(left + side / 2, y, side)
            else:
                places[name] = square(left + side / 2, middle, side)
            left += side + gap
        return places

    def pixel(self) -> Pixel | None:
        """The pixel of the sum that is pointed at, in any picture, or else the run's own."""
        if self.frame is None:
            return None
        stage = self.frame.picture.stage
        for name, place in self.places().items():
            side = len(stage.pooled if name == "pooled" else stage.z)
            if not name.startswith("kernel") and (at := cell_at(place, side, self.pointer)):
                return stage.strongest(at) if name == "pooled" else at
        return self.frame.picture.focus

    def _pictures(self, stage: PhotoMaps) -> dict[str, QImage]:
        if self._images is None or self._images[0] is not stage:
            rgb, tones = natural(self.theme, np.moveaxis(stage.rgb, 0, -1)), ramp(True, *TONES)
            reach = _reach(stage.a)
            filtered = coloured(stage.filtered, tones, _reach(stage.filtered))
            tinted = natural(self.theme, stage.rgb[..., None] ** 0.7 * TINTS[:, None, None])
            arrays = {
                "photo": rgb,
                **{f"channel{c}": tinted[c] for c in range(3)},
                **{f"filtered{c}": filtered[c] for c in range(3)},
                "sum": coloured(stage.z, tones, _reach(stage.z)),
                "activation": coloured(stage.a, tones, reach),
                "pooled": coloured(stage.pooled, tones, reach),
            }
            self._images = stage, {name: picture(array) for name, array in arrays.items()}
        return self._images[1]

    def paint(self) -> None:
        pixel = self.pixel()
        if self.frame is None or pixel is None:
            return
        shown, settings, places = self.frame.picture, self.frame.settings, self.places()
        side, (row, column) = settings.resolution, pixel
        top, left = row - row % 2, column - column % 2
        for name, image in self._pictures(shown.stage).items():
            place, given = places[name], name == "photo" or name.startswith("channel")
            smooth = place.width() < 3 * image.width()
            self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            self.painter.drawImage(place, image)
            if not given:
                self._veil(place, side // 2, shown.done)
            self.outline(place)
            if given:
                self.mark(cells(place, side, (row - 1, row + 1), (column - 1, column + 1)))
            elif name in ("activation", "pooled"):
                self.mark(cells(place, side, (top, top + 1), (left, left + 1)))
            else:
                self.mark(cells(place, side, (row, row), (column, column)))
        for c, kernel in enumerate(shown.stage.kernels):
            self._kernel(places[f"kernel{c}"], kernel, np.abs(shown.stage.kernels).max() or 1)
        self._connect(places)
        self._name(places, settings)

    def _veil(self, place: QRectF, outputs: int, done: int) -> None:
        """Cover what the window has not reached yet."""
        row, column = divmod(done, outputs)
        if row < outputs:
            colour, last = self.theme.colour("line"), outputs - 1
            self.painter.fillRect(cells(place, outputs, (row, row), (column, last)), colour)
            self.painter.fillRect(cells(place, outputs, (row + 1, last), (0, last)), colour)

    def _kernel(self, place: QRectF, kernel: Array, reach: float) -> None:
        for (i, j), weight in np.ndenumerate(kernel):
            cell = cells(place, 3, (i, i), (j, j))
            tint = self.theme.colour(sign_role(weight), 0.4 * abs(weight) / reach)
            self.painter.fillRect(cell, tint)
            self.outline(cell)
            self.words(cell.adjusted(1, 0, -1, 0), weight_text(float(weight)), "ink", 1)
        if at := cell_at(place, 3, self.pointer):
            self.outline(cells(place, 3, (at[0], at[0]), (at[1], at[1])), "ink", 2)

    def _connect(self, places: dict[str, QRectF]) -> None:
        middle, pad = places["photo"].center().y(), 0.25 * self.em
        for c in range(3):
            channel, kernel, filtered = (
                places[f"{n}{c}"] for n in ("channel", "kernel", "filtered")
            )
            y = channel.center().y()
            self.words(QRectF(channel.topRight(), kernel.bottomLeft()), "∗", "ink", 1.2)
            self.words(QRectF(kernel.topRight(), filtered.bottomLeft()), "=", "ink", 1.1)
            for start, end in (
                (QPointF(places["photo"].right() + pad, middle), QPointF(channel.left() - pad, y)),
                (QPointF(filtered.right() + pad, y), QPointF(places["sum"].left() - pad, middle)),
            ):
                x = start.x() + 0.4 * (end.x() - start.x())
                self.arrow(start, QPointF(x, start.y()), QPointF(x, end.y()), end)
        self.link(places["sum"].right(), places["activation"].left(), middle)
        self.link(places["activation"].right(), places["pooled"].left(), middle)

    def _name(self, places: dict[str, QRectF], settings: CnnSettings) -> None:
        em, side = self.em, settings.resolution
        for name, title, note in (
            ("photo", "Photograph", f"3 channels\n{side}×{side}"),
            ("channel0", "R, G, B", ""),
            ("kernel0", "Kernels", ""),
            ("filtered0", "Filtered", ""),
            ("sum", "Sum z", f"with bias {settings.bias:g}\n{side}×{side}".replace("-", "−")),
            ("activation", "g(z)", f"{ACTIVATION_NAMES[settings.activation]}\n{side}×{side}"),
            ("pooled", "Pooled", f"{settings.pooling}\n{side // 2}×{side // 2}"),
        ):
            place = places[name]
            line = QRectF(
                place.left() - em, place.top() - 1.5 * em, place.width() + 2 * em, 1.3 * em
            )
            self.words(line, title, "ink", 0.95, bold=True)
            if note:
                self.below(place, note)
        if not settings.photo:
            line = QRectF(0, self.height() - 1.2 * em, self.width(), 1.2 * em)
            self.words(line, PHOTO_CREDIT, align=RIGHT)

    def _weight_at(self, point: QPointF | None) -> tuple[int, int, int] | None:
        places = self.places()
        found = ((c, cell_at(places[f"kernel{c}"], 3, point)) for c in range(3))
        return next(((c, *at) for c, at in found if at), None)

    def point_at(self, pointer: QPointF | None) -> None:
        over = self._weight_at(pointer)
        self.setCursor(Qt.CursorShape.IBeamCursor if over else Qt.CursorShape.ArrowCursor)
        super().point_at(pointer)
        self.pointed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.finish()
        if self.frame and (at := self._weight_at(event.position())):
            c, i, j = self._editing = at
            cell = cells(self.places()[f"kernel{c}"], 3, (i, i), (j, j))
            weight = float(self.frame.picture.stage.kernels[at])
            self.box.open(cell.adjusted(-self.em / 2, 0, self.em / 2, 0), weight)

    def _typed(self, text: str) -> None:
        c, i, j = self._editing

        def kernel(settings: CnnSettings) -> Kernel:
            weights = np.array(getattr(settings, COLOURS[c]), float)
            weights[i, j] = read_number(text)
            return tuple(map(tuple, weights.tolist()))

        self.edit(**{COLOURS[c]: kernel})

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.box.finish()
