"""θ ← θ + η (x − θ) on unit Gaussian samples x, in many runs that all start at the mean, 0."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Report
from sgdviz.engine.streams import Stream
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import Estimate

from .report import explanations, report
from .settings import AverageSettings
from .theory import next_variance


@dataclass(frozen=True)
class Picture:
    steps: Array
    measured: Array
    theory: Array


class Average(Experiment[AverageSettings, Picture]):
    def __init__(self, settings: AverageSettings) -> None:
        super().__init__(settings)
        self.samples = Stream(settings.seed, "samples", (settings.runs,))
        self.theta = np.zeros(settings.runs)
        self.variance = 0.0
        self.history = History()
        self.history.record(0, self.summary())

    def advance(self, steps: int) -> None:
        eta = self.settings.step_size
        for _ in range(steps):
            self.theta += eta * (self.samples.at(self.step) - self.theta)
            self.variance = next_variance(self.variance, eta)
            self.step += 1
            if self.history.due(self.step):
                self.history.record(self.step, self.summary())

    def end(self) -> int:
        return 200

    def snapshot(self, span: int) -> Picture:
        history = self.tables()["history"]
        return Picture(history["step"], history["measured"], history["theory"])

    def report(self) -> Report:
        return report(Estimate.of(self.theta**2), self.variance)

    def explanations(self) -> dict[str, Explanation]:
        return explanations(Estimate.of(self.theta**2), self.variance)

    def summary(self) -> dict[str, Any]:
        return {"measured": np.mean(self.theta**2), "theory": self.variance}

    def tables(self) -> dict[str, Table]:
        return {"history": self.history.table(self.step, self.summary())}
