"""A network with one input and one output, drawn as units and weighted edges.

Numbers are written on the edges wherever they fit, and zooming in makes room for them.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from sgdviz.maths.arrays import Array
from sgdviz.ui.network_diagram.many_layers import ManyLayers
from sgdviz.ui.network_diagram.one_layer import OneLayer
from sgdviz.ui.network_diagram.painter import ICONS, Weights
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Series
from sgdviz.ui.strokes import Drawing
from sgdviz.ui.theme import Theme


class _Network(Series):
    pinnable = False
    weights: Weights | None = None
    is_compared = False

    def layout(self) -> OneLayer | ManyLayers:
        """The whole diagram fills the unit square, which a zoom makes larger than the plot."""
        assert self.weights is not None
        ends = np.array([0.0, 1.0])
        (left, right), (bottom, top) = self.canvas.to_pixels(self.canvas.to_unit(ends, ends))
        box = QRectF(left, top, right - left, bottom - top)
        plain = self.is_compared and self.canvas.teaching
        kind = OneLayer if len(self.weights.W) == 2 and not plain else ManyLayers
        return kind(self.weights, box, self.canvas.theme)

    def render(self) -> Drawing:
        return self.layout().paint


class NetworkDiagram(Plot):
    """Hidden units are numbered from 1, layer after layer, and 0 means none."""

    pointed = Signal(int)
    chosen = Signal(int)

    def __init__(self, theme: Theme, title: str = "The network", is_compared: bool = False) -> None:
        """In a lesson, one layer that `is_compared` with a deep network is drawn in its style."""
        super().__init__(theme, title, axes=False)
        self.gesture_hint = (
            "Point at a unit to light its knots and its own curve. A click keeps it lit."
        )
        self.network = _Network(self.canvas, "ink", "", False)
        self.network.is_compared = is_compared
        self.frame((0, 1), (0, 1))
        self.hovered.connect(self._on_hover)
        self.clicked.connect(self._on_click)

    def show_network(
        self,
        W: Sequence[Array],
        b: Sequence[Array],
        activation: str,
        lit: int = 0,
        added: int | None = None,
    ) -> None:
        """W and b have an entry for each layer. One hidden layer may use only `added` units."""
        hidden = sum(len(biases) for biases in b[:-1])
        added = hidden if added is None else added
        lit = lit if lit <= added else 0
        self.network.weights = Weights(W, b, activation, added, lit)
        shape = [added, lit, list(ICONS).index(activation), *map(len, b)]
        self.network.set(np.concatenate([shape, *b, *(layer.ravel() for layer in W)]))

    def unit_at(self, x: float, y: float) -> int:
        if self.network.weights is None:
            return 0
        pixel = self.canvas.to_pixels(self.canvas.to_unit(np.array([x]), np.array([y])))[:, 0]
        return self.network.layout().unit_at(QPointF(*pixel))

    def place_of(self, unit: int) -> tuple[float, float]:
        """Where a hidden unit is drawn, in the plot's own units."""
        layout = self.network.layout()
        if isinstance(layout, OneLayer):
            centre = layout.units[unit - 1]
        else:
            l, j = layout.hidden[unit - 1]
            centre = layout.layers[l][j]
        box = layout.box
        return (centre.x() - box.left()) / box.width(), (box.bottom() - centre.y()) / box.height()

    def reading(self, x: float, y: float) -> str:
        return ""

    def _on_hover(self, at: tuple[float, float] | None) -> None:
        self.pointed.emit(self.unit_at(*at) if at else 0)

    def _on_click(self, x: float, y: float, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(self.unit_at(x, y))
