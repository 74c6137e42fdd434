"""One stage in pictures: R, G and B, their kernels, the sum, the activation and the pooling."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QResizeEvent

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.experiment.inspection import InspectionPicture
from sgdviz.topics.cnn.filters import Kernel
from sgdviz.topics.cnn.photo_maps import PhotoMaps, Pixel
from sgdviz.topics.cnn.picture_names import INSPECTED
from sgdviz.topics.cnn.settings import COLOURS, CnnSettings
from sgdviz.topics.cnn.view.painting import (
    SIGNS,
    Painting,
    cell_at,
    cells,
    coloured,
    natural,
    picture,
    ramp,
    side_by_side,
    sign_role,
    square,
)
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme
from sgdviz.ui.value_box import ValueBox, read_number

InspectionFrame = Frame[CnnSettings, InspectionPicture]

TONES = SIGNS  # of the dark theme in both: a photograph's zero is black
TINTS = np.array([(1, 0.25, 0.2), (0.25, 1, 0.35), (0.35, 0.55, 1)])  # pure blue is too dark
ACTIVATION_NAMES = {"relu": "ReLU", "tanh": "tanh", "sigmoid": "sigmoid", "linear": "no activation"}

_COLOUR_NAMES = ("Red", "Green", "Blue")


@lru_cache(maxsize=128)
def weight_text(value: float) -> str:
    """Short enough for a cell: a ninth is 1/9."""
    decimal = f"{value + 0:.4g}"
    fraction = Fraction(value).limit_denominator(25)
    exact = len(decimal.lstrip("-")) > 3 and abs(fraction - value) < 1e-6
    return (str(fraction) if exact else decimal).replace("-", "−")


def _reach(values: Array) -> float:
    """A few extreme pixels, such as the rim's, should not leave the rest dark."""
    size = np.abs(values)
    inside = size[..., 2:-2, 2:-2]
    return float(np.quantile(inside, 0.97) or np.quantile(inside, 0.998) or size.max())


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
        self._images: dict[str, QImage] = {}
        self._images_cache = RedrawCache()
        self._places: dict[str, QRectF] = {}
        self._places_cache = RedrawCache()
        self._enlarged: list[str] = []
        self.marks_pixel = True  # even when the window is at rest, and nothing is pointed at
        self._editing = (0, 0, 0)
        self.box = WeightBox(self)
        self.box.setStyleSheet("padding: 0;")
        self.box.typed.connect(self._typed)

    def display(self, frame: InspectionFrame) -> None:
        self.frame = frame
        self._enlarged = [INSPECTED[name] for name in frame.settings.pictures]
        self.usual_size = (34.0, 13.0) if self._enlarged else (62.0, 22.0)
        self.update()

    def places(self) -> dict[str, QRectF]:
        if self._places_cache.changed(self.size(), self._enlarged):
            self._places = self._lay_out_enlarged() if self._enlarged else self._lay_out()
        return self._places

    def _lay_out_enlarged(self) -> dict[str, QRectF]:
        em = self.em
        room = QRectF(self.rect()).adjusted(4, 1.6 * em, -4, -1.6 * em)
        shares = []
        for name in self._enlarged:
            shares.append(0.6 if name.startswith("kernel") else 1.0)
        return dict(zip(self._enlarged, side_by_side(room, shares, 1.8 * em), strict=True))

    def _lay_out(self) -> dict[str, QRectF]:
        em = self.em
        width = self.width() - 4
        height = self.height() - 1.5 * em - 3
        small = max(min((height - 0.8 * em) / 3, width / 9.2), 6)
        sign = 1.3 * em
        arrow = 1.7 * em
        room = width - 3 * small - 2 * sign - 4.6 * arrow
        large = max(min(room / 3.62, height - 4 * em), 6)
        arrow += max(room - 3.62 * large, 0) / 4.6
        middle = 1.5 * em + height / 2
        places = {}
        left = 2.0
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

    def _pixel_at(self, point: QPointF | None) -> Pixel | None:
        """The pixel of the sum that a point of any picture stands for."""
        if self.frame is None:
            return None
        maps = self.frame.picture.stage
        for name, place in self.places().items():
            side = len(maps.pooled if name == "pooled" else maps.z)
            if not name.startswith("kernel") and (at := cell_at(place, side, point)):
                return maps.strongest(at) if name == "pooled" else at
        return None

    def pixel(self) -> Pixel | None:
        """The pixel of the sum that is pointed at, in any picture, or else the run's own."""
        if self.frame is None:
            return None
        return self._pixel_at(self.pointer) or self.frame.picture.focus

    def _pictures(self, maps: PhotoMaps) -> dict[str, QImage]:
        if self._images_cache.changed(maps, self._enlarged):
            tones = ramp(True, *TONES)
            term_reach, sum_reach = _reach(maps.filtered), _reach(maps.z)
            if {"filtered0", "filtered1", "filtered2", "sum"} <= set(self._enlarged):
                term_reach = sum_reach = (term_reach + sum_reach) / 2  # so that they add up
            filtered = coloured(maps.filtered, tones, term_reach)
            tinted = natural(self.theme, maps.rgb[..., None] ** 0.7 * TINTS[:, None, None])
            if self._enlarged:  # there it has a title, and grey shows more
                tinted = natural(self.theme, maps.rgb[..., None].repeat(3, axis=-1))
            arrays = {
                "photo": natural(self.theme, np.moveaxis(maps.rgb, 0, -1)),
                **{f"channel{c}": tinted[c] for c in range(3)},
                **{f"filtered{c}": filtered[c] for c in range(3)},
                "sum": coloured(maps.z, tones, sum_reach),
                "activation": coloured(maps.a, tones, _reach(maps.a)),
                "pooled": coloured(maps.pooled, tones, _reach(maps.a)),
            }
            self._images = {name: picture(array) for name, array in arrays.items()}
        return self._images

    def paint(self) -> None:
        pixel = self.pixel()
        if self.frame is None or pixel is None:
            return
        maps = self.frame.picture.stage
        places = self.places()
        for name, place in places.items():
            if name.startswith("kernel"):
                self._kernel(place, maps.kernels[int(name[-1])], np.abs(maps.kernels).max() or 1)
            else:
                self._map(name, place, self.frame.picture, pixel)
        if self._enlarged:
            self._connect_enlarged(places)
        else:
            self._connect(places)
        self._name(places, self.frame.settings)

    def _map(self, name: str, place: QRectF, shown: InspectionPicture, pixel: Pixel) -> None:
        image = self._pictures(shown.stage)[name]
        side = len(shown.stage.z)
        given = name == "photo" or name.startswith("channel")
        smooth = place.width() < 3 * image.width()
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.drawImage(place, image)
        if not given:
            self._veil(place, side // 2, shown.done)
            if not shown.done and self._enlarged:
                self.words(place, "?", size=3)
        self.outline(place)
        moving = shown.done < (side // 2) ** 2
        if not (self.marks_pixel or moving or self.pointer is not None):
            return
        if not (given or shown.done or self.marks_pixel):
            return
        if given:
            r = shown.stage.kernels.shape[-1] // 2
            rows, columns = ((index - r, index + r) for index in pixel)
        elif name in ("activation", "pooled"):
            rows, columns = ((index - index % 2, index - index % 2 + 1) for index in pixel)
        else:
            rows, columns = ((index, index) for index in pixel)
        self.mark(cells(place, side, rows, columns))

    def _veil(self, place: QRectF, outputs: int, done: int) -> None:
        """Cover what the window has not reached yet."""
        row, column = divmod(done, outputs)
        if row < outputs:
            colour = self.theme.colour("line")
            last = outputs - 1
            self.painter.fillRect(cells(place, outputs, (row, row), (column, last)), colour)
            self.painter.fillRect(cells(place, outputs, (row + 1, last), (0, last)), colour)

    def _kernel(self, place: QRectF, kernel: Array, reach: float) -> None:
        w = len(kernel)
        size = min(max(0.4 * place.width() / w / self.em, 0.8), 3)
        for (i, j), weight in np.ndenumerate(kernel):
            cell = cells(place, w, (i, i), (j, j))
            tint = self.theme.colour(sign_role(weight), 0.4 * abs(weight) / reach)
            self.painter.fillRect(cell, tint)
            self.outline(cell)
            self.words(cell.adjusted(1, 0, -1, 0), weight_text(float(weight)), "ink", size)
        if at := cell_at(place, w, self.pointer):
            self.outline(cells(place, w, (at[0], at[0]), (at[1], at[1])), "ink", 2)

    def _connect_enlarged(self, places: dict[str, QRectF]) -> None:
        for (first, left), (second, right) in pairwise(places.items()):
            kinds = (first.rstrip("012"), second.rstrip("012"))
            if kinds in (("channel", "kernel"), ("photo", "kernel")):
                self.sign(left, right, "∗")
            elif kinds in (("kernel", "filtered"), ("kernel", "sum"), ("filtered", "sum")):
                self.sign(left, right, "=")
            elif kinds == ("filtered", "filtered"):
                self.sign(left, right, "+")
            elif kinds[0] != kinds[1]:
                self.link(left.right(), right.left(), left.center().y())

    def _connect(self, places: dict[str, QRectF]) -> None:
        middle = places["photo"].center().y()
        pad = 0.25 * self.em
        for c in range(3):
            channel = places[f"channel{c}"]
            filtered = places[f"filtered{c}"]
            y = channel.center().y()
            self.sign(channel, places[f"kernel{c}"], "∗")
            self.sign(places[f"kernel{c}"], filtered, "=")
            for start, end in (
                (QPointF(places["photo"].right() + pad, middle), QPointF(channel.left() - pad, y)),
                (QPointF(filtered.right() + pad, y), QPointF(places["sum"].left() - pad, middle)),
            ):
                x = start.x() + 0.4 * (end.x() - start.x())
                self.arrow(start, QPointF(x, start.y()), QPointF(x, end.y()), end)
        self.link(places["sum"].right(), places["activation"].left(), middle)
        self.link(places["activation"].right(), places["pooled"].left(), middle)

    def _captions(self, settings: CnnSettings) -> dict[str, tuple[str, str]]:
        """Each picture's title and note."""
        side = settings.resolution
        size = f"{side}×{side}"
        captions = {
            "photo": ("Photograph", f"3 channels\n{size}"),
            "sum": ("Sum z", f"with bias {settings.bias:.3g}\n{size}".replace("-", "−")),
            "activation": ("g(z)", f"{ACTIVATION_NAMES[settings.activation]}\n{size}"),
            "pooled": ("Pooled", f"{settings.pooling}\n{side // 2}×{side // 2}"),
        }
        if not self._enlarged:
            titles = {"channel0": "R, G, B", "kernel0": "Kernels", "filtered0": "Filtered"}
            return captions | {name: (title, "") for name, title in titles.items()}
        captions["sum"] = ("Sum z", captions["sum"][1].split("\n")[0])
        for c, colour in enumerate(_COLOUR_NAMES):
            captions[f"channel{c}"] = (f"{colour} channel", size)
            captions[f"kernel{c}"] = (f"{colour} kernel", "")
            captions[f"filtered{c}"] = (f"{colour}, filtered", size)
        return {name: (title, note.replace("\n", ", ")) for name, (title, note) in captions.items()}

    def _name(self, places: dict[str, QRectF], settings: CnnSettings) -> None:
        for name, (title, note) in self._captions(settings).items():
            if name in places:
                self.above(places[name], title, 1.6 if self._enlarged else 2)
                self.below(places[name], note)

    def _weight_at(self, point: QPointF | None) -> tuple[int, int, int] | None:
        if self.frame is None:
            return None
        w = self.frame.picture.stage.kernels.shape[-1]
        for name, place in self.places().items():
            if name.startswith("kernel") and (at := cell_at(place, w, point)):
                return int(name[-1]), *at
        return None

    def _picture_at(self, point: QPointF) -> str | None:
        """Its name in settings. The title above a picture counts as part of it."""
        for name, key in INSPECTED.items():
            place = self.places().get(key)
            if place is not None and place.contains(point):
                return name
        for name, key in INSPECTED.items():
            place = self.places().get(key)
            if place is not None and place.adjusted(0, -1.5 * self.em, 0, 0).contains(point):
                return name
        return None

    def point_at(self, pointer: QPointF | None) -> None:
        over = self._weight_at(pointer)
        self.setCursor(Qt.CursorShape.IBeamCursor if over else Qt.CursorShape.ArrowCursor)
        super().point_at(pointer)
        self.pointed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.finish()
        if self.frame is None or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif at := self._weight_at(event.position()):
            c, i, j = self._editing = at
            kernel = self.frame.picture.stage.kernels[c]
            cell = cells(self.places()[f"kernel{c}"], len(kernel), (i, i), (j, j))
            self.box.open(cell.adjusted(-self.em / 2, 0, self.em / 2, 0), float(kernel[i, j]))
        elif pixel := self._pixel_at(event.position()):
            self.edit(pixel=(pixel[0] + 1, pixel[1] + 1))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        name = self._picture_at(event.position())
        if len(self._enlarged) == 1 or (self._enlarged and name is None):
            self.edit(pictures=())
        elif name is not None:
            self.edit(pictures=(name,))
        else:
            event.ignore()

    def _typed(self, text: str) -> None:
        assert self.frame is not None
        c, i, j = self._editing
        w = self.frame.picture.stage.kernels.shape[-1]

        def kernel(settings: CnnSettings) -> Kernel:
            weights = np.array(getattr(settings, COLOURS[c]), float)
            weights = np.pad(weights, max(w - len(weights), 0) // 2)
            weights[i, j] = read_number(text)
            return tuple(map(tuple, weights.tolist()))

        self.edit(**{COLOURS[c]: kernel})

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.box.finish()
