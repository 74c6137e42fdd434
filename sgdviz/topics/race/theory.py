"""Each rule's step size, and what theory expects of the rule with it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log

import numpy as np

from sgdviz.engine.report import number
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.engine.study import Study, study
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.forecast import Forecast, JoinedForecast, Moments, after_outlier, forecast
from sgdviz.maths.gains import gains, has_finite_power, resting_point
from sgdviz.maths.linear import Model, floor, pull_and_kick
from sgdviz.maths.rules import Rule, Shifted
from sgdviz.maths.stability import error_bars_hold, step_limit
from sgdviz.maths.tuning import local_speed, step_for_floor
from sgdviz.problems.floors import measure_floor
from sgdviz.problems.linear import RULE_NAMES, make_rule
from sgdviz.topics.race.settings import RaceSettings

LABELS = {name: label for label, name in RULE_NAMES.items()}
LEFT_OVER = 0.02  # the share of the floor that may be left of the transient when averaging begins
MOST_BIAS = 0.8  # the share of the target that a bias may take up, leaving the rest for the step
ROUNDS = 4  # of simulation, at most, to correct a step size
NEAR_ENOUGH = 0.08  # a floor within this share of the target needs no further round
SLOWEST = 600  # steps of memory, past which a floor is too slow to measure


@dataclass(frozen=True)
class Entrant(Shared):
    name: str
    rule: Rule
    step_size: float
    solved_by: str  # exact, formula, simulation, given, or none for a rule that is too biased
    bias: float  # where the intercept comes to rest
    floor: float | None  # predicted, with the bias's square
    forecast: Forecast | None
    settled: int | None  # where averaging begins
    memory: float  # the steps over which the excess stays correlated
    speed: float | None  # near θ*, against LMS
    limit: float | None
    bars_hold: bool
    wild: bool = False  # whether E[ψ(w)²] is infinite, so that nothing is predicted

    @property
    def label(self) -> str:
        return LABELS[self.name]


def centred_rule(rule: Rule, bias: float) -> Rule:
    """The rule as it looks from where its intercept comes to rest."""
    return replace(rule, psi=Shifted(rule.psi, bias)) if bias else rule


def _memory(model: Model, rule: Rule, eta: float) -> float:
    pull = float(pull_and_kick(model, rule)[0].mean())
    return (1 - rule.momentum) / (2 * eta * pull) if pull > 0 else 0.0


def _enter(s: RaceSettings, name: str, rule: Rule, bias: float, eta: float, by: str) -> Entrant:
    model = s.model()
    centred = centred_rule(rule, bias)
    start = s.first_error()
    start[-1] -= bias
    wild = not has_finite_power(rule.psi, s.noise, s.noise_std)
    ahead = None if wild else forecast(model, centred, eta, Moments.at_point(start))
    spread = None if wild else floor(model, centred, eta).value
    return Entrant(
        name,
        rule,
        eta,
        by,
        bias,
        spread and spread + bias**2,
        # The bias builds up as the error narrows, which no formula follows.
        None if bias else ahead,
        ahead.settling_time(LEFT_OVER) if ahead and spread else None,
        _memory(model, centred, eta),
        None if wild else local_speed(model, centred),
        step_limit(model, rule),
        error_bars_hold(model, rule, eta),
        wild,
    )


def by_formula(s: RaceSettings, name: str) -> Entrant:
    model, rule = s.model(), make_rule(name, s.noise_std, s.psi, s.beta)
    bias = resting_point(rule.psi, s.noise, s.noise_std) if s.intercept and not rule.linear else 0.0
    if bias is None:
        raise InputError("This ψ never averages to zero, so the intercept would run away.", "psi")
    if s.match == "step":
        return _enter(s, name, rule, bias, s.step_size, "given")
    # A rule that cannot reach the target still runs, with the spread that the others have.
    hopeless = bias**2 > MOST_BIAS * s.target_excess
    spread = s.target_excess - (0 if hopeless else bias**2)
    eta = step_for_floor(model, centred_rule(rule, bias), spread)
    if eta is None:
        slope, power = gains(rule.psi, s.noise, s.noise_std, spread)
        if slope > 0 and not 0 < power < np.inf:
            raise InputError("ψ is too small or too large for its square to be computed.", "psi")
        rises = slope > 0
        cause = "Raise target_excess" + (", or lower the drift." if s.drift else ".")
        raise InputError(
            f"No step size gives {LABELS[name]} a floor of {number(s.target_excess)}. "
            + (cause if rises else "ψ has to rise with e, on average."),
            "target_excess" if rises else "psi",
        )
    if rule.linear:
        return _enter(s, name, rule, bias, eta, "exact")
    return _enter(s, name, rule, bias, eta, "none" if hopeless else "formula")


def hit_by_outlier(s: RaceSettings, entrant: Entrant, step: int) -> Entrant:
    """With the outlier that leads to this step in its forecast. It has to settle again."""
    if entrant.settled is None:
        return entrant
    model, eta = s.model(), entrant.step_size
    if entrant.forecast is None:  # a biased rule is given as long as it had from the start
        wait = _enter(s, entrant.name, entrant.rule, entrant.bias, eta, entrant.solved_by).settled
        return replace(entrant, settled=step + (wait or 0))
    before = entrant.forecast.after(step - 1)
    moments = after_outlier(model, entrant.rule, eta, before, s.outlier_size)
    later = forecast(model, entrant.rule, eta, moments)
    assert later is not None
    wait = later.settling_time(LEFT_OVER)
    return replace(
        entrant,
        forecast=JoinedForecast(entrant.forecast, step, later),
        settled=None if wait is None else step + wait,
    )


def refinement(s: RaceSettings, entrant: Entrant) -> Study[float] | None:
    """The simulation that corrects an approximate formula's step size, where one is needed."""
    if entrant.solved_by != "formula":
        return None
    return study(_refine, s.model(), entrant.rule, entrant.bias, entrant.step_size, s.target_excess)


