"""θ ← θ + η (x − θ) on unit Gaussian samples x, in many runs that all start at the mean, 0."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Experiment, Preset, Topic
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Readout, Report, Verdict, judge, number, plus_minus
from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.engine.streams import Stream
from sgdviz.maths.statistics import Estimate


class AverageSettings(Settings):
    step_size: float = setting(
        0.05,
        "Step size η",
        "The newest sample's weight.",
        effect="live",
        low=1e-3,
        high=1,
        log=True,
        is_step_size=True,
    )
    runs: int = setting(1000, "Runs", "Independent averages.", low=1, high=10_000, log=True)
    seed: int = seed_setting()


@dataclass(frozen=True)
class Picture:
    history: Table


class Average(Experiment[AverageSettings, Picture]):
    def __init__(self, settings: AverageSettings) -> None:
        super().__init__(settings)
        self.samples = Stream(settings.seed, "samples", (settings.runs,))
        self.theta, self.variance = np.zeros(settings.runs), 0.0
        self.history = History()
        self.history.record(0, self.summary())

    def advance(self, steps: int) -> None:
        eta = self.settings.step_size
        for _ in range(steps):
            self.theta += eta * (self.samples.at(self.step) - self.theta)
            self.variance = (1 - eta) ** 2 * self.variance + eta**2
            self.step += 1
            if self.history.due(self.step):
                self.history.record(self.step, self.summary())

    def end(self) -> int:
        return 200

    def snapshot(self, span: int) -> Picture:
        return Picture(self.tables()["history"])

    def report(self) -> Report:
        measured, ready = Estimate.of(self.theta**2), Verdict("waiting", "Press Play")
        return Report(
            r"\theta \leftarrow \theta + \eta\,(x - \theta)",
            (
                Readout("Measured variance", plus_minus(measured)),
                Readout("Exact theory", number(self.variance), "theory"),
            ),
            judge(measured, self.variance, "exact") if self.step else ready,
        )

    def summary(self) -> dict[str, Any]:
        return {"measured": np.mean(self.theta**2), "theory": self.variance}

    def tables(self) -> dict[str, Table]:
        return {"history": self.history.table(self.step, self.summary())}


TOPIC = Topic(
    AverageSettings,
    Average,
    (
        Preset("A noisy average", speed=30),
        Preset("Cut the step mid-run", changes=[{"step": 100, "step_size": 0.02}], speed=30),
    ),
)
