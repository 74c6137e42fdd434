"""The backprop tab's equation, readouts and verdict."""

import numpy as np

from sgdviz.engine.report import Readout, Report, Verdict, number
from sgdviz.maths.activations import STEEPEST
from sgdviz.maths.backprop import Trace, twins
from sgdviz.topics.backprop.settings import BackpropSettings, Parameter
from sgdviz.topics.backprop.theory import EPSILON, Checks

AGREEMENT = 1e-6  # of the largest slope
FLOOR = 1e-10  # a gap that rounding alone leaves, at the default nudge
VANISHED = 0.01  # of the output's δ

EQUATION = (
    r"\rho \leftarrow \rho - \eta\,\text{∇}C_k"
    "\n"
    r"C_k = \tfrac{1}{2}\,\text{‖}a^{(L)} - y^{(k)}\text{‖}^2"
)


def _agreement(settings: BackpropSettings, traced: Trace, checks: Checks) -> Verdict:
    count, h = len(traced.rho), settings.nudge
    gap = f"The largest gap over all {count:,} slopes is {number(checks.gap, 2)}."
    if checks.gap <= AGREEMENT * np.abs(traced.gradient).max() + FLOOR:
        passes = f"Backprop took 2 passes, and the finite differences {2 * count:,}."
        return Verdict("yes", "Finite differences agree", f"{gap} {passes}")
    if settings.activation == "relu" and any(
        (np.abs(z) <= 10 * h).any() for z in traced.z.values()
    ):
        why = "Some z is so near 0 that the nudge can cross it. Backprop takes σ′(0) = 0."
        return Verdict("caution", "At ReLU's kink they differ", f"{gap} {why}")
    rounding = checks.gap < 100 * EPSILON * max(traced.cost, 1) / h
    why = "so small that rounding swamps it" if rounding else "too large for so curved a cost"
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


def report(settings: BackpropSettings, traced: Trace, checks: Checks, k: int) -> Report:
    architecture, name = settings.architecture, Parameter.named(settings.parameter)
    verdict = _agreement(settings, traced, checks)
    if verdict.mood == "yes" and settings.plot != "check":
        if twins(traced):
            why = "Units with equal weights in and out get equal δ, so no update can part them."
            verdict = Verdict("caution", "The hidden units stay twins", why)
        elif settings.plot == "deltas":
            verdict = _shrinkage(settings, traced)
    readouts = (
        Readout(
            f"∂C/∂{name}",
            number(traced.gradient[checks.index], 5),
            help="This point's slope by backprop: one pass forward and one back give them all.",
        ),
        Readout(
            "Finite difference",
            number(checks.differences[checks.index], 5),
            "theory",
            "The same slope from two forward passes, with the parameter nudged up and down.",
        ),
        Readout(
            "Passes needed",
            f"2 against {2 * architecture.parameters:,}",
            "ink",
            "Passes through the network to get every slope: by backprop, and by finite "
            "differences.",
            secret=True,
        ),
        Readout(
            f"Cost of point {k + 1}",
            number(traced.cost, 4),
            "ink",
            "½‖a − y‖² at the output, before this point's update.",
        ),
    )
    return Report(EQUATION, readouts, verdict)
