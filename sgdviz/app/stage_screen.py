"""A tab's page, turned into the screen of a lesson's stage."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QBoxLayout

from sgdviz.app.page import Page
from sgdviz.app.stage_card import StageCard
from sgdviz.app.stage_pointer import Arrow
from sgdviz.app.stage_readouts import find_readout
from sgdviz.engine.arrangement import Arrangement
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.plans import StagePlan
from sgdviz.ui.panel import Panel
from sgdviz.ui.plot import Plot
from sgdviz.ui.strips import Switch

_READING_SIZE = 1.15  # of the card's type on a laptop, where the plots keep their own


class StageScreen(QObject):
    """The window and the slides both use it. After `remove`, `restore_tab` undoes the rest."""

    def __init__(self, page: Page, lesson: Lesson, index: int, for_print: bool = False) -> None:
        super().__init__(page)
        self.page = page
        self.plan: StagePlan | None = None
        self.arrow: Arrow | None = None
        self._awaited: Arrangement | None = None  # whose panels are not laid out yet
        self._gliding: Mapping[str, Any] = {}
        theme = page.theme
        if not theme.presenting:
            theme = replace(theme, em=theme.px(_READING_SIZE))
        self.card = StageCard(theme, lesson, index, for_print)
        self.card.edited.connect(lambda name, value: page.player.edit({name: value}))
        self.card.asked_why.connect(page.strip.ask_why)
        self._row = page.layout()
        assert isinstance(self._row, QBoxLayout)
        page.sidebar.hide()
        page.strip.hide()
        self._row.insertWidget(0, self.card)
        self.card.show()
        page.locked = lesson.pages[index].locked
        page.view.set_teaching(True)
        self._transport_home: QBoxLayout | None = None
        if page.theme.presenting:
            self._float_transport()
        self.set_clean(page.theme.presenting)
        page.player.framed.connect(self.refresh)
        page.player.refused.connect(self._refused)
        for switch in page.view.findChildren(Switch):
            for button in switch.buttons.values():
                button.clicked.connect(self._show_every_panel)

    def _refused(self, error: InputError, names: Sequence[str]) -> None:
        """The page would say so only at its own controls, which are out of sight."""
        content = self.card.content
        if content is None or not content.form.refuse(error, names):
            self.page.banner.say("refused", str(error))

    def _show_every_panel(self) -> None:
        """Or a switch would choose a plot that the stage keeps out of sight."""
        view = self.page.view
        view.set_arrangement(Arrangement(plots=view.arrangement.plots))

    def _float_transport(self) -> None:
        """Over the plots, so that they keep their size as it comes and goes."""
        page = self.page
        for layout in page.findChildren(QBoxLayout):
            if layout.indexOf(page.transport) >= 0:
                self._transport_home = layout
                layout.removeWidget(page.transport)
        page.view.installEventFilter(self)
        self._place_transport()

    def _place_transport(self) -> None:
        view, transport = self.page.view, self.page.transport
        transport.setGeometry(view.x(), view.y(), view.width(), transport.sizeHint().height())
        transport.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place_transport()
        return False

    def set_clean(self, clean: bool) -> None:
        """Hide all that only the mouse needs."""
        self.clean = clean
        self.page.transport.setVisible(not clean)
        self.page.view.set_clean(clean)
        self.card.navigation.setVisible(not clean)

    def show(self, plan: StagePlan, index: int) -> None:
        self.plan = plan
        self._gliding = {}
        self._remove_arrow()
        self.card.show_stage(plan, index)
        self._arrange(plan.arrangement)
        if self.page.strip.concealed == plan.theory:
            self.page.conceal(not plan.theory)
        self.refresh()

    def _arrange(self, wanted: Arrangement) -> None:
        """A panel may need the stage's own settings. Until then, the present ones stay."""
        view = self.page.view
        self._awaited = None
        if wanted.panels and not any(map(self._laid_out, wanted.panels)):
            self._awaited = wanted
            wanted = replace(wanted, panels=(*wanted.panels, *view.arrangement.panels))
        view.set_arrangement(wanted)

    def finish_arranging(self) -> None:
        if wanted := self._awaited:
            self._awaited = None
            self.page.view.set_arrangement(wanted)

    def set_pins(self, scenes: Sequence[Scene], frames: Sequence[Frame[Any, Any]]) -> None:
        self.page.set_pins(scenes, frames)
        self.refresh()

    def glide(self, values: Mapping[str, Any]) -> None:
        """Hold the controls at these values, whatever the run has."""
        self._gliding = values
        self.refresh()

    def come_to_rest(self) -> None:
        if self.plan is None or self.card.content is None:
            return
        self.card.content.set_at_rest(True)
        pointer = self.plan.stage.point
        if pointer and self.arrow is None and (panel := self._laid_out(pointer.panel)):
            self.arrow = Arrow(panel, pointer)

    def _laid_out(self, name: str) -> Panel | None:
        view = self.page.view
        for panel in view.named_panels().get(name, ()):
            if panel in view.panels:
                return panel
        return None

    def refresh(self) -> None:
        frame, content = self.page.player.frame, self.card.content
        if frame is None or content is None or self.plan is None:
            return
        if self._awaited and any(map(self._laid_out, self._awaited.panels)):
            self.finish_arranging()
        if self._gliding:
            content.form.display(frame.settings.model_copy(update=dict(self._gliding)))
        elif self.page.player.up_to_date or not content.form.filled:
            content.form.display(frame.settings)
        pins = self.page.pin_frames
        content.readouts.display(frame, pins[-1] if pins else None, self.plan.theory)

    def unknown_names(self) -> list[str]:
        """What the stage names and the tab does not show. Ask once the stage is at rest."""
        plan, frame = self.plan, self.page.player.frame
        if plan is None or frame is None:
            return []
        panels = self.page.view.named_panels()
        wanted = list(plan.arrangement.panels)
        if plan.stage.point:
            wanted.append(plan.stage.point.panel)
        missing = [f"the panel '{name}'" for name in wanted if not self._laid_out(name)]
        for name, options in plan.arrangement.plots.items():
            plot = panels[name][0] if name in panels else None
            if not isinstance(plot, Plot):
                missing.append(f"the plot '{name}'")
                continue
            labels = [series.label.lower() for series in plot.canvas.series]
            for series in (*options.hide, *(options.only or ())):
                if series not in (*plot.named_series(), *labels):
                    missing.append(f"the series '{series}' in '{name}'")
        for name in plan.readouts:
            if find_readout(frame, name) is None:
                missing.append(f"the readout '{name}'")
        return missing

    def _remove_arrow(self) -> None:
        if self.arrow:
            self.arrow.hide()
            self.arrow.deleteLater()
        self.arrow = None

    def detach(self) -> None:
        """Stop listening to the player, before the page is discarded."""
        self.page.player.framed.disconnect(self.refresh)
        self.page.player.refused.disconnect(self._refused)

    def remove(self) -> None:
        """Enough for another page of stages to take its place."""
        self.detach()
        self._remove_arrow()
        if self._transport_home:
            self.page.view.removeEventFilter(self)
            self._transport_home.insertWidget(0, self.page.transport)
        self.card.hide()
        self.card.deleteLater()
        self.deleteLater()


def restore_tab(page: Page) -> None:
    """Give a page back its controls and its own manner. The arrangement is left as it is."""
    page.locked = ()
    page.form.forgive()
    with page.view.drawing_once():
        page.view.set_teaching(False)
        page.view.set_clean(False)
        page.conceal(False)
    for part in (page.transport, page.sidebar, page.strip):
        part.show()
