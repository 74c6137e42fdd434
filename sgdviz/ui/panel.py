"""A titled part of a view, with its legend."""

from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QEnterEvent,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from sgdviz.ui.hints import without_hints
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column


class Key(Protocol):
    """An entry in a legend."""

    @property
    def label(self) -> str: ...

    def swatch(self, painter: QPainter, box: QRectF) -> None: ...


def _is_off(key: Key) -> bool:
    return getattr(key, "switched_off", False)


class Header(QWidget):
    """The title, then the legend: on the same line if it fits, and flowing below if not."""

    key_clicked = Signal(object)
    key_pointed = Signal(object)  # None over the rest of the header

    def __init__(self, theme: Theme, title: str) -> None:
        super().__init__()
        self.theme, self.title = theme, title
        self.keys: list[tuple[Key, str]] = []
        self._coming: Sequence[str] = ()
        self.clean = self.is_small = False
        self._looks: Sequence[object] = ()
        self._places: list[QPointF] = []
        self._title_font, self._key_font = theme.font(1.04, bold=True), theme.font(0.9)
        self._line, self._swatch = theme.px(1.35), theme.em * 1.5
        self._title_height, self._title_role = self._line, "ink"
        self.setMouseTracking(True)
        self._arrange()

    def set(self, title: str, keys: Sequence[Key], coming: Sequence[str] | None = None) -> None:
        """`coming` is the whole legend after a reveal. Room is kept for it, so no axis moves."""
        labelled = [(key, key.label) for key in keys]
        coming = self._coming if coming is None else coming
        looks = [(getattr(key, "ends", None), _is_off(key)) for key in keys]
        if (title, labelled, coming, looks) != (self.title, self.keys, self._coming, self._looks):
            self.title, self.keys, self._coming, self._looks = title, labelled, coming, looks
            self._arrange()
            self.update()

    def set_clean(self, clean: bool) -> None:
        if clean != self.clean:
            self.clean = clean
            self._arrange()
            self.update()

    def _shown_title(self) -> str:
        return without_hints(self.title) if self.clean else self.title

    def set_small(self) -> None:
        """For a plot inside another: a quiet title."""
        self.is_small = True
        self._title_font, self._title_role = self._key_font, "muted"
        self._arrange()

    def _arrange(self) -> None:
        width, bold = max(self.width(), self.theme.px(8)), QFontMetricsF(self._title_font)
        words = self._shown_title()
        title = bold.boundingRect(QRectF(0, 0, width, 1e4), Qt.TextFlag.TextWordWrap, words)
        self._title_height = self._line * max(round(title.height() / bold.lineSpacing()), 1)
        coming = self._flow(self._coming, width, width - title.width())
        room = 0 if coming and coming[0].y() else width - title.width()
        self._places = self._flow([text for _, text in self.keys], width, room)
        bottoms = (int(place.y()) + self._line for place in (*self._places, *coming))
        self.setFixedHeight(max([self._title_height, *bottoms]))

    def _swatch_width(self, key: Key) -> float:
        return getattr(key, "swatch_width", self._swatch)

    def _flow(self, labels: Sequence[str], width: int, room_beside: float) -> list[QPointF]:
        em, metrics = self.theme.em, QFontMetricsF(self._key_font)
        swatches = {text: self._swatch_width(key) for key, text in self.keys}
        widths = [
            swatches.get(text, self._swatch) + metrics.horizontalAdvance(text) + 1.1 * em
            for text in labels
        ]
        beside = sum(widths) + 0.5 * em <= room_beside
        x, y = (width - sum(widths) + 0.6 * em, 0) if beside else (0.0, self._title_height)
        places = []
        for key_width in widths:
            if not beside and x > 0 and x + key_width - 0.8 * em > width:
                x, y = 0, y + self._line
            places.append(QPointF(x, y))
            x += key_width
        return places

    def key_box(self, key: Key) -> QRect:
        index = [each for each, _ in self.keys].index(key)
        words = QFontMetricsF(self._key_font).horizontalAdvance(self.keys[index][1])
        width = self._swatch_width(key) + 0.3 * self.theme.em + words
        return QRectF(self._places[index], QSizeF(width, self._line)).toRect()

    def _switch_at(self, event: QMouseEvent) -> Key | None:
        """The entry under the pointer, if it is one that a click can switch off."""
        switches = (key for key, _ in self.keys if hasattr(key, "switched_off"))
        at = event.position().toPoint()
        return next((key for key in switches if self.key_box(key).contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        key = self._switch_at(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if key else Qt.CursorShape.ArrowCursor)
        self.key_pointed.emit(key)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        key = self._switch_at(event)
        if key and event.button() == Qt.MouseButton.LeftButton:
            self.key_clicked.emit(key)
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._title_font)
            painter.setPen(self.theme.colour(self._title_role))
            box = QRectF(0, 0, self.width(), self._title_height)
            painter.drawText(box, middle | Qt.TextFlag.TextWordWrap, self._shown_title())
            painter.setFont(self._key_font)
            for (key, text), at in zip(self.keys, self._places, strict=True):
                painter.setOpacity(0.35 if _is_off(key) else 1)
                painter.save()
                key.swatch(painter, QRectF(at.x(), at.y(), self._swatch_width(key), self._line))
                painter.restore()
                left = at.x() + self._swatch_width(key) + 0.3 * self.theme.em
                painter.drawText(QRectF(left, at.y(), 1e4, self._line), middle, text)


class Panel(QWidget):
    """A title over any widget. A double click enlarges it."""

    enlarged = Signal()
    hinted = Signal(str)  # what the mouse can do where it points; empty once it has left
    menu_wanted = Signal(object)  # at this point of the screen

    takes_right_button = False  # if so, only its title opens the menu
    gesture_hint = ""  # what the mouse can do here, shown while it points at the panel
    is_wide = False  # if so, a panel shown with it goes above or below it, not beside it

    def __init__(self, theme: Theme, title: str, body: QWidget) -> None:
        super().__init__()
        self.theme, self.body = theme, body
        self.header = Header(theme, title)
        stack = column(self.header, body, gap=theme.px(0.15))
        stack.setStretch(1, 1)
        self.setLayout(stack)
        self.header.key_pointed.connect(self._point_at_key)
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(theme.px(6), theme.px(5))

    @property
    def title(self) -> str:
        return self.header.title

    def set_title(self, title: str) -> None:
        self.header.set(title, [key for key, _ in self.header.keys])
        self.setAccessibleName(title)

    def set_manner(self, teaching: bool, clean: bool) -> None:
        """See `View.set_teaching` and `View.set_clean`."""
        self.header.set_clean(clean)

    def hint(self) -> str:
        menu = "Right-click the title" if self.takes_right_button else "Right-click"
        return f"{self.gesture_hint} Double-click the title to enlarge. {menu} for more.".strip()

    def _point_at_key(self, key: Key | None) -> None:
        if key is None:
            self.hinted.emit(self.hint())
        elif getattr(key, "pin", None) is not None:
            self.hinted.emit("This is a pinned run. Click to remove pins.")
        else:
            self.hinted.emit(f"Click to {'show' if _is_off(key) else 'hide'} “{key.label}”.")

    def enterEvent(self, event: QEnterEvent) -> None:
        self.hinted.emit(self.hint())

    def leaveEvent(self, event: QEvent) -> None:
        self.hinted.emit("")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.takes_right_button or self.header.geometry().contains(event.pos()):
            self.menu_wanted.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.enlarged.emit()
