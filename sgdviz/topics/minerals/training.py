"""The state of the tab: the points, the restarts being trained on them, and their record."""

from copy import copy
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from sgdviz.engine.history import Row, Table
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.marquardt import FIRST_DAMPING, LEAST_GRADIENT, MOST_DAMPING, marquardt_step
from sgdviz.maths.network import Network
from sgdviz.maths.optimisers import Memory
from sgdviz.maths.starts import STARTS
from sgdviz.problems.training import Recipe, Trainer
from sgdviz.topics.minerals.cost_history import CostHistory
from sgdviz.topics.minerals.floor_meter import FloorMeter
from sgdviz.topics.minerals.ground import PARTS, TRAIN, VALIDATION, Ground
from sgdviz.topics.minerals.samples import Samples, objective
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.stopping import Stopping

_IN_CACHE = 12_000  # numbers in a layer's output. Larger passes are slower for each number.


class Training:
    def __init__(self, s: MineralsSettings, planned_steps: int) -> None:
        self.s = s
        self.step = 0
        self.evaluations = 0
        self.ground = Ground(s)
        self.samples = Samples(self.ground, s)
        self.coding = self.samples.fit_coding(s)
        architecture = s.architecture()
        rho = [STARTS[s.start](architecture, generator(s.seed, "start", k)) for k in s.restarts()]
        self.trainer = Trainer(
            Network(architecture, np.array(rho)), s.seed, s.restarts(), s.compute
        )
        self.meter = FloorMeter() if s.measure_floor else None
        self._set_weights(s.weight_edits)
        self._prepare()
        self.history = CostHistory(s.runs, planned_steps)
        self.history.record(0, self.row())

    @property
    def network(self) -> Network:
        return self.trainer.network

    def one(self, run: int) -> Network:
        return Network(self.network.architecture, self.network.rho[run : run + 1].copy())

    def with_cutoff(self, cutoff: float) -> "Training":
        """The same state, to be read and not trained, with another score for the boundary."""
        if cutoff == self.coding.cutoff:
            return self
        shown = copy(self)
        shown.coding = replace(self.coding, cutoff=cutoff)
        return shown

    def zero_weights(self, run: int) -> int:
        return int((self.network.rho[run, : self.network.architecture.weights] == 0).sum())

    def apply(self, s: MineralsSettings) -> None:
        """Any live change also wakes the runs that had stopped."""
        before = self.s
        self.s = s
        if (s.drawn, s.erased) != (before.drawn, before.erased):
            self.samples = Samples(self.ground, s)
        if s.optimizer != before.optimizer:
            self.trainer.memory = Memory.blank(self.network.rho)
        done = before.weight_edits
        if done[: len(s.weight_edits)] != s.weight_edits:
            continues = s.weight_edits[: len(done)] == done
            self._set_weights(s.weight_edits[len(done) :] if continues else s.weight_edits)
        self._prepare()

    def _set_weights(self, edits: tuple[tuple[int, int, int, int, float], ...]) -> None:
        W = self.network.W
        b = self.network.b
        restarts = self.s.restarts()
        for restart, l, unit, source, value in edits:
            if restart in restarts:
                run = restarts.index(restart)
                if source == 0:
                    b[l][run, unit - 1] = value
                else:
                    W[l][run, unit - 1, source - 1] = value

    def _prepare(self) -> None:
        s = self.s
        samples = self.samples
        s.check_work(len(samples.members[TRAIN]))
        self.examples = samples.examples(self.coding, samples.members[TRAIN], s.balance)
        self.watched = {
            part: samples.examples(self.coding, which, s.balance)
            for part, which in samples.watched.items()
        }
        self._costs: dict[int, Array] = {}  # emptied whenever the weights change
        self.mu = np.full(s.runs, FIRST_DAMPING)
        self.stopping = Stopping(self.network.rho, self.cost(VALIDATION))
        if self.meter:
            self.meter.begin(self.step)

    @property
    def points(self) -> int:
        return self.examples.x.shape[1]

    @property
    def batch(self) -> int | None:
        return None if self.s.optimizer in ("gd", "lm") else self.s.batch_size

    def price(self) -> int:
        """The gradients of single points in one step. J has a row for each output at each point."""
        return self.examples.y.size if self.s.optimizer == "lm" else self.batch or self.points

    def steps_in_a_moment(self) -> int:
        """How many steps a study may take in one piece of a few milliseconds."""
        if self.s.optimizer == "lm":
            return 1
        most = 2048 if self.trainer.engine() == "compiled" else 32
        work = max(self.price(), 1) * self.network.architecture.parameters
        return int(np.clip(1_000_000 // work, 1, most))

    def cost(self, part: int) -> Array:
        """Each run's mean cost on that part of the points."""
        if not self.watched[part].x.shape[1]:
            return np.full(self.s.runs, np.nan)
        if part not in self._costs:
            of = objective(self.watched[part], self.s)
            rho = self.network.rho
            architecture = self.network.architecture
            runs = max(_IN_CACHE // (of.x.shape[1] * max(architecture.sizes)), 1)
            groups = (Network(architecture, rho[at : at + runs]) for at in range(0, len(rho), runs))
            self._costs[part] = np.concatenate([of.cost(group) for group in groups])
        return self._costs[part]

    def row(self) -> Row:
        costs: dict[str, Any] = {f"{name}_cost": self.cost(part) for part, name in PARTS.items()}
        return {"gradient_evaluations": self.evaluations, **costs}

    def table(self) -> Table:
        return self.history.table(self.step, self.row())

    def last(self) -> int | None:
        if not self.stopping.active.any():
            return self.step
        return max(self.s.stop_step, self.step) if self.s.stop_step else None

    def stopped(self, run: int) -> str | None:
        reason = str(self.stopping.reasons[run])
        return reason or ("steps" if 0 < self.s.stop_step <= self.step else None)

    def advance(self, steps: int) -> bool:
        """False if the next step would blow up."""
        s = self.s
        goal = self.step + steps
        epoch = max(ceil(self.points / self.batch), 1) if self.batch else 1
        checks = bool(s.stop_cost or s.patience)
        while self.step < goal and self.stopping.active.any():
            stop = min(goal, self.history.next_due(self.step))
            if checks:
                stop = min(stop, (self.step // epoch + 1) * epoch)
            if self.meter:
                stop = min(stop, self.meter.next_due(self.step))
            self.step += self._train(1 if s.optimizer == "lm" else stop - self.step)
            if self.step < stop and s.optimizer != "lm":
                return False
            if checks and self.step % epoch == 0:
                self._check()
            if self.meter and self.points:
                watched = objective(self.watched[TRAIN], s)
                self.meter.look(self.step, self.network, watched, s, self.stopping.none_stopped)
            if self.history.due(self.step):
                self.history.record(self.step, self.row())
        return True

    def _train(self, steps: int) -> int:
        s = self.s
        active = self.stopping.active
        self._costs = {}
        if not self.points:
            return steps
        if s.optimizer == "lm":
            slope = marquardt_step(self.network, objective(self.examples, s), self.mu, active)
            self.stopping.stop(slope < LEAST_GRADIENT, "gradient")
            self.stopping.stop(self.mu > MOST_DAMPING, "damping")
            self.evaluations += self.price()
            return 1
        eta = s.step_size if active.all() else tuple((s.step_size * active).tolist())
        optimiser = "sgd" if s.optimizer == "gd" else s.optimizer
        recipe = Recipe(optimiser, eta, self.batch, s.loss, s.l1, s.l2)
        taken = self.trainer.train(self.examples, recipe, self.step, steps)
        self.evaluations += taken * self.price()
        return taken

    def _check(self) -> None:
        s = self.s
        if s.stop_cost:
            self.stopping.stop(self.cost(TRAIN) <= s.stop_cost, "cost")
        if s.patience and len(self.samples.members[VALIDATION]):
            self.stopping.validate(self.network.rho, self.cost(VALIDATION), s.patience)
            self._costs = {}
