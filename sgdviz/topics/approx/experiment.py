"""A network built unit by unit to match a target, or trained beside the one that was built."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import Table, flatten
from sgdviz.engine.report import Report
from sgdviz.engine.study import Study, study
from sgdviz.maths.fitting import errors
from sgdviz.maths.knots import even_knots
from sgdviz.maths.shallow import Shallow, to_levels
from sgdviz.maths.targets import Curve, Points
from sgdviz.topics.approx import constructions, report, widths
from sgdviz.topics.approx.picture import Picture, picture
from sgdviz.topics.approx.report import answers
from sgdviz.topics.approx.report.explanations import explanations
from sgdviz.topics.approx.settings import ApproxSettings
from sgdviz.topics.approx.state import Progress, State
from sgdviz.topics.approx.trained_networks import TrainedNetworks

ROWS = 1001  # of a formula's exported curves


class Approx(Experiment[ApproxSettings, Picture]):
    """A step adds one unit of a construction, or is one update of the trained networks."""

    def __init__(self, settings: ApproxSettings) -> None:
        super().__init__(settings)
        self.trained = settings.method == "trained"
        self._networks: TrainedNetworks | None = None
        self._cached = _Latest()

    def pupils(self) -> TrainedNetworks:
        """The trained networks, made late since a constructed start has to wait for its knots."""
        if self._networks is not None:
            return self._networks
        start = self._optimum() if self.settings.start == "constructed" else None
        networks = TrainedNetworks(self.settings, start)
        if self.ready():
            self._networks = networks
        return networks

    def advance(self, steps: int) -> None:
        stop = self.step + steps
        if not self.trained:
            self.step = min(stop, self.settings.units)
            return
        while self.step < stop:
            self.step = self.pupils().train(self.settings, self.step, stop)

    def end(self) -> int:
        return self.last() or answers.TRAINING_END

    def last(self) -> int | None:
        return None if self.trained else self.settings.units

    def opening(self) -> int:
        return self.last() or 0

    def pace(self) -> float:
        return 1000 if self.trained else 3

    def ready(self) -> bool:
        return not self.trained or self.settings.start == "random" or self._search().done

    def _search(self) -> Study[Any]:
        s = self.settings
        return constructions.search(s.target(), s.activation, s.units)

    def _studies(self) -> dict[str, Study[Any]]:
        s = self.settings
        wanted = {}
        if s.method != "even":
            wanted["knots"] = self._search()
        if s.tolerance:
            sharpness = s.sharpness if s.activation == "sigmoid" else 1.0
            knots = "even" if s.method == "even" else "optimal"
            wanted["need"] = study(
                widths.units_needed, s.target(), s.activation, sharpness, knots, s.tolerance
            )
        if s.show == "error":
            wanted["sweep"] = study(widths.sweep, s.target())
        return wanted

    def studies(self) -> Sequence[Study[Any]]:
        return list(self._studies().values())

    def _optimum(self) -> Shallow:
        s = self.settings
        knots = constructions.optimal_so_far(s.target(), s.activation, s.units)
        return constructions.build(s.target(), s.activation, s.sharpness, tuple(knots))

    def _whole(self) -> Shallow:
        s = self.settings
        if s.method == "trained":
            return self.pupils().network(0)
        if s.method == "optimal":
            return self._optimum()
        even = tuple(even_knots(s.target(), s.activation, s.units))
        if s.method == "even":
            return constructions.build(s.target(), s.activation, s.sharpness, even)
        return constructions.build(
            s.target(), s.activation, s.sharpness, s.knots or even, s.levels, s.gains
        )

    def _state(self) -> State:
        s = self.settings
        found = {name: work.latest for name, work in self._studies().items()}
        key = (s, self.step, self.ready(), *map(id, found.values()))
        if self._cached.state is not None and self._cached.key == key:
            return self._cached.state
        whole = self._whole()
        progress = None
        if self.trained:
            networks = self.pupils()
            moved = float(np.abs(whole.knots - networks.first_knots).max())
            history = networks.history.table(self.step, {"mse": networks.mse()})
            others = tuple(networks.network(run) for run in range(1, s.runs))
            progress = Progress(history, networks.mse_of(self._optimum()), moved, others)
        state = State(
            s,
            s.target(),
            self.step,
            whole,
            self._optimum() if s.method in ("manual", "trained") else None,
            "knots" in found and found["knots"] is None,
            found.get("need"),
            found.get("sweep"),
            progress,
        )
        self._cached.key = key
        self._cached.state = state
        return state

    def snapshot(self, span: int) -> Picture:
        return picture(self._state())

    def report(self) -> Report:
        return report.report(self._state())

    def explanations(self) -> dict[str, Explanation]:
        return explanations(self._state())

    def summary(self) -> dict[str, Any]:
        state = self._state()
        network = state.network
        target = state.target
        knots, levels = to_levels(network, target.high)
        summary: dict[str, Any] = {
            "mse": state.errors.mse,
            "max_error": state.errors.worst,
            "knots": knots,
            "levels": levels,
            "weights": {"A": network.A, "B": network.B, "C": network.C, "C0": network.C0},
            "mse_theory": state.law,
            "max_error_outside": state.worst_outside,
        }
        if state.staircase:
            summary["mse_steps"] = errors(target, state.staircase).mse
        if not self.trained:
            summary["reduction_gap"] = state.reduction_gap
        if state.optimum:
            summary |= {"mse_optimal": state.optimum_mse, "score": answers.score(state)}
        if state.progress:
            summary["mse_median"] = np.median(state.progress.mse)
            summary["mse_best"] = state.progress.mse.min()
            summary["runs_matching"] = answers.matching_runs(state)
            summary["knots_moved"] = state.progress.knots_moved
        if state.sawtooth:
            summary["mse_indicators"] = errors(target, state.sawtooth).mse
            summary["mse_indicators_limit"] = state.sawtooth_limit
        if state.need:
            summary |= {"units_needed": state.need.units, "impossible": state.need.impossible}
        if state.sweep:
            summary["slopes"] = widths.slopes(target, state.sweep)
        if isinstance(target, Points):
            series = self.settings.series()
            summary |= series.summary() if series else {"points": len(target.x)}
        return summary | {"verdict": self.report().verdict.text}

    def tables(self) -> dict[str, Table]:
        state = self._state()
        network = state.network
        target = state.target
        x = np.linspace(target.low, target.high, ROWS)
        fit = {"x": x, "target": target(x), "network": network(x)}
        fit["residual"] = fit["target"] - fit["network"]
        if isinstance(target, Curve):
            fit["density"] = target.density(x)
        rivals = {"steps": state.staircase, "indicators": state.sawtooth, "optimal": state.optimum}
        fit |= {name: y(x) for name, y in rivals.items() if y}
        if self.trained:
            fit |= flatten({"run": self.pupils().outputs(x).T})
        units = np.arange(1, len(network.A) + 1)
        tables = {
            "fit": fit,
            "units": flatten({"x": x, "unit": network.contributions(x).T}),
            "weights": {"unit": units, "A": network.A, "B": network.B, "C": network.C}
            | {"knot": network.knots},
        }
        if isinstance(target, Points):
            y = network(target.x)
            tables["points"] = {"x": target.x.copy(), "y": target.y.copy(), "network": y}
        if state.progress:
            tables["history"] = flatten(state.progress.history)
        if state.sweep:
            tables["error"] = dict(state.sweep)
        return tables


class _Latest:
    """The last state worked out, since a frame asks for it twice. Checkpoints leave it behind."""

    key: tuple[Any, ...] = ()
    state: State | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Latest":
        return _Latest()
