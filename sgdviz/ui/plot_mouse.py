"""What the mouse and the touchpad do on a plot, unless its tab has given them another job."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QMetaMethod, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from sgdviz.ui import reading, zoom
from sgdviz.ui.overlays import Handle
from sgdviz.ui.series import Curve
from sgdviz.ui.widgets import Button, label, restyle

if TYPE_CHECKING:
    from sgdviz.ui.plot import Plot

_NOTCH = 1.25  # the zoom of one notch of the wheel
_CENTRE = (0.5, 0.5)


class PlotMouse(QObject):
    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self.plot, self.canvas = plot, plot.canvas
        self.navigates = False  # until a view listens to the plot's `options_wanted`
        self.last_place = _CENTRE  # of the pointer, in the unit square
        self._pointing = self._panning = False
        theme = plot.theme
        self.tip = label(theme)
        card = f"background: {theme.hex('paper')}; border: 1px solid {theme.hex('guide')};"
        restyle(self.tip, theme, "ink", 0.9, False, card + "padding: 3px; border-radius: 4px;")
        self.tip.setParent(plot)
        self.tip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.tip.hide()
        self.unzoom = Button("Undo zoom", self._unzoom, "Back to the tab's own ranges (0)")
        self.unzoom.setParent(plot)
        self.unzoom.hide()
        # The why card waits, since it would cover the plot before a double click's second half.
        self._why_timer = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._why_timer.timeout.connect(self._ask_why)
        self._explanation = ""
        self.canvas.pressed.connect(self._press)
        self.canvas.wheeled.connect(self._wheel)
        self.canvas.pinched.connect(self._pinch)
        self.canvas.box.clicked.connect(self._click)
        self.canvas.box.dragged.connect(self._drag)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.left.connect(self._leave)
        self.canvas.laid_out.connect(self._place_button)

    def zoom(self, factor: float, about: tuple[float, float] | None = None) -> None:
        """By default about the pointer, or about the middle if the pointer is elsewhere."""
        about = about or (self.last_place if self._pointing else _CENTRE)
        self.plot.options_wanted.emit(zoom.zoomed(self.canvas, factor, about))

    def hint(self) -> str:
        """What the mouse can do here."""
        if not self._can_zoom():
            return ""
        return f"Scroll to zoom, {'Shift+drag' if self._tab_takes_drags() else 'drag'} to pan."

    def cancel_why(self) -> None:
        """The click on a prediction was only the start of another gesture."""
        self._why_timer.stop()

    def _can_zoom(self) -> bool:
        return self.navigates and self.canvas.has_axes

    def _tab_takes_drags(self) -> bool:
        listened_to = self.plot.isSignalConnected(QMetaMethod.fromSignal(self.plot.dragged))
        return listened_to and self.plot.takes_drags

    def _unzoom(self) -> None:
        self.plot.options_wanted.emit(zoom.unzoomed(self.canvas.options))

    def _place_button(self) -> None:
        canvas = self.canvas
        wanted = zoom.is_zoomed(canvas.options) and not (canvas.clean or canvas.printing)
        if wanted:
            self.unzoom.adjustSize()
            corner = canvas.mapToParent(canvas.area.topRight())
            self.unzoom.move(corner.x() - self.unzoom.width() - 2, corner.y() + 2)
        if wanted == self.unzoom.isHidden():
            self.unzoom.setVisible(wanted)
            self.unzoom.raise_()

    def _place(self, pixel: QPointF) -> tuple[float, float]:
        area = self.canvas.area
        return (pixel.x() - area.x()) / area.width(), 1 - (pixel.y() - area.y()) / area.height()

    def _zoom_at(self, pixel: QPointF, factor: float) -> None:
        """Over an axis, only that axis is zoomed."""
        x, y = self._place(pixel)
        axes = (x >= 0 or y < 0, y >= 0 or x < 0)
        about = (min(max(x, 0), 1), min(max(y, 0), 1))
        self.tip.hide()
        self.plot.options_wanted.emit(zoom.zoomed(self.canvas, factor, about, axes))

    def _wheel(self, event: QWheelEvent) -> None:
        event.setAccepted(self._can_zoom())
        across, down = event.angleDelta().x() / 120, event.angleDelta().y() / 120
        if not self._can_zoom():
            return
        if abs(across) > abs(down):
            if zoom.is_zoomed(self.canvas.options):
                self.plot.options_wanted.emit(zoom.panned(self.canvas, across / 10, 0))
        elif down:
            self._zoom_at(event.position(), _NOTCH ** min(max(down, -5), 5))

    def _pinch(self, event: QNativeGestureEvent) -> None:
        if self._can_zoom():
            self._zoom_at(event.position(), max(1 + event.value(), 0.2))

    def _press(self, event: QMouseEvent) -> None:
        """Whose drag this would be is settled now, before the pointer leaves what it was on."""
        self.cancel_why()
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        left = event.button() == Qt.MouseButton.LeftButton
        middle = event.button() == Qt.MouseButton.MiddleButton
        self._panning = self._can_zoom() and (
            middle or (left and (shift or not self._tab_takes_drags()))
        )

    def _is_the_tabs(self, button: Qt.MouseButton) -> bool:
        if button == Qt.MouseButton.RightButton:
            return self.plot.takes_right_button
        return button == Qt.MouseButton.LeftButton

    def _click(self, event: MouseClickEvent) -> None:
        if not self._is_the_tabs(event.button()):
            return
        self.cancel_why()
        at = self.canvas.data_at(event.scenePos())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.double() and not self.plot.takes_clicks:
            return  # the plot has been enlarged already, at the second press
        if is_left and (prediction := self._prediction_to_explain(*at)):
            self._explanation = prediction.explanation
            self._why_timer.start()
        else:
            self.plot.clicked.emit(*at, event)

    def _is_on_a_handle(self) -> bool:
        return any(isinstance(s, Handle) and s.pointed_at for s in self.canvas.series)

    def _prediction_to_explain(self, x: float, y: float) -> Curve | None:
        """None wherever a click has another job."""
        listened_to = self.plot.isSignalConnected(QMetaMethod.fromSignal(self.plot.clicked))
        if listened_to or self.plot.takes_clicks or self._is_on_a_handle():
            return None
        return reading.prediction_at(self.canvas, x, y)

    def _ask_why(self) -> None:
        if self.plot.isVisible() and not self.canvas.concealed:
            self.plot.why_wanted.emit(self._explanation)

    def _drag(self, event: MouseDragEvent) -> None:
        if self._panning:
            before = event.buttonDownScenePos() if event.isStart() else event.lastScenePos()
            (x, y), (last_x, last_y) = self._place(event.scenePos()), self._place(before)
            self.tip.hide()
            if not event.isFinish():
                self.plot.options_wanted.emit(zoom.panned(self.canvas, x - last_x, y - last_y))
        elif self._is_the_tabs(event.button()):
            self.plot.dragged.emit(*self.canvas.data_at(event.scenePos()), event)

    def _leave(self) -> None:
        self._pointing = False
        self.tip.hide()
        self.plot.hovered.emit(None)

    def _hover(self, where: QPointF) -> None:
        plot = self.plot
        if not self.canvas.box.sceneBoundingRect().contains(where):
            self._leave()
            plot.hinted.emit(self._axis_hint(where) or plot.hint())
            return
        self._pointing, self.last_place = True, self._place(where)
        at = self.canvas.data_at(where)
        plot.hovered.emit(at)
        if self._is_on_a_handle():
            plot.hinted.emit("Drag this marker to move it.")
        elif self._prediction_to_explain(*at):
            plot.hinted.emit("Click this prediction to see why.")
        else:
            plot.hinted.emit(plot.hint())
        words = "\n".join(filter(None, (plot.reading(*at), plot.coordinates(*at))))
        self.tip.setVisible(bool(words))
        if words:
            self.tip.setText(words)
            self.tip.adjustSize()
            corner = self.canvas.mapToParent(where.toPoint())
            x = max(min(corner.x() + 12, plot.width() - self.tip.width()), 0)
            self.tip.move(x, max(corner.y() - self.tip.height() - 10, 0))
            self.tip.raise_()

    def _axis_hint(self, where: QPointF) -> str:
        x, y = self._place(where)
        if not self._can_zoom() or self.canvas.aspect != "free" or (x < 0) == (y < 0):
            return ""
        index = 1 if x < 0 else 0
        hint = "Scroll to zoom this axis alone."
        if self.canvas.can_switch_scale(index):
            other = "linear" if self.canvas.log[index] else "logarithmic"
            hint += f" Press {'XY'[index]} to make it {other}."
        return hint
