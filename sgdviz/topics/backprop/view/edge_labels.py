"""Where each edge's number goes, so that it is clear which edge it belongs to."""

from functools import lru_cache, partial
from math import hypot, inf

from PySide6.QtCore import QLineF, QPointF, QRectF

# The places to try, the best first.
_ALONG = (0.5, 0.3, 0.7, 0.34, 0.66, 0.38, 0.62, 0.2, 0.8, 0.12, 0.88)


def distance_to_edge(point: QPointF, line: QLineF) -> float:
    along = line.p2() - line.p1()
    share = QPointF.dotProduct(point - line.p1(), along) / max(line.length(), 1) ** 2
    return QLineF(point, line.pointAt(min(max(share, 0), 1))).length()


def _distance_to_box(point: QPointF, box: QRectF) -> float:
    across = max(box.left() - point.x(), point.x() - box.right(), 0)
    down = max(box.top() - point.y(), point.y() - box.bottom(), 0)
    return hypot(across, down)


def _clearance(box: QRectF, line: QLineF) -> float:
    """From an edge to the box's nearest corner. It is negative if the edge crosses the box."""
    reach = abs(line.dy()) * box.width() + abs(line.dx()) * box.height()
    return distance_to_edge(box.center(), line) - reach / (2 * max(line.length(), 1))


def _crowding(
    own: QLineF, lines: list[QLineF], taken: list[QRectF], radius: float, box: QRectF
) -> float:
    """Covering a number or a unit counts ten times as much as lying on another edge."""
    height = box.height()
    total = 0.0
    for other in taken:
        overlap = box.adjusted(-2, -2, 2, 2).intersected(other)
        total += 10 * overlap.width() * overlap.height() / height**2
    for end in (own.p1(), own.p2()):
        total += 10 * max(radius + 2 - _distance_to_box(end, box), 0) / height
    clearances = [_clearance(box, line) for line in lines if line is not own]
    return total + max(0.3 - min(clearances, default=inf) / height, 0)


@lru_cache(maxsize=64)
def label_boxes(
    ends: tuple[tuple[float, float, float, float], ...],
    widths: tuple[float, ...],
    height: float,
    radius: float,
) -> list[QRectF]:
    """Each edge, from (x₁, y₁) to (x₂, y₂), in turn takes its least crowded place."""
    lines = [QLineF(*numbers) for numbers in ends]
    taken: list[QRectF] = []
    for line, width in zip(lines, widths, strict=True):
        centred = QRectF(-width / 2, -height / 2, width, height)
        places = [centred.translated(line.pointAt(share)) for share in _ALONG]
        taken.append(min(places, key=partial(_crowding, line, lines, taken, radius)))
    return taken
