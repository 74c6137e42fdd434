"""All that the LMS tab's view draws. Weights are in the user's coordinates."""

from dataclasses import dataclass
from functools import cached_property

from sgdviz.engine.history import Table
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.problems.linear import EveryWeight
from sgdviz.problems.samples import SeenSamples
from sgdviz.topics.lms.settings import LmsSettings
from sgdviz.topics.lms.single_step import WorkedStep
from sgdviz.topics.lms.sweep import Sweep


@dataclass(frozen=True)
class Recorded:
    """The run so far. Each field has a row for each recorded step."""

    step: Array
    excess_one_run: Array
    excess_mean: Array
    theta: Array  # of the first run
    target: Array  # θ*, with the first run's drift
    wander: Array  # that drift alone


@dataclass(frozen=True)
class Predicted:
    """The theory along the whole time axis. Each field has a row for each of its steps."""

    step: Array
    excess_theory: Array
    excess_small_step: Array
    noise_std: Array
    placed: Array  # θ* as the settings have it
    target: Array  # θ*, as far as it has drifted
    error_theory: Array  # the mean of θ − θ*
    sd_theory: Array


@dataclass(frozen=True)
class Picture:
    """With drift, θ* is the first run's."""

    history: Table  # the columns of `Recorded`
    course: Table  # the columns of `Predicted`
    target: Array
    cloud: Array  # (1 or 2, runs): each run's error, placed about θ*
    centre: Array  # of the predicted ellipse
    covariance: Array
    floor: float | None
    small_step: float | None
    exact: bool
    averaging_from: int | None
    working: WorkedStep | None
    measured: float | None
    sweep: Sweep | None
    samples: SeenSamples | None = None
    weights: EveryWeight | None = None

    @cached_property
    def recorded(self) -> Recorded:
        return Recorded(**self.history)

    @cached_property
    def predicted(self) -> Predicted:
        return Predicted(**self.course)


LmsFrame = Frame[LmsSettings, Picture]
