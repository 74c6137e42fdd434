"""Measuring the noise floor of a network's training, beside the small-step law's prediction."""

import numpy as np

from sgdviz.engine.history import History, Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Network
from sgdviz.maths.objective import Objective
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.theory import predicted_floor, why_no_law

EVERY = 20
LOOKS = 50
BLOCK = EVERY * LOOKS
_COLUMNS = ("from_step", "to_step", "floor_measured", "floor_stderr", "floor_theory")


class FloorMeter:
    """Over each block of steps: the mean cost, less the cost of the mean weights.

    Averaging the weights cancels their jitter, so it stands in for the unknown minimum. What
    jitter remains halves as the block doubles, so comparing with the two half blocks removes it.
    """

    def __init__(self) -> None:
        self._history = History(256)
        self._blocks = 0
        self.gradient_noise = 0.0  # tr Σ, averaged over the restarts and the last block
        self.measured: Estimate | None = None
        self.earlier: Estimate | None = None  # the last measurement before a live change
        self.begin(0)

    def begin(self, step: int) -> None:
        """Start afresh, as after a live change."""
        self.since = step
        self.earlier = self.measured or self.earlier
        self.measured = None
        self.theory: float | None = None
        self._clear()

    def _clear(self) -> None:
        self._costs: list[Array] = []
        self._noises: list[Array] = []
        self._halves: list[Array | float] = [0.0, 0.0]  # ρ, summed over each half of the block

    def next_due(self, step: int) -> int:
        return step + EVERY - (step - self.since) % EVERY

    def look(
        self,
        step: int,
        network: Network,
        objective: Objective,
        s: MineralsSettings,
        all_moving: bool = True,
    ) -> None:
        if (step - self.since) % EVERY:
            return
        half = 2 * len(self._costs) // LOOKS
        self._halves[half] = self._halves[half] + network.rho
        self._costs.append(objective.value(network))
        if len(self._costs) % 10 == 5:
            self._noises.append(objective.gradient_noise(network))
        if len(self._costs) < LOOKS:
            return
        if step - self.since > BLOCK:  # the first block is left for settling
            means = np.array(self._halves) / (LOOKS / 2)
            first, second, whole = (
                objective.value(Network(network.architecture, rho))
                for rho in (*means, means.mean(axis=0))
            )
            lowest = 2 * whole - (first + second) / 2
            self.measured = Estimate.of(np.mean(self._costs, axis=0) - lowest)
            self.gradient_noise = float(np.mean(self._noises))
            law = predicted_floor(s, self.gradient_noise)
            self.theory = None if why_no_law(s, all_moving) else law
            values = (step - BLOCK, step, self.measured.mean, self.measured.stderr, self.theory)
            if self._history.due(self._blocks):
                row = dict(zip(_COLUMNS, np.array(values, float), strict=True))
                self._history.record(self._blocks, row)
            self._blocks += 1
        self._clear()

    def table(self) -> Table:
        table = self._history.table()
        return {name: table.get(name, np.empty(0)) for name in _COLUMNS}
