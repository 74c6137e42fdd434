"""All that the race's view draws."""

from dataclasses import dataclass

from sgdviz.engine.history import Table
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import Estimate
from sgdviz.problems.linear import EveryWeight
from sgdviz.problems.samples import SeenSamples
from sgdviz.topics.race.settings import RaceSettings


@dataclass(frozen=True)
class Excess:
    """The mean excess cost against time."""

    steps: Array
    values: Array  # (steps, rules)


@dataclass(frozen=True)
class Lane:
    """One rule's line of the scoreboard."""

    name: str
    label: str
    linear: bool
    step_size: float
    solved_by: str
    bias: float
    floor_theory: float | None
    floor: Estimate | None
    steps: int | None
    steps_stderr: float | None


@dataclass(frozen=True)
class Picture:
    lanes: tuple[Lane, ...]
    history: Table  # excess and intercept have a column for each rule
    theory: Table
    shapes: Table
    solving: bool
    samples: SeenSamples | None = None
    target: Array | None = None  # the first run's θ*, with any intercept last
    fits: tuple[Array, ...] = ()  # the first run's θ under each rule
    weights: tuple[EveryWeight, ...] = ()  # for each rule, while they are on show

    @property
    def recorded(self) -> Excess:
        return Excess(self.history["step"], self.history["excess"])

    @property
    def predicted(self) -> Excess:
        return Excess(self.theory["step"], self.theory["excess"])

    @property
    def intercepts(self) -> Array:
        """(recorded steps, rules), if an intercept is fitted."""
        return self.history["intercept"]

    @property
    def errors(self) -> Array:
        """The values of e at which the noise density, each ψ and each Ψ are given."""
        return self.shapes["error"]

    @property
    def density(self) -> Array:
        return self.shapes["density"]

    def psi(self, lane: Lane) -> Array:
        return self.shapes[f"psi_{lane.name}"]

    def cost(self, lane: Lane) -> Array:
        return self.shapes[f"cost_{lane.name}"]


RaceFrame = Frame[RaceSettings, Picture]
