"""The backprop tab's equation, readouts and verdict."""

from dataclasses import dataclass

import numpy as np

from sgdviz.engine.report import Readout, Report, Verdict, number
from sgdviz.maths.activations import STEEPEST
from sgdviz.maths.backprop import Line, Trace, program, twins
from sgdviz.maths.network import Network
from sgdviz.topics.backprop.settings import BackpropSettings, Parameter
from sgdviz.topics.backprop.theory import EPSILON, Checks

AGREEMENT = 1e-6  # of the largest slope
FLOOR = 1e-10  # a gap that rounding alone leaves, at the default nudge and a cost of 1
VANISHED = 0.01  # of the output's δ
_STEP_ON = "Press → to run the next line, or press Play."

EQUATION = (
    r"\rho \leftarrow \rho - \eta\,\text{∇}C_k"
    "\n"
    r"C_k = \tfrac{1}{2}\,\text{‖}a^{(L)} - y^{(k)}\text{‖}^2"
)


@dataclass(frozen=True)
class Progress:
    """How far the run has come. No value is shown before the line that computes it."""

    done: list[Line]  # for this point
    earlier: Trace | None  # of the point before
    total_cost: float
    points_right: int

    def knows_every_slope(self) -> bool:
        """For this point, or for one before it."""
        return self.earlier is not None or Line("outer", 2) in self.done

    def latest_way_back(self, traced: Trace) -> Trace | None:
        """The newest point whose δ has reached layer 2."""
        return traced if knows_delta(self.done, 2) else self.earlier


def knows_delta(done: list[Line], l: int) -> bool:
    return Line("delta", l) in done or Line("last", l) in done


def knows_slope(done: list[Line], parameter: Parameter) -> bool:
    """A bias's slope is its unit's δ."""
    if parameter.column is None:
        return knows_delta(done, parameter.l)
    return Line("outer", parameter.l) in done


def allowed_gap(traced: Trace) -> float:
    """Rounding grows with the cost, and with the size of its slopes."""
    return AGREEMENT * float(np.abs(traced.gradient).max()) + FLOOR * max(traced.cost, 1)


def crosses_a_kink(settings: BackpropSettings, traced: Trace) -> bool:
    """Whether nudging a parameter switches a ReLU on or off."""
    if settings.activation != "relu":
        return False
    nudges = settings.nudge * np.eye(len(traced.rho))
    nudged = Network(settings.architecture, traced.rho + np.vstack([nudges, -nudges]))
    z, _ = nudged.forward(traced.a[1])
    return any(((z[l] > 0) != (traced.z[l] > 0)).any() for l in z)


def _agreement(settings: BackpropSettings, traced: Trace, checks: Checks) -> Verdict:
    count = len(traced.rho)
    h = settings.nudge
    gap = f"The largest gap over all {count:,} slopes is {number(checks.gap, 2)}."
    if checks.gap <= allowed_gap(traced):
        passes = f"Backprop took 2 passes, and the finite differences {2 * count:,}."
        return Verdict("yes", "Finite differences agree", f"{gap} {passes}")
    if crosses_a_kink(settings, traced):
        why = "Some z is so near 0 that the nudge crosses it. Backprop takes σ′(0) = 0."
        return Verdict("caution", "At ReLU's kink they differ", f"{gap} {why}")
    # Both the cost and the nudged parameter are rounded.
    rounded = max(traced.cost, 1) + np.abs(traced.rho * traced.gradient).max()
    if checks.gap < 100 * EPSILON * rounded / h:
        why = "so small that rounding swamps it"
    else:
        why = "too large for so curved a cost"
    return Verdict("no", "The finite difference is off", f"{gap} The nudge h = {h:g} is {why}.")


def _shrinkage(settings: BackpropSettings, traced: Trace) -> Verdict:
    norms = traced.norms()
    if not norms[0]:
        why = "A zero weight, a zero slope σ′ or a perfect output has stopped it on the way."
        return Verdict("caution", "No δ reaches layer 2", why)
    ratio = norms[0] / norms[-1]
    detail = (
        f"‖δ‖ in layer 2 is {number(ratio, 2)} times the output's. Each layer multiplies it by "
        f"at most {STEEPEST[settings.activation]:g} × ‖W‖."
    )
    if ratio < VANISHED:
        return Verdict("caution", "The gradient vanishes", detail)
    if ratio > 1 / VANISHED:
        return Verdict("caution", "The gradient explodes", detail)
    return Verdict("yes", "δ reaches the first layers", detail)


