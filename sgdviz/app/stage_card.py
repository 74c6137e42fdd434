"""The side of a stage: its words, and the control and numbers that they speak of."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from sgdviz.app.card import Navigation, place_in_lesson
from sgdviz.app.stage_readouts import StageReadouts
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.plans import StagePlan, in_force
from sgdviz.ui.controls import typed
from sgdviz.ui.equation import Equation
from sgdviz.ui.form import Form
from sgdviz.ui.prose import Prose
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column, label, row

_WIDTH, _MARGIN = 19.5, 0.9  # ems
_MOST_DOTS = 7  # more would not fit beside the longest title


def _settings_in_words(theme: Theme, plan: StagePlan) -> QWidget:
    """What a slide has in place of controls."""
    settings = in_force(plan.rest)
    lines = []
    for name in plan.controls:
        spec, value = settings.specs()[name], getattr(settings, name)
        names = [text for text, choice in spec.choices.items() if choice == value]
        if isinstance(value, bool):
            names = ["on" if value else "off"]
        lines.append(f"{spec.label}: {names[0] if names else typed(value):.60}")
    words = label(theme, "\n".join(lines))
    words.setWordWrap(True)
    return words


class StageContent(QWidget):
    """The words stand at the top and the numbers at the bottom, so neither moves the other."""

    def __init__(
        self, theme: Theme, title: str, plan: StagePlan, locked: Sequence[str], for_print: bool
    ) -> None:
        super().__init__()
        self.setObjectName("inside")
        stage = plan.stage
        stack = column(Prose(theme, title, size=1.3, bold=True), gap=theme.px(0.65))
        self.question = Prose(theme, plan.question, "measured")
        self.opening_words = Prose(theme, stage.say)
        self.outcome = Prose(theme, stage.then)
        self.formula = Equation(theme, card=False)
        words = [self.opening_words, self.outcome, self.formula]
        # A new question follows what leads up to it, and an old one stands above its answer.
        for widget in [*words, self.question] if stage.ask else [self.question, *words]:
            stack.addWidget(widget)
        stack.addStretch(1)
        model = type(plan.rest.settings)
        self.form = Form(theme, model, only=() if for_print else plan.controls, locked=locked)
        stack.addWidget(self.form)
        if for_print and plan.controls:
            stack.addWidget(_settings_in_words(theme, plan))
        width = theme.px(_WIDTH - 2 * _MARGIN)
        self.readouts = StageReadouts(theme, plan.readouts, plan.verdict, width)
        stack.addWidget(self.readouts)
        stack.setContentsMargins(theme.px(_MARGIN), theme.px(0.8), theme.px(_MARGIN), 0)
        self.setLayout(stack)
        self.form.setVisible(bool(self.form.controls))
        self.opening_words.setVisible(bool(stage.say))
        self._stage = stage
        self.set_at_rest(False)

    def set_at_rest(self, at_rest: bool) -> None:
        """Whatever follows the outcome waits for it."""
        stage = self._stage
        self.outcome.setVisible(at_rest and bool(stage.then))
        waiting = bool(stage.then) and not at_rest
        self.question.setVisible(bool(self.question.text) and not (waiting and stage.ask))
        with_formula = bool(stage.formula) and not waiting
        if with_formula:
            self.formula.set(stage.formula)
        self.formula.setVisible(with_formula)


class StageCard(QFrame):
    edited = Signal(str, object)
    asked_why = Signal(str)

    def __init__(self, theme: Theme, lesson: Lesson, index: int, for_print: bool = False) -> None:
        super().__init__()
        self.theme = theme
        self._page = lesson.pages[index]
        self._for_print = for_print
        self.setObjectName("sidebar")
        self.setFixedWidth(theme.px(_WIDTH))
        self.setStyleSheet(f"QWidget {{ font-size: {theme.em}px; }}")
        self.content: StageContent | None = None
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.navigation = Navigation(theme, lesson, index)
        self.dots = label(theme, role="muted", size=0.86)
        self.place = label(theme, place_in_lesson(lesson, index), "muted", 0.86)
        footer = row(self.place, None, self.dots)
        bottom = column(self.navigation, footer, gap=theme.px(0.2))
        bottom.setContentsMargins(theme.px(_MARGIN), 0, theme.px(_MARGIN), theme.px(0.5))
        self.setLayout(column(self.scroller, bottom, gap=theme.px(0.5)))

    def show_stage(self, plan: StagePlan, index: int) -> None:
        page, count = self._page, len(self._page.stages)
        if old := self.scroller.takeWidget():
            old.hide()
            old.deleteLater()  # one of its own signals may be under way
        self.content = StageContent(self.theme, page.title, plan, page.locked, self._for_print)
        self.content.form.edited.connect(self.edited)
        self.content.readouts.asked_why.connect(self.asked_why)
        self.scroller.setWidget(self.content)
        self.content.setAutoFillBackground(False)
        dots = "●" * (index + 1) + "○" * (count - index - 1)
        self.dots.setText(dots if count <= _MOST_DOTS else f"{index + 1}/{count}")
        self.dots.setAccessibleName(f"Stage {index + 1} of {count}")
