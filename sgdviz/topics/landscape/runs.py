"""Many runs of one method. A run that leaves the domain is stopped where it last was."""

from dataclasses import dataclass

import numpy as np

from sgdviz.engine.streams import Stream
from sgdviz.maths.arrays import Array
from sgdviz.maths.noise import LAWS
from sgdviz.maths.optimisers import Memory, adam, momentum, nesterov, rmsprop
from sgdviz.topics.landscape.cost import Cost
from sgdviz.topics.landscape.settings import LandscapeSettings

_WITH_MEMORY = {"momentum": momentum, "nesterov": nesterov, "rmsprop": rmsprop, "adam": adam}


@dataclass(frozen=True)
class Step:
    """The first run's last step."""

    before: Array
    gradient: Array
    velocity: Array | None  # the part of the move that momentum added, or −η × Adam's mean gradient
    move: Array
    eta: float


class Runs:
    def __init__(self, s: LandscapeSettings, cost: Cost, optimizer: str) -> None:
        self.cost, self.optimizer = cost, optimizer
        self.is_random = cost.is_noisy and optimizer != "gd"
        count = s.runs if self.is_random else 1  # without noise, one run stands for all
        self.theta = np.tile(np.array(s.start)[:, None], count)
        self.average = self.theta.copy()
        self.inside = np.ones(count, bool)
        self.last_step: Step | None = None
        self._memory = Memory.blank(self.theta)
        self._x = Stream(s.seed, "samples", (cost.draws, s.batch_size, count), LAWS[s.law].draw)

    def step(self, t: int, s: LandscapeSettings) -> None:
        theta, box, eta = self.theta, self.cost.box, s.step_at(t)
        if self.is_random:
            gradient = self.cost.slopes.H(self._x.at(t), theta[:, None]).sum(axis=1) / s.batch_size
        else:
            gradient = self.cost.gradient(theta)
        if self.optimizer in _WITH_MEMORY:
            move = -_WITH_MEMORY[self.optimizer](gradient, eta, self._memory, s.beta)
        else:
            move = -eta * gradient
        self.last_step = self._first_runs_step(gradient[:, 0], move[:, 0], eta)
        new = theta + move
        self.inside = self.inside & ((new >= box[:, :1]) & (new <= box[:, 1:])).all(axis=0)
        if self.cost.has_holes:
            self.inside &= self.cost.is_defined(new)
        self.theta = np.where(self.inside, new, theta)
        if s.average:
            self.average = self.average + (self.theta - self.average) / (t + 1)

    def _first_runs_step(self, gradient: Array, move: Array, eta: float) -> Step | None:
        if not self.inside[0]:
            return None
        velocity = None
        if self.optimizer in ("momentum", "nesterov"):
            velocity = move + eta * gradient
        elif self.optimizer == "adam":
            velocity = -eta * self._memory.velocity[:, 0]
        return Step(self.theta[:, 0].copy(), gradient.copy(), velocity, move.copy(), eta)