def _verdict(
    settings: BackpropSettings, traced: Trace, checks: Checks, progress: Progress
) -> Verdict:
    if settings.plot != "check" and twins(traced):
        agreement = _agreement(settings, traced, checks)
        if agreement.mood == "yes":
            why = "Units with equal weights in and out get equal δ, so no update can part them."
            return Verdict("caution", "The hidden units stay twins", why)
    if settings.plot == "deltas":
        if latest := progress.latest_way_back(traced):
            return _shrinkage(settings, latest)
        return Verdict("waiting", "δ has not reached layer 2 yet", _STEP_ON)
    if not progress.knows_every_slope():
        return Verdict("waiting", "Some slopes are still to come", _STEP_ON)
    return _agreement(settings, traced, checks)


def _slope_readouts(
    settings: BackpropSettings, traced: Trace, checks: Checks, k: int, progress: Progress
) -> tuple[Readout, ...]:
    parameter = Parameter.named(settings.parameter)
    known = knows_slope(progress.done, parameter)
    has_output = Line("a", len(settings.layers)) in progress.done
    return (
        Readout(
            "By backprop" if settings.plot == "check" else f"∂C/∂{parameter}",
            number(traced.gradient[checks.index] if known else None, 5),
            help="This point's slope by backprop, once its line has run.",
            name="slope",
        ),
        Readout(
            "Finite difference",
            number(checks.differences[checks.index] if known else None, 5),
            "theory",
            "The same slope from two forward passes, with the parameter nudged up and down.",
            name="difference",
        ),
        Readout(
            "Passes needed",
            f"2 against {2 * settings.architecture.parameters:,}",
            "ink",
            "Passes through the network to get every slope: by backprop, and by finite "
            "differences.",
            secret=True,
            name="passes",
        ),
        Readout(
            f"Cost of point {k + 1}",
            number(traced.cost if has_output else None, 4),
            "ink",
            "½‖a − y‖² at the output, before this point's update.",
            name="cost",
        ),
    )


def _mean_readouts(checks: Checks) -> tuple[Readout, ...]:
    points = len(checks.slopes)
    return (
        Readout(
            "Mean of the slopes",
            number(checks.slopes.mean(), 4),
            help="What SGD's randomly chosen slope is on average.",
            name="mean_slope",
        ),
        Readout(
            "Full slope ÷ N",
            number(checks.total_slope / points, 4),
            "theory",
            "The slope of the summed cost, by a finite difference, over the number of points.",
            name="full_slope",
        ),
        Readout(
            "Passes for an update",
            f"2 against {2 * points}",
            "ink",
            "Passes through the network: for SGD, and for steepest descent.",
            secret=True,
            name="update_passes",
        ),
    )


def _delta_readouts(traced: Trace, progress: Progress) -> tuple[Readout, ...]:
    ratio = None
    latest = progress.latest_way_back(traced)
    if latest is not None and latest.norms()[-1]:
        ratio = latest.norms()[0] / latest.norms()[-1]
    help = "‖δ‖ in layer 2 over ‖δ‖ at the output, for the newest point that has been back."
    return (
        Readout("Share of δ that reaches layer 2", number(ratio, 2), help=help, name="delta_ratio"),
    )


def _learning_readouts(checks: Checks, progress: Progress) -> tuple[Readout, ...]:
    return (
        Readout(
            "Summed cost",
            number(progress.total_cost),
            help="The sum of all the points' costs, before this point's update.",
            name="total_cost",
        ),
        Readout(
            "Points right",
            f"{progress.points_right} of {len(checks.slopes)}",
            "ink",
            "The points that lie on their own side of the boundary.",
            name="points_right",
        ),
    )


def report(
    settings: BackpropSettings,
    traced: Trace,
    checks: Checks,
    k: int,
    progress: Progress | None = None,
) -> Report:
    """Without `progress`, every line of this point has run."""
    progress = progress or Progress(program(len(settings.layers)), None, np.nan, 0)
    readouts = _slope_readouts(settings, traced, checks, k, progress)
    if settings.plot == "slopes":
        readouts = (*_mean_readouts(checks), readouts[0])
    elif settings.plot == "deltas":
        readouts = (*_delta_readouts(traced, progress), *readouts[:2])
    elif settings.plot == "cost":
        readouts = (*_learning_readouts(checks, progress), *readouts[:2])
    elif settings.plot == "data" and progress.earlier is not None:
        readouts = (*readouts, _learning_readouts(checks, progress)[1])
    return Report(EQUATION, readouts, _verdict(settings, traced, checks, progress))
