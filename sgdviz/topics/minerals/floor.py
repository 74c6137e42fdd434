"""Measuring the noise floor of a network's training, beside the small-step law's prediction."""

import numpy as np

from sgdviz.engine.history import History, Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Network
from sgdviz.maths.objective import Objective, noise_floor
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.minerals.settings import MineralsSettings

EVERY, LOOKS = 20, 50
BLOCK = EVERY * LOOKS
_COLUMNS = ("from_step", "to_step", "floor_measured", "floor_stderr", "floor_theory")


def why_no_law(settings: MineralsSettings, all_moving: bool = True) -> str | None:
    if settings.optimizer != "sgd":
        return "The small-step theory is for plain SGD."
    if settings.l1:
        return "The L1 penalty puts corners in the cost, and the theory needs a smooth bowl."
    if not all_moving:
        return "A restart has stopped, and its weights no longer jitter."
    return None


class FloorMeter:
    """Over each block of steps: the mean cost, less the cost of the mean weights.

    Averaging the weights cancels their jitter, so it stands in for the unknown minimum. What
    jitter remains halves as the block doubles, so comparing with the two half blocks removes it.
    """

    def __init__(self) -> None:
        self._history, self._blocks = History(256), 0
        self.measured: Estimate | None = None
        self.earlier: Estimate | None = None  # the last measurement before a live change
        self.begin(0)

    def begin(self, step: int) -> None:
        """Start afresh, as after a live change."""
        self.since, self.earlier, self.measured = step, self.measured or self.earlier, None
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
            law = float(noise_floor(s.step_size, s.batch_size, np.array(self._noises)).mean())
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
