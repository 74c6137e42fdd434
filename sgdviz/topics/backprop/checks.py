"""Backprop's numbers against finite differences and against theory, and the verdict on them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sgdviz.engine.report import Readout, Report, Verdict, number
from sgdviz.maths.activations import STEEPEST
from sgdviz.maths.arrays import Array
from sgdviz.maths.backprop import Trace, central_differences, norm_bounds, twins
from sgdviz.maths.network import Network
from sgdviz.topics.backprop.settings import BackpropSettings, Parameter

NUDGES = np.logspace(-14, 0, 57)
EPSILON = float(np.finfo(float).eps)
AGREEMENT = 1e-6  # of the largest slope
FLOOR = 1e-10  # a gap that rounding alone leaves, at the default nudge
VANISHED = 0.01  # of the output's δ

EQUATION = (
    r"\rho \leftarrow \rho - \eta\,\text{∇}C_k"
    "\n"
    r"C_k = \tfrac{1}{2}\,\text{‖}a^{(L)} - y^{(k)}\text{‖}^2"
)


@dataclass(frozen=True)
class Checks:
    differences: Array  # for every parameter
    gap: float  # the most that one of them differs from backprop
    bounds: Array  # on ‖δ‖, by layer
    index: int  # of the picked parameter in ρ. The rest is about that one.
    gaps: Array  # at each of NUDGES
    expected: Array  # the size that theory gives them
    slopes: Array  # of each point's cost
    total_slope: float  # of the summed cost, by a finite difference


def names(sizes: tuple[int, ...]) -> list[str]:
    """Every parameter, in the order of ρ."""
    layers = list(enumerate(pairwise(sizes), start=2))
    weights = [Parameter(l, i + 1, j + 1) for l, (m, n) in layers for i, j in np.ndindex(n, m)]
    biases = [Parameter(l, i + 1) for l, (_, n) in layers for i in range(n)]
    return list(map(str, weights + biases))


def check(settings: BackpropSettings, traced: Trace, x: Array, y: Array) -> Checks:
    architecture, rho, h = settings.architecture, traced.rho, settings.nudge
    point = (architecture, rho, traced.a[1], traced.y)
    index = names(settings.layers).index(str(Parameter.named(settings.parameter)))
    differences = central_differences(*point, np.arange(len(rho)), h)
    slope = traced.gradient[index]
    gaps = np.abs(central_differences(*point, np.full(len(NUDGES), index), NUDGES) - slope)
    each = Network(architecture, np.tile(rho, (x.shape[1], 1)))
    return Checks(
        differences,
        float(np.abs(differences - traced.gradient).max()),
        norm_bounds(traced, settings.activation),
        index,
        gaps,
        _expected_gaps(settings, traced, index),
        each.gradient(x.T[..., None], y.T[..., None], "squared")[:, index],
        central_differences(architecture, rho, x, y, np.array([index]), h).item(),
    )


def _expected_gaps(settings: BackpropSettings, traced: Trace, index: int) -> Array:
    """h²|C‴|/6 from Taylor's theorem, and about εC/2h from rounding. A kink has no C‴."""
    if settings.activation == "relu":
        return np.full(len(NUDGES), np.nan)
    s, rho = 1e-3, np.tile(traced.rho, (3, 1))
    rho[:, index] += [-s, 0, s]
    network = Network(settings.architecture, rho)
    slopes = network.gradient(np.tile(traced.a[1], (3, 1, 1)), traced.y, "squared")[:, index]
    third = abs(np.diff(slopes, 2).item()) / s**2
    return NUDGES**2 * third / 6 + EPSILON * traced.cost / (2 * NUDGES)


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
