"""Whether the two laws hold, or why that cannot be said."""

from math import sqrt

import numpy as np

from sgdviz.engine.averaging import wait_for_average
from sgdviz.engine.report import Verdict, judge, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.roots import ROUNDING
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.problems.typed import vector
from sgdviz.topics.roots.report.comparison import Comparison, compare
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.solvers import Batch, Online
from sgdviz.topics.roots.theory import SEARCHING, Theory

SHORTEST_AVERAGE = 100
_FINEST_ERROR = 1e-11  # as a share of θ*; the steps towards a finer one are lost in rounding

_WHY_UNSOLVED = {
    "slow": (
        "are still on their way",
        "η is too small for them: their Ĝ is far flatter than G on the way to its root. Raise η.",
    ),
    "overshoots": (
        "keep overshooting",
        "η is too big for them: their Ĝ is steeper than G, so they jump over its root. Lower η.",
    ),
    "moves away": (
        "move away from their root",
        "Their Ĝ has a root, but leads them elsewhere from this start. Raise n, or move the start.",
    ),
    "no root": (
        "found no root",
        "A search found no root of their Ĝ either. A larger n brings Ĝ closer to G.",
    ),
}


def bad_gain(outlook: Theory) -> str:
    worst = outlook.eigenvalues[outlook.eigenvalues.real.argmax()]
    real = worst.real if abs(worst.real) > ROUNDING * np.abs(outlook.eigenvalues).max() else 0
    value = number(real)
    if worst.imag:
        value += f" ± {number(abs(worst.imag))}i"
    return (
        f"QJ has the eigenvalue {value}. Every real part must be negative, so no step size helps."
    )


def why_diverged(outlook: Theory, epsilon: float, undefined: Array | None) -> str:
    if outlook.root and not outlook.limit:
        return f"The gain drives the runs away from θ*. {bad_gain(outlook)}"
    if outlook.root and epsilon >= outlook.limit:
        limit = number(outlook.limit)
        return f"The online runs blew up: ε = {number(epsilon)} is past the limit of {limit}."
    if undefined is not None:
        return f"An online run reached θ = {vector(undefined)}, where H is not finite."
    cause = outlook.reason or "That step is stable near θ*, but not where they were."
    return f"The online runs blew up at ε = {number(epsilon)}. {cause}"


def _why_no_law(s: RootsSettings, batch: Batch, online: Online) -> Verdict | None:
    """What rules out a comparison from the outset."""
    theory = online.outlook
    if theory.reason == SEARCHING:
        return Verdict("waiting", "Finding θ*…", SEARCHING)
    if theory.root is None:
        stuck = " Newton's gain needs J." if theory.Q is None else ""
        return Verdict("caution", "No prediction", theory.reason + stuck)
    if not theory.limit:
        return Verdict("caution", "Unstable: this gain repels", bad_gain(theory))
    for method, name, step in (("online", "ε", s.step_size), ("batch", "η", s.batch_step)):
        if step >= theory.limit:
            detail = (
                f"From {name} = {number(theory.limit)} up, steps overshoot θ* too far to settle."
            )
            return Verdict("caution", f"Unstable: {method} step too big", detail)
    if not theory.root.S.any():
        return Verdict("caution", "No noise at θ*", "S is 0, so both methods can find θ* exactly.")
    assert theory.sigma is not None and theory.C is not None
    variance = min(np.trace(theory.sigma) / s.samples, np.trace(theory.C) * s.step_size)
    if sqrt(abs(variance)) < _FINEST_ERROR * np.abs(theory.root.theta).max():
        detail = "The predicted error is under 10⁻¹¹ of θ*, where rounding disturbs the steps."
        return Verdict("caution", "The noise is too small to measure", detail)
    if online.settled is not None and batch.settling is not None:
        return None
    if not online.heads_for_root:
        detail = "From this start the flow of QG does not reach θ*. Move the start nearer."
        return Verdict("caution", "Not expected to settle", detail)
    name = "ε" if online.settled is None else "η"
    slowest = number(theory.eigenvalues.real.max())
    detail = (
        f"{name} is too small: QJ has an eigenvalue with real part {slowest}, so settling takes "
        f"over 10⁹ steps. Raise {name}, or use Newton's gain."
    )
    return Verdict("caution", "Not expected to settle", detail)


def _why_waiting(step: int, batch: Batch, online: Online) -> Verdict | None:
    waiting = wait_for_average(step, online.settled, SHORTEST_AVERAGE)
    if waiting is None and batch.finished:
        return None
    if waiting and not step:
        return waiting
    solved = f"{percent(batch.solved.mean(), 0)} of the batches are solved."
    return Verdict("waiting", "Settling", f"{solved} {waiting.detail}" if waiting else solved)


