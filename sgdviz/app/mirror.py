"""The console's live picture of the projector, and the pointer that it puts there."""

from time import perf_counter

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from sgdviz.app.window import Window

_BUSY, _IDLE = 140, 500  # ms between pictures; each costs the projector a whole paint
_SHARE = 0.08  # of the time, at most, goes on pictures


class LargePointer(QWidget):
    """A ring that the back row can follow."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def point_at(self, place: QPoint) -> None:
        side = self._window.height() // 11
        self.setGeometry(place.x() - side // 2, place.y() - side // 2, side, side)
        self.show()
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle, side = self._window.theme, QRectF(self.rect()).center(), self.width()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("no"), side / 12))
            painter.setBrush(theme.colour("no", 0.15))
            painter.drawEllipse(middle, side * 0.44, side * 0.44)
            painter.setBrush(theme.colour("no"))
            painter.drawEllipse(middle, side / 40, side / 40)


class Mirror(QWidget):
    """The left button and the wheel act on the projector's window."""

    def __init__(self, window: Window, pointer: LargePointer) -> None:
        super().__init__()
        self._window = window
        self._pointer = pointer
        self._held: QWidget | None = None
        self.picture = QPixmap()
        self.setMouseTracking(True)
        self.setAccessibleName("What the projector shows")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.take_picture)
        self._timer.start(0)

    def area(self) -> QRectF:
        """Where the picture lies in this widget."""
        size = (
            self._window.size()
            .toSizeF()
            .scaled(self.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        return QRectF(QPointF((self.width() - size.width()) / 2, 0), size)

    def hurry(self) -> None:
        if self._timer.remainingTime() > _BUSY:
            self._timer.start(_BUSY // 2)

    def take_picture(self) -> None:
        began = perf_counter()
        window, density = self._window, self.devicePixelRatioF()
        pixels = (self.area().size() * density).toSize()
        if pixels.width() <= window.width() * window.devicePixelRatioF():
            smooth = Qt.TransformationMode.SmoothTransformation
            self.picture = window.grab().scaled(pixels, mode=smooth)
        else:  # a grab would be too coarse for this screen
            self.picture = QPixmap(pixels)
            self.picture.fill(window.theme.colour("paper"))
            with QPainter(self.picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.scale(pixels.width() / window.width(), pixels.height() / window.height())
                window.render(painter, QPoint())
        self.picture.setDevicePixelRatio(density)
        self.update()
        if self.underMouse():  # the lecturer is pointing, and needs to see where
            pause = _BUSY
        elif window.player.idle:
            pause = _IDLE
        else:
            affordable = round(1000 * (perf_counter() - began) / _SHARE)
            pause = min(max(affordable, _BUSY), _IDLE)
        self._timer.start(pause)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self.area().topLeft().toPoint(), self.picture)
            painter.setPen(self._window.theme.colour("guide"))
            painter.drawRect(self.area().adjusted(0, 0, -1, -1))

    def _on_projector(self, place: QPointF) -> QPoint:
        area = self.area()
        return ((place - area.topLeft()) * (self._window.width() / area.width())).toPoint()

    def _send(self, target: QWidget, event: QMouseEvent, kind: QEvent.Type) -> None:
        at = target.mapFrom(self._window, self._on_projector(event.position())).toPointF()
        copy = QMouseEvent(
            kind, at, target.mapToGlobal(at), event.button(), event.buttons(), event.modifiers()
        )
        QApplication.sendEvent(target, copy)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._on_projector(event.position())
        if self.area().contains(event.position()):
            self._pointer.point_at(place)
        else:
            self._pointer.hide()
        if target := self._held or self._window.childAt(place):
            self._send(target, event, event.type())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._window.childAt(self._on_projector(event.position()))
            if self._held:
                self._send(self._held, event, event.type())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held:
            self._send(self._held, event, event.type())
        self._held = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        place = self._on_projector(event.position())
        if target := self._window.childAt(place):
            at = target.mapFrom(self._window, place).toPointF()
            copy = QWheelEvent(
                at,
                target.mapToGlobal(at),
                event.pixelDelta(),
                event.angleDelta(),
                event.buttons(),
                event.modifiers(),
                event.phase(),
                event.inverted(),
            )
            QApplication.sendEvent(target, copy)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer.hide()
