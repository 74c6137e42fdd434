"""The landscape tab's equation card and readouts."""

import numpy as np

from sgdviz.engine.report import NOTHING, Limit, Readout, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.topics.landscape.picture import Moment
from sgdviz.topics.landscape.settings import LandscapeSettings
from sgdviz.topics.landscape.terrain import letter

_VELOCITY = r"v \leftarrow \beta v + \nabla h"
_RULES = {
    "gd": [r"\theta \leftarrow \theta - ETA\,\nabla g(\theta)"],
    "sgd": [r"\theta \leftarrow \theta - ETA\,\nabla h(x, \theta)"],
    "momentum": [_VELOCITY, r"\theta \leftarrow \theta - ETA\,v"],
    "nesterov": [_VELOCITY, r"\theta \leftarrow \theta - ETA\,(\nabla h + \beta v)"],
    "rmsprop": [
        r"s \leftarrow \beta s + (1 - \beta)(\nabla h)^2",
        r"\theta \leftarrow \theta - ETA\,\nabla h / \sqrt{s}",
    ],
    "adam": [
        r"m, s = \text{means of}\; \nabla h, (\nabla h)^2",
        r"\theta \leftarrow \theta - ETA\,m / \sqrt{s}",
    ],
}
_SCHEDULES = {
    "inverse": r"\eta_t = \eta / (1 + t/\tau)",
    "cosine": r"\eta_t = \eta\,(1 + \cos(\pi t/T))/2",
    "steps": r"\eta_t = \eta / 2^{\lfloor t/\tau \rfloor}",
}


def equation(s: LandscapeSettings) -> str:
    lines = [r"g(\theta) = E\,h(x, \theta)", *_RULES[s.optimizer]]
    if s.schedule in _SCHEDULES:
        lines.append(_SCHEDULES[s.schedule])
    text = "\n".join(lines).replace(r"\nabla ", r"\text{∇}")
    return text.replace("ETA", r"\eta" if s.schedule == "constant" else r"\eta_t")


def total_variance(covariance: Array | None) -> float | None:
    return None if covariance is None else float(np.trace(covariance))


def compares_shares(now: Moment) -> bool:
    return now.density is not None and len(now.basins) > 1


def scatter_name(s: LandscapeSettings) -> str:
    return "batch law" if s.average else "small-step theory"


def _shares(now: Moment) -> list[Readout]:
    deepest = now.deepest()
    basin, name = now.basins[deepest], letter(deepest)
    help = f"The share of all runs from which descent would reach {name}. No minimum is deeper."
    shown = [Readout(f"Runs in basin {name}", percent(basin.share), help=help, name="share")]
    if compares_shares(now):
        help = "The predicted density, summed over that basin."
        text = percent(basin.share_theory)
        shown.append(Readout("Predicted share", text, "theory", help, name="share_theory"))
    return shown


def _variances(s: LandscapeSettings, now: Moment) -> list[Readout]:
    fullest = now.fullest()
    basin = now.basins[fullest]
    label = "Variance of averages" if s.average else f"Variance at {letter(fullest)}"
    help = "Among the runs in the fullest basin, at this step, summed over the weights."
    measured = number(total_variance(basin.covariance()))
    predicted = number(total_variance(basin.scatter.covariance))
    why = basin.scatter.reason or "From the curvature and the noise at that minimum."
    return [
        Readout(label, measured, "third" if s.average else "measured", help, name="measured"),
        Readout(
            scatter_name(s).capitalize(),
            "none" if predicted == NOTHING else predicted,
            "theory",
            why,
            name="theory",
        ),
    ]


def readouts(s: LandscapeSettings, now: Moment) -> tuple[Readout, ...]:
    shown = _shares(now) if len(now.basins) > 1 else []
    if now.basins and now.is_random and not compares_shares(now):
        shown += _variances(s, now)
    if now.terrain.lowest is None:
        help = "The mean of g over the runs that are still inside the domain."
        shown.append(Readout("Cost", number(now.mean_cost), help=help, name="cost"))
    else:
        help = "The mean of g over the runs inside the domain, less g at the deepest minimum."
        excess = number(max(now.mean_cost - now.terrain.lowest, 0))
        shown.append(Readout("Excess cost", excess, help=help, name="excess"))
    if s.schedule != "constant" and len(shown) < 4:
        help = "The step size that the schedule gives at this step."
        shown.append(Readout("Step size now", number(s.step_at(now.step)), "ink", help, name="eta"))
    left = round((1 - now.inside.mean()) * s.runs)
    if left:
        help = "Runs that left the domain, or landed where the cost is undefined. They are stopped."
        text = f"{left:,} of {s.runs:,}"
        shown.append(Readout("Left the domain", text, "caution", help, name="left"))
    return tuple(shown)


def step_limit(s: LandscapeSettings, hessian: Array) -> float | None:
    """The step size above which a minimum with this Hessian throws runs out."""
    factors = {
        "gd": 1.0,
        "sgd": 1.0,
        "momentum": 1 + s.beta,
        "nesterov": (1 + s.beta) / (1 + 2 * s.beta),
    }
    if s.optimizer not in factors:
        return None
    return 2 * factors[s.optimizer] / float(np.linalg.eigvalsh(hessian)[-1])


def limits(s: LandscapeSettings, now: Moment) -> dict[str, Limit]:
    each = [step_limit(s, one.hessian) for one in now.terrain.minima if one.kind == "smooth"]
    highest = max(filter(None, each), default=None)
    if highest is None or len(each) < len(now.terrain.minima):
        return {}
    return {"step_size": Limit(highest, f"unstable above {number(highest)}")}