def _went_elsewhere(batch: Batch, online: Online) -> Verdict | None:
    theory = online.outlook
    of_batch = theory.nearest_stable_root(batch.theta[:, ~batch.lost])
    of_online = theory.nearest_stable_root(online.theta)
    rows = np.concatenate([of_batch, of_online, online.visited])
    if not (rows >= 0).any():
        return None
    counts = np.bincount(rows[rows >= 0])
    place = f"θ = {vector(theory.other_roots[counts.argmax()])}"
    if np.count_nonzero(counts) > 1:
        place += " and elsewhere"
    there_now = np.count_nonzero(of_online >= 0)
    detail = (
        f"G is also 0 at {place}. Of {len(of_online):,} runs each, "
        f"{np.count_nonzero(of_batch >= 0):,} batch and {there_now:,} online runs are there"
    )
    if not there_now and (online.visited >= 0).any():
        detail += f", and {np.count_nonzero(online.visited >= 0):,} online came back"
    return Verdict("caution", "Some runs went to another root", f"{detail}. Both laws are local.")


def _why_no_error_bar(theory: Theory) -> Verdict | None:
    assert theory.root is not None
    if np.isinf(theory.root.kurtosis).any():
        detail = (
            "S is finite, but the fourth moment of H is infinite. So a measured variance has no "
            "error bar, and is usually too low."
        )
        return Verdict("caution", "No verdict: no error bar holds", detail)
    if np.isnan(theory.root.kurtosis).any():
        return _tails_too_heavy("No number of runs that fits here can measure it.")
    return None


def _tails_too_heavy(ending: str) -> Verdict:
    detail = f"S is finite, but it comes from rare huge values of H. {ending}"
    return Verdict("caution", "Tails too heavy for so few runs", detail)


def why_not_judged(s: RootsSettings, step: int, batch: Batch, online: Online) -> Verdict | None:
    """The reason that the laws cannot be tested now, if there is one."""
    reason = (
        _why_no_law(s, batch, online)
        or _why_waiting(step, batch, online)
        or _went_elsewhere(batch, online)
    )
    if reason:
        return reason
    if batch.cause:
        what, why = _WHY_UNSOLVED[batch.cause]
        return Verdict("caution", f"{percent(1 - batch.solved.mean(), 0)} of batches {what}", why)
    if s.runs < FEWEST_RUNS:
        return judge(Estimate(0, None, s.runs), 0, "exact")
    return _why_no_error_bar(online.outlook)


def judge_both(batch: Comparison, online: Comparison) -> Verdict:
    batch_mood, batch_phrase = batch.outcome()
    online_mood, online_phrase = online.outcome()
    detail = f"Batch: {batch_phrase}. Online: {online_phrase}."
    if batch_mood == online_mood == "no":
        return Verdict("no", "Both laws fail", detail)
    if batch_mood == "no":
        return Verdict("no", "The batch law fails", detail)
    if online_mood == "no":
        law = "online" if online.kind == "exact" else online.kind
        return Verdict("no", f"The {law} law fails", detail)
    if not (batch.is_measurable() and online.is_measurable()):
        scatter = max(batch.relative_scatter(), online.relative_scatter())
        return _tails_too_heavy(f"A verdict needs over {number(scatter**2, 2)} runs.")
    if "caution" in (batch_mood, online_mood):
        return Verdict("caution", "No verdict", "The runs give no usable error bar.")
    if "waiting" in (batch_mood, online_mood):
        return Verdict("waiting", "Close: more runs would tell", detail)
    return Verdict("yes", "Both laws hold", detail)


def _misshapen(errors: Array) -> str:
    """How a cloud is plainly not Gaussian, by far more than chance; or nothing."""
    runs = errors.shape[1]
    centred = errors - errors.mean(axis=1, keepdims=True)
    z = centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-6 * centred.std() + 1e-100)
    skewness = np.abs((z**3).mean(axis=1)).max()
    excess_kurtosis = (z**4).mean(axis=1).max() - 3
    if skewness > 0.5 + 4 * sqrt(6 / runs):
        return "skewed"
    if excess_kurtosis > 1 + 6 * sqrt(24 / runs):
        return "heavy-tailed"
    return ""


def verdict(s: RootsSettings, step: int, batch: Batch, online: Online) -> Verdict:
    reason = why_not_judged(s, step, batch, online)
    if reason:
        return reason
    on_size = judge_both(*compare(s, batch, online))
    if on_size.mood != "yes" or s.plots == "cost":
        return on_size
    shape = _misshapen(batch.errors()[:, batch.solved])
    if not shape:
        return on_size
    detail = f"Both variances agree, but the batch errors are {shape}. The bell needs a larger n."
    return Verdict("caution", "Right size, not yet Gaussian", detail)
