"""An exercise in the side panel: the task, the student's answer and its mark."""

from PySide6.QtWidgets import QLineEdit, QWidget

from sgdviz.app.card import tinted
from sgdviz.lessons.exercises import Exercise, Work
from sgdviz.lessons.measuring import Outcome
from sgdviz.ui.prose import Prose
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, Check, column, describe, label, restyle, row

PRACTICE = "This is practice. Nothing here guards against cheating."


class ExerciseCard(QWidget):
    def __init__(self, theme: Theme, exercise: Exercise) -> None:
        super().__init__()
        self.theme = theme
        stack = column(Prose(theme, exercise.task, "measured"), gap=theme.px(0.4))
        self.number = QLineEdit(placeholderText="Your number")
        describe(self.number, "Your number")
        stack.addWidget(self.number)
        self.choices = []
        for choice in exercise.choices:
            check = Check(theme, "")
            check.setAccessibleName(choice.says)
            check.setAutoExclusive(True)
            words = _ChoiceWords(theme, choice.says, check)
            stack.addLayout(row(check, words, gap=0))
            self.choices.append(check)
        self.check = Button("Check", help="Measure whether this is right")
        self.hint_button = Button("Hint")
        self.answer_button = Button("Answer", help="Offered after the hint and one try")
        self.hand_in = Button("Hand in…", help=f"Save all this sheet's work. {PRACTICE}")
        self._buttons = QWidget()
        buttons = (self.check, self.hint_button, self.answer_button, self.hand_in)
        self._buttons.setLayout(row(*buttons, gap=theme.px(0.25)))
        self.mark = label(theme)
        self.mark.setWordWrap(True)
        self.hint = tinted(theme, Prose(theme, exercise.hint), "caution")
        self.answer = tinted(theme, Prose(theme, exercise.answer), "yes")
        for widget in (self._buttons, self.mark, self.hint, self.answer):
            stack.addWidget(widget)
        self.setLayout(stack)
        self.number.setVisible(exercise.number is not None)
        self._exercise = exercise

    def fill(self, work: Work) -> None:
        self.number.setText("" if work.number is None else f"{work.number:.12g}")
        if work.choice is not None:
            self.choices[work.choice - 1].setChecked(True)

    def chosen(self) -> int | None:
        for position, check in enumerate(self.choices, start=1):
            if check.isChecked():
                return position
        return None

    def display(self, work: Work, outcome: Outcome | None) -> None:
        exercise = self._exercise
        solved = outcome is not None and outcome[0]
        with_answer = bool(exercise.answer) and (solved or work.answer_seen)
        self.hint.setVisible(work.hint_seen and bool(exercise.hint) and not with_answer)
        self.answer.setVisible(with_answer)
        self.hint_button.setEnabled(bool(exercise.hint) and not work.hint_seen and not with_answer)
        earned = work.checks > 0 and (work.hint_seen or not exercise.hint)
        self.answer_button.setEnabled(earned and bool(exercise.answer) and not with_answer)
        if outcome is None:
            self.say("")
        elif solved:
            self.say(f"✓ Right. {outcome[2]}", "yes")
        else:
            self.say(f"✗ Not yet. {outcome[2]}", "no")

    def say(self, words: str, role: str = "muted") -> None:
        restyle(self.mark, self.theme, role, 1, False)
        self.mark.setText(words)
        self.mark.setVisible(bool(words))

    def for_print(self, work: Work | None, outcome: Outcome | None) -> None:
        self.say("")
        if work:
            self.fill(work)
            self.display(work, outcome)
        for widget in (self._buttons, self.hint, self.answer):
            widget.hide()
        if work is None:
            return
        help_taken = "the hint" if work.hint_seen else "none"
        if work.answer_seen:
            help_taken = "the answer"
        record = f"Tries: {work.checks}. Help seen: {help_taken}. {PRACTICE}"
        layout = self.layout()
        assert layout is not None
        layout.addWidget(Prose(self.theme, record, "muted", 0.88))


class _ChoiceWords(Prose):
    """A check box's own text can neither wrap nor hold mathematics."""

    def __init__(self, theme: Theme, text: str, check: Check) -> None:
        super().__init__(theme, text)
        self._check = check
        check.setFixedWidth(theme.px(1.6))

    def mouseReleaseEvent(self, event: object) -> None:
        self._check.click()
