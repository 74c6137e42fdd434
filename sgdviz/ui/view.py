"""The base of every tab's pictures."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sgdviz.data.sound import is_sound
from sgdviz.engine.arrangement import Arrangement, PlotOptions
from sgdviz.engine.run import Frame
from sgdviz.ui.names import name_of, named_parts
from sgdviz.ui.panel import Panel
from sgdviz.ui.panel_grid import PanelGrid, Plan
from sgdviz.ui.pin_names import run_names
from sgdviz.ui.pins import take_pin
from sgdviz.ui.plot import Plot
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.strips import Remark, Switch
from sgdviz.ui.theme import PINS, Theme
from sgdviz.ui.widgets import column
from sgdviz.ui.zoom import unzoomed

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")

_LOG = logging.getLogger("sgdviz")
_NOT_NAMES = ("panels", "shown_panels", "enlarged", "panel_under_pointer")

Column = Panel | Sequence[Panel]


def is_picture(source: Path | str | None) -> bool:
    return isinstance(source, Path) and source.suffix.lower() in PICTURES


@dataclass(frozen=True)
class Action:
    """A button among the controls."""

    label: str
    run: Callable[[], object]
    help: str = ""
    group: str | None = None
    when: Callable[[Any], bool] | None = None


def _display_settings(frame: Frame[Any, Any]) -> dict[str, object]:
    specs = frame.settings.specs()
    return {name: value for name, value in frame.settings if specs[name].effect == "display"}


class View(QWidget):
    """Builds its plots once, and draws the whole picture from any one frame.

    It computes no mathematics and keeps no history. Gestures go to `edit`.
    """

    edited = Signal(object)
    rearranged = Signal()  # `arrangement` has changed
    hinted = Signal(str)  # what the mouse can do where it points
    menu_wanted = Signal(object, object)  # for a panel, at a point of the screen
    pin_menu_wanted = Signal(object)
    why_wanted = Signal(str)  # the name of an explanation, or nothing for the first
    opens_data = False  # whether `open_data` is offered
    formulas: Sequence[str] = ()  # inline LaTeX that it paints, for the worker to typeset first

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.panels: list[Panel] = []  # those that the settings lay out, the main one first
        self.enlarged: Panel | None = None
        self.panel_under_pointer: Panel | None = None
        self.shown_panels: list[Panel] = []  # those of `panels` that the arrangement shows
        self.arrangement = Arrangement()
        self.pin_frames: tuple[Frame[Any, Any], ...] = ()
        self.pin_names: list[str] = []
        self.teaching = self.clean = False
        self._plan = Plan()
        self._panel_grid = PanelGrid(theme)
        self._known: set[Panel] = set()
        self._watched: set[Plot] = set()
        self._presented: Frame[Any, Any] | None = None
        self._is_drawing = self._is_drawing_pin = self._range_moved = False
        self._postponements, self._is_drawing_due = 0, False
        self._pins_cache, self._pin_names_cache = RedrawCache(), RedrawCache()
        self._live_name = ""
        # A view may add a strip below.
        self.stack = column(self._panel_grid.layout, gap=theme.px(0.4))
        self.stack.setStretch(0, 1)
        self.stack.setContentsMargins(theme.px(1), theme.px(0.7), theme.px(0.8), theme.px(0.4))
        self.setLayout(self.stack)

    def draw(self, frame: Frame[Any, Any]) -> None:
        raise NotImplementedError

    def needs_drawing(self, panel: Panel) -> bool:
        """One that is out of view may be skipped, except while a pin is taken from it."""
        return self._is_drawing_pin or panel in self.shown_panels

    def buttons(self) -> Sequence[Action]:
        return ()

    @classmethod
    def takes(cls, source: Path | str | None) -> bool:
        """Whether `open_data` is for this kind of source. By default, it is for tables."""
        return cls.opens_data and not (is_picture(source) or is_sound(source))

    def open_data(self, source: Path | str | None) -> None:
        """Import a file, or pasted text. None asks the user for a file."""

    def edit(self, **changes: Any) -> None:
        """Change settings. To build on a newest value, pass a function of the settings."""
        self.edited.emit(changes)

    def arrange(
        self,
        *columns: Column,
        widths: Sequence[int] = (6, 5, 5),
        heights: dict[Panel, int] | None = None,
        rows: bool = False,
    ) -> None:
        """Lay out up to three columns, each a panel or a stack of them, and hide all others.

        Heights are in tenths of a normal share. Calling this again with the same plan is free.
        `rows` turns the whole plan on its side.
        """
        stacks = tuple((part,) if isinstance(part, Panel) else tuple(part) for part in columns)
        plan = Plan(stacks, widths, heights, rows)
        if plan != self._plan:
            self._plan = plan
            self.panels = plan.panels()
            if not self._is_drawing_pin:
                self._place_panels()

    def named_panels(self) -> dict[str, list[Panel]]:
        """Every panel, laid out or not, by the attribute that holds it."""
        own = {name: value for name, value in vars(self).items() if name not in _NOT_NAMES}
        return named_parts([SimpleNamespace(**own)], Panel)

    def panel_name(self, panel: Panel) -> str:
        """One that no attribute holds goes by its place in the layout."""
        return name_of(panel, self.named_panels()) or f"panel_{self.panels.index(panel) + 1}"

    def set_arrangement(self, arrangement: Arrangement) -> None:
        """Names that the present settings do not lay out are kept, but have no effect."""
        if arrangement == self.arrangement:
            return
        self.arrangement = arrangement
        options = {
            panel: arrangement.plots[name]
            for name, panels in self.named_panels().items()
            if name in arrangement.plots
            for panel in panels
        }
        for plot in self.plots():
            plot.canvas.set_options(options.get(plot, PlotOptions()))
        self._place_panels()
        self.redraw()
        self.rearranged.emit()

    def set_plot_options(self, plot: Plot, options: PlotOptions) -> None:
        plots = dict(self.arrangement.plots)
        name = self.panel_name(plot)
        plots[name] = options
        shared = any(plot in self.named_panels().get(key, ()) for key in plots if key != name)
        if options == PlotOptions() and not shared:
            del plots[name]
        self.set_arrangement(replace(self.arrangement, plots=plots))

    def _chosen_panels(self) -> list[Panel]:
        if not self.arrangement.panels:
            return []
        named = {f"panel_{place}": [panel] for place, panel in enumerate(self.panels, 1)}
        named |= self.named_panels()
        chosen = [panel for name in self.arrangement.panels for panel in named.get(name, ())]
        return [panel for panel in dict.fromkeys(chosen) if panel in self.panels]

    def _place_panels(self) -> None:
        chosen = self._chosen_panels()
        self.enlarged = chosen[0] if len(chosen) == 1 else None
        self.shown_panels = chosen or self.panels
        self._panel_grid.show(self._plan, chosen)
        for panel in set(self.shown_panels) - self._known:
            self._listen_to(panel)

    def _listen_to(self, panel: Panel) -> None:
        self._known.add(panel)
        panel.enlarged.connect(partial(self._toggle, panel))
        panel.hinted.connect(partial(self._pass_on_hint, panel))
        panel.menu_wanted.connect(partial(self.menu_wanted.emit, panel))
        if isinstance(panel, Plot):
            panel.mouse.navigates = True
            panel.options_wanted.connect(partial(self.set_plot_options, panel))
            panel.pin_menu_wanted.connect(self.pin_menu_wanted)

    def _pass_on_hint(self, panel: Panel, hint: str) -> None:
        self.panel_under_pointer = panel if hint else None
        self.hinted.emit(hint)

    def unzoom(self) -> None:
        """Give every plot its own ranges again."""
        plots = {name: unzoomed(options) for name, options in self.arrangement.plots.items()}
        kept = {name: options for name, options in plots.items() if options != PlotOptions()}
        self.set_arrangement(replace(self.arrangement, plots=kept))

    def enlarge(self, only: Panel | None) -> None:
        names = (self.panel_name(only),) if only else ()
        self.set_arrangement(replace(self.arrangement, panels=names))

    def enlarge_next(self) -> None:
        """Each panel in turn, and then all of them again."""
        cycle = [None, *self.panels, None]
        self.enlarge(cycle[cycle.index(self.enlarged) + 1])

    def _toggle(self, panel: Panel) -> None:
        self.enlarge(None if self.enlarged else panel)

    def adopt(self) -> None:
        """Take in the panels that are held but not laid out yet, or they would outlive the view."""
        for value in vars(self).values():
            for held in value if type(value) is list else [value]:
                if isinstance(held, Panel) and held.parent() is None:
                    held.setParent(self)
                    held.hide()

    def plots(self) -> list[Plot]:
        """Every plot that the view holds, shown or not."""
        self.adopt()
        return list(self.findChildren(Plot))

    def present(
        self, frame: Frame[Any, Any], pins: Sequence[Frame[Any, Any]] | None = None
    ) -> None:
        """Draw the frame, as arranged. `pins` replace the present ones."""
        if pins is not None:
            self._keep_pins(pins)
        self._presented = frame
        if self._postponements:
            self._is_drawing_due = True
            return
        self._is_drawing = True
        try:
            for _ in range(3):  # drawing can move a range that the drawing depends on
                self._range_moved = False
                if self._pins_are_stale(frame):
                    self._draw_pins(frame)
                self.draw(frame)
                self._finish_plots(frame)
                if not self._range_moved and self._pins_cache.holds(*self._pin_inputs(frame)):
                    break
        finally:
            self._is_drawing = False

    @contextmanager
    def drawing_once(self) -> Iterator[None]:
        """For several changes that would each redraw. The picture is drawn at the end."""
        canvases = [] if self._postponements else [plot.canvas for plot in self.plots()]
        for canvas in canvases:
            canvas.follows_size = False
        self._postponements += 1
        try:
            yield
        finally:
            self._postponements -= 1
            for canvas in canvases:
                canvas.follows_size = True
        if self._is_drawing_due and not self._postponements:
            self._is_drawing_due = False
            self.redraw()
        for canvas in canvases:
            if canvas.isVisibleTo(self):
                canvas.follow_size()

    def redraw(self) -> None:
        """Present the last frame again."""
        if self._presented and not self._is_drawing:
            self.present(self._presented)

    def set_pins(self, frames: Sequence[Frame[Any, Any]]) -> None:
        """Keep up to four earlier runs in grey, the oldest first. The axes cover them all."""
        self._keep_pins(frames)
        self.redraw()

    def _keep_pins(self, frames: Sequence[Frame[Any, Any]]) -> None:
        frames = tuple(frames)[-len(PINS) :]
        if list(map(id, frames)) != list(map(id, self.pin_frames)):
            self.pin_frames = frames
            self._pins_cache.forget()

    def set_teaching(self, teaching: bool) -> None:
        """Draw for the back row: curves are named where they lie, and not in a legend."""
        if teaching != self.teaching:
            self.teaching = teaching
            self._pass_on_manner()

    def set_clean(self, clean: bool) -> None:
        """Leave out the switches and all advice about the mouse."""
        if clean != self.clean:
            self.clean = clean
            self._pass_on_manner()

    def _pass_on_manner(self) -> None:
        self.adopt()
        for panel in self.findChildren(Panel):
            panel.set_manner(self.teaching, self.clean)
        for switch in self.findChildren(Switch):
            switch.set_clean(self.clean)
        for remark in self.findChildren(Remark):
            remark.set_clean(self.clean)
        self.redraw()

    def _pin_inputs(self, live: Frame[Any, Any]) -> tuple[object, ...]:
        """What the pins' drawings depend on, besides their own frames."""
        if not self.pin_frames:
            return ()
        ranges = [plot.followed_range() for plot in self._laid_out_plots()]
        return _display_settings(live), ranges, self.teaching, self.clean

    def _pins_are_stale(self, live: Frame[Any, Any]) -> bool:
        return self._pins_cache.changed(*self._pin_inputs(live))

    def _laid_out_plots(self) -> list[Plot]:
        plots = [panel for panel in self.panels if isinstance(panel, Plot)]
        for panel in self.panels:
            plots += panel.findChildren(Plot)
        return plots

    def _draw_pins(self, live: Frame[Any, Any]) -> None:
        """Draw each earlier frame as the live one is looked at, and copy what the plots hold."""
        plots, plan, panels = self.plots(), self._plan, self.panels
        for plot in plots:
            plot.pinned.taken = []
            plot.canvas.axes_held = True
        self._is_drawing_pin = True
        try:
            for index, pin in enumerate(self.pin_frames):
                self._draw_pin(pin, live)
                for plot in self._laid_out_plots():
                    plot.pinned.taken.append(take_pin(plot.canvas, index))
        finally:
            self._is_drawing_pin = False
            self._plan, self.panels = plan, panels
            for plot in plots:
                plot.canvas.axes_held = False

    def _draw_pin(self, pin: Frame[Any, Any], live: Frame[Any, Any]) -> None:
        """Its picture may lack what a switch now asks for. Then it keeps to its own plots."""
        settings = pin.settings.model_copy(update=_display_settings(live))
        try:
            self.draw(replace(pin, settings=settings, stepping=live.stepping))
        except Exception:
            _LOG.info("A pin cannot be drawn with the present switches", exc_info=True)
            self.draw(replace(pin, stepping=live.stepping))

    def _name_pins(self, live: Frame[Any, Any]) -> None:
        runs = [frame.settings for frame in (*self.pin_frames, live)]
        steps = [frame.step for frame in self.pin_frames]
        if not self._pin_names_cache.changed(runs, steps):
            return
        *names, self._live_name = run_names(runs)
        self.pin_names = [
            name if names.count(name) == 1 else f"{name}, step {step:,}".removeprefix(", ")
            for name, step in zip(names, steps, strict=True)
        ]

    def _finish_plots(self, live: Frame[Any, Any]) -> None:
        self._name_pins(live)
        for plot in self.findChildren(Plot):
            if plot not in self._watched:
                self._watched.add(plot)
                plot.range_changed.connect(self._follow_range)
                plot.why_wanted.connect(self.why_wanted)
            if plot.isVisibleTo(self):
                plot.apply_hiding()
                if self.pin_frames:
                    plot.pinned.names, plot.pinned.live_name = self.pin_names, self._live_name
                plot.pinned.update()
                plot.canvas.flush()

    def _follow_range(self) -> None:
        self._range_moved = True
        self.redraw()
