"""The keys and the right-click menu that act on one plot."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from sgdviz.app.page import Page
from sgdviz.engine.arrangement import PlotOptions
from sgdviz.keys import key_name
from sgdviz.ui import zoom
from sgdviz.ui.panel import Panel
from sgdviz.ui.plot import Plot

_ZOOM_STEP, _PAN_STEP = 1.5, 0.15
_PANS = {"Left": (1, 0), "Right": (-1, 0), "Up": (0, -1), "Down": (0, 1)}


def _plain(text: str) -> str:
    """A menu would take an ampersand for the mark of a shortcut."""
    return text.replace("&", "&&")


class PlotCommands(QObject):
    """Keys act on the plot under the pointer, or else on the first one on screen."""

    export_menu_wanted = Signal(object, int)  # an empty menu, for that one of `view.panels`

    def __init__(self, parent: QObject, current_page: Callable[[], Page]) -> None:
        super().__init__(parent)
        self._page = current_page

    def offer_keys(self, offer: Callable[..., None]) -> None:
        offer("Plots", "Zoom in", partial(self._zoom, _ZOOM_STEP), "Z", "Ctrl++", "Ctrl+=")
        offer("Plots", "Zoom out", partial(self._zoom, 1 / _ZOOM_STEP), "Shift+Z", "Ctrl+-")
        offer("Plots", "Undo every zoom", lambda: self._page().view.unzoom(), "0", "Ctrl+0")
        offer("Plots", "Linear or log x", partial(self._switch_scale, 0), "X")
        offer("Plots", "Linear or log y", partial(self._switch_scale, 1), "Y")
        for key, direction in _PANS.items():
            offer("Keys", f"Pan {key.lower()}", partial(self._pan, *direction), f"Shift+{key}")
        offer("Keys", "The plot's menu", self._open_menu_by_key, "Shift+F10", "Menu")

    def _plot(self) -> Plot | None:
        view = self._page().view
        for panel in (view.panel_under_pointer, *view.shown_panels):
            if isinstance(panel, Plot) and panel.canvas.has_axes and panel in view.shown_panels:
                return panel
        return None

    def _zoom(self, factor: float) -> None:
        if plot := self._plot():
            plot.mouse.zoom(factor)

    def _pan(self, right: int, up: int) -> None:
        if plot := self._plot():
            plot.options_wanted.emit(zoom.panned(plot.canvas, right * _PAN_STEP, up * _PAN_STEP))

    def _switch_scale(self, index: int) -> None:
        plot = self._plot()
        if plot and plot.canvas.can_switch_scale(index):
            plot.options_wanted.emit(zoom.switched_scale(plot.canvas, index))
        elif plot:
            message = f"The {'xy'[index]} axis of “{plot.title}” has only one scale."
            self._page().banner.say("note", message)

    def _open_menu_by_key(self) -> None:
        view = self._page().view
        if view.shown_panels:
            pointed = view.panel_under_pointer
            panel = pointed if pointed and pointed in view.shown_panels else view.shown_panels[0]
            self.open_menu(panel, panel.mapToGlobal(panel.rect().center()))

    def open_menu(self, panel: Panel, where: QPoint) -> None:
        view = self._page().view
        menu = self._new_menu()
        if view.shown_panels != view.panels:
            menu.addAction("Show every plot", partial(view.enlarge, None))
        if len(view.shown_panels) > 1:
            menu.addAction("Enlarge", partial(view.enlarge, panel))
        if isinstance(panel, Plot):
            self._add_axes(menu, panel)
        menu.addSeparator()
        self._add_pins(menu)
        menu.addSeparator()
        strip = self._page().strip
        if questions := strip.questions():
            why = menu.addMenu("Why?")
            for name, label in questions.items():
                why.addAction(_plain(label), partial(strip.ask_why, name))
        if panel in view.panels:
            export = menu.addMenu("Export this plot")
            self.export_menu_wanted.emit(export, view.panels.index(panel))
            export.menuAction().setVisible(not export.isEmpty())
        menu.popup(where)

    def open_pin_menu(self, where: QPoint) -> None:
        menu = self._new_menu()
        self._add_pins(menu)
        menu.popup(where)

    def _new_menu(self) -> QMenu:
        menu = QMenu(self._page())  # so that it goes when the page that it acts on does
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _add_axes(self, menu: QMenu, plot: Plot) -> None:
        canvas, choose = plot.canvas, plot.options_wanted.emit
        if canvas.has_axes:
            menu.addAction("Zoom in\tZ", partial(plot.mouse.zoom, 2, plot.mouse.last_place))
            menu.addAction("Zoom out\tShift+Z", partial(plot.mouse.zoom, 0.5))
        for index, axis in enumerate("xy"):
            if canvas.can_switch_scale(index):
                switch = partial(choose, zoom.switched_scale(canvas, index))
                action = menu.addAction(f"Logarithmic {axis} axis\t{axis.upper()}", switch)
                action.setCheckable(True)
                action.setChecked(canvas.log[index])
        restore = menu.addAction("Restore this plot", partial(choose, PlotOptions()))
        restore.setEnabled(canvas.options != PlotOptions())

    def _add_pins(self, menu: QMenu) -> None:
        page = self._page()
        menu.addAction("Pin this run\tP", page.add_pin)
        if page.pins_ready:
            for index, name in enumerate(page.view.pin_names):
                text = f"Remove the pin {_plain(name)}".strip()
                menu.addAction(text, partial(page.remove_pin, index))
        if len(page.pin_scenes) > 1 or not page.pins_ready:
            menu.addAction(
                f"Remove all pins\t{key_name('Ctrl+Shift+P')}", partial(page.set_pins, ())
            )
