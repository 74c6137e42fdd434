"""Placing a view's panels in columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QBoxLayout, QWidget

from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column, row


@dataclass(frozen=True)
class Plan:
    """The arguments of `View.arrange`."""

    stacks: tuple[tuple[Panel, ...], ...] = ()
    widths: Sequence[int] = ()
    heights: dict[Panel, int] | None = None
    rows: bool = False

    def panels(self) -> list[Panel]:
        return [panel for stack in self.stacks for panel in stack]


class PanelGrid:
    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._plan = Plan()
        self._placed: set[Panel] = set()
        self._columns = [QWidget() for _ in range(3)]
        self._stacks = [column() for _ in self._columns]
        for holder, stack in zip(self._columns, self._stacks, strict=True):
            holder.setLayout(stack)
        self.layout = row(*self._columns)

    def show(self, plan: Plan, chosen: Sequence[Panel]) -> None:
        """The chosen panels fill the room, the first the most. With none, the plan does."""
        if len(chosen) > 1:
            wide = any(panel.is_wide for panel in chosen)
            plan = Plan(((chosen[0],), tuple(chosen[1:])), (6, 5), rows=wide)
        if plan != self._plan:
            self._follow(plan)
        shown = chosen or plan.panels()
        for panel in self._placed:
            panel.setVisible(panel in shown)
        for holder in self._columns:
            holder.setVisible(any(panel.parent() is holder for panel in shown))

    def _follow(self, plan: Plan) -> None:
        self._plan = plan
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self.layout.setDirection(down if plan.rows else across)
        self.layout.setSpacing(self._theme.px(0.5 if plan.rows else 1.1))
        for layout in self._stacks:
            layout.setDirection(across if plan.rows else down)
            layout.setSpacing(self._theme.px(1.1 if plan.rows else 0.5))
            for panel in self._placed:
                layout.removeWidget(panel)
        for index, stack in enumerate(plan.stacks):
            self.layout.setStretch(index, plan.widths[index])
            for panel in stack:
                self._stacks[index].addWidget(panel, (plan.heights or {}).get(panel, 10))
                self._placed.add(panel)
