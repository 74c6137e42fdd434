"""Play, step, scrub and speed."""

import re
from math import inf

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QLineEdit

from sgdviz.app.player import Player
from sgdviz.data.typed import one_number
from sgdviz.engine.scene import read_step
from sgdviz.errors import InputError
from sgdviz.ui.accessible_slider import Quantity, expose
from sgdviz.ui.slider import Slider
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, Combo, GlyphButton, describe, label, row

SPEEDS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, inf)


def speed_name(speed: float) -> str:
    if speed == inf:
        return "Flat out"
    return "1 step/s" if speed == 1 else f"{speed:,g} steps/s"


class Transport(QFrame):
    def __init__(self, theme: Theme, player: Player) -> None:
        super().__init__()
        self.player = player
        self._theme = theme
        self._metrics = QFontMetrics(theme.font())
        self.setObjectName("bar")
        self.reset = GlyphButton(theme, "reset", "Reset", "Back to step 0 of the same run (R)")
        self.back = GlyphButton(theme, "back", "Step back", "One step back (←)")
        self.play = GlyphButton(theme, "play", "Play or pause", "Play or pause (Space)")
        self.forward = GlyphButton(theme, "forward", "Step forward", "One step forward (→)")
        self.timeline = Slider(theme)
        expose(self.timeline, Quantity(self._shown_step, self._step_limits, self._go_to_nearest))
        describe(self.timeline, "Timeline", "Drag to go through the run. Ticks mark live changes.")
        self.step = QLineEdit()
        self.step.setAlignment(Qt.AlignmentFlag.AlignRight)
        describe(self.step, "Run to step", "Type a step and press Enter to run to it (G)")
        self._fit_step_box(0)
        self.speed = Combo(theme)
        self.speed.addItems([speed_name(speed) for speed in SPEEDS])
        self.speed.setFixedWidth(theme.px(9.8))
        describe(self.speed, "Speed", "Steps a second (+ and −). The results do not depend on it.")
        self.seed = Button("New seed", player.new_seed, "Start again with other random draws (N)")
        bar = row(self.reset, self.back, self.play, self.forward, self.timeline, gap=theme.px(0.4))
        bar.setStretchFactor(self.timeline, 1)
        for widget in (label(theme, "step", "muted"), self.step, self.speed, self.seed):
            bar.addWidget(widget)
        bar.setContentsMargins(theme.px(0.8), theme.px(0.3), theme.px(0.8), theme.px(0.3))
        self.setLayout(bar)
        self.seed.setVisible("seed" in player.scene.settings.specs())
        self.reset.clicked.connect(player.reset)
        self.back.clicked.connect(lambda: player.step(-1))
        self.play.clicked.connect(player.toggle)
        self.forward.clicked.connect(lambda: player.step(1))
        self.timeline.moved.connect(self._scrub)
        self.timeline.nudged.connect(player.step)
        self.step.returnPressed.connect(self._run_to)
        self.step.editingFinished.connect(self._stop_typing)
        self.speed.activated.connect(lambda index: player.set_speed(SPEEDS[index]))
        self.refresh()

    def ask_step(self) -> None:
        self.step.setFocus()
        self.step.selectAll()

    def change_speed(self, direction: int) -> None:
        now = self.player.speed
        if direction > 0:
            speed = min((speed for speed in SPEEDS if speed > now), default=now)
        else:
            speed = max((speed for speed in SPEEDS if speed < now), default=now)
        self.player.set_speed(speed)

    def for_print(self) -> None:
        for widget in (self.reset, self.back, self.play, self.forward, self.speed, self.seed):
            widget.hide()

    def _shown_step(self) -> int:
        return self.player.frame.step if self.player.frame else 0

    def _step_limits(self) -> tuple[int, int]:
        return 0, self.player.frame.span if self.player.frame else 0

    def _go_to_nearest(self, step: float) -> None:
        self.player.go_to(round(step))

    def _scrub(self, position: float) -> None:
        if self.player.frame:
            self.player.go_to(round(position * self.player.frame.span))

    def _run_to(self) -> None:
        text = self.step.text().strip()
        self.step.deselect()
        self.setFocus()
        try:
            # The box itself writes thousands with commas, so here they have one reading.
            grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text)
            plain = text.replace(",", "") if grouped else one_number(text, whole=True)
            self.player.go_to(read_step(float(plain), "The step"))
        except ValueError as error:
            if not isinstance(error, InputError):
                error = InputError(f"'{text:.40}' is not a step number.")
            self.player.refused.emit(error, ())

    def _fit_step_box(self, largest: int) -> None:
        """Wide enough for any step with as many digits, so that it seldom changes."""
        widest = re.sub(r"\d", "0", f"{largest:,}")
        needed = self._metrics.horizontalAdvance(widest) + self._theme.px(1) + 10
        self.step.setFixedWidth(max(needed, self._theme.px(6.6)))

    def _stop_typing(self) -> None:
        self.step.setModified(False)
        self.refresh()

    def refresh(self) -> None:
        player = self.player
        frame = player.frame
        moving = player.playing or player.travelling
        if moving != (self.play.glyph == "pause"):
            self.play.glyph = "pause" if moving else "play"
            self.play.update()
        if player.speed not in SPEEDS:
            self.speed.setPlaceholderText(speed_name(player.speed))
        self.speed.setCurrentIndex(SPEEDS.index(player.speed) if player.speed in SPEEDS else -1)
        if frame is None:
            return
        self._fit_step_box(max(frame.step, frame.span))
        self.timeline.place(frame.step / frame.span)
        marks = sorted({round(mark / frame.span, 3) for mark in frame.marks})
        self.timeline.decorate(reached=frame.reached / frame.span, marks=marks)
        if not (self.step.isModified() or self.step.hasSelectedText()):
            self.step.setText(f"{frame.step:,}")
