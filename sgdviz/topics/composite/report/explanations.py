"""Where the composite tab's prediction and its verdict come from."""

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import Verdict, explain_verdict, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.topics.composite.report.verdict import runaway_speeds
from sgdviz.topics.composite.theory import CLOSE, SHORTEST_AVERAGE, TRACKED, Theory

_MEAN_STEP = r"\theta = \text{the root of}\;\; E[\,\Sigma_i\,\partial_i R(A, B)\,\nabla h_i\,]"
_MEAN_STEP_WITH_A = r"\theta = \text{the root of}\;\; E[\,R'(A)\,\nabla h_1\,]"
_RESTS = r"With a small $\eta$, $\theta$ comes to rest where its mean step is zero."


def explanations(
    theory: Theory, step: int, theta: Array, verdict: Verdict
) -> dict[str, Explanation]:
    """θ (weights, runs) is what the verdict was given."""
    if theory.runs_away():
        return {"theory": _runaway(), VERDICT: _runaway_verdict(theory, step, theta, verdict)}
    is_portfolio = theory.settings.problem == "portfolio"
    prediction = _portfolio(theory) if is_portfolio else _by_integration(theory)
    return {"theory": prediction, VERDICT: _rest_verdict(theory, step, theta, verdict)}


def _step_is_small(theory: Theory) -> Assumption:
    s = theory.settings
    text = r"The step $\eta$ is at most a fifth of $\gamma$, and at most 0.02."
    return Assumption(text, s.step_size <= min(s.averaging / 5, 0.02))


def _portfolio(theory: Theory) -> Explanation:
    s = theory.settings
    rest = theory.rests[TRACKED].theta
    assert rest is not None
    optimum = ", ".join(map(latex_number, s.model().optimum))
    if s.lagged:
        formula = r"\theta = \theta_*"
        sample = r"$A$ has not yet seen this sample, so the risk counts in full."
    else:
        numbers = rf"\frac{{({optimum})}}{{1 - {latex_number(s.averaging, 10)}}}"
        formula = rf"\theta = \frac{{\theta_*}}{{1 - \gamma}} = {numbers}"
        sample = (
            r"A share $\gamma$ of $A$ is this very $r$. That cancels a share $\gamma$ of the "
            r"risk, so the runs hold too much of each asset."
        )
    derivation = (
        r"The step goes against $2(r - A)\,x - x$. The first part is the gradient of the risk, "
        r"and the second is that of the return.",
        sample,
        _RESTS,
    )
    title = "Where the runs rest"
    return Explanation(title, formula, "", rest[0], derivation, (_step_is_small(theory),))


def _by_integration(theory: Theory) -> Explanation:
    s = theory.settings
    rest = theory.rests[TRACKED]
    if rest.theta is None:
        cause = rest.reason
    elif not s.lagged:
        cause = r"$\nabla h$ shares its sample with the running means, which moves the root."
    elif s.problem == "rms":
        cause = r"$A$ has not yet seen this sample. Its noise only rescales the mean step."
    else:
        cause = r"$B$ is noisy, and the mean of $1/B$ is not $1/E[B]$, which moves the root."
    method = (
        r"The mean is integrated numerically, over $x$ and over the values that the running means "
        r"take, and Newton's method finds its root. No run of the method is used."
    )
    return Explanation(
        "Where the runs rest",
        _MEAN_STEP_WITH_A if s.problem == "rms" else _MEAN_STEP,
        "",
        None if rest.theta is None else float(rest.theta[0]),
        (_RESTS, cause, method),
        (_step_is_small(theory), Assumption("The step has a mean.", rest.theta is not None)),
    )


def _runaway() -> Explanation:
    return Explanation(
        "The runs never rest",
        r"\theta \leftarrow \theta + \eta\,x",
        derivation=(
            r"With $\gamma = 1$, $A = r$ and $B = r^2$, so the estimated risk $B - A^2$ is zero.",
            r"Only the return is left. Every step buys more, on average $\eta\,E x$.",
        ),
        assumptions=(Assumption(r"One sample stands in for both means: $\gamma = 1$.", True),),
    )


def _runaway_verdict(theory: Theory, step: int, theta: Array, verdict: Verdict) -> Explanation:
    steps = step - theory.since
    measured = Estimate.of(runaway_speeds(theory, step, theta)) if steps else None
    speed = float(np.linalg.norm(theory.runaway_velocity()))
    text = f"The speed of the runs has been measured over {SHORTEST_AVERAGE} steps or more."
    conditions = [Assumption(text, steps >= SHORTEST_AVERAGE)]
    return explain_verdict(verdict, measured, speed, "exact", conditions)


def _rest_verdict(theory: Theory, step: int, theta: Array, verdict: Verdict) -> Explanation:
    rest = theory.rests[TRACKED].theta
    settled = theory.settled[TRACKED]
    numbers, share = "", None
    if rest is not None:
        gap = float(np.linalg.norm(theta.mean(axis=1) - rest))
        size = float(np.linalg.norm(rest))
        numbers = rf"\frac{{{latex_number(gap)}}}{{{latex_number(size)}}}"
        share = gap / size
    method = (
        r"Each run's $\theta$ is averaged over the steps since it settled, and then over the runs.",
        f"The theory is not exact, so it counts as close within {percent(CLOSE, 0)}, provided "
        "that the standard error is as small.",
        "It fails if the gap is wider than that, and also more than chance can explain.",
    )
    has_waited = settled is not None and step >= settled + SHORTEST_AVERAGE
    enough_runs = theory.settings.runs >= FEWEST_RUNS
    return Explanation(
        verdict.text,
        r"\frac{\Vert\,\text{measured} - \text{predicted}\,\Vert}{\Vert\,\text{predicted}\,\Vert}",
        numbers,
        share,
        (*method, verdict.detail),
        (
            _step_is_small(theory),
            Assumption("The runs have forgotten their start.", has_waited),
            Assumption(f"There are at least {FEWEST_RUNS} independent runs.", enough_runs),
        ),
    )
