"""What the tab says of a contest."""

from dataclasses import dataclass

from sgdviz.engine.report import NOTHING, Readout, Report, Verdict, number, percent
from sgdviz.problems.compiled import LOADING
from sgdviz.topics.depth.comparison import FEWEST_SEEDS, Comparison
from sgdviz.topics.depth.picture import role
from sgdviz.topics.depth.settings import DepthSettings

STRAIGHT = 1e-9  # as a share of the size of the outputs

LAYER = r"a^{(l)} = \sigma(W^{(l)} a^{(l-1)} + b^{(l)})"
LINEAR = "W_2(W_1 x + b_1) + b_2\n= (W_2 W_1)\\,x + (W_2 b_1 + b_2)"


@dataclass(frozen=True)
class ContestState:
    settings: DepthSettings
    step: int
    loading: bool  # whether the compiled engine is still awaited
    tuning: float | None  # the share of the trials done, while they go on
    medians: dict[int, float]  # of the runs' errors, by depth
    parameters: dict[int, int]
    comparison: Comparison | None
    bend: float | None  # for linear layers: how far any fit is from a straight line
    line_error: float
    exact_parameters: int | None
    variance: float  # of the target

    @property
    def judged(self) -> bool:
        return self.step >= self.settings.training_steps and self.settings.runs >= FEWEST_SEEDS


def report(state: ContestState) -> Report:
    linear = state.settings.activation == "linear"
    equation = LINEAR if linear and state.step else LAYER  # at step 0 it would tell too soon
    return Report(equation, (*_errors(state), *_yardstick(state)), verdict(state))


def _errors(state: ContestState) -> list[Readout]:
    about = "The median over the runs of the mean squared error on held-out points."
    pair = state.comparison
    depths = [pair.shallow, pair.deep] if pair else list(state.medians)
    return [
        Readout(f"MSE, depth {d}", number(state.medians[d]), role(d), about, name=f"mse_{d}")
        for d in depths
    ]


def _yardstick(state: ContestState) -> list[Readout]:
    """What the errors should be held against."""
    if state.settings.activation == "linear":
        about = "The least error of any straight line, and so of any stack of linear layers."
        floor = number(state.line_error)
        return [Readout("Least possible MSE", floor, "theory", about, name="line_mse")]
    if state.exact_parameters:
        about = "A ReLU network this small has no error at all. See “Fold the tent”."
        size = f"{state.exact_parameters} parameters"
        return [Readout("Exact fit exists", size, "theory", about, name="exact_parameters")]
    if pair := state.comparison:
        about = "The best shallow depth's median error over the best deep one's."
        ratio = f"{number(pair.ratio, 2)}×" if state.step else NOTHING
        label = f"Depth {pair.shallow} ÷ depth {pair.deep}"
        return [Readout(label, ratio, "ink", about, name="ratio")]
    return []


def verdict(state: ContestState) -> Verdict:
    s = state.settings
    if state.loading:
        return LOADING
    if state.tuning is not None:
        detail = "Each depth tries six values on three runs that the contest does not use."
        return Verdict("waiting", f"Tuning step sizes… {percent(state.tuning, 0)}", detail)
    if state.bend is not None:
        if state.bend > STRAIGHT:
            return Verdict("no", "A fit is not a straight line", "Rounding errors have grown.")
        detail = "Each network equals the one layer that its weights multiply out to."
        return Verdict("yes", "Every fit is a straight line", detail)
    if state.comparison is None:
        return Verdict("caution", "Nothing to compare", "Choose two or more depths.")
    if state.step < s.training_steps:
        text = "Training…" if state.step else "Press Play to train"
        detail = f"Same samples, same steps. The verdict comes at step {s.training_steps:,}."
        return Verdict("waiting", text, detail)
    if not state.judged:
        detail = f"One run can be lucky. A verdict needs {FEWEST_SEEDS} or more at each depth."
        return Verdict("caution", "Too few runs to judge", detail)
    if s.tune and s.equal == "parameters":
        return state.comparison.verdict()
    return _unfair(state, state.comparison)


def _unfair(state: ContestState, pair: Comparison) -> Verdict:
    flaw = "One step size for all may suit one depth and ruin another."
    if state.settings.equal == "width":
        more = state.parameters[pair.deep]
        fewer = state.parameters[pair.shallow]
        flaw = f"Depth {pair.deep} has {more:,} parameters, depth {pair.shallow} only {fewer:,}."
    outcome = {"deep": "deep wins", "shallow": "shallow wins", "none": "no winner"}
    return Verdict("caution", f"Unfair contest: {outcome[pair.winner]}", flaw)
