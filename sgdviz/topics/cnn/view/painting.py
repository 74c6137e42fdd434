"""A panel's body that is painted by hand: tiles of pixels, words and arrows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil, inf

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sgdviz.maths.arrays import Array
from sgdviz.ui.theme import Theme

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
SMALL = 0.88
_MOST_GROWTH = 1.6
_MOST_COLUMNS = 96
_FAINTEST = 0.2  # a map under this share of its stage's strongest is left pale
SIGNS = ("poor", "paper", "rich")  # the colours of negative, zero and positive


@cache
def ramp(dark: bool, *roles: str) -> Array:
    return Theme(dark).ramp(*roles)


def coloured(values: Array, colours: Array, reach: float | None = None) -> Array:
    """RGB bytes, with zero at the middle of the colours and ±reach at their ends."""
    reach = float(np.abs(values).max()) if reach is None else reach
    return colours.take((128 + 127.5 * (values / (reach or 1))).clip(0, 255).astype(int), axis=0)


def signed(theme: Theme) -> Array:
    return ramp(theme.dark, *SIGNS)


def sign_role(value: float) -> str:
    return SIGNS[0] if value < 0 else SIGNS[-1]


def natural(theme: Theme, images: Array) -> Array:
    """RGB bytes of images (…, colours) from 0 to 1. A single colour is ink on paper."""
    levels = np.rint(255 * images).astype(np.uint8)
    return levels if images.shape[-1] == 3 else ramp(theme.dark, "paper", "ink")[levels[..., 0]]


def picture(rgb: Array) -> QImage:
    """In 32 bits a pixel, which Qt scales several times faster than 24."""
    rows, columns, _ = rgb.shape
    pixels = rgb.tobytes()
    image = QImage(pixels, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def square(centre_x: float, centre_y: float, side: float) -> QRectF:
    """On whole pixels, so that its edges are sharp."""
    return QRectF(round(centre_x - side / 2), round(centre_y - side / 2), int(side), int(side))


def side_by_side(room: QRectF, shares: Sequence[float], gap: float) -> list[QRectF]:
    """Squares in a row, with sides in these proportions, as large as the room allows."""
    gaps = gap * (len(shares) - 1)
    unit = max(min((room.width() - gaps) / sum(shares), room.height() / max(shares)), 4)
    left = room.center().x() - (unit * sum(shares) + gaps) / 2
    boxes = []
    for share in shares:
        boxes.append(square(left + unit * share / 2, room.center().y(), unit * share))
        left += unit * share + gap
    return boxes


def largest_tiles(count: int, width: float, height: float, most: float = inf) -> tuple[int, float]:
    """The columns and the pitch that give the largest tiles. A full last row is worth a little."""
    pitches = {
        columns: min(width / columns, height / ceil(count / columns), most)
        for columns in range(1, min(count, _MOST_COLUMNS) + 1)
    }
    columns = max(pitches, key=lambda c: pitches[c] * (0.8 if count % c else 1))
    return columns, pitches[columns]


def usual_reach(values: Array) -> float:
    """A size for the ends of the colours. A few extreme pixels should not leave the rest pale."""
    sizes = np.abs(values[values != 0])
    return float(np.quantile(sizes, 0.99)) if len(sizes) else 0.0


def map_colours(theme: Theme, maps: Array) -> Array:
    """Each map has its own scale, so that a faint one shows. Tiny maps must share theirs."""
    sizes = np.abs(maps).max(axis=(1, 2), keepdims=True)
    least = sizes.max() * (_FAINTEST if maps.shape[1] > 4 else 1)
    reaches = np.maximum(sizes, least or 1)
    return coloured(maps / reaches, signed(theme), 0.85)


def kernel_colours(theme: Theme, K: Array) -> Array:
    """First-stage kernels as tiles. Those of R, G and B make one colour, with grey for zero."""
    if K.shape[1] == 1:
        return coloured(K[:, 0], signed(theme))
    return natural(theme, 0.5 + 0.5 * K.transpose(0, 2, 3, 1) / (np.abs(K).max() or 1))


def cells(tile: QRectF, count: int, rows: tuple[int, int], columns: tuple[int, int]) -> QRectF:
    """The first to the last of those rows and columns, in a tile of count×count pixels."""
    unit = tile.width() / count
    return QRectF(
        tile.left() + columns[0] * unit,
        tile.top() + rows[0] * unit,
        (columns[1] - columns[0] + 1) * unit,
        (rows[1] - rows[0] + 1) * unit,
    )


def cell_at(tile: QRectF, count: int, point: QPointF | None) -> tuple[int, int] | None:
    if point is None or not tile.contains(point):
        return None
    inside = (point - tile.topLeft()) * count / tile.width()
    return min(int(inside.y()), count - 1), min(int(inside.x()), count - 1)


@dataclass
class Swatch:
    """A square of colour in a legend."""

    label: str
    theme: Theme
    role: str

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        patch = square(box.center().x() + 3, box.center().y(), 0.6 * box.height())
        painter.fillRect(patch, self.theme.colour(self.role))
        painter.setPen(self.theme.colour("ghost"))
        painter.drawRect(patch)


@lru_cache(maxsize=512)
def _fitting(theme: Theme, text: str, size: float, bold: bool, room: float) -> QFont:
    font = theme.font(max(size, 0.2), bold)
    width = QFontMetricsF(font).size(0, text).width()
    if width > room > 0:
        font.setPixelSize(max(int(font.pixelSize() * room / width), 1))
    return font


@lru_cache(maxsize=64)
def _parts(count: int, rows: int, columns: int) -> list[QRectF]:
    """Where each image lies in a strip of them."""
    return [QRectF(0, index * rows, columns, rows) for index in range(count)]


@cache
def _unclipped(align: Qt.AlignmentFlag) -> int:
    return int(align | Qt.TextFlag.TextDontClip)


class Painting(QWidget):
    """Subclasses give `paint`, and draw with the methods here."""

    usual_size = (60.0, 22.0)  # in ems. With more room both ways, the type grows too.

    painter: QPainter
    dirty: QRect  # the part being painted

    def __init__(self, theme: Theme, name: str, help: str) -> None:
        super().__init__()
        self.theme = theme
        self.colour = cache(theme.colour)
        self.pointer: QPointF | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setAccessibleName(name)
        self.setAccessibleDescription(help)

    @property
    def growth(self) -> float:
        """How much larger than the theme's the type is."""
        across = self.width() / (self.usual_size[0] * self.theme.em)
        down = self.height() / (self.usual_size[1] * self.theme.em)
        return round(min(max(min(across, down), 1), _MOST_GROWTH), 1)

    @property
    def em(self) -> float:
        return self.theme.em * self.growth

    def paint(self) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        self.dirty = event.rect()
        with QPainter(self) as self.painter:
            self.painter.fillRect(self.dirty, self.colour("paper"))
            # Or a PDF would store these tiny images as JPEG.
            self.painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self.paint()

    def point_at(self, pointer: QPointF | None) -> None:
        self.pointer = pointer
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def words(
        self,
        box: QRectF,
        text: str,
        role: str = "muted",
        size: float = SMALL,
        bold: bool = False,
        align: Qt.AlignmentFlag = CENTRE,
    ) -> None:
        """Words too wide for their box are made smaller, never cut."""
        self.painter.setFont(_fitting(self.theme, text, size * self.growth, bold, box.width()))
        self.painter.setPen(self.colour(role))
        self.painter.drawText(box, _unclipped(align), text)

    def below(self, tile: QRectF, text: str, spread: float = 1.0, role: str = "muted") -> None:
        """A caption, which may be `spread` ems wider than its tile."""
        height = 1.15 * self.em * (text.count("\n") + 1)
        box = QRectF(tile.left(), tile.bottom() + 0.2 * self.em, tile.width(), height)
        self.words(self._widened(box, spread), text, role)

    def above(self, tile: QRectF, text: str, spread: float = 2.0) -> None:
        """A title, which may be `spread` ems wider than its tile."""
        box = QRectF(tile.left(), tile.top() - 1.5 * self.em, tile.width(), 1.3 * self.em)
        self.words(self._widened(box, spread), text, "ink", 0.95, bold=True)

    def _widened(self, box: QRectF, spread: float) -> QRectF:
        """By that many ems, or by as much as stays inside the painting."""
        half = max(min(spread * self.em / 2, box.left(), self.width() - box.right()), 0)
        return box.adjusted(-half, 0, half, 0)

    def sign(self, left: QRectF, right: QRectF, text: str) -> None:
        """An operator between two tiles that stand side by side."""
        gap = QRectF(left.right(), left.top(), right.left() - left.right(), left.height())
        self.words(gap, text, "ink", 1.2)

    def point_with(self, hand: bool) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.ArrowCursor)

    def has_room(self, text: str, width: float) -> bool:
        """Whether a caption fits that width at its full size."""
        size = SMALL * self.growth
        return _fitting(self.theme, text, size, False, width).pixelSize() == self.theme.px(size)

    def outline(self, box: QRectF, role: str = "guide", width: float = 1.0) -> None:
        pen = QPen(self.colour(role), width)
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(box)

    def mark(self, box: QRectF) -> None:
        """A frame that shows on any picture, however small the thing framed."""
        grow = max(0.5 * self.em - box.width(), 0) / 2 + 1
        box = box.adjusted(-grow, -grow, grow, grow)
        width = round(self.theme.stroke(2) * self.growth)
        self.outline(box.adjusted(-1, -1, 1, 1), "paper", width)
        self.outline(box, "second", width)

    def tiles(self, boxes: list[QRectF], rgb: Array) -> None:
        """One of the images (images, rows, columns, 3) in each box."""
        _, rows, columns, _ = rgb.shape
        strip = picture(rgb.reshape(-1, columns, 3))
        for box, part in zip(boxes, _parts(len(boxes), rows, columns), strict=True):
            self.painter.drawImage(box, strip, part)
        self.painter.setPen(self.colour("guide"))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRects(boxes)

    def arrow(self, *points: QPointF) -> None:
        """A line through the points, with a head that points to the right."""
        tip, head = points[-1], 0.3 * self.em
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.setPen(QPen(self.colour("ghost"), self.theme.stroke(1.4)))
        self.painter.drawPolyline(list(points))
        self.painter.drawPolyline([tip - QPointF(head, head), tip, tip - QPointF(head, -head)])
        self.painter.restore()

    def link(self, left: float, right: float, y: float) -> None:
        """An arrow across a gap."""
        middle, half = (left + right) / 2, min((right - left) / 2 - 0.25 * self.em, self.em)
        self.arrow(QPointF(middle - half, y), QPointF(middle + half, y))
