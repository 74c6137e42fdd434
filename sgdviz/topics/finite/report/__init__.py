"""The rule and the numbers that the finite-data tab shows, which follow what is being judged."""

from collections.abc import Mapping

from sgdviz.engine.report import NOTHING, Readout, number, plus_minus
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.settings import FiniteSettings
from sgdviz.topics.finite.theory import NAMES, Theory

_RULE = r"\theta \leftarrow \theta + 2\eta\,e\,z"
_DECAYING = r"\theta \leftarrow \theta + 2\eta\,e\,z\,/\,(1 + t/\tau)"
_COST = r"\hat g(\theta) = \tfrac{1}{n}{\textstyle\sum}\,(y_i - \theta^{\top} z_i)^2"

# For each value of `judge`: what is measured, what is predicted, and what the prediction is called.
JUDGED = {
    "recycled": ("recycled", "recycled", "Data + step floor"),
    "stream_law": ("recycled", "stream", "Step floor"),
    "batch": ("batch", "batch", "Data floor"),
    "stream": ("stream", "stream", "Step floor"),
}
_MEASURES = {
    "recycled": ("Reused SGD", "measured", "SGD that picks from the same n samples for ever."),
    "batch": ("Best fit's excess", "second", "Descent ends at this minimiser of the sample cost."),
    "descent": ("Descent", "second", "Gradient descent on the whole training set."),
    "stream": ("Fresh SGD", "third", "SGD with a new sample at every step."),
}
_LAWS = {
    "recycled": "The data floor plus the step floor. Approximate.",
    "batch": "σ²L/(n − L − 1), which is close to the lecture's c/n. Exact.",
    "stream": "The excess of LMS on a fresh stream, nearly in proportion to η. Exact.",
}
_DECAYING_LAWS = {  # a decaying step has no floor
    "recycled": ("Predicted now", "The data floor plus fresh SGD's excess now. Approximate."),
    "stream": ("Exact theory", "The excess of LMS on a fresh stream, at this step."),
}


def equation(settings: FiniteSettings) -> str:
    return f"{_DECAYING if settings.decay else _RULE}\n{_COST}"


def readouts(
    s: FiniteSettings,
    outlook: Theory,
    step: int,
    measured: Mapping[str, Estimate | None],
    theory: Mapping[str, float | None],
) -> tuple[Readout, ...]:
    """`theory` holds the predicted excess of each method."""
    judged, law, _ = JUDGED[s.judge]
    predicted = theory[law]

    def measurement(name: str) -> Readout:
        label, role, what = _MEASURES[name]
        found = measured[name]
        text = number(found.mean if found else None)
        if found and name == judged:
            text = plus_minus(outlook.error_bar(name, found, predicted, step))
        help = f"{what} This is its mean excess over the runs."
        return Readout(label, text, role, help, secret=name == "batch", name=name)

    already_shown = "descent" if judged == "batch" else judged  # descent ends at the best fit
    others = [measurement(name) for name in NAMES if name != already_shown]
    help = "How often reused SGD has seen each sample, on average: the epochs."
    passes = Readout("Passes", f"{step // s.samples:,}", "muted", help, name="passes")
    return measurement(judged), _prediction(outlook, predicted), *others, passes


def _prediction(theory: Theory, predicted: float | None) -> Readout:
    s = theory.settings
    _, law, label = JUDGED[s.judge]
    help = _LAWS[law]
    if s.decay and law != "batch":
        label, help = _DECAYING_LAWS[law]
    if law != "stream" and theory.batch.reason:
        help = theory.batch.reason
    spare_samples = s.samples - len(s.eigenvalues)
    is_infinite = law == "batch" and s.noise_std > 0 and spare_samples in (0, 1)
    text = "∞" if is_infinite else number(predicted)
    return Readout(label, text, "theory", help, name="theory")


def work_readouts(work: Mapping[str, int | None]) -> tuple[Readout, ...]:
    """`work` holds the gradients that descent and reused SGD took to reach the goal."""
    shown = []
    for method, label in (("recycled", "SGD's gradients"), ("descent", "Descent's gradients")):
        _, role, _ = _MEASURES[method]
        gradients = work[method]
        text = NOTHING if gradients is None else f"{gradients:,}"
        help = "The gradients of single samples that it took to bring the mean excess to the goal."
        shown.append(Readout(label, text, role, help, name=f"{method}_work"))
    return tuple(shown)
