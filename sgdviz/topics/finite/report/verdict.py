"""Whether the chosen law holds, or why that cannot be said."""

from dataclasses import replace

from sgdviz.engine.averaging import wait_for_average
from sgdviz.engine.report import Verdict, judge, number
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.theory import SHORTEST_AVERAGE, SPARE_SAMPLES, Theory

_DRAWING = Verdict("waiting", "Drawing the training sets")
_FAINTEST_NOISE = 1e-140
_LONGEST_DECAY = 1000  # decay times, after which runs that have not arrived count as stalled


def give_verdict(
    theory: Theory, subject: str, step: int, measured: Estimate | None, predicted: float | None
) -> Verdict:
    """`subject` is a value of the `judge` setting."""
    if objection := _objection(theory, subject, step):
        return objection
    if measured is None or predicted is None:
        return _DRAWING
    method = "recycled" if subject == "stream_law" else subject
    measured = theory.error_bar(method, measured, predicted, step)
    if subject in ("batch", "stream"):
        return judge(measured, predicted, "exact")
    verdict = judge(measured, predicted, "approximate")
    if verdict.mood in ("caution", "waiting"):
        return verdict
    if subject == "stream_law":
        return _against_the_stream(theory, verdict, measured.mean / predicted)
    return _against_both_floors(theory, verdict)


def _against_the_stream(theory: Theory, verdict: Verdict, ratio: float) -> Verdict:
    """The lecture's question: does the law of the fresh stream hold on a finite set?"""
    n = theory.settings.samples
    if verdict.mood == "yes":
        return replace(verdict, detail=f"With {n:,} samples the data floor is too low to matter.")
    law = "fresh SGD's excess" if theory.settings.decay else "the step floor"
    detail = f"The law of the fresh stream does not hold when {n:,} samples are reused."
    return Verdict("no", f"{number(ratio, 2)} times {law}", detail)


def _against_both_floors(theory: Theory, verdict: Verdict) -> Verdict:
    s = theory.settings
    if verdict.mood == "no":
        return verdict
    detail = f"Reused SGD is {verdict.text}: the data floor of {s.samples:,} samples plus"
    if s.decay:
        return Verdict("yes", "Reuse sinks to the data floor", f"{detail} a part that decays.")
    return Verdict("yes", "Reuse pays both floors", f"{detail} the step floor.")


def _objection(theory: Theory, subject: str, step: int) -> Verdict | None:
    if theory.settings.noise_std == 0:
        detail = "Without noise θ* fits every sample, so reusing L or more of them costs nothing."
        return Verdict("caution", "No noise, so no floor", detail)
    if theory.settings.noise_std < _FAINTEST_NOISE:
        detail = f"Below σ = {number(_FAINTEST_NOISE, 1)} the floors are too small for a computer."
        return Verdict("caution", "No verdict: the noise is too faint", detail)
    if subject == "batch":
        return _about_the_data(theory)
    if subject == "stream":
        return _about_the_step(theory) or _about_the_time(theory, step, is_fresh=True)
    return (
        _about_the_data(theory)
        or _about_the_step(theory)
        or _about_the_steepest_set(theory)
        or _about_the_time(theory, step, is_fresh=False)
    )


def _about_the_data(theory: Theory) -> Verdict | None:
    weights = len(theory.settings.eigenvalues)
    if theory.batch.value is None:
        detail = f"L = {weights} is the number of weights. {theory.batch.reason}"
        return Verdict("caution", "No prediction for n ≤ L + 1", detail)
    if theory.settings.samples < weights + SPARE_SAMPLES:
        detail = (
            f"Below n = {weights + SPARE_SAMPLES} a few freak training sets carry the mean, so "
            "the standard error cannot be trusted."
        )
        return Verdict("caution", "No verdict: error bars fail", detail)
    return None


def _about_the_step(theory: Theory) -> Verdict | None:
    if theory.step_floor is None:
        detail = f"Above η = {number(theory.limit)} the mean square of SGD grows without bound."
        return Verdict("caution", "No verdict: the step is too large", detail)
    if theory.bursty():
        detail = "At this step size rare bursts carry the mean, and its error cannot be trusted."
        return Verdict("caution", "No verdict: error bars fail", detail)
    return None


def _about_the_steepest_set(theory: Theory) -> Verdict | None:
    s = theory.settings
    limit = theory.descent_limit()
    if max(s.step_size, s.descent_step) < limit:
        return None
    detail = f"With a step above {number(limit)} even descent diverges on the steepest one."
    return Verdict("caution", "Unstable on some training sets", detail)


def _about_the_time(theory: Theory, step: int, is_fresh: bool) -> Verdict | None:
    decay = theory.settings.decay
    if not theory.sets_are_drawn:
        return _DRAWING
    settled = theory.settled
    if is_fresh:  # with decay, its prediction is exact at every step
        settled = theory.since if decay else theory.stream_settled
    if decay and (settled is None or settled - theory.since > _LONGEST_DECAY * decay):
        detail = "The steps shrink long before the runs arrive, so they stall. Raise τ or η."
        return Verdict("caution", "The step decays too fast", detail)
    waiting = wait_for_average(step, settled, SHORTEST_AVERAGE)
    if decay and waiting and settled is not None:  # nothing is averaged over time
        first = settled + SHORTEST_AVERAGE
        return replace(waiting, detail=f"The first verdict comes at step {first:,}.")
    return waiting
