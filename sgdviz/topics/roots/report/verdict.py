"""Whether the two laws hold, or why that cannot be said."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from sgdviz.engine.report import Mood, Verdict, judge, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.roots import ROUNDING
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.problems.typed import vector
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.solvers import Batch, Online, Spread
from sgdviz.topics.roots.theory import SEARCHING, Theory

SHORTEST_AVERAGE = 100
MOST_UNSOLVED = 0.02


def bad_gain(outlook: Theory) -> str:
    worst = outlook.eigenvalues[outlook.eigenvalues.real.argmax()]
    real = worst.real if abs(worst.real) > ROUNDING * np.abs(outlook.eigenvalues).max() else 0
    value = number(real) + (f" ± {number(abs(worst.imag))}i" if worst.imag else "")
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


def _obstacle(s: RootsSettings, batch: Batch, online: Online) -> Verdict | None:
    """What rules out a comparison from the outset."""
    outlook = online.outlook
    if outlook.reason == SEARCHING:
        return Verdict("waiting", "Finding θ*…", SEARCHING)
    if outlook.root is None:
        stuck = " Newton's gain needs J." if outlook.Q is None else ""
        return Verdict("caution", "No prediction", outlook.reason + stuck)
    if not outlook.limit:
        return Verdict("caution", "Unstable: this gain repels", bad_gain(outlook))
    for method, name, step in (("online", "ε", s.step_size), ("batch", "η", s.batch_step)):
        if step >= outlook.limit:
            detail = (
                f"From {name} = {number(outlook.limit)} up, steps overshoot θ* too far to settle."
            )
            return Verdict("caution", f"Unstable: {method} step too big", detail)
    if np.trace(outlook.root.S) < 1e-18:
        return Verdict("caution", "No noise at θ*", "S is 0, so both methods can find θ* exactly.")
    if online.settled is None or batch.settling is None:
        detail = "From this start the flow of QG does not reach θ*, or takes over 10⁹ steps."
        return Verdict("caution", "Not expected to settle", detail)
    return None


@dataclass(frozen=True)
class Comparison:
    """One method's measured spread against its law.

    If each run is measured only `once`, a cloud that is too small by chance also has too small an
    error bar, so a Gaussian's own error bar is the least that is used.
    """

    spread: Spread
    law: Array
    kind: str
    once: bool

    def _judge(self, measured: Estimate, predicted: float, unknowns: int) -> tuple[Mood, str]:
        least = self.once * predicted * sqrt(2 / (measured.runs * unknowns))
        stderr, gap = max(measured.stderr or 0, least), measured.mean - predicted
        mood = judge(replace(measured, stderr=stderr), predicted, self.kind).mood
        side = "above" if gap > 0 else "below"
        if self.kind == "exact" and stderr:
            return mood, f"{abs(gap) / stderr:.1f} standard errors {side} exact theory"
        return mood, f"{percent(abs(gap) / predicted)} {side} {self.kind} theory"

    def of_size(self, measured: Estimate, predicted: float) -> tuple[Mood, str]:
        if self.spread.bias @ self.spread.bias > np.trace(self.law) * (1 + 12 / measured.runs):
            return "no", "the runs are not centred on θ*"
        return self._judge(measured, predicted, len(self.law))

    def of_covariance(self) -> tuple[Mood, str]:
        """The total variance, and if that agrees, the variance in four directions."""
        mood, phrase = self.of_size(self.spread.total(), float(np.trace(self.law)))
        variances, axes = np.linalg.eigh(self.law)
        if mood == "yes" and len(axes) == 2 and variances[0] > 1e-9 * variances[1]:
            angles = np.arange(4) * np.pi / 4
            for direction in ((axes / np.sqrt(variances)) @ [np.cos(angles), np.sin(angles)]).T:
                one_mood, one_phrase = self._judge(self.spread.along(direction), 1.0, 1)
                if one_mood == "no":
                    return "no", f"in one direction, {one_phrase}"
        return mood, phrase


def _misshapen(errors: Array) -> str:
    """How a cloud is plainly not Gaussian, by far more than chance; or nothing."""
    centred, runs = errors - errors.mean(axis=1, keepdims=True), errors.shape[1]
    z = centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-6 * centred.std() + 1e-100)
    if np.abs((z**3).mean(axis=1)).max() > 0.5 + 4 * sqrt(6 / runs):
        return "skewed"
    return "heavy-tailed" if (z**4).mean(axis=1).max() - 3 > 1 + 6 * sqrt(24 / runs) else ""


def verdict(s: RootsSettings, step: int, batch: Batch, online: Online) -> Verdict:
    if obstacle := _obstacle(s, batch, online):
        return obstacle
    outlook = online.outlook
    if not batch.finished or online.count < SHORTEST_AVERAGE:
        detail = f"Online averaging begins at step {online.settled:,}, once the start is forgotten."
        if step:
            detail = f"{percent(batch.solved.mean(), 0)} of the batches are solved. {detail}"
        return Verdict("waiting", "Settling" if step else "Press Play", detail)
    if (unsolved := 1 - batch.solved.mean()) > MOST_UNSOLVED:
        detail = "Their Ĝ may have no root, which a larger n cures, or η may be too big for them."
        return Verdict("caution", f"{percent(unsolved, 0)} of the batches found no root", detail)
    if s.runs < FEWEST_RUNS:
        return judge(Estimate(0, None, s.runs), 0, "exact")
    online_kind, results = outlook.online_kind(s.judge), []
    for method, law, scale, kind in (
        (batch, outlook.sigma, 1 / s.samples, outlook.batch_kind),
        (online, outlook.online(s.step_size, s.judge), s.step_size, online_kind),
    ):
        spread = method.spread()
        assert spread and law is not None
        comparison = Comparison(spread, law, kind, once=method is batch)
        excess, floor = method.excess(), outlook.expected_loss(law, scale)
        if s.plots == "cost" and excess and floor:
            results.append(comparison.of_size(excess, floor))
        else:
            results.append(comparison.of_covariance())
    moods, phrases = zip(*results, strict=True)
    detail = f"Batch: {phrases[0]}. Online: {phrases[1]}."
    if "no" in moods:
        which = "batch" if moods[0] == "no" else "online" if online_kind == "exact" else online_kind
        text = "Both laws fail" if moods[0] == moods[1] else f"The {which} law fails"
        return Verdict("no", text, detail)
    if "waiting" in moods:
        return Verdict("waiting", "Close: more runs would tell", detail)
    if s.plots != "cost" and (shape := _misshapen(batch.errors()[:, batch.solved])):
        detail = (
            f"Both variances agree, but the batch errors are {shape}. The bell needs a larger n."
        )
        return Verdict("caution", "Right size, not yet Gaussian", detail)
    return Verdict("yes", "Both laws hold", detail)
