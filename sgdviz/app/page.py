"""The one page shape that every tab has. It knows no topic by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from sgdviz.app.banner import Banner
from sgdviz.app.hint_line import HintLine
from sgdviz.app.pinned_runs import MaybeFrame, PinnedRuns
from sgdviz.app.player import Player
from sgdviz.app.presets import load_preset
from sgdviz.app.strip import Strip
from sgdviz.app.transport import Transport
from sgdviz.app.worker import LOG
from sgdviz.catalog import Entry
from sgdviz.engine.arrangement import Arrangement
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import MOST_PINS, Scene
from sgdviz.errors import InputError
from sgdviz.ui.equation import Equation, prepare, try_typeset
from sgdviz.ui.form import Form
from sgdviz.ui.preset_list import PresetList
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View
from sgdviz.ui.widgets import Combo, column, row


@dataclass(frozen=True)
class Pose:
    """How the user has arranged a page, which must outlast a change of theme or size."""

    unfolded: frozenset[str] = frozenset()
    enlarged: int | None = None
    arrangement: Arrangement = field(default_factory=Arrangement)
    pins: tuple[Scene, ...] = ()
    pin_frames: tuple[MaybeFrame, ...] = ()


class Page(QFrame):
    pins_changed = Signal()

    def __init__(self, theme: Theme, entry: Entry, player: Player) -> None:
        super().__init__()
        self.theme, self.entry, self.player = theme, entry, player
        self.setObjectName("page")
        self.view: View = entry.view(theme)
        self.view.adopt()
        QTimer.singleShot(0, self, self._prepare_formulas)  # or they would slow the building
        self.transport = Transport(theme, player)
        self.banner = Banner(theme)
        self.strip = Strip(theme)
        self.presets: Combo = PresetList(theme, entry.topic.presets)
        self.equation = Equation(theme)
        self.locked: Sequence[str] = ()
        self.ghost: Frame[Any, Any] | None = None  # the newest pin
        self._pins = PinnedRuns(player.worker, self)
        self._pins.changed.connect(self._show_pins)
        self._pins.failed.connect(self._pin_failed)
        self.form = self._form(None)
        self._card: QWidget | None = None
        self._side = column(self.presets, self.equation, self.form, None, gap=theme.px(0.6))
        self._side.setContentsMargins(*[theme.px(0.8)] * 4)
        inside = QWidget()
        inside.setObjectName("inside")
        inside.setLayout(self._side)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setWidget(inside)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sidebar = QFrame()
        self.sidebar.setObjectName("sidebar")
        self.sidebar.setLayout(column(self.scroller))
        self.sidebar.setFixedWidth(theme.px(19))
        main = column(self.transport, self.banner, self.view, self.strip, gap=0)
        main.setStretchFactor(self.view, 1)
        self.setLayout(row(self.sidebar, main, gap=0))
        self._matched: tuple[object, object] = (None, None)
        self._latex: str | None = None
        self.presets.activated.connect(self.choose_preset)
        self.view.edited.connect(self._gesture)
        self.hint_line = HintLine(theme, self.sidebar)
        self.view.why_wanted.connect(self.strip.ask_why)
        self.view.hinted.connect(self.hint_line.say)
        self._links = [
            player.framed.connect(self.refresh),
            player.changed.connect(self.transport.refresh),
            player.refused.connect(self._refused),
            player.failed.connect(self._failed),
            player.commanded.connect(self._commanded),
        ]
        self.form.display(player.scene.settings)
        self.refresh()

    def detach(self) -> None:
        """Stop listening to the player, before being discarded."""
        self._latex = None
        self._pins.stop()
        for link in self._links:
            QObject.disconnect(link)

    def pose(self) -> Pose:
        panels, enlarged = self.view.panels, self.view.enlarged
        unfolded = (title for title, fold in self.form.folds.items() if fold.header.isChecked())
        place = panels.index(enlarged) if enlarged else None
        frames = tuple(self._pins.frames)
        return Pose(frozenset(unfolded), place, self.view.arrangement, self.pin_scenes, frames)

    def scene(self) -> Scene:
        """The player's scene, as it is looked at."""
        return replace(self.player.scene, arrangement=self.view.arrangement, pins=self.pin_scenes)

    def take(self, pose: Pose) -> None:
        self._unfold(pose.unfolded)
        self.set_pins(pose.pins, pose.pin_frames)
        self.view.set_arrangement(pose.arrangement)
        by_place = pose.enlarged is not None and not pose.arrangement.panels
        if by_place and pose.enlarged in range(len(self.view.panels)):
            self.view.enlarge(self.view.panels[pose.enlarged or 0])

    def _unfold(self, titles: frozenset[str]) -> None:
        for title, fold in self.form.folds.items():
            fold.header.setChecked(title in titles)

    def _form(self, only: Sequence[str] | None) -> Form:
        form = Form(self.theme, self.entry.topic.settings, self.view.buttons(), only, self.locked)
        form.edited.connect(lambda name, value: self.player.edit({name: value}))
        return form

    def choose_preset(self, index: int) -> None:
        self.form.forgive()
        self.view.unzoom()
        load_preset(self.player, self.banner, self.entry.scenes[index])
        self.player.set_speed(self.entry.topic.presets[index].speed)

    def set_card(self, card: QWidget | None) -> None:
        """Put a lesson's card in place of the presets."""
        self._discard(self._card)
        self._card = card
        if card:
            self._side.insertWidget(0, card)
            card.show()
        self.presets.setVisible(card is None)
        self.sidebar.setFixedWidth(self.theme.px(25 if card else 19))
        self.scroller.verticalScrollBar().setValue(0)

    def set_controls(self, only: Sequence[str] | None, locked: Sequence[str]) -> None:
        pose = self.pose()
        self._discard(self.form)
        self.locked = locked
        self.form = self._form(only)
        self._unfold(pose.unfolded)
        self._side.insertWidget(self._side.indexOf(self.equation) + 1, self.form)
        self.form.show()
        self.form.display((self.player.frame or self.player.scene).settings)
        self.refresh()

    def _discard(self, widget: QWidget | None) -> None:
        if widget:
            self._side.removeWidget(widget)
            widget.hide()
            widget.deleteLater()

    def conceal(self, concealed: bool) -> None:
        """Hide every prediction and the verdict, or show them again."""
        self.strip.concealed = concealed
        for plot in self.view.plots():
            plot.conceal(concealed)
        self.refresh()

    @property
    def pin_scenes(self) -> tuple[Scene, ...]:
        return self._pins.scenes

    @property
    def pin_frames(self) -> tuple[Frame[Any, Any], ...]:
        """Those that are ready, the oldest first."""
        return tuple(frame for frame in self._pins.frames if frame is not None)

    @property
    def pins_ready(self) -> bool:
        return self._pins.ready

    def set_pins(self, scenes: Sequence[Scene], frames: Sequence[MaybeFrame] | None = None) -> None:
        """Show these runs in grey. The worker replays any whose frame is not given."""
        if scenes or self.pin_scenes:
            self._pins.set(scenes, frames)

    def add_pin(self) -> None:
        """Pin the run as it is now. The oldest pin makes way for a fifth."""
        if self.player.frame:
            scenes = [*self._pins.scenes, self.player.scene]
            frames = [*self._pins.frames, self.player.frame]
            self.set_pins(scenes[-MOST_PINS:], frames[-MOST_PINS:])

    def remove_pin(self, index: int) -> None:
        scenes, frames = list(self._pins.scenes), list(self._pins.frames)
        if -len(scenes) <= index < len(scenes):
            del scenes[index], frames[index]
            self.set_pins(scenes, frames)

    def haunt(self, ghost: Frame[Any, Any] | None) -> None:
        """Make an earlier frame the only pin."""
        if ghost is None:
            self.set_pins(())
        else:
            self.set_pins([Scene(self.entry.name, ghost.settings, {}, ghost.step)], [ghost])

    def _show_pins(self) -> None:
        frames = self.pin_frames
        self.ghost = frames[-1] if frames else None
        self.refresh()
        self.pins_changed.emit()

    def _pin_failed(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            LOG.error("A pinned run failed", exc_info=error)
        self.banner.say("refused", f"A pinned run could not be replayed, and is left out. {error}")

    def refresh(self) -> None:
        frame = self.player.frame
        if frame is None:
            return
        try:
            self.view.present(frame, self.pin_frames)
        except Exception as error:
            LOG.exception("Drawing failed")
            self.player.pause()
            self._failed(f"{type(error).__name__}: {error}")
            return
        if frame.report.equation != self._latex:
            self._latex = frame.report.equation
            if self.player.worker.threaded and not self.equation.latex:
                QTimer.singleShot(20, self, self._ask_for_typesetting)  # after the first picture
            else:
                self._ask_for_typesetting()
        self.strip.display(frame.report, [pin.report for pin in self.pin_frames])
        self.form.mark({} if self.strip.concealed else frame.report.limits)
        if self.player.up_to_date:
            self.form.display(frame.settings)
            self._match_preset()
        step_size = frame.settings.step_size_name()
        free = step_size is not None and step_size not in self.locked
        if not frame.diverged:
            self.banner.withdraw("diverged", "error")
        elif free and frame.curable:
            remedy = self.player.rewind_with_half_step
            self.banner.say("diverged", frame.diverged, "Rewind with half the step", remedy)
        else:
            self.banner.say("diverged", frame.diverged, "Reset", self.player.reset)

    def _prepare_formulas(self) -> None:
        for latex in self.view.formulas:
            job = partial(try_typeset, latex, "black", inline=True)
            self.player.worker.submit(job, lambda _: None)

    def _ask_for_typesetting(self) -> None:
        if self._latex is not None:
            self.player.worker.submit(partial(prepare, self._latex), self._typeset)

    def _typeset(self, latex: str | Exception) -> None:
        if isinstance(latex, Exception):
            LOG.error("Typesetting failed", exc_info=latex)
        elif latex == self._latex:
            self.equation.set(latex)

    def _match_preset(self) -> None:
        now = self.player.scene
        if now.settings is not self._matched[0] or now.changes is not self._matched[1]:
            self._matched = now.settings, now.changes
            matches = self.entry.presets_like(now)
            if self.presets.currentIndex() not in matches:
                self.presets.setCurrentIndex(matches[0] if matches else -1)

    def _gesture(self, changes: Mapping[str, Any]) -> None:
        if held := [name for name in changes if name in self.locked]:
            self.banner.say("refused", f"This page locks {', '.join(held)}.")
        else:
            self.form.forgive()
            self.player.edit(changes)

    def _commanded(self) -> None:
        self.banner.withdraw("refused", "note")

    def _refused(self, error: InputError, names: Sequence[str]) -> None:
        if not self.form.refuse(error, names):
            self.banner.say("refused", str(error))

    def _failed(self, cause: str) -> None:
        message = f"This tab stopped on an error ({cause}). The other tabs are not affected."
        self.banner.say("error", message, "Start again", self._start_again)

    def _start_again(self) -> None:
        """With nothing kept, since any of it may have caused the error."""
        self.form.forgive()
        self.player.load(self.entry.scenes[0])
        self.player.set_speed(self.entry.topic.presets[0].speed)
        self.set_pins(())
        self.view.set_arrangement(Arrangement())
