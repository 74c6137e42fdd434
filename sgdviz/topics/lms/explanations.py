"""The cards that say where the LMS tab's predictions and its verdict come from."""

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import explain_verdict, number
from sgdviz.maths.gains import gains, gains_near, has_finite_power
from sgdviz.maths.linear import feedback_and_lag, pull_and_kick
from sgdviz.maths.stability import error_bars_hold
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.lms.report import TheoryReport
from sgdviz.topics.lms.theory import Theory

_FRESH = Assumption("Every step has new Gaussian inputs, and noise independent of them.", True)
_ERROR_VARIANCE = (
    r"The error is the noise plus the effect of the wrong weights, so its variance is "
    r"$\sigma^2 + \zeta$, where $\zeta$ is the excess cost."
)
_LAG = r"$D$ is the lag behind a drifting $\theta_*$."
_SMALL = 0.1  # the share by which the terms that a formula drops may change its result


def explanations(
    theory: TheoryReport, step: int, measured: Estimate | None, against: str
) -> dict[str, Explanation]:
    if not theory.rule.linear:
        best = _approximate_floor(theory)
    elif theory.rule.normalised:
        best = _normalised_floor(theory)
    else:
        best = _exact_floor(theory)
    return {
        "theory": best,
        "small_step": _small_step_floor(theory),
        VERDICT: _verdict(theory, step, measured, against),
    }


def _below_limit(theory: Theory) -> Assumption:
    text = f"η is below the mean-square limit, {number(theory.limit)}."
    return Assumption(text, not theory.unstable)


def _psi_conditions(theory: Theory) -> tuple[Assumption, ...]:
    model, psi = theory.model, theory.rule.psi
    rises = gains(psi, model.noise, model.noise_std, theory.floor.value or 0.0)[0] > 0
    finite = has_finite_power(psi, model.noise, model.noise_std)
    return (
        Assumption(r"On average $\psi$ rises with the error: $E[\psi^\prime] > 0$.", rises),
        Assumption(r"$E[\psi(w)^2]$ is finite.", finite),
    )


def _exact_floor(theory: Theory) -> Explanation:
    """LMS, with or without a heavy ball."""
    model, beta = theory.model, theory.rule.momentum
    feedback, lag = feedback_and_lag(model, theory.settings.step_size, beta)
    if beta:
        below = r"b(1-\beta)\left(1 - \frac{\eta\lambda_i}{1+\beta}\right) - \eta\lambda_i"
    elif model.batch > 1:
        below = r"b - (b+1)\,\eta\lambda_i"
    else:
        below = r"1 - 2\eta\lambda_i"
    plus_lag = " + D" if model.drift else ""
    share = rf"S = \sum_i \frac{{\eta\lambda_i}}{{{below}}}"
    formula = rf"{share} \qquad \zeta = \frac{{\sigma^2 S{plus_lag}}}{{1 - S}}"
    numbers = ""
    if theory.floor.value is not None:
        s = latex_number(feedback, 4 if feedback < 0.9 else 10)
        above = rf"{latex_number(model.noise_std)}^2 \times {s}"
        if model.drift:
            above += f" + {latex_number(lag)}"
        numbers = rf"\frac{{{above}}}{{1 - {s}}}"
    derivation = [
        _ERROR_VARIANCE,
        r"Each step passes some of that variance into the weights, and pulls them back towards "
        r"$\theta_*$. Along the eigenvector of $\Sigma_z$ with eigenvalue $\lambda_i$, the two "
        r"balance at the $i$-th term of $S$.",
        rf"So at the floor $\zeta = S(\sigma^2 + \zeta){plus_lag}$, which gives the formula.",
    ]
    if model.drift:
        derivation.append(_LAG)
    assumptions = (_FRESH, _below_limit(theory))
    value = theory.floor.value
    return Explanation("The exact floor", formula, numbers, value, tuple(derivation), assumptions)


def _normalised_floor(theory: Theory) -> Explanation:
    numbers = ""
    if theory.floor.value is not None:
        terms = (theory.model.lam * theory.squares_at_floor).tolist()
        shown = terms if len(terms) <= 4 else [*terms[:3], sum(terms[3:])]
        numbers = " + ".join(map(latex_number, shown))
    derivation = (
        r"$\zeta$ is the excess cost, and "
        r"$K_{ii}$ is the mean square of $\theta - \theta_*$ along the eigenvector of $\Sigma_z$ "
        r"with eigenvalue $\lambda_i$.",
        r"The update is linear in $e$, so one step changes the $K_{ii}$ by a linear map. Its "
        r"coefficients are means over $z$, found by numerical integration.",
        "The floor is the fixed point of that map. Terms after the third may be shown as one sum.",
    )
    formula = r"\zeta = \sum_i \lambda_i K_{ii}"
    assumptions = (_FRESH, _below_limit(theory))
    value = theory.floor.value
    return Explanation("The exact floor", formula, numbers, value, derivation, assumptions)


