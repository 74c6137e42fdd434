"""A network of any depth."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sgdviz.ui.network_diagram.painter import (
    LIT,
    DiagramPainter,
    Weights,
    short_number,
    straight,
)
from sgdviz.ui.theme import Theme

_MOST_THICK_EDGES = 250  # more than these would be slow, and a tangle


class ManyLayers:
    """A column for each layer, with straight edges, and each bias under its unit."""

    def __init__(self, weights: Weights, box: QRectF, theme: Theme) -> None:
        self.weights = weights
        self.theme = theme
        self.box = box
        sizes = [1, *(len(b) for b in weights.b)]
        self.gap = (box.width() - 3 * theme.em) / (len(sizes) - 1)
        room = min(self.gap / 7.5, box.height() / (5.5 * max(sizes))) / theme.em
        self.scale = float(np.clip(room, 0.92, 1.4))
        self.em = em = theme.em * self.scale
        self.row = min(
            (box.height() - 1.6 * em) / max(sizes), 8 * em, max(1.3 * self.gap, 3.6 * em)
        )
        self.has_numbers = max(sizes) <= 2 and self.gap >= 5 * em and self.row >= 3.6 * em
        self.radius = min(0.36 * self.row, 0.26 * self.gap, 1.1 * em)
        self.gap = (box.width() - 2.6 * em) / (len(sizes) - 1)
        middle = box.center().y() - 0.8 * em
        self.layers = [
            [
                QPointF(
                    box.left() + 1.3 * em + l * self.gap, middle + (j - (size - 1) / 2) * self.row
                )
                for j in range(size)
            ]
            for l, size in enumerate(sizes)
        ]
        self.hidden = [(l, j) for l in range(1, len(sizes) - 1) for j in range(sizes[l])]

    def unit_at(self, point: QPointF) -> int:
        for unit, (l, j) in enumerate(self.hidden, 1):
            apart = point - self.layers[l][j]
            if abs(apart.x()) <= min(self.gap / 2, 2 * self.em) and abs(apart.y()) <= min(
                self.row / 2, 2 * self.em
            ):
                return unit
        return 0

    def paint(self, painter: QPainter) -> None:
        pen = DiagramPainter(painter, self.theme, self.scale)
        lit = self.hidden[self.weights.lit - 1] if self.weights.lit else None
        crowded = self.gap < 2.5 * self.em or self.row < 0.9 * self.em
        thin = crowded or sum(W.size for W in self.weights.W) > _MOST_THICK_EDGES
        labels = []
        for l, W in enumerate(self.weights.W, 1):
            largest = np.abs(W).max()
            for (j, k), weight in np.ndenumerate(W):
                start, end = self.layers[l - 1][k], self.layers[l][j]
                is_lit = lit in ((l, j), (l - 1, k))
                pen.edge(
                    straight(start, end),
                    weight,
                    largest,
                    is_lit,
                    lit is not None and not is_lit,
                    thin,
                )
                asked = lit == (l, j) and self.row >= 2 * self.em
                if weight and (self.has_numbers or asked):
                    along = 0.5 if self.has_numbers and (j == k or 1 in W.shape) else 0.35
                    labels.append((start + (end - start) * along, short_number(weight), is_lit))
        for l, j in self.hidden:
            centre = self.layers[l][j]
            pen.unit(centre, self.radius, self.weights.activation, LIT if (l, j) == lit else "ink")
            bias = self.weights.b[l - 1][j]
            if bias and (self.has_numbers or (l, j) == lit):
                below = centre + QPointF(0, self.radius + 0.85 * self.em)
                labels.append((below, f"b = {short_number(bias)}", (l, j) == lit))
        pen.terminal(self.layers[0][0], "x", "ink")
        pen.terminal(self.layers[-1][0], "y", "measured")
        for at, text, is_lit in labels:
            pen.label(at, text, "muted" if lit and not is_lit else "ink", is_lit)
        if not self.has_numbers:
            pen.key(self.box.bottomLeft())