def refined(s: RaceSettings, entrant: Entrant) -> Entrant:
    work = refinement(s, entrant)
    if work is None or work.latest is None:
        return entrant
    return _enter(s, entrant.name, entrant.rule, entrant.bias, work.latest, "simulation")


def _refine(
    model: Model, rule: Rule, bias: float, eta: float, target: float
) -> Iterator[float | None]:
    """Measure the floor on samples of its own, correct η, and repeat until the correction is small.

    It gives nothing for a step so small that its floor is slow to measure. The formula holds there.
    """
    centred = centred_rule(rule, bias)
    weights = len(model.eigenvalues)
    wanted = target - bias**2
    memory = _memory(model, centred, eta)
    higher = floor(model, centred, 1.1 * eta).value
    power = log(higher / wanted) / log(1.1) if higher else 2.0  # the floor grows like η to this
    if memory > SLOWEST or power < 0.3:
        return
    runs = int(np.clip(3000 // (weights * model.batch), 100, 1200))
    cloud = generator(0, "refine").normal(0, np.sqrt(wanted / model.lam.sum()), (weights, runs))
    cloud[-1] += bias
    wait, window = int(3 * memory) + 100, int(8 * memory) + 200
    for attempt in range(ROUNDS):
        found = yield from measure_floor(model, rule, eta, cloud, wait, window, attempt, "refine ")
        if found is None:
            return
        ratio = float(np.clip((found.mean - bias**2) / wanted, 0.25, 4))
        eta /= ratio ** (1 / power)
        yield eta
        if abs(ratio - 1) < NEAR_ENOUGH:
            return


def predicted_error(entrant: Entrant, axes: Array, step: int) -> tuple[Array, Array]:
    """The mean and standard deviation of θ − θ* in each of the user's weights, or else NaN."""
    if entrant.forecast is None:
        return np.full(len(axes), np.nan), np.full(len(axes), np.nan)
    now = entrant.forecast.after(step)
    covariance = np.diag(now.variance())
    if len(axes) > 1:  # the axes turn only the first two weights
        covariance[0, 1] = covariance[1, 0] = now.covariance()
    return axes @ now.mean, np.sqrt(np.maximum(np.diag(axes @ covariance @ axes.T), 0))
