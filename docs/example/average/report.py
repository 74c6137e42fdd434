"""The running average's equation, readouts and verdict, and where they come from."""

from math import sqrt

from sgdviz.engine.explanation import VERDICT, Explanation, latex_number
from sgdviz.engine.report import (
    Readout,
    Report,
    Verdict,
    explain_verdict,
    judge,
    number,
    plus_minus,
)
from sgdviz.maths.statistics import Estimate


def _verdict(measured: Estimate, variance: float) -> Verdict:
    if variance == 0:
        return Verdict("waiting", "Press Play")
    spread = sqrt(2) * variance  # of the square of a Gaussian
    return judge(measured.supposing(variance, spread), variance, "exact")


def report(measured: Estimate, variance: float) -> Report:
    readouts = (
        Readout("Measured variance", plus_minus(measured), name="measured"),
        Readout("Exact theory", number(variance), "theory", name="theory"),
    )
    equation = r"\theta \leftarrow \theta + \eta\,(x - \theta)"
    return Report(equation, readouts, _verdict(measured, variance))


def explanations(measured: Estimate, variance: float) -> dict[str, Explanation]:
    theory = Explanation(
        "The variance after this step",
        r"v \leftarrow (1 - \eta)^2 v + \eta^2",
        latex_number(variance),
        variance,
        (r"The new sample is independent of $\theta$, so their variances add.",),
    )
    judged = measured.supposing(variance, sqrt(2) * variance) if variance else None
    verdict = explain_verdict(_verdict(measured, variance), judged, variance or None, "exact")
    return {"theory": theory, VERDICT: verdict}
