"""The update rule in symbols, and one step of it in numbers."""

from dataclasses import dataclass

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.lms.settings import LmsSettings

_TERMS = {
    "lms": (r"2\eta", r"e\,z"),
    "sign": (r"\eta", r"\mathrm{sign}(e)\,z"),
    "huber": (r"\eta", r"\mathrm{clip}(e)\,z"),
}
_WORDS = {"lms": "2ηe z", "sign": "η sign(e) z", "huber": "η clip(e) z"}


def equation(settings: LmsSettings) -> str:
    factor, term = _TERMS[settings.rule]
    mean = r"\cdot\tfrac{1}{b}{\textstyle\sum}\," if settings.batch_size > 1 else r"\,"
    return rf"\theta \leftarrow \theta + {factor}{mean}{term}" + "\n" + r"e = y - \theta^{\top} z"


@dataclass(frozen=True)
class Working:
    """The first run's latest step. With a batch, z, y and e are those of its first sample."""

    z: Array
    y: float
    e: float
    update: Array
    multiplications: int
    lines: tuple[str, ...]


def _vector(values: Array) -> str:
    return f"({', '.join(number(v) for v in values[:3])}{', …' * (len(values) > 3)})"


def work_out(
    settings: LmsSettings, theta: Array, target: Array, z: Array, w: Array, update: Array
) -> Working:
    batch, weights = z.shape
    y, guess = float(target @ z[0] + w[0]), float(theta @ z[0])
    # Each sample needs θᵀz, and z times a scalar. The sign rule's scalar is just ±η.
    scalars = 0 if settings.rule == "sign" else batch
    count = 2 * weights * batch + scalars
    sample = f"first of {batch} samples:  " if batch > 1 else ""
    formula = f"mean of {_WORDS[settings.rule]}" if batch > 1 else _WORDS[settings.rule]
    law = ("2L + 1" if scalars else "2L") if batch == 1 else ("b(2L + 1)" if scalars else "2Lb")
    lines = (
        f"{sample}z = {_vector(z[0])}",
        f"e = y − θᵀz = {number(y)} − ({number(guess)}) = {number(y - guess)}",
        f"update = {formula} = {_vector(update)}",
        f"cost: {law} = {count:,} multiplications",
    )
    return Working(z[0], y, y - guess, update, count, lines)
