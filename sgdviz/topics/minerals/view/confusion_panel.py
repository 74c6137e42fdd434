"""The points counted by what they are and by what the network calls them."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sgdviz.engine.report import percent
from sgdviz.maths.scores import Confusion
from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe


class _Matrix(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.confusion = Confusion(0, 0, 0, 0)
        describe(self, "Confusion matrix", "Points by what they are and what they are called.")

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        c = self.confusion
        centre = Qt.AlignmentFlag.AlignCenter
        left = theme.px(4.2)
        top = theme.px(1.6)
        width = min((self.width() - left) / 2, theme.px(15))
        height = min((self.height() - top) / 2, theme.px(7))
        rows = (
            ("is rich", c.rich, ((c.found, "found"), (c.missed, "missed"))),
            ("is poor", c.poor, ((c.false_alarms, "dry holes"), (c.cleared, "ruled out"))),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def write(box: QRectF, text: str, role: str, size: float = 0.95) -> None:
                painter.setFont(theme.font(size, bold=size > 1))
                painter.setPen(theme.colour(role))
                painter.drawText(box, centre, text)

            for i, (name, total, cells) in enumerate(rows):
                write(
                    QRectF(left + i * width, 0, width, top), name.replace("is", "called"), "muted"
                )
                write(QRectF(0, top + i * height, left, height), name, "muted")
                for j, (count, word) in enumerate(cells):
                    box = QRectF(left + j * width, top + i * height, width - 4, height - 4)
                    share = count / total if total else None
                    painter.setPen(Qt.PenStyle.NoPen)
                    tint = theme.tint("yes" if i == j else "no", 0.05 + 0.25 * (share or 0))
                    painter.setBrush(QColor(tint))
                    painter.drawRoundedRect(box, 6, 6)
                    write(box.translated(0, -theme.px(0.6)), f"{count:,}", "ink", 1.4)
                    write(box.translated(0, theme.px(0.75)), f"{word}, {percent(share, 0)}", "ink")


class ConfusionPanel(Panel):
    def __init__(self, theme: Theme) -> None:
        self.matrix = _Matrix(theme)
        super().__init__(theme, "Confusion matrix", self.matrix)

    def draw(self, frame: MineralsFrame) -> None:
        picture = frame.picture
        which = "held-out" if picture.held_out else "training"
        self.set_title(f"Confusion on {picture.confusion.points:,} {which} points")
        self.matrix.confusion = picture.confusion
        self.matrix.update()
