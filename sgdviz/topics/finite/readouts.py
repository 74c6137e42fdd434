"""The rule and the numbers that the finite-data tab shows, which follow what is being judged."""

from collections.abc import Mapping

from sgdviz.engine.report import Readout, number, plus_minus
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.outlook import NAMES, Outlook
from sgdviz.topics.finite.settings import FiniteSettings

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
    "batch": ("Best fit", "second", "The minimiser of the sample cost, where descent ends."),
    "descent": ("Descent", "second", "Gradient descent on the whole training set."),
    "stream": ("Fresh SGD", "third", "SGD with a new sample at every step."),
}
_LAWS = {
    "recycled": "The data floor plus the step floor. Approximate.",
    "batch": "σ²L/(n − L − 1), which is close to the lecture's c/n. Exact.",
    "stream": "The excess of LMS on a fresh stream, close to ησ² tr R. Exact.",
}
_DECAYING_LAWS = {  # a decaying step has no floor
    "recycled": ("Predicted now", "The data floor plus fresh SGD's excess now. Approximate."),
    "stream": ("Exact theory", "The excess of LMS on a fresh stream, at this step."),
}


def equation(settings: FiniteSettings) -> str:
    return f"{_DECAYING if settings.decay else _RULE}\n{_COST}"


def readouts(
    s: FiniteSettings,
    outlook: Outlook,
    step: int,
    measured: Mapping[str, Estimate | None],
    theory: Mapping[str, float | None],
) -> tuple[Readout, ...]:
    judged, law, law_name = JUDGED[s.judge]
    predicted = theory[law]

    def readout(name: str) -> Readout:
        (label, role, what), found = _MEASURES[name], measured[name]
        text = number(found.mean if found else None)
        if found and name == judged:
            text = plus_minus(outlook.error_bar(name, found, predicted))
        help = f"{what} This is its mean excess over the runs."
        return Readout(label, text, role, help, secret=name == "batch")  # known from step 0

    reason = "" if law == "stream" else outlook.batch.reason
    if s.decay and law != "batch":
        law_name, reason = _DECAYING_LAWS[law][0], reason or _DECAYING_LAWS[law][1]
    infinite = law == "batch" and s.noise_std and s.samples - len(s.eigenvalues) in (0, 1)
    others = (name for name in NAMES if name != ("descent" if judged == "batch" else judged))
    passes = "How often reused SGD has seen each sample, on average: the epochs."
    return (
        readout(judged),
        Readout(law_name, "∞" if infinite else number(predicted), "theory", reason or _LAWS[law]),
        *map(readout, others),
        Readout("Passes", f"{step // s.samples:,}", "muted", passes),
    )
