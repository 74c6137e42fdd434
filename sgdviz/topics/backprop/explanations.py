"""Where the backprop tab's verdict and predictions come from."""

from dataclasses import replace

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import number
from sgdviz.maths.activations import STEEPEST
from sgdviz.maths.backprop import Trace, twins, unit_spread
from sgdviz.maths.network import Network
from sgdviz.topics.backprop.report import (
    VANISHED,
    Progress,
    allowed_gap,
    crosses_a_kink,
    knows_slope,
)
from sgdviz.topics.backprop.settings import BackpropSettings, Parameter
from sgdviz.topics.backprop.theory import Checks

_DIFFERENCE = r"\frac{C(\rho + h) - C(\rho - h)}{2h}"


def _smoothness(settings: BackpropSettings, traced: Trace) -> tuple[Assumption, ...]:
    smooth = not crosses_a_kink(settings, traced)
    return (Assumption("The cost has no kink within $h$ of the parameters.", smooth),)


def _difference(settings: BackpropSettings, traced: Trace, checks: Checks) -> Explanation:
    h = settings.nudge
    nudged = np.tile(traced.rho, (2, 1))
    nudged[:, checks.index] += [h, -h]
    costs = Network(settings.architecture, nudged).costs(traced.a[1], traced.y, "squared")
    cancelled = np.log10((costs.max() or 1) / (np.ptp(costs) or costs.max() or 1))
    digits = min(int(cancelled) + 6, 17)
    up, down = (latex_number(float(cost), digits) for cost in costs[:, 0])
    return Explanation(
        f"The finite difference in {Parameter.named(settings.parameter)}",
        _DIFFERENCE,
        rf"\frac{{{up} - {down}}}{{2 \times {latex_number(h)}}}",
        float(checks.differences[checks.index]),
        (
            "One parameter is moved up by $h$ and down by $h$, and the cost is found at each.",
            "By Taylor's theorem this differs from the slope by about $h^2 C''' / 6$.",
            "Each cost is also rounded, to 16 digits. Dividing by a tiny $h$ magnifies that.",
        ),
        _smoothness(settings, traced),
    )


def _passes(count: int, what: str, why: str) -> Explanation:
    return Explanation(
        "Passes through the network",
        rf"2 \times \text{{{what}}}",
        rf"2 \times {count}",
        2 * count,
        ("Backprop finds all of one point's slopes by one pass forward and one back.", why),
    )


def _full_slope(checks: Checks) -> Explanation:
    points = len(checks.slopes)
    return Explanation(
        "The mean of SGD's slope",
        r"\mathrm{E}\,[\text{∇}C_k] = \frac{1}{N} \sum_k \text{∇}C_k = \frac{\text{∇}C}{N}",
        rf"\frac{{{latex_number(checks.total_slope, 6)}}}{{{points}}}",
        checks.total_slope / points,
        (
            "The cost $C$ is the sum of the points' $C_k$, so its slope is the sum of theirs.",
            "Each point is chosen with probability $1/N$.",
            "Here the slope of $C$ is found by a finite difference, without backprop.",
        ),
    )


def _agreement(
    settings: BackpropSettings, traced: Trace, checks: Checks, known: bool
) -> Explanation:
    return Explanation(
        "Backprop against finite differences",
        rf"\text{{gap}} = \text{{backprop's slope}} - {_DIFFERENCE}",
        value=checks.gap if known else None,
        derivation=(
            "Every parameter is nudged in turn, and the largest gap is taken.",
            "They agree if it is under a millionth of the largest slope, with a little more for "
            f"rounding. For this point that is {number(allowed_gap(traced), 2)}.",
        ),
        assumptions=(
            Assumption("The lines that find the slopes have run.", known),
            *_smoothness(settings, traced),
        ),
    )


def _shrinkage(settings: BackpropSettings, latest: Trace | None) -> Explanation:
    numbers = ""
    ratio = None
    if latest is not None and latest.norms()[-1]:
        first, last = latest.norms()[[0, -1]]
        numbers = rf"\frac{{{latex_number(first)}}}{{{latex_number(last)}}}"
        ratio = float(first / last)
    return Explanation(
        "How much of δ reaches layer 2",
        r"\text{‖}\delta^{(2)}\text{‖} \,/\, \text{‖}\delta^{(L)}\text{‖}",
        numbers,
        ratio,
        (
            r"Each layer on the way back multiplies $\delta$ by $D\,W^{\top}$.",
            f"No slope on the diagonal of $D$ is over {STEEPEST[settings.activation]:g}, so the "
            "length of δ is multiplied by at most that times the most that $W$ stretches a vector.",
            "The product of those factors is the upper bound in the plot.",
            f"We say that the gradient vanishes below {VANISHED:g}, and explodes above "
            f"{1 / VANISHED:g}.",
        ),
        (Assumption("δ has reached layer 2.", latest is not None),),
    )


def _twins(traced: Trace) -> Explanation:
    return Explanation(
        "Why equal units stay equal",
        r"\delta^{(ℓ)} = D^{(ℓ)} (W^{(ℓ+1)})^{\top} \delta^{(ℓ+1)}",
        derivation=(
            "Units with the same bias and the same weights in have the same $a$ and slope.",
            r"If their weights out are the same too, they get the same $\delta$.",
            "So their updates are the same, and all this holds again for the next point.",
            f"Now their weights in differ by at most {number(unit_spread(traced))}.",
        ),
        assumptions=(Assumption("The units of each hidden layer are alike.", True),),
    )


def explain(
    settings: BackpropSettings, traced: Trace, checks: Checks, progress: Progress
) -> dict[str, Explanation]:
    if settings.plot != "check" and twins(traced) and checks.gap <= allowed_gap(traced):
        cards = {VERDICT: _twins(traced)}
    elif settings.plot == "deltas":
        cards = {VERDICT: _shrinkage(settings, progress.latest_way_back(traced))}
    else:
        cards = {VERDICT: _agreement(settings, traced, checks, progress.knows_every_slope())}
    if settings.plot == "slopes":
        why = "Steepest descent needs that for every point, before it makes one update."
        cards["full_slope"] = _full_slope(checks)
        cards["update_passes"] = _passes(len(checks.slopes), "points", why)
        return cards
    cards["difference"] = _difference(settings, traced, checks)
    if not knows_slope(progress.done, Parameter.named(settings.parameter)):
        cards["difference"] = replace(cards["difference"], numbers="", value=None)
    if settings.plot in ("data", "check"):
        why = "Finite differences need two forward passes for every parameter."
        cards["passes"] = _passes(len(traced.rho), "parameters", why)
    return cards
