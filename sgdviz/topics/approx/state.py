"""Everything that is known at one moment. The picture, the report and the summary read it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.fitting import Errors, best_sawtooth, errors
from sgdviz.maths.shallow import Sawtooth, Shallow, folded, piecewise, to_levels, to_network
from sgdviz.maths.targets import Curve, Target
from sgdviz.topics.approx import theory
from sgdviz.topics.approx.settings import ApproxSettings
from sgdviz.topics.approx.widths import Need


@dataclass(frozen=True, eq=False)
class Progress:
    """Of training."""

    history: Table  # each run's MSE
    rival_mse: float  # the construction's, on the same samples
    knots_moved: float  # the furthest that one of the first run's knots has gone
    other_runs: tuple[Shallow, ...] = ()

    @property
    def mse(self) -> Array:
        return self.history["mse"][-1]


@dataclass(frozen=True, eq=False)
class State:
    settings: ApproxSettings
    target: Target
    step: int
    whole: Shallow  # the finished construction, or the first trained run
    optimum: Shallow | None  # the construction with optimal knots, where it is the rival
    searching: bool  # whether optimal knots are still being sought
    need: Need | None
    sweep: Table | None
    progress: Progress | None

    @cached_property
    def network(self) -> Shallow:
        """With only the units added so far."""
        return self.whole if self.progress else self.whole.first(self.step)

    @property
    def errors(self) -> Errors:
        return errors(self.target, self.network)

    @property
    def optimum_mse(self) -> float | None:
        return errors(self.target, self.optimum).mse if self.optimum else None

    @cached_property
    def staircase(self) -> Shallow | None:
        """What constructed sigmoids tend to."""
        if self.settings.activation != "sigmoid" or self.progress:
            return None
        d, b = to_levels(self.network, self.target.high)
        return to_network("step", d, b, np.ones_like(d), self.target.high)

    @cached_property
    def sawtooth(self) -> Sawtooth | None:
        s = self.settings
        if not s.indicators or s.activation != "relu" or self.progress:
            return None
        return best_sawtooth(self.target, self.whole.knots)

    @property
    def sawtooth_limit(self) -> float | None:
        return theory.indicators_mse(self.target)

    @cached_property
    def law(self) -> float | None:
        return theory.many_unit_mse(self.settings, self.target)

    @property
    def reduction_gap(self) -> float:
        """The most that y from the weights differs from y from the knots and levels."""
        t = self.target
        network = self.whole
        d, b = to_levels(network, t.high)
        edges = np.unique(np.clip(np.append(d, [t.low, t.high]), t.low, t.high))
        x = (edges[:-1] + edges[1:]) / 2
        if network.activation == "sigmoid":
            return float(np.abs(network(x) - folded(network)(x)).max())
        return float(np.abs(network(x) - piecewise(network.activation, d, b, t.high, x)).max())

    @property
    def worst_outside(self) -> float | None:
        """Within one width of the domain on each side, wherever the formula is finite."""
        t = self.target
        if not isinstance(t, Curve):
            return None
        beyond = np.linspace(0, t.width, 257)[1:]
        x = np.append(t.low - beyond, t.high + beyond)
        gaps = np.abs(t.w(x) - self.network(x))
        return float(gaps[np.isfinite(gaps)].max()) if np.isfinite(gaps).any() else None
