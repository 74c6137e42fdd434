"""What a tab says in words and numbers: the rule in force, the readouts and the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import floor, isfinite, log10
from typing import Literal

from sgdviz.maths.statistics import FEWEST_RUNS, Estimate

NOTHING = "—"
CLOSE = 0.10  # an approximate prediction within this share of the measurement counts as close

Mood = Literal["yes", "no", "caution", "waiting"]


@dataclass(frozen=True)
class Readout:
    label: str
    text: str
    role: str = "measured"  # one of the theme's colours; `theory` is hidden until revealed
    help: str = ""
    secret: bool = False  # hidden until revealed, whatever its colour
    name: str = ""  # by which lessons and explanations know it; it stays when the label changes


@dataclass(frozen=True)
class Verdict:
    mood: Mood
    text: str  # at most about 40 characters
    detail: str = ""  # one or two short sentences

    def in_words(self) -> str:
        stop = "" if self.text.endswith(("?", "…")) else "."
        return f"{self.text}{stop} {self.detail}".strip()


@dataclass(frozen=True)
class Limit:
    """A value to mark on a setting's slider. Everything above it is shaded."""

    value: float
    label: str


@dataclass(frozen=True)
class Report:
    equation: str  # LaTeX, with a newline between lines. Slow to typeset: keep live numbers out.
    readouts: tuple[Readout, ...]  # at most five, the most important first
    verdict: Verdict
    limits: Mapping[str, Limit] = field(default_factory=dict)


def number(value: float | None, digits: int = 3) -> str:
    """A number for people: `digits` significant figures, a real minus, and a dash for none."""
    if value is None or not isfinite(value):
        return NOTHING
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)  # after rounding, so that 0.9999 has as many digits as 1
    if -5 < power < 6:
        return f"{value:,.{max(digits - 1 - power, 0)}f}".replace("-", "−")
    return f"{mantissa.replace('-', '−')}×10{superscript(power)}"


def superscript(n: int) -> str:
    return str(n).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def subscript(n: int) -> str:
    return str(n).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def percent(share: float | None, decimals: int = 1) -> str:
    return NOTHING if share is None or not isfinite(share) else f"{100 * share:,.{decimals}f} %"


def plus_minus(estimate: Estimate | None) -> str:
    """The mean and its standard error, both to the error's first digit."""
    if estimate is None:
        return NOTHING
    mean, error = estimate.mean, estimate.stderr
    if not error or not isfinite(error):
        return number(mean)
    decimals = -floor(log10(error))
    if not -3 <= decimals <= 7:
        return f"{number(mean)} ± {percent(error / abs(mean)) if mean else number(error, 1)}"
    decimals = max(decimals, 0)
    return f"{mean:,.{decimals}f} ± {error:,.{decimals}f}".replace("-", "−")


def judge(measured: Estimate, predicted: float, kind: str) -> Verdict:
    """Judge an exact prediction by the standard error, and any other by the percentage gap."""
    if measured.runs < FEWEST_RUNS or measured.stderr is None:
        return Verdict(
            "caution",
            "Too few runs to judge",
            f"The error bar comes from the spread of the runs, and needs {FEWEST_RUNS} or more.",
        )
    gap = measured.mean - predicted
    errors = abs(gap) / measured.stderr if measured.stderr else float("inf") if gap else 0.0
    side = "above" if gap > 0 else "below"
    if kind == "exact":
        apart = f"{errors:.1f} standard errors {side}"
        apart = "within 0.1 standard errors of" if errors < 0.1 else apart
        detail = f"The measurement is {apart} the prediction."
        if errors <= measured.allowance():
            return Verdict("yes", "Agrees with exact theory", detail)
        return Verdict("no", "Disagrees with exact theory", detail)
    share = abs(gap / predicted) if predicted else float("inf")
    text = f"{percent(share, 1 if share < CLOSE else 0)} {side} {kind} theory"
    if share <= CLOSE:
        return Verdict("yes", text, "This formula is not exact, so it is judged by percentage.")
    if errors <= measured.allowance():
        return Verdict("waiting", text, "The error bar is still too wide to tell.")
    return Verdict("no", text, "The formula's assumptions do not hold well here.")
