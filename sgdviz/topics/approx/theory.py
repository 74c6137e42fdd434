"""What is predicted: the MSE of many units, that of indicators, and what no width can do."""

from dataclasses import dataclass
from typing import Literal

from sgdviz.data.formula import parse
from sgdviz.engine.report import number
from sgdviz.maths.fitting import predicted_mse, sawtooth_limit
from sgdviz.maths.targets import Curve, Points, Target
from sgdviz.topics.approx.settings import ApproxSettings

SMALLEST = 1e-100  # of w's changes: below this, their squares are lost


def many_unit_mse(settings: ApproxSettings, target: Target) -> float | None:
    """The limit for even or optimal knots. Sigmoids, points and rough targets have none."""
    if settings.activation == "sigmoid" or settings.method not in ("even", "optimal"):
        return None
    return predicted_mse(target, settings.activation, settings.method == "even", settings.units)


def why_unmeasurable(
    settings: ApproxSettings, target: Target, mse: float
) -> Literal["flat", "tiny", "rounded"] | None:
    """Why an error of zero, within rounding, would not mean that the network fits."""
    spread = target.range[1] - target.range[0]
    if spread <= target.rounding:
        should_vary = settings.data == "formula" and bool(parse(settings.function).used)
        return "flat" if should_vary else None
    if spread < SMALLEST:
        return "tiny"
    if mse <= target.negligible and target.rounding > 1e-6 * spread:
        return "rounded"
    return None


def indicators_mse(target: Target) -> float | None:
    """Points have no limit: once each has a tooth of its own, they are all fitted."""
    return sawtooth_limit(target) if isinstance(target, Curve) else None


@dataclass(frozen=True)
class Gap:
    """Two values that the target asks for at one x. A network must miss one by half their gap."""

    height: float
    x: float
    between_points: bool  # rather than the two sides of a jump

    def in_words(self) -> str:
        what = "The points differ by" if self.between_points else "w jumps by"
        who = "Any function" if self.between_points else "A continuous network"
        fact = f"{what} {number(self.height)} at x = {self.x:.6g}."
        return f"{fact} {who} misses one side by {number(self.height / 2)} or more."


def widest_gap(target: Target, activation: str) -> Gap | None:
    """Steps can follow a jump, so for them only points at one x count."""
    if isinstance(target, Points):
        widest = target.spread.argmax()
        return Gap(float(target.spread[widest]), float(target.places[widest]), True)
    if activation == "step" or not len(target.features.jumps):
        return None
    widest = target.features.heights.argmax()
    return Gap(float(target.features.heights[widest]), float(target.features.jumps[widest]), False)
