"""Plots of the first weights: a cost's contours, a draggable start and θ*, and a close-up."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFrame

from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.ui.geometry import joined
from sgdviz.ui.overlays import Handle
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column

Move = Callable[[str, tuple[float, ...]], None]  # takes `start` or `target`, and its new place


def contours(centre: Array, curvature: Array, spacing: float, rings: int) -> tuple[Array, Array]:
    """Where (θ − centre)ᵀ curvature (θ − centre) is spacing², (2 · spacing)², and so on."""
    ring = ellipse(np.zeros(2), np.linalg.inv(curvature), spacing**2).T
    return joined([centre + k * ring for k in range(1, rings + 1)])


def bowl(centre: Array, curvature: Array, reach: float, rings: int = 12) -> tuple[Array, Array]:
    """Contours of (θ − centre)ᵀ curvature (θ − centre), evenly spaced out to about `reach`."""
    flattest, steepest = np.linalg.eigvalsh(curvature)
    spacing = reach * max(np.sqrt(flattest), np.sqrt(steepest) / 1.5) / rings * 1.5
    return contours(centre, curvature, spacing, rings)


def titled(title: str, weights: int) -> str:
    return f"{title}: 2 of {weights} weights" if weights > 2 else title


def leading(name: str, point: Iterable[float]) -> dict[str, Callable[[Any], tuple[float, ...]]]:
    """The edit that moves a vector setting's first numbers to a dragged point."""
    placed = [float(f"{value:.4g}") for value in point]
    return {name: lambda settings: (*placed, *getattr(settings, name)[len(placed) :])}


class WeightPlot(Plot):
    """A plot on which the start and θ* may be dragged. Its axes must hold still meanwhile."""

    _handles: tuple[Handle, ...] = ()

    def add_handles(self, start_role: str, move: Move, weights: int) -> None:
        """`weights` is 2 if both axes are weights, and 1 if only x is."""
        self.start = self.handle(start_role, lambda *at: move("start", at[:weights]))
        self.target = self.handle("truth", lambda *at: move("target", at[:weights]), "+", 1.3)
        self._handles = (self.start, self.target)

    def dragging(self) -> bool:
        return any(handle.dragging for handle in self._handles)


class Inset(QFrame):
    """A small square plot that sits in whichever corner of its host hides the least.

    It gives way while the host is zoomed, and when the host's options hide `inset`.
    """

    _wanted = True

    def __init__(self, theme: Theme, host: Plot, title: str) -> None:
        super().__init__(host)
        self.host = host
        self.plot = Plot(theme, title, aspect="expand", axes=False)
        self.plot.header.set_small()
        host.add_close_up(self.plot)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        stack = column(self.plot)
        stack.setContentsMargins(theme.px(0.4), theme.px(0.2), theme.px(0.3), theme.px(0.3))
        card = QFrame()
        card.setObjectName("card")
        card.setLayout(stack)
        # A blank rim keeps the card off the host's axes, which would otherwise pass for its own.
        rim = column(card)
        rim.setContentsMargins(*[theme.px(0.4)] * 4)
        self.setLayout(rim)
        self.setObjectName("rim")
        self.setStyleSheet(f"#rim {{ background: {theme.hex('paper')}; }}")
        self._avoid = np.zeros((2, 1))
        host.canvas.laid_out.connect(self._place)

    def avoid(self, points: Array) -> None:
        """Keep clear of these points (2, n) of the host's data."""
        self._avoid = points

    def setVisible(self, visible: bool) -> None:
        if not self.host.canvas.axes_held:
            self._wanted = visible
            self._show_if_wanted()

    def isHidden(self) -> bool:
        """Whether the tab need not draw it. Pins always do, as the live run may show it."""
        return not (self._wanted or self.host.canvas.axes_held)

    def _show_if_wanted(self) -> None:
        options = self.host.canvas.options
        zoomed = bool(options.x or options.y) and "inset" not in (options.only or ())
        super().setVisible(self._wanted and not zoomed and "inset" not in options.hide)

    def _place(self) -> None:
        canvas = self.host.canvas
        self._show_if_wanted()
        box = canvas.box.sceneBoundingRect().toRect().translated(canvas.pos())
        side = round(0.45 * min(box.width(), box.height()))
        points = np.nan_to_num(canvas.to_unit(*self._avoid), nan=-9) * canvas.pixels()

        def clearance(corner: tuple[int, int]) -> float:
            at = np.array(corner)[:, None] * canvas.pixels()
            return min(float(np.abs(points - at).max(axis=0).min()), side * 1.02)

        right, top = max(((1, 1), (0, 0), (0, 1), (1, 0)), key=clearance)
        x = box.right() - side if right else box.left() + 1
        self.setGeometry(QRect(x, box.top() if top else box.bottom() - side, side, side))
