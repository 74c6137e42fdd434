"""Small widgets with the app's manners: text stays text, and the wheel changes nothing."""

from collections.abc import Callable
from html import escape
from typing import Literal, TypeVar

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QIcon,
    QKeyEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QListView,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sgdviz.ui.theme import Theme

L = TypeVar("L", bound=QBoxLayout)
Glyph = Literal["play", "pause", "back", "forward", "reset", "menu", "closed", "open", "cross"]


def describe(widget: QWidget, name: str, help: str = "") -> None:
    """Give a widget its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(f"<p>{escape(help or name)}</p>")


def label(
    theme: Theme, text: str = "", role: str = "ink", size: float = 1.0, bold: bool = False
) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    restyle(made, theme, role, size, bold)
    return made


def restyle(
    widget: QLabel, theme: Theme, role: str, size: float, bold: bool, more: str = ""
) -> None:
    sheet = (
        f"QLabel {{ color: {theme.hex(role)}; font-size: {theme.px(size)}px; "
        f"font-weight: {'bold' if bold else 'normal'}; {more} }}"
    )
    if widget.styleSheet() != sheet:
        widget.setStyleSheet(sheet)


def _fill(layout: L, items: tuple[QWidget | QBoxLayout | None, ...], gap: int) -> L:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def row(*items: QWidget | QBoxLayout | None, gap: int = 6) -> QHBoxLayout:
    """Items side by side. None is a stretch."""
    return _fill(QHBoxLayout(), items, gap)


def column(*items: QWidget | QBoxLayout | None, gap: int = 6) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, gap)


def _enter_clicks(button: QAbstractButton, event: QKeyEvent) -> bool:
    """Space plays and pauses wherever the focus is, so Enter presses buttons."""
    if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        return False
    button.click()
    return True


class Button(QPushButton):
    def __init__(
        self, text: str, action: Callable[[], object] | None = None, help: str = ""
    ) -> None:
        super().__init__(text)
        describe(self, text, help)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if action:
            self.clicked.connect(lambda: action())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _enter_clicks(self, event):
            super().keyPressEvent(event)


class FlatButton(QToolButton):
    def __init__(self, name: str, help: str = "") -> None:
        super().__init__()
        describe(self, name, help)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _enter_clicks(self, event):
            super().keyPressEvent(event)


class GlyphButton(FlatButton):
    def __init__(self, theme: Theme, glyph: Glyph, name: str, help: str = "") -> None:
        super().__init__(name, help)
        self.theme, self.glyph = theme, glyph
        side = theme.px(2.5 if glyph == "play" else 2)
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            role = "ink" if self.isEnabled() else "guide"
            draw_glyph(painter, self.theme, self.glyph, QRectF(self.rect()), role)


class Check(QCheckBox):
    def __init__(self, theme: Theme, text: str) -> None:
        super().__init__(text)
        self.theme = theme

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _enter_clicks(self, event):
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isChecked():
            em, middle = self.theme.em, self.height() / 2
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(self.theme.colour("paper"), em / 7))
                corners = ((0.28, 0), (0.5, 0.24), (0.88, -0.26))
                painter.drawPolyline([QPointF(x * em, middle + y * em) for x, y in corners])


class Combo(QComboBox):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.setView(QListView())
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def widest(self) -> int:
        widths = (
            self.fontMetrics().horizontalAdvance(self.itemText(i)) for i in range(self.count())
        )
        return max(widths, default=0) + self.theme.px(2.4)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.widest())
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.isEditable():
            self.showPopup()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        side = self.theme.px(1.5)
        with QPainter(self) as painter:
            box = QRectF(self.width() - side, (self.height() - side) / 2, side, side)
            draw_glyph(painter, self.theme, "open", box, "muted")


_OUTLINES: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(-0.12, -0.2), (0.22, 0), (-0.12, 0.2)]],
    "pause": [[(x, -0.17), (x + 0.1, -0.17), (x + 0.1, 0.17), (x, 0.17)] for x in (-0.15, 0.05)],
    "back": [[(0.17, -0.2), (-0.19, 0), (0.17, 0.2)]],
    "forward": [[(-0.17, -0.2), (0.19, 0), (-0.17, 0.2)]],
    "closed": [[(-0.12, -0.18), (0.16, 0), (-0.12, 0.18)]],
    "open": [[(-0.18, -0.12), (0.18, -0.12), (0, 0.16)]],
    "menu": [[(-0.26, y), (0.26, y)] for y in (-0.18, 0, 0.18)],
    "cross": [[(-0.18, y), (0.18, -y)] for y in (-0.18, 0.18)],
    "reset": [[(-0.3, -0.3), (-0.3, -0.07), (-0.07, -0.07)]],
}


def draw_glyph(painter: QPainter, theme: Theme, glyph: Glyph, box: QRectF, role: str) -> None:
    """Icons are drawn, not taken from a font, so that they look the same on every system."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.center())
    painter.scale(box.width(), box.height())
    painter.setPen(Qt.PenStyle.NoPen)
    if glyph in ("play", "pause"):
        painter.setBrush(theme.colour("measured"))
        painter.drawEllipse(QPointF(), 0.47, 0.47)
        role = "paper"
    pen = QPen(theme.colour(role), 0.055)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if glyph == "reset":
        arc = QPainterPath()
        arc.arcMoveTo(-0.24, -0.24, 0.48, 0.48, 145)
        arc.arcTo(-0.24, -0.24, 0.48, 0.48, 145, -310)
        painter.strokePath(arc, pen)
    hollow = glyph in ("back", "forward", "menu", "cross")
    painter.setPen(pen if hollow else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(theme.colour(role, 0 if hollow else 1))
    for outline in _OUTLINES[glyph]:
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in outline]))


def glyph_icon(theme: Theme, glyph: Glyph, role: str = "muted") -> QIcon:
    picture = QPixmap(QSize(96, 96))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_glyph(painter, theme, glyph, QRectF(-16, -16, 128, 128), role)
    return QIcon(picture)