def _approximate_floor(theory: Theory) -> Explanation:
    model, eta, value = theory.model, theory.settings.step_size, theory.floor.value
    is_plain = model.batch == 1 and not model.drift
    formula = (
        r"\zeta \approx \frac{\eta\,E[\psi(e)^2]\,\mathrm{tr}\,\Sigma_z}{2\,E[\psi^\prime(e)]}"
    )
    if not is_plain:
        formula += r" \times F"
    numbers = ""
    if value:
        a, c = gains_near(theory.rule.psi, model.noise, model.noise_std, value)
        trace = float(model.lam.sum())
        numbers = rf"\frac{{{_product(eta, c, trace)}}}{{{_product(2, a)}}}"
        if not is_plain:
            numbers += rf" \times {latex_number(value / (eta * c * trace / (2 * a)))}"
    derivation = [
        _ERROR_VARIANCE,
        r"We take the second part as Gaussian, and integrate to find $E[\psi^\prime(e)]$, the pull "
        r"towards $\theta_*$, and $E[\psi(e)^2]$, the gradient noise.",
        r"Both depend on $\zeta$, so the floor is the smallest $\zeta$ that reproduces itself.",
    ]
    if not is_plain:
        derivation.append(
            r"$F$ allows for the batch, about $1/b$, and for the lag behind any drift."
        )
    small = value is not None and value <= _SMALL * model.noise_std**2
    gaussian = Assumption("The floor is under a tenth of σ², so the cloud is near Gaussian.", small)
    assumptions = (*_psi_conditions(theory), gaussian)
    return Explanation(
        "The approximate floor", formula, numbers, value, tuple(derivation), assumptions
    )


def _product(*factors: float) -> str:
    return r" \times ".join(map(latex_number, factors))


def _small_step_terms(theory: Theory) -> tuple[list[str], list[float], list[str], list[float]]:
    """The factors above and below the line in the floor that noise makes: symbols and numbers."""
    model, rule = theory.model, theory.rule
    above, above_values = [r"\eta"], [theory.settings.step_size]
    below: list[str] = []
    below_values: list[float] = []
    trace = r"\mathrm{tr}\,\Sigma_z"
    if rule.normalised:
        pull, noise = pull_and_kick(model, rule)
        above.append(r"\sum_i \lambda_i N_i / P_i")
        above_values.append(float(model.lam @ (noise / pull)))
        below, below_values = ["2"], [2.0]
    elif rule.linear:
        above += [r"\sigma^2", trace]
        above_values += [model.noise_std**2, float(model.lam.sum())]
    else:
        a, c = gains(rule.psi, model.noise, model.noise_std)
        above += [r"E[\psi(w)^2]", trace]
        above_values += [c, float(model.lam.sum())]
        below, below_values = ["2", r"E[\psi^\prime(w)]"], [2.0, a]
    if rule.momentum:
        below.append(r"(1-\beta)")
        below_values.append(1 - rule.momentum)
    if model.batch > 1:
        below.append("b")
        below_values.append(model.batch)
    return above, above_values, below, below_values


def _small_step_floor(theory: Theory) -> Explanation:
    value = theory.small_step.value
    above, above_values, below, below_values = _small_step_terms(theory)
    formula = r"\,".join(above)
    if below:
        formula = rf"\frac{{{formula}}}{{{' '.join(below)}}}"
    numbers = ""
    if value is not None:
        numbers = _product(*above_values)
        if below:
            numbers = rf"\frac{{{numbers}}}{{{_product(*below_values)}}}"
    derivation = [
        r"A small step keeps $\theta$ close to $\theta_*$, where the error is just the noise $w$.",
        r"Each step adds variance in proportion to $\eta^2$, and removes a share in proportion to "
        r"$\eta$. They balance at a covariance $K$ in proportion to $\eta$.",
        r"The excess cost $\zeta$ is $\mathrm{tr}(\Sigma_z K)$, "
        r"for inputs of covariance $\Sigma_z$.",
    ]
    if theory.rule.normalised:
        derivation.append("$P_i$ is the mean pull on weight $i$, and $N_i$ its gradient noise.")
    if theory.model.drift:
        formula += " + D"
        derivation.append(_LAG)
        if value is not None:
            lag = value - float(np.prod(above_values) / np.prod(below_values))
            numbers += f" + {latex_number(lag)}"
    best = theory.floor.value
    small = best is not None and value is not None and abs(best - value) <= _SMALL * value
    assumptions = [Assumption("η is so small that the dropped terms add under 10 %.", small)]
    if not theory.rule.linear:
        assumptions += _psi_conditions(theory)
    return Explanation(
        "The small-step floor",
        rf"\zeta \approx {formula}",
        numbers,
        value,
        tuple(derivation),
        tuple(assumptions),
    )


def _verdict(
    theory: TheoryReport, step: int, measured: Estimate | None, against: str
) -> Explanation:
    eta = theory.settings.step_size
    assumptions = [
        Assumption("The transient has died.", theory.settled is not None and step > theory.settled)
    ]
    if theory.rule.linear:
        holds = error_bars_hold(theory.model, theory.rule, eta)
        assumptions.append(Assumption("η is small enough for error bars to hold.", holds))
    verdict = theory.verdict(step, measured, against)
    if measured is None or theory.objection(step, against):
        return explain_verdict(verdict, None, None, theory.kind_judged(against), assumptions)
    expected, spread, kind = theory.expectation(step, against)
    return explain_verdict(
        verdict, measured.supposing(expected, spread), expected, kind, assumptions
    )
