"""Whether the runs rest, or run away, as predicted."""

import numpy as np

from sgdviz.engine.averaging import wait_for_average
from sgdviz.engine.report import Verdict, judge, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.topics.composite.theory import (
    CLOSE,
    SHORTEST_AVERAGE,
    TRACKED,
    UNBIASED,
    Theory,
    signed,
)


def give_verdict(theory: Theory, step: int, theta: Array) -> Verdict:
    """θ (weights, runs) is each run's average since it settled, or else its present value."""
    rest = theory.rests[TRACKED]
    if theory.runs_away():
        if step - theory.since < SHORTEST_AVERAGE:
            return Verdict("waiting", "Measuring the drift" if step else "Press Play")
        speed = float(np.linalg.norm(theory.runaway_velocity()))
        return judge_runaway(theory, Estimate.of(runaway_speeds(theory, step, theta)), speed)
    if rest.theta is None:
        return Verdict("caution", "No prediction", rest.reason)
    waiting = wait_for_average(step, theory.settled[TRACKED], SHORTEST_AVERAGE)
    return waiting or judge_rest(theory, theta, rest.theta)


def judge_rest(theory: Theory, theta: Array, predicted: Array) -> Verdict:
    estimates = [Estimate.of(weight) for weight in theta]
    if estimates[0].runs < FEWEST_RUNS:
        return judge(estimates[0], predicted[0], "small-step")
    size = np.linalg.norm(predicted)
    gap = float(np.linalg.norm(theta.mean(axis=1) - predicted) / size)
    error = np.linalg.norm([estimate.stderr or 0.0 for estimate in estimates]) / size
    apart = f"{percent(gap)} from small-step theory"
    if gap <= CLOSE and error <= CLOSE:
        bias = abs(theory.bias or 0)
        kind = "Unbiased" if bias < UNBIASED else "Biased"
        detail = f"The runs rest {apart}. Up to {percent(CLOSE, 0)} counts as close."
        if UNBIASED <= bias < CLOSE:
            detail += f" So a bias of {signed(theory.bias)} is too small to confirm."
        return Verdict("yes", f"{kind}, as predicted", detail)
    if gap <= max(estimates[0].allowance() * error, CLOSE):
        return Verdict("waiting", apart, "The error bar is still too wide to tell.")
    detail = "The theory needs η to be small, both beside γ and in itself. Here it is not."
    return Verdict("no", apart, detail)


def runaway_speeds(theory: Theory, step: int, theta: Array) -> Array:
    """Each run's mean step since the last change, along the predicted direction."""
    velocity = theory.runaway_velocity()
    return velocity @ (theta - theory.origin) / (np.linalg.norm(velocity) * (step - theory.since))


def judge_runaway(theory: Theory, measured: Estimate, speed: float) -> Verdict:
    verdict = judge(measured, speed, "exact")
    if verdict.mood != "yes":
        return verdict
    detail = f"{theory.rests[TRACKED].reason} θ moves on by {number(speed, 2)} at every step."
    return Verdict("yes", "Runs away, as predicted", detail)
