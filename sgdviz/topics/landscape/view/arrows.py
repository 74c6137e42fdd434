"""One step of the first run, as arrows and in numbers."""

from dataclasses import replace

import numpy as np

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.problems.typed import vector
from sgdviz.topics.landscape.runs import Step
from sgdviz.ui.geometry import joined
from sgdviz.ui.plot import Plot


class Arrows:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.step_arrow = plot.curve("ink", "step")
        self.velocity_arrow = plot.curve("third", "velocity")
        self.gradient_arrow = plot.curve("fourth", "−η × gradient")
        for arrow in (self.step_arrow, self.velocity_arrow, self.gradient_arrow):
            arrow.pinnable = False

    def draw(self, step: Step | None, adds_up: bool, height: float = 0.0) -> None:
        """If the two parts add up to the step, they are drawn head to tail.

        With one weight the arrows are level, one above another, from `height` upwards. They
        are then magnified if they would be too short to see, and the legend says by how much.
        """
        if step is None:
            for arrow in (self.step_arrow, self.velocity_arrow, self.gradient_arrow):
                arrow.clear()
            return
        times = self._magnification(step)
        self.step_arrow.label = f"step (arrows ×{times:,})" if times > 1 else "step"
        velocity = None if step.velocity is None else times * step.velocity
        step = replace(step, velocity=velocity, move=times * step.move, eta=times * step.eta)
        tail = step.before + step.velocity if adds_up and step.velocity is not None else step.before
        self.step_arrow.set(*self._outline(step.before, step.move, height, 1))
        self.gradient_arrow.set(*self._outline(tail, -step.eta * step.gradient, height, 2))
        if (
            step.velocity is None
            or not np.abs(step.velocity).max() > 1e-9 * np.abs(step.move).max()
        ):
            self.velocity_arrow.clear()
        else:
            self.velocity_arrow.set(*self._outline(step.before, step.velocity, height, 3))

    def _magnification(self, step: Step) -> int:
        if len(step.move) > 1:
            return 1
        longest = max(abs(step.move[0]), abs(step.eta * step.gradient[0]))
        room = np.ptp(self._plot.visible_range()[0]) / 5
        return max((k for k in (3, 10, 30, 100, 1000) if k * longest <= room), default=1)

    def _outline(self, tail: Array, move: Array, height: float, row: int) -> tuple[Array, Array]:
        ranges = np.ptp(self._plot.visible_range(), axis=1)
        if len(tail) == 1:
            tail = np.append(tail, height + 0.08 * row * ranges[1])
            move = np.append(move, 0)
        pixel = ranges / np.maximum(self._plot.canvas.pixels()[:, 0], 1)
        back = -complex(*(move / pixel))
        back *= min(0.4, 0.8 * self._plot.theme.em / (abs(back) or 1))
        tip = tail + move
        barbs = [tip + pixel * (z.real, z.imag) for z in back * np.exp([0.45j, -0.45j])]
        return joined([np.array([tail, tip]), np.array([barbs[0], tip, barbs[1]])])


def in_numbers(step: Step, adds_up: bool) -> str:
    parts = [
        f"gradient = {vector(step.gradient)}",
        f"η = {number(step.eta)}",
    ]
    if adds_up and step.velocity is not None:
        parts.append(f"the velocity adds {vector(step.velocity.round(14))}")
    return f"First run: {', '.join(parts)}. Step = {vector(step.move)}."
