"""The card that shows where a prediction or a verdict comes from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from sgdviz.data.latex import maths_in
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.report import number
from sgdviz.ui.equation import Typeset, try_typeset
from sgdviz.ui.prose import Prose
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, GlyphButton, column, label, row

_TEXT_SIZES = (1.5, 1.4, 1.3, 1.2, 1.12, 1.05, 1.0)  # in ems; the card takes the first that fits
_PRESENTED_SIZES = (*_TEXT_SIZES, 0.94, 0.88)  # a presenter's em is large already
_FORMULA = 1.4  # times the text's size


@dataclass(frozen=True)
class Answer:
    explanation: Explanation
    shown: str = ""  # the value as its readout has it

    def result(self) -> str:
        value = self.explanation.value
        if value is None:
            return ""
        return number(value) if self.explanation.is_part or not self.shown else self.shown

    def formula_lines(self) -> list[str]:
        return self.explanation.formula.splitlines()

    def number_lines(self) -> list[str]:
        return self.explanation.numbers.splitlines()

    def sentences(self) -> list[str]:
        assumptions = [assumption.text for assumption in self.explanation.assumptions]
        return [self.explanation.title, *self.explanation.derivation, *assumptions]

    def maths(self) -> list[tuple[str, bool]]:
        """Every piece of LaTeX on the card, and whether it stands in a sentence."""
        displayed = [(line, False) for line in ["=", *self.formula_lines(), *self.number_lines()]]
        inline = [(latex, True) for text in self.sentences() for latex in maths_in(text)]
        return displayed + inline


@dataclass(frozen=True)
class _Words:
    """Plain text in a line of mathematics."""

    text: str
    role: str = "theory"
    size: float = 1.0  # times the formula's
    bold: bool = True


class _Item(QWidget):
    """A sentence, with a number or a mark on its first line."""

    def __init__(self, theme: Theme, sign: str, role: str, text: str, size: float) -> None:
        super().__init__()
        self._sign = sign
        self._colour = theme.colour(role)
        self._font = theme.font(size, bold=True)
        self._prose = Prose(theme, text, "no" if role == "no" else "ink", size)
        self.setAccessibleName({"yes": "Holds", "no": "Does not hold"}.get(role, sign))
        inside = column(self._prose)
        inside.setContentsMargins(theme.px(1.45 * size), 0, 0, 0)
        self.setLayout(inside)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self._font)
            painter.setPen(self._colour)
            painter.drawText(QPointF(0, self._prose.first_baseline()), self._sign)


class _Formula(QWidget):
    """Typeset pieces and plain text side by side on one baseline, centred and shrunk to fit."""

    def __init__(
        self, theme: Theme, pieces: list[Typeset | _Words], size: float, width: int
    ) -> None:
        super().__init__()
        self._theme = theme
        self._pieces = pieces
        self._size = size * min(1, width / max(self._width(size), 1))
        self.shrunk = self._size / size
        maths = [piece for piece in pieces if isinstance(piece, Typeset)]
        self._ascent = max([0.85, *(piece.ascent for piece in maths)]) * self._size
        descent = max([0.25, *(piece.height - piece.ascent for piece in maths)]) * self._size
        self.setFixedHeight(round(self._ascent + descent) + 2)

    def _advance(self, piece: Typeset | _Words, size: float) -> float:
        if isinstance(piece, Typeset):
            return (piece.width + 0.28) * size
        return QFontMetricsF(self._font(piece, size)).horizontalAdvance(piece.text)

    def _font(self, words: _Words, size: float) -> QFont:
        return self._theme.font(words.size * size / self._theme.em, words.bold)

    def _width(self, size: float) -> float:
        return sum(self._advance(piece, size) for piece in self._pieces)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._size
        theme = self._theme
        left = (self.width() - self._width(size)) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for piece in self._pieces:
                if isinstance(piece, Typeset):
                    piece.draw(painter, left, self._ascent - piece.ascent * size, size)
                else:
                    painter.setFont(self._font(piece, size))
                    painter.setPen(theme.colour(piece.role))
                    painter.drawText(QPointF(left, self._ascent), piece.text)
                left += self._advance(piece, size)


class _Body(QWidget):
    """The title, the formulas, and the derivation beside the assumptions, at one size of type."""

    def __init__(self, theme: Theme, answer: Answer, size: float, width: int) -> None:
        super().__init__()
        self._theme = theme
        self.text_size = size
        self.formulas: list[_Formula] = []
        self.setObjectName("inside")
        explanation = answer.explanation
        stack = column(
            Prose(theme, explanation.title, size=1.2 * size, bold=True), gap=self._px(0.6)
        )
        if explanation.formula or answer.result():
            stack.addWidget(self._formula_box(answer, width))
        sides = row(gap=self._px(1.6))
        steps = [(f"{n}.", "muted", text) for n, text in enumerate(explanation.derivation, 1)]
        marks = []
        for assumption in explanation.assumptions:
            sign, role = ("✓", "yes") if assumption.holds else ("✗", "no")
            marks.append((sign, role, assumption.text))
        # The two lists share the width by their lengths, so that they end at about one height.
        lengths = [sum(len(text) + 30 for _, _, text in items) for items in (steps, marks)]
        share = min(max(round(100 * lengths[0] / max(sum(lengths), 1)), 40), 68)
        if steps:
            sides.addLayout(self._list("Why", steps), share)
        if marks:
            sides.addLayout(self._list(_assumptions_heading(explanation), marks), 100 - share)
        stack.addLayout(sides)
        stack.addStretch(1)
        self.setLayout(stack)

    def _px(self, ems: float) -> int:
        return self._theme.px(ems * self.text_size)

    def _formula_box(self, answer: Answer, width: int) -> QFrame:
        theme = self._theme
        size = self._px(_FORMULA)
        room = width - 2 * self._px(0.8)

        def piece(latex: str) -> Typeset | _Words:
            return try_typeset(latex, theme.hex("ink")) or _Words(latex, "ink", bold=False)

        formula = [[piece(line)] for line in answer.formula_lines()]
        numbers = [[piece(line)] for line in answer.number_lines()]
        if answer.result() and numbers:
            numbers[-1] += [piece("="), _Words(answer.result())]
        elif answer.result():
            numbers = [[_Words(answer.result())]]
        lead = _Words("With the present numbers:  ", "muted", 1 / _FORMULA, bold=False)
        lines = list(formula)
        if numbers:
            lines += [[lead, *numbers[0]], *numbers[1:]]
        # Only after a single equation is it plain what a further "=" continues.
        latex = answer.explanation.formula
        if len(formula) == len(numbers) == 1 and latex.count("=") == 1 and "quad" not in latex:
            joined = [*formula[0], piece("="), *numbers[0]]
            if _Formula(theme, joined, size, room).shrunk > 0.9:
                lines = [joined]
        self.formulas = [_Formula(theme, line, size, room) for line in lines]
        box = QFrame()
        box.setObjectName("formula")
        box.setStyleSheet(f"#formula {{ background: {theme.hex('panel')}; border-radius: 8px; }}")
        box.setAccessibleName(
            " ".join([*answer.formula_lines(), *answer.number_lines(), answer.result()])
        )
        inside = column(*self.formulas, gap=self._px(0.55))
        inside.setContentsMargins(self._px(0.8), self._px(0.55), self._px(0.8), self._px(0.55))
        box.setLayout(inside)
        return box

    def _list(self, heading: str, items: list[tuple[str, str, str]]) -> QVBoxLayout:
        theme = self._theme
        size = self.text_size
        stack = column(label(theme, heading, "muted", 0.92 * size, True), gap=self._px(0.35))
        for sign, role, text in items:
            stack.addWidget(_Item(theme, sign, role, text, size))
        stack.addStretch(1)
        return stack


def _assumptions_heading(explanation: Explanation) -> str:
    failing = sum(not assumption.holds for assumption in explanation.assumptions)
    if failing == 0:
        return "Assumptions: all hold now"
    if failing == 1:
        return "Assumptions: one fails now"
    return f"Assumptions: {failing} fail now"


class WhyCard(QWidget):
    """It is opaque, so the plots that it covers are not painted."""

    chosen = Signal(str)

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.theme = theme
        self.answer: Answer | None = None
        self.choices: dict[str, Button] = {}
        self.smallest_formula = _FORMULA  # in ems: a long line is shrunk to fit
        self.setAccessibleName("Why")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.dismiss = GlyphButton(theme, "cross", "Close", "Close (Esc)")
        self._choice_row = row(gap=theme.px(0.3))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        whole = column(row(self._choice_row, None, self.dismiss), self._scroller, gap=theme.px(0.3))
        whole.setContentsMargins(theme.px(1.7), theme.px(0.9), theme.px(1.7), theme.px(0.9))
        self.setLayout(whole)

    def offer(self, labels: Mapping[str, str], current: str) -> None:
        """A button for each explanation that the tab has."""
        if labels != {name: button.accessibleName() for name, button in self.choices.items()}:
            for button in self.choices.values():
                button.hide()
                button.deleteLater()
            self.choices = {}
            for name, text in labels.items():
                button = self.choices[name] = Button(text, partial(self.chosen.emit, name))
                button.setObjectName("choice")
                button.setCheckable(True)
                self._choice_row.addWidget(button)
        for name, button in self.choices.items():
            button.setChecked(name == current)

    def say(self, message: str) -> None:
        self.answer = None
        note = label(self.theme, message, "muted", 1.2)
        note.setObjectName("inside")
        note.setWordWrap(True)
        note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._scroller.setWidget(note)

    def display(self, answer: Answer, size: QSize) -> bool:
        """In the largest type that fits a card of that size. False if it has to scroll."""
        px = self.theme.px
        width = size.width() - 2 * px(1.7)
        height = size.height() - 2 * px(0.9) - px(0.3) - self.dismiss.height() - 2
        for text_size in _PRESENTED_SIZES if self.theme.presenting else _TEXT_SIZES:
            body = _Body(self.theme, answer, text_size, width)
            fits = body.heightForWidth(width) <= height
            if fits:
                break
        self.answer = answer
        self.smallest_formula = min(
            (_FORMULA * body.text_size * line.shrunk for line in body.formulas), default=_FORMULA
        )
        self._scroller.setWidget(body)
        return fits

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        edge = self.theme.px(0.45)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("guide"))
            painter.setBrush(theme.colour("paper"))
            inset = edge + 0.5
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), 9, 9
            )
