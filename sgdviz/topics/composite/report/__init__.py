"""The composite tab's equation card and readouts."""

from sgdviz.engine.report import Readout, number
from sgdviz.maths.arrays import Array
from sgdviz.topics.composite.settings import CompositeSettings
from sgdviz.topics.composite.theory import TRACKED, Theory, signed

# The card shrinks to fit its widest line, so each line is kept short.
_COSTS = {
    "portfolio": (
        r"g = E h_2 - (E h_1)^2 - E h_1",
        r"h_1 = \theta^{\top} x, \;\; h_2 = h_1^2",
    ),
    "rms": (r"g = \sqrt{E h_1}", r"h_1 = (\theta - x)^2"),
    "ratio": (r"g = E h_1 \,/\, E h_2", r"h_1 = 1 + h_2^2, \;\; h_2 = \theta x"),
}
_A = r"A \leftarrow A + \gamma\,(h_1 - A)"
_B = r"B \leftarrow B + \gamma\,(h_2 - B)"
_STEP_WITH_A = r"\theta \leftarrow \theta - \eta\,R'(A)\,\nabla h_1"
_STEP_WITH_BOTH = r"\theta \leftarrow \theta - \eta\,\Sigma_i\,\text{∂}_i R(A, B)\,\text{∇}h_i"


def equation(s: CompositeSettings) -> str:
    """The cost, and then the updates in the order in which they are made."""
    if s.problem == "rms":
        tracking, step = [_A], _STEP_WITH_A
    else:
        tracking, step = [_A, _B], _STEP_WITH_BOTH
    updates = [step, *tracking] if s.lagged else [*tracking, step]
    return "\n".join([*_COSTS[s.problem], *updates])


def _vector(theta: Array | None) -> str:
    if theta is None:
        return "none"
    decimals = 3 if len(theta) == 1 else 2
    parts = [f"{v:.{decimals}f}".replace("-", "−") if abs(v) < 10 else number(v) for v in theta]
    return ", ".join(parts)


def readouts(
    outlook: Theory, tracked: Array, naive: Array, bias: float | None
) -> tuple[Readout, ...]:
    rest = outlook.rests[TRACKED]
    optimum = outlook.settings.model().optimum
    mean = "The mean over runs, and over the steps since they settled."
    return (
        Readout("Tracked θ", _vector(tracked), help=mean, name="tracked"),
        Readout(
            "Small-step theory",
            _vector(rest.theta),
            "theory",
            rest.reason or "Where the tracked method's mean step is zero, for a small η.",
            name="theory",
        ),
        Readout("True θ*", _vector(optimum), "truth", "The minimiser of g.", name="optimum"),
        Readout(
            "Measured bias",
            signed(bias),
            help="How far the tracked method rests beyond θ*, as a share of θ*.",
            name="bias",
        ),
        Readout("Naive θ", _vector(naive), "third", f"The plug-in, γ = 1. {mean}", name="naive"),
    )
