"""The dialog for one stage: its words, what it shows, and its claims."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QFormLayout, QLineEdit

from sgdviz.app.claim_editor import ClaimEditor
from sgdviz.app.editor_dialog import EditorDialog, ticked, typed_text
from sgdviz.app.stage_readouts import STEP
from sgdviz.app.window import Window
from sgdviz.data.latex import check_maths
from sgdviz.engine.arrangement import MOST_PANELS
from sgdviz.errors import InputError
from sgdviz.lessons.plans import StagePlan, in_force, next_plan
from sgdviz.lessons.stages import MOST_READOUTS, Stage
from sgdviz.ui.widgets import Check, column, describe, label, row

_PARAGRAPHS = {
    "say": "Say at the click",
    "ask": "Ask the class",
    "then": "Say once it rests",
    "formula": "Formula, in LaTeX",
    "notes": "Speaker's notes",
}


class StageEditor(EditorDialog):
    """`last` is the plan of the stage before. With `new_page`, it also asks for a title."""

    def __init__(
        self,
        window: Window,
        last: StagePlan,
        stage: Stage,
        keep: Callable[["StageEditor"], None],
        new_page: bool = False,
    ) -> None:
        frame = window.player.shown_frame()
        super().__init__(window, "A stage of a lesson", lambda: keep(self))
        theme = self.theme
        self._last = last
        self._original = stage
        self._plan = next_plan(last, stage)
        words = QFormLayout()
        self.title = QLineEdit()
        describe(self.title, "Title")
        if new_page:
            words.addRow("The page's title", self.title)
        self.texts = {}
        for name, caption in _PARAGRAPHS.items():
            self.texts[name] = self.paragraph(caption, getattr(stage, name) or "")
            words.addRow(caption, self.texts[name])
        self.plays = Check(theme, f"Play to step {stage.play or 0:,}")
        # A page that opened at the end of a rehearsal would give its answer away.
        self.plays.setChecked(not new_page)
        if stage.play:
            words.addRow("", self.plays)
        self.claims = ClaimEditor(theme, frame.report.readouts, stage.claims)
        self.claims.changed.connect(self.note_typing)
        sides = row(gap=theme.px(1))
        sides.addLayout(column(_as_box(words), self.claims), 2)
        sides.addWidget(self.scrolling(self._what_to_show(window)), 1)
        self.lay_out(sides, 62, 37)

    def _what_to_show(self, window: Window) -> QBoxLayout:
        plan, view, frame = self._plan, window.page.view, window.player.shown_frame()
        panels = {name: name for name in plan.arrangement.panels}
        for panel in view.panels:
            panels[view.panel_name(panel)] = panel.title or view.panel_name(panel)
        readouts = {name: name for name in plan.readouts}
        readouts |= {readout.name: readout.label for readout in frame.report.readouts}
        settings = in_force(plan.rest)
        controls = {
            name: spec.label
            for name, spec in settings.specs().items()
            if name in plan.controls or (spec.control != "none" and spec.applies(settings))
        }
        self.panels = self.checks(panels, plan.arrangement.panels)
        self.readouts = self.checks({**readouts, STEP: "Step"}, plan.readouts)
        self.controls = self.checks(controls, plan.controls)
        self.theory = Check(self.theme, "The predictions")
        self.theory.setChecked(plan.theory)
        self.verdict = Check(self.theme, "The verdict")
        self.verdict.setChecked(plan.verdict)
        stack = column(gap=self.theme.px(0.25))
        for heading, checks in (
            ("Panels (with none ticked, all)", list(self.panels.values())),
            ("Show", [self.theory, self.verdict]),
            ("Readouts", list(self.readouts.values())),
            ("Controls", list(self.controls.values())),
        ):
            stack.addWidget(label(self.theme, heading, bold=True))
            for check in checks:
                stack.addWidget(check)
        stack.addStretch(1)
        return stack

    def stage(self) -> Stage:
        """Only what was changed here is stated, and the rest still follows the stage before."""
        plan = self._plan
        entries: dict[str, Any] = {name: typed_text(box) for name, box in self.texts.items()}
        check_maths(entries["formula"])
        if not entries["ask"] and self._original.ask != "":
            entries["ask"] = None
        if len(ticked(self.panels)) > MOST_PANELS or len(ticked(self.readouts)) > MOST_READOUTS:
            raise InputError(f"Tick at most {MOST_PANELS} panels and {MOST_READOUTS} readouts.")
        for name, chosen, planned in (
            ("panels", ticked(self.panels), plan.arrangement.panels),
            ("readouts", ticked(self.readouts), plan.readouts),
            ("controls", ticked(self.controls), plan.controls),
        ):
            if set(chosen) != set(planned):
                entries[name] = chosen
        if self.theory.isChecked() != plan.theory:
            entries["theory"] = self.theory.isChecked()
        if self.verdict.isChecked() != plan.verdict:
            entries["verdict"] = self.verdict.isChecked()
        if self._original.play and not self.plays.isChecked():
            entries["play"] = None
        return replace(self._original, claims=self.claims.claims(), **entries)


def _as_box(form: QFormLayout) -> QBoxLayout:
    box = column()
    box.addLayout(form)
    return box
