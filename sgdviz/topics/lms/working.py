"""The update rule in symbols, and one step of it in numbers."""

from dataclasses import dataclass

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.lms.settings import LmsSettings

_TERMS = {
    "lms": (r"2\eta", r"e\,z"),
    "sign": (r"\eta", r"\mathrm{sign}(e)\,z"),
    "huber": (r"\eta", r"\mathrm{clip}(e)\,z"),
    "nlms": (r"\eta", r"\frac{e\,z}{0.1 + z^{\top} z}"),
    "momentum": ("2", r"e\,z"),
    "custom": (r"\eta", r"\psi(e)\,z"),
}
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


def equation(settings: LmsSettings) -> str:
    factor, term = _TERMS[settings.rule]
    mean = r"\cdot\tfrac{1}{b}{\textstyle\sum}\," if settings.batch_size > 1 else r"\,"
    lines = [rf"\theta \leftarrow \theta + {factor}{mean}{term}"]
    if settings.rule == "momentum":
        lines = [
            rf"v \leftarrow 0.9\,v + {factor}{mean}{term}",
            r"\theta \leftarrow \theta + \eta\,v",
        ]
    return "\n".join([*lines, r"e = y - \theta^{\top} z"])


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
    each, besides = _COSTS.get(settings.rule, (2, 1))
    law = f"{each}L + {besides}" if besides else f"{each}L"
    law, count = f"b({law})" if batch > 1 else law, batch * (each * weights + besides)
    formula = f"mean of {_WORDS[settings.rule]}" if batch > 1 else _WORDS[settings.rule]
    if settings.rule == "momentum":
        formula, law, count = f"0.9 × last update + {formula}", f"{law} + L", count + weights
    sample = f"first of {batch} samples:  " if batch > 1 else ""
    subtracted = f"({number(guess)})" if guess < 0 else number(guess)
    lines = (
        f"{sample}z = {_vector(z[0])}",
        f"e = y − θᵀz = {number(y)} − {subtracted} = {number(y - guess)}",
        f"update = {formula} = {_vector(update)}",
        f"cost: {law} = {count:,} multiplications" + ", and ψ" * (settings.rule == "custom"),
    )
    return Working(z[0], y, y - guess, update, count, lines)
