"""Where the composite tab's prediction and its verdict come from."""

from functools import partial

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import Verdict, explain_verdict, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.composite import Portfolio, Ratio, ScalarProblem
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.topics.composite.report.verdict import runaway_speeds
from sgdviz.topics.composite.theory import CLOSE, SHORTEST_AVERAGE, TRACKED, Theory

_MEAN_STEP = r"\theta = \text{the root of}\;\; E[\,\Sigma_i\,\partial_i R(A, B)\,\nabla h_i\,]"
_MEAN_STEP_WITH_A = r"\theta = \text{the root of}\;\; E[\,R'(A)\,\nabla h_1\,]"
_RESTS = r"With a small $\eta$, $\theta$ comes to rest where its mean step is zero."
_STEP_OF_RMS = r"The step goes against $(\theta - x) / \sqrt{A}$."
_STEP_OF_RATIO = r"The step goes against $2\theta x^2 / B - x A / B^2$."
_METHOD = (
    r"The two means are numerical integrals that depend on $\theta$, so Newton's method solves the "
    r"equation. No run of the method is used."
)
_TITLE = "Where the runs rest"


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
    mean, variance = latex_number(Portfolio.MEAN[0]), latex_number(Portfolio.VARIANCE[0])
    if s.lagged:
        formula = r"\theta_1 = \frac{E x_1}{2\,\mathrm{Var}\,x_1}"
        numbers = rf"\frac{{{mean}}}{{2 \times {variance}}}"
        sample = (
            r"$A$ has not yet seen this sample, so the risk counts in full: this is $\theta_*$."
        )
    else:
        formula = r"\theta_1 = \frac{E x_1}{2\,(1 - \gamma)\,\mathrm{Var}\,x_1}"
        gamma = latex_number(s.averaging, 12)
        numbers = rf"\frac{{{mean}}}{{2 \times (1 - {gamma}) \times {variance}}}"
        sample = (
            r"A share $\gamma$ of $A$ is this very $r$. That cancels a share $\gamma$ of the "
            r"risk, so the runs hold $\theta_* / (1 - \gamma)$, which is too much."
        )
    derivation = (
        r"The step goes against $2(r - A)\,x - x$. The first part is the gradient of the risk, "
        r"and the second is that of the return.",
        sample,
        _RESTS,
        f"For the second asset, the same formula gives {number(rest[1])}.",
    )
    assumptions = (_step_is_small(theory),)
    return Explanation(_TITLE, formula, numbers, rest[0], derivation, assumptions, is_part=True)


def _by_integration(theory: Theory) -> Explanation:
    s = theory.settings
    rest = theory.rests[TRACKED]
    step = _STEP_OF_RMS if s.problem == "rms" else _STEP_OF_RATIO
    assumptions = (
        _step_is_small(theory),
        Assumption("The step has a mean.", rest.theta is not None),
    )
    if rest.theta is None:
        formula = _MEAN_STEP_WITH_A if s.problem == "rms" else _MEAN_STEP
        return Explanation(_TITLE, formula, "", None, (_RESTS, rest.reason), assumptions)
    if s.averaging == 1 and not s.lagged:
        formula, numbers, cause = _plug_in(s.problem)
        derivation: tuple[str, ...] = (_RESTS, step, cause)
    else:
        formula, numbers = _balance(theory, rest.theta)
        derivation = (_RESTS, step, _cause_of_the_bias(theory), _METHOD)
    return Explanation(_TITLE, formula, numbers, float(rest.theta[0]), derivation, assumptions)


def _plug_in(problem: str) -> tuple[str, str, str]:
    """With γ = 1 the resting point has a closed form: the formula, its numbers and the reason."""
    if problem == "rms":
        reason = r"With $\gamma = 1$ that is the sign of $\theta - x$, and $x$ is exponential."
        return r"\theta = \text{the median of}\; x", r"\ln(2)", reason
    low, high = Ratio.LOW, Ratio.HIGH
    reason = (
        r"With $\gamma = 1$ that is $x - 1/(\theta^2 x)$. Here $x$ is uniform from "
        rf"{low} to {high}, so its mean is 1."
    )
    numbers = rf"\sqrt{{\frac{{\ln({high} / {low})}}{{{high} - {low}}}}}"
    return r"\theta = \sqrt{E[1/x]}", numbers, reason


def _balance(theory: Theory, theta: Array) -> tuple[str, str]:
    """The mean step set to zero and solved for θ, and the same with its two means put in."""
    s = theory.settings
    problem = s.model()
    assert isinstance(problem, ScalarProblem)
    mean_of = partial(problem.mean_of, theta=theta, gamma=s.averaging, lagged=s.lagged)
    if s.problem == "rms":
        formula = r"\theta = \frac{E[\,x / \sqrt{A}\,]}{E[\,1 / \sqrt{A}\,]}"
        top = latex_number(mean_of(lambda x, tracked: x / np.sqrt(tracked[0])))
        bottom = latex_number(mean_of(lambda x, tracked: 1 / np.sqrt(tracked[0])))
        return formula, rf"\frac{{{top}}}{{{bottom}}}"
    formula = r"\theta = \frac{E[\,x A / B^2\,]}{2\,E[\,x^2 / B\,]}"
    top = latex_number(mean_of(lambda x, tracked: x * tracked[0] / tracked[1] ** 2))
    bottom = latex_number(mean_of(lambda x, tracked: x**2 / tracked[1]))
    return formula, rf"\frac{{{top}}}{{2 \times {bottom}}}"


def _cause_of_the_bias(theory: Theory) -> str:
    if not theory.settings.lagged:
        return r"$\nabla h$ shares its sample with the running means, which moves the root."
    if theory.settings.problem == "rms":
        return r"$A$ has not yet seen this sample. Its noise only rescales the mean step."
    return r"$B$ is noisy, and the mean of $1/B$ is not $1/E[B]$, which moves the root."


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
