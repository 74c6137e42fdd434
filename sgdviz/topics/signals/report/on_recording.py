"""What is said of a recording: measurements, and no predicted floor."""

from dataclasses import dataclass

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation
from sgdviz.engine.report import Readout, Report, Verdict
from sgdviz.problems.compiled import LOADING
from sgdviz.topics.signals.recordings import Recording
from sgdviz.topics.signals.report.shared import equation, explain_reduction, in_decibels
from sgdviz.topics.signals.settings import SignalsSettings
from sgdviz.topics.signals.theory import Reduction

_LEVEL = 1.0  # decibels within which two filters count as level
_ROUNDING = 100.0  # decibels past which an error is only rounding


@dataclass(frozen=True)
class Measurement:
    """All over the same stretch."""

    adaptive: Reduction
    fixed: Reduction | None  # the best fixed filter's
    repeated: Reduction | None  # in a prediction, that of repeating the last value


def _what(s: SignalsSettings) -> str:
    return {"hum": "hum", "echo": "echo"}.get(s.task, "signal")


def _verdict(s: SignalsSettings, measured: Measurement, step: int) -> Verdict:
    adaptive = measured.adaptive
    if step == 0:
        return Verdict("waiting", "Press Play", "A recording is measured: no floor is predicted.")
    if adaptive.before == 0 and adaptive.stop:
        return Verdict("waiting", "Silence", "The last quarter of the run holds nothing to cancel.")
    if measured.fixed is None:
        return Verdict("waiting", "Learning", "The last quarter of the run is still too short.")
    db = _ROUNDING if adaptive.db is None else adaptive.db
    best = _ROUNDING if measured.fixed.db is None else measured.fixed.db
    subject = f"The {_what(s)}" if s.task in ("hum", "echo") else "The error"
    if db >= _ROUNDING:
        return Verdict("yes", "Only rounding is left", "A filter of this length fits exactly.")
    if db < -_LEVEL:
        detail = "The filter adds more than it cancels. It may need time, or a smaller step."
        if s.rule == "rls":
            detail = "The filter adds more than it cancels. It may need more samples for each tap."
        return Verdict("no", f"{subject} is {-db:.0f} dB louder", detail)
    if db < _LEVEL:
        detail = "A fixed filter would do better. This one learns, or forgets, too slowly."
        if best < _LEVEL:
            detail = "Even the best fixed filter finds little here that the input explains."
        return Verdict("caution", "Almost nothing is cancelled", detail)
    if db > best + _LEVEL:
        detail = f"That beats every fixed filter by {db - best:.0f} dB, since the taps keep moving."
    elif db > best - _LEVEL:
        detail = "That is level with the best fixed filter, which had hindsight."
    elif best >= _ROUNDING:
        detail = "With hindsight, a fixed filter would leave only rounding."
    else:
        detail = f"With hindsight, the best fixed filter gains {best - db:.0f} dB more."
    if s.task in ("hum", "echo"):
        return Verdict("yes", f"{subject} is down by {db:.0f} dB", detail)
    return Verdict("yes", f"The error is {db:.0f} dB below the signal", detail)


def report(
    s: SignalsSettings, recording: Recording, measured: Measurement, step: int, is_ready: bool
) -> Report:
    stretch = f"over steps {measured.adaptive.start:,} to {measured.adaptive.stop:,}"
    readouts = [
        Readout(
            {"hum": "Hum reduction", "echo": "Echo reduction"}.get(s.task, "Reduction"),
            in_decibels(measured.adaptive),
            help=f"The {_what(s)}'s power before over what is left, {stretch}.",
            name="reduction",
        ),
        Readout(
            "Best fixed filter",
            in_decibels(measured.fixed),
            "second",
            f"The same for the least-squares weights, chosen with hindsight {stretch}.",
            name="best_fixed",
        ),
    ]
    if recording.predicts:
        help = "The same for guessing that nothing changes. A predictor should beat it."
        text = in_decibels(measured.repeated)
        readouts.append(Readout("Repeat the last value", text, "muted", help, name="repeat_last"))
    verdict = _verdict(s, measured, step) if is_ready else LOADING
    return Report(equation(s), tuple(readouts), verdict)


def explanations(
    s: SignalsSettings, recording: Recording, measured: Measurement, step: int
) -> dict[str, Explanation]:
    compared = "Before is the desired signal $y$, and after is the error $e$."
    if s.task == "hum":
        compared = (
            "The hum was added, so the clean ECG is known. Before is $y$ less the clean ECG, and "
            "after is $e$ less the clean ECG, so any harm to the ECG counts as hum."
        )
    verdict = _verdict(s, measured, step)
    cards = {
        "reduction": explain_reduction("The measured reduction", measured.adaptive, compared),
        "best_fixed": explain_reduction(
            "The best fixed filter",
            measured.fixed,
            r"Its weights $(Z^\top Z)^{-1} Z^\top y$ are fitted to the very stretch on which it is "
            "scored, so no filter of this length that stands still can do better.",
            "An adaptive filter sees only the past, but it can win by following a change.",
        ),
        VERDICT: Explanation(
            verdict.text,
            r"\text{reduction} - \text{that of the best fixed filter}",
            derivation=(
                "A predicted floor needs a signal whose statistics never change, and inputs $z$ "
                "that are independent. Speech, a heartbeat and most other recordings are neither.",
                "So the filter is measured, and compared with the best fixed one on the same "
                "stretch. A gap of less than 1 dB counts as level.",
                verdict.detail,
            ),
            assumptions=(
                Assumption("The stretch has two samples for each tap.", measured.fixed is not None),
            ),
        ),
    }
    if recording.predicts:
        cards["repeat_last"] = explain_reduction(
            "Repeating the last value",
            measured.repeated,
            "This guess needs no learning. A smooth series, or one far from 0, scores well by it.",
        )
    return cards
