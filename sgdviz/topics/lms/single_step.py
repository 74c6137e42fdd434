"""One step of the first run, worked out in numbers."""

from dataclasses import dataclass

from sgdviz.engine.report import number
from sgdviz.maths import lms
from sgdviz.maths.arrays import Array
from sgdviz.topics.lms.settings import LmsSettings

_WORDS = {
    "lms": "2ηe z",
    "sign": "η sign(e) z",
    "huber": "η clip(e) z",
    "nlms": "ηe z/(0.1 + ‖z‖²)",
    "momentum": "2ηe z",
    "custom": "ηψ(e) z",
}
# A sample's multiplications, as (for each weight, besides). Every rule needs θᵀz, and z times a
# scalar, which for the sign rule is just ±η. NLMS adds ‖z‖² and a division.
_COSTS = {"sign": (2, 0), "nlms": (3, 2)}


@dataclass(frozen=True)
class WorkedStep:
    """The first run's latest step. With a batch, z, y and e are those of its first sample."""

    z: Array
    y: float
    e: float
    update: Array
    multiplications: int
    lines: tuple[str, ...]
    theta_before: Array | None = None


def _vector(values: Array) -> str:
    shown = [number(value) for value in values[:3]]
    if len(values) == 1:
        return shown[0]
    if len(values) > 3:
        shown.append("…")
    return f"({', '.join(shown)})"


def update_of(settings: LmsSettings, theta: Array, v: Array, z: Array, y: Array) -> Array:
    """How a batch of samples z (batch, weights) and y moves θ, with a heavy ball's v."""
    eta = settings.step_size
    rule = settings.update_rule()
    if len(z) > 1:  # a loop over a large batch would slow every frame
        e = y - z @ theta
        return eta * rule.direction(z[..., None], e[:, None], v[:, None])[:, 0]
    if settings.rule == "lms":
        moved = lms.lms_step(theta, z[0], y[0], eta)
    elif settings.rule == "nlms":
        moved = lms.nlms_step(theta, z[0], y[0], eta)
    elif settings.rule == "momentum":
        moved, _ = lms.momentum_step(theta, v, z[0], y[0], eta, settings.beta)
    else:
        moved = lms.psi_step(theta, z[0], y[0], eta, rule.psi)
    return moved - theta


def work_out(
    settings: LmsSettings, theta: Array, target: Array, z: Array, w: Array, update: Array
) -> WorkedStep:
    batch, weights = z.shape
    y = float(target @ z[0] + w[0])
    prediction = float(theta @ z[0])
    each, besides = _COSTS.get(settings.rule, (2, 1))
    cost = f"{each}L + {besides}" if besides else f"{each}L"
    count = batch * (each * weights + besides)
    formula = _WORDS[settings.rule]
    sample = f"z = {_vector(z[0])}"
    if batch > 1:
        cost = f"b({cost})"
        formula = f"mean of {formula}"
        sample = f"first of {batch} samples:  {sample}"
    if settings.rule == "momentum":
        formula = f"{settings.beta:g} × last update + {formula}"
        cost = f"{cost} + L"
        count += weights
    cost = f"cost: {cost} = {count:,} multiplications"
    if settings.rule == "custom":
        cost += ", and ψ"
    subtracted = f"({number(prediction)})" if prediction < 0 else number(prediction)
    product = "θz" if weights == 1 else "θᵀz"
    lines = (
        sample,
        f"e = y − {product} = {number(y)} − {subtracted} = {number(y - prediction)}",
        f"update = {formula} = {_vector(update)}",
        cost,
    )
    return WorkedStep(z[0], y, y - prediction, update, count, lines, theta)
