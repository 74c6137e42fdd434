"""What a tab says in words and numbers: the rule in force, the readouts and the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, inf, isfinite, log10
from typing import Literal

from sgdviz.engine.explanation import Assumption, Explanation, latex_number
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate

NOTHING = "—"
CLOSE = 0.10  # an approximate prediction within this share of the measurement counts as close
_WIDE = 10  # a gap of this factor or more is given as a ratio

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
    if share is None or not isfinite(share):
        return NOTHING
    if abs(share) >= 1e4:
        return f"{number(100 * share, 2)} %"
    return f"{100 * share:,.{decimals}f} %"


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


def gap_in_words(measured: float, predicted: float) -> str:
    """Words to put before a theory's name: "3.2 % above", or for a wide gap "12 times"."""
    side = "above" if measured > predicted else "below"
    ratio = measured / predicted if predicted else inf
    if not isfinite(ratio) or ratio < -_WIDE:
        return f"{number(abs(measured - predicted), 2)} {side}"
    if ratio >= _WIDE or 0 < ratio <= 1 / _WIDE:
        return f"{number(ratio, 2)} times"
    share = abs(ratio - 1)
    return f"{percent(share, 1 if share < CLOSE else 0)} {side}"


def errors_in_words(measured: Estimate, predicted: float) -> str:
    """Words to put before a theory's name: "1.3 standard errors above"."""
    errors = measured.errors_from(predicted)
    side = "above" if measured.mean > predicted else "below"
    if errors < 0.1:
        return "within 0.1 standard errors of"
    if errors > 1000:
        return f"over 1,000 standard errors {side}"
    return f"{errors:.1f} standard errors {side}"


def judge(measured: Estimate, predicted: float, kind: str) -> Verdict:
    """Judge an exact prediction by the standard error, and any other by the percentage gap."""
    if measured.runs < FEWEST_RUNS or measured.stderr is None:
        return Verdict(
            "caution",
            "Too few runs to judge",
            f"The error bar comes from the spread of the runs, and needs {FEWEST_RUNS} or more.",
        )
    if not all(map(isfinite, (measured.mean, measured.stderr, predicted))):
        detail = "The measurement, its error bar or the prediction is not a finite number."
        return Verdict("caution", "No verdict: out of range", detail)
    if kind == "exact":
        return _judge_exact(measured, predicted)
    text = f"{gap_in_words(measured.mean, predicted)} {kind} theory"
    if abs(measured.mean - predicted) <= CLOSE * abs(predicted):
        return Verdict("yes", text, "This formula is not exact, so it is judged by percentage.")
    if measured.agrees_with(predicted):
        return Verdict("waiting", text, "The error bar is still too wide to tell.")
    return Verdict("no", text, "The formula's assumptions do not hold well here.")


def _judge_exact(measured: Estimate, predicted: float) -> Verdict:
    detail = f"The measurement is {errors_in_words(measured, predicted)} the prediction."
    if measured.agrees_with(predicted):
        return Verdict("yes", "Agrees with exact theory", detail)
    if measured.stderr == 0:
        detail = "Every run gave the same value, so there is no error bar to judge the gap by."
        return Verdict("caution", "No verdict: the runs do not differ", detail)
    return Verdict("no", "Disagrees with exact theory", detail)


def explain_verdict(
    verdict: Verdict,
    measured: Estimate | None,
    predicted: float | None,
    kind: str,
    assumptions: Sequence[Assumption] = (),
    close: float = CLOSE,
) -> Explanation:
    """The card behind a verdict, from what `judge` was given, or None for what is not there yet.

    `assumptions` are the tab's own conditions for a verdict, such as that the transient has died.
    """
    if kind == "exact":
        formula = r"\frac{\text{measured} - \text{predicted}}{\text{standard error}}"
        method = [
            "Each run gives one value. The standard error is their spread over the square root "
            "of their number, and is widened where they may have missed rare large values.",
            "An exact law must agree to within chance. The limit is set so that chance passes "
            "it about once in 2,000 times.",
        ]
    else:
        formula = r"\frac{\text{measured} - \text{predicted}}{\text{predicted}}"
        method = [
            "This law is not exact, so enough runs would always find some gap. It counts as "
            f"close if the gap is within {percent(close, 0)} of the prediction.",
            "It fails if the gap is wider than that, and also more than chance can explain.",
        ]
    conditions = list(assumptions)
    numbers, value = "", None
    if measured is not None:
        enough = f"There are at least {FEWEST_RUNS} independent runs."
        conditions.append(Assumption(enough, measured.runs >= FEWEST_RUNS))
    if measured is not None and predicted is not None:
        unit = measured.stderr if kind == "exact" else predicted
        if unit and isfinite(unit) and isfinite((measured.mean - predicted) / unit):
            value = (measured.mean - predicted) / unit
            digits = _digits_to_show_a_gap(measured.mean, predicted)
            gap = f"{latex_number(measured.mean, digits)} - {latex_number(predicted, digits)}"
            numbers = rf"\frac{{{gap}}}{{{latex_number(unit)}}}"
            if kind == "exact" and measured.runs >= FEWEST_RUNS:
                limit = measured.allowance_for(predicted)
                method.append(f"For these runs the limit is {limit:.1f} standard errors.")
    derivation = (*method, verdict.detail) if verdict.detail else tuple(method)
    return Explanation(verdict.text, formula, numbers, value, derivation, tuple(conditions))


def _digits_to_show_a_gap(a: float, b: float) -> int:
    """The significant figures of a and b that leave four in their difference."""
    if a == b:
        return 4
    shared = ceil(log10(max(abs(a), abs(b)) / abs(a - b)))
    return min(4 + max(shared, 0), 15)
