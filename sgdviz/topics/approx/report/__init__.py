"""The equation, the readouts and the verdict for whichever question is being asked."""

from typing import Literal

from sgdviz.engine.report import Readout, Report, Verdict, number
from sgdviz.maths.targets import Points
from sgdviz.topics.approx.report import answers
from sgdviz.topics.approx.state import State
from sgdviz.topics.approx.theory import SMALLEST, why_unmeasurable

Question = Literal[
    "indicators",
    "tube",
    "training",
    "slopes",
    "reduction",
    "neuron",
    "score",
    "sharpness",
    "theory",
]

_SUM = r"y = C_0 + {\textstyle\sum_i}\, C_i\, g(A_i x - B_i)"
_G = {
    "step": r"g(z) = u(z),\ \text{the unit step}",
    "sigmoid": r"g(z) = 1\,/\,(1 + e^{-z})",
    "relu": r"g(z) = \max(z, 0)",
}
_TEETH = r"{\textstyle\sum_j}\, b_j (x - d_j)^{+}\, 1_{\{d_j \lt x \lt d_{j+1}\}}"
_ANSWERS = {
    "indicators": answers.about_indicators,
    "tube": answers.about_tube,
    "training": answers.about_training,
    "slopes": answers.about_slopes,
    "reduction": answers.about_reduction,
    "neuron": answers.about_neuron,
    "score": answers.about_score,
    "sharpness": answers.about_sharpness,
    "theory": answers.about_theory,
}


def question(state: State) -> Question:
    s = state.settings
    if state.sawtooth:
        return "indicators"
    if s.tolerance:
        return "tube"
    if state.progress:
        return "training"
    if s.show == "error":
        return "slopes"
    if s.show == "weights":
        return "reduction"
    if s.method == "manual":
        return "neuron" if s.show == "network" and len(state.whole.A) == 1 else "score"
    return "sharpness" if state.staircase else "theory"


def report(state: State) -> Report:
    more, verdict = _ANSWERS[question(state)](state)
    equation = f"{_SUM}\n{_TEETH if state.sawtooth else _G[state.settings.activation]}"
    return Report(equation, (*_errors(state), *more)[:5], withheld(state) or verdict)


def withheld(state: State) -> Verdict | None:
    """Why no question can be answered now, if that is so."""
    s = state.settings
    if state.searching:
        return Verdict("waiting", "Placing the knots…", "The search for the optimum is going on.")
    if not state.progress and state.step < s.units:
        detail = "Play adds the rest, from left to right."
        if s.activation != "sigmoid" and (state.whole.A > 0).all():
            detail = "Each unit changes the output only from its own knot onwards."
        return Verdict("waiting", f"{state.step} of {s.units} units added", detail)
    reason = why_unmeasurable(s, state.target, state.errors.mse)
    if reason == "flat":
        detail = f"w has one value wherever it was tried, within rounding. {answers.UNSEEN}"
        return Verdict("caution", "The target looks constant", detail)
    if reason == "tiny":
        detail = f"w changes by less than {number(SMALLEST, 1)}, and such errors cannot be squared."
        return Verdict("caution", "Too small to measure", detail)
    if reason == "rounded":
        size = number(state.target.size)
        detail = f"Beside numbers as large as {size}, this error is lost. Take the constant from w."
        return Verdict("caution", "Rounding hides the error", detail)
    return None


def _errors(state: State) -> list[Readout]:
    s = state.settings
    over = "over the points" if isinstance(state.target, Points) else "under the density f"
    label = "MSE of run 1" if state.progress and s.runs > 1 else "Measured MSE"
    mse = state.errors.mse
    worst = state.errors.worst
    if not why_unmeasurable(s, state.target, mse):  # what is left of an exact fit reads as 0
        mse = mse if mse > state.target.negligible else 0
        worst = worst if worst**2 > state.target.negligible else 0
    worst_label = "Worst inside" if s.zoom_out else "Worst error"
    about_worst = f"The largest |w − y| on the domain, whatever the density. {answers.UNSEEN}"
    readouts = [
        Readout(label, number(mse), help=f"The mean of (w − y)², {over}.", name="measured"),
        Readout(worst_label, number(worst), help=about_worst, name="worst"),
    ]
    if s.zoom_out and state.worst_outside is not None:
        about = "The largest |w − y| on the parts shown beyond the domain."
        outside = number(state.worst_outside)
        readouts.append(Readout("Worst outside", outside, help=about, name="worst_outside"))
    return readouts
