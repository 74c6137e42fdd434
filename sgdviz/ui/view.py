"""The base of every tab's pictures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from sgdviz.engine.run import Frame
from sgdviz.ui.panel import Panel
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column, row

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")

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


class View(QWidget):
    """Builds its plots once, and draws the whole picture from any one frame.

    It computes no mathematics and keeps no history. Gestures go to `edit`.
    """

    edited = Signal(object)
    opens_data = False  # whether `open_data` is offered

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.panels: list[Panel] = []  # those laid out now, the main one first
        self.enlarged: Panel | None = None
        self._known: set[Panel] = set()
        self._plan: tuple[Any, ...] = ()
        self._columns = [QWidget() for _ in range(3)]
        self._stacks = [column() for _ in self._columns]
        for holder, stack in zip(self._columns, self._stacks, strict=True):
            holder.setLayout(stack)
        self._row = row(*self._columns)
        self.stack = column(self._row, gap=theme.px(0.4))  # a view may add a strip below
        self.stack.setStretch(0, 1)
        self.stack.setContentsMargins(theme.px(1), theme.px(0.7), theme.px(0.8), theme.px(0.4))
        self.setLayout(self.stack)

    def draw(self, frame: Frame[Any, Any]) -> None:
        raise NotImplementedError

    def buttons(self) -> Sequence[Action]:
        return ()

    @classmethod
    def takes(cls, source: Path | str | None) -> bool:
        """Whether `open_data` is for this kind of source. By default, it is for tables."""
        return cls.opens_data and not is_picture(source)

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
        if (stacks, widths, heights, rows) == self._plan:
            return
        self._plan = (stacks, widths, heights, rows)
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._row.setDirection(down if rows else across)
        self._row.setSpacing(self.theme.px(0.5 if rows else 1.1))
        for layout in self._stacks:
            layout.setDirection(across if rows else down)
            layout.setSpacing(self.theme.px(1.1 if rows else 0.5))
        self.panels = [panel for stack in stacks for panel in stack]
        for panel in self._known:
            for layout in self._stacks:
                layout.removeWidget(panel)
        for index, stack in enumerate(stacks):
            self._row.setStretch(index, widths[index])
            for panel in stack:
                self._stacks[index].addWidget(panel, (heights or {}).get(panel, 10))
                if panel not in self._known:
                    self._known.add(panel)
                    panel.enlarged.connect(partial(self._toggle, panel))
        self.enlarge(self.enlarged if self.enlarged in self.panels else None)

    def enlarge(self, only: Panel | None) -> None:
        self.enlarged = only
        shown = [only] if only else self.panels
        for panel in self._known:
            panel.setVisible(panel in shown)
        for holder in self._columns:
            holder.setVisible(any(panel.parent() is holder for panel in shown))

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

    def present(self, frame: Frame[Any, Any]) -> None:
        self.draw(frame)
        for plot in self.findChildren(Plot):
            if plot.isVisibleTo(self):
                plot.canvas.flush()
