"""What is said of many runs on a generated input, against the independence theory."""

from dataclasses import dataclass, replace

from sgdviz.engine.averaging import wait_for_average
from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import (
    NOTHING,
    Limit,
    Readout,
    Report,
    Verdict,
    explain_verdict,
    judge,
    number,
    plus_minus,
)
from sgdviz.maths.linear import feedback_and_lag
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.problems.compiled import LOADING
from sgdviz.topics.signals.report.shared import equation, explain_reduction, in_decibels
from sgdviz.topics.signals.theory import Reduction, Theory, eigen

SHORTEST_AVERAGE = 200  # steps
_BURST = 30  # times the highest mean excess that the theory expects
_KIND = "approximate"
_SHARED = "successive vectors of a delay line share all but one sample"


@dataclass(frozen=True)
class Measurement:
    step: int
    now: Estimate  # the excess at this step
    steady: Estimate | None  # what is compared with the theory
    peak: float  # the highest mean excess since the last change
    reduction: Reduction


def _bursts(theory: Theory, measured: Measurement, predicted: float) -> bool:
    s = theory.settings
    if s.independent or s.runs < FEWEST_RUNS or not (theory.rule and theory.rule.linear):
        return False
    if s.taps == 1 and s.correlation == 0:  # then the vectors are independent after all
        return False
    if measured.peak > _BURST * max(theory.start_excess, predicted):
        return True
    steady = measured.steady
    return steady is not None and steady.mean > 10 * predicted


def verdict(theory: Theory, measured: Measurement, factor: float = 1.0) -> Verdict:
    """`factor` scales the prediction, so that a benchmark can try a wrong one."""
    s = theory.settings
    if theory.reason:
        is_unstable = theory.limit is not None and s.step_size >= theory.limit and not s.leakage
        if is_unstable:
            return Verdict("no", "Past the limit of stability", theory.reason)
        return Verdict("caution", "No floor is predicted", theory.reason)
    predicted = factor * (theory.level(measured.step) or 0)
    if _bursts(theory, measured, predicted):
        detail = f"The theory assumes independent inputs z, but {_SHARED}."
        return Verdict("no", "Bursts: the inputs are not independent", detail)
    if theory.falls_for_ever and theory.settled and measured.step < theory.settled:
        detail = f"The law σ²L/n needs many samples. It is judged from step {theory.settled:,}."
        return Verdict("waiting", "Learning" if measured.step else "Press Play", detail)
    if not theory.falls_for_ever and (
        waiting := wait_for_average(measured.step, theory.settled, SHORTEST_AVERAGE)
    ):
        return waiting
    assert measured.steady is not None
    judged = judge(measured.steady.supposing(predicted), predicted, _KIND)
    return _worded(theory, replace(judged, text=judged.text.replace(f"{_KIND} ", "the ")))


def _worded(theory: Theory, judged: Verdict) -> Verdict:
    """Say which assumption is at stake."""
    is_exact = theory.settings.theory_is_exact()
    if judged.mood == "yes" and is_exact:
        return replace(judged, detail="The vectors are independent, as the theory assumes.")
    if judged.mood == "yes":
        return replace(judged, detail="The independence theory is approximate, but close here.")
    if judged.mood != "no":
        return judged
    if is_exact and not theory.error_bars_hold:
        detail = "So near the limit, the mean rests on rare large values that few runs meet."
        return Verdict("caution", "No verdict: the error bar is unsound", detail)
    if theory.settings.independent:
        return judged
    if theory.rule is None or not theory.rule.linear:
        detail = "The theory assumes independent inputs z, and weights that wander only a little."
        return replace(judged, detail=detail)
    return replace(judged, detail=f"The theory assumes independent inputs z, but {_SHARED}.")


def _steps(count: float | None) -> str:
    if count is None:
        return NOTHING
    return f"{number(count)} steps"


def _theory_label(theory: Theory) -> str:
    if theory.falls_for_ever:
        return "Theory (approximate)"
    return "Floor (exact theory)" if theory.settings.theory_is_exact() else "Floor (approx. theory)"


def report(theory: Theory, measured: Measurement, is_ready: bool) -> Report:
    s = theory.settings
    shown = measured.steady or measured.now
    is_wild = (shown.stderr or 0) > shown.mean / 2
    label = "Mean excess" if is_wild else "Measured floor"
    if measured.steady is None or theory.falls_for_ever:
        label = "Excess now"
    readouts = [
        Readout(
            label,
            number(shown.mean, 2) if is_wild else plus_minus(shown),
            help="The excess cost, as a mean over the runs, with its standard error.",
            name="measured",
        ),
        Readout(
            _theory_label(theory),
            number(theory.level(measured.step)),
            "theory",
            "The independence theory: the excess if every input vector were drawn afresh.",
            name="theory",
        ),
        Readout(
            "Eigenvalue spread",
            number(theory.spread),
            "ink",
            "The largest eigenvalue of the inputs' covariance over the smallest.",
            name="spread",
        ),
    ]
    if theory.slowest is None:
        help = "The desired signal's power over the error's, in the first run's last quarter."
        text = in_decibels(measured.reduction)
        readouts.append(Readout("Reduction", text, "measured", help, name="reduction"))
    else:
        help = "The steps in which the slowest direction's error falls by a factor of 2.7."
        text = _steps(theory.slowest)
        readouts.append(Readout("Slowest direction", text, "theory", help, name="slowest"))
    limits = {}
    if theory.limit is not None and not s.leakage:
        limits["step_size"] = Limit(theory.limit, f"limit if independent: {number(theory.limit)}")
    judged = verdict(theory, measured) if is_ready else LOADING
    return Report(equation(s), tuple(readouts), judged, limits)


def _assumptions(theory: Theory) -> tuple[Assumption, ...]:
    s = theory.settings
    found = [
        Assumption("Each input vector $z$ is independent of those before it.", s.independent),
        Assumption("There is no leakage.", not s.leakage),
    ]
    if theory.limit is not None:
        below = f"The step size is below the limit of {number(theory.limit)}."
        found.append(Assumption(below, s.step_size < theory.limit))
    return tuple(found)


def _explain_theory(theory: Theory, step: int) -> Explanation:
    s = theory.settings
    value = theory.level(step)
    variance = f"{latex_number(s.noise_std)}^2"
    numbers = latex_number(value) if value else ""
    if s.rule == "lms":
        formula = (
            r"\text{floor} = \frac{\sigma^2 S}{1 - S}, \quad "
            r"S = \sum_i \frac{\eta\lambda_i}{1 - 2\eta\lambda_i}"
        )
        share = latex_number(feedback_and_lag(theory.model, s.step_size)[0], 6) if value else ""
        numbers = rf"\frac{{{variance} \times {share}}}{{1 - {share}}}"
        method = (
            r"The $\lambda_i$ are the eigenvalues of $\Sigma_z$. A share $S$ of the error's "
            r"variance comes back as excess, and that variance is $\sigma^2$ plus the excess."
        )
    elif s.rule == "rls" and s.forgetting == 1:
        formula = r"\frac{\sigma^2 L}{n}"
        numbers = rf"\frac{{{variance} \times {s.taps}}}{{{step}}}"
        method = "RLS gives the batch fit to all $n$ samples, and each weight costs $\\sigma^2/n$."
    elif s.rule == "rls":
        formula = r"\sigma^2 L\,\frac{1 - \lambda}{1 + \lambda}"
        kept = latex_number(s.forgetting, 12)
        numbers = rf"{variance} \times {s.taps} \times \frac{{1 - {kept}}}{{1 + {kept}}}"
        method = r"Forgetting leaves a batch fit to about $(1 + \lambda)/(1 - \lambda)$ samples."
    else:
        formula = r"\text{the excess at which a step removes as much as it adds}"
        method = "The rule's mean pull and its variance are integrals, which are found numerically."
    derivation = (
        method,
        r"The derivation needs $z$ to be independent of $\theta$. In a delay line it is not, "
        r"since $\theta$ has just learnt from nearly the same samples. That matters little at "
        "small steps, and the theory is wrong about which steps are stable.",
        *([theory.reason] if theory.reason else []),
    )
    title = "The independence theory"
    return Explanation(
        title, formula, numbers if value else "", value, derivation, _assumptions(theory)
    )


def _explain_slowest(theory: Theory, smallest: float) -> Explanation:
    s = theory.settings
    formula = r"\frac{1}{2\eta\,\lambda_{\min}}"
    numbers = rf"\frac{{1}}{{2 \times {latex_number(s.step_size)} \times {latex_number(smallest)}}}"
    method = (
        r"Along an eigenvector of $\Sigma_z$, each step leaves $1 - 2\eta\lambda$ of the mean "
        "error. The smallest eigenvalue therefore sets the time that learning takes."
    )
    if s.rule == "nlms":
        assert theory.slowest is not None
        formula = r"\frac{1}{\eta\,p_{\min}}, \quad p_i = E\,\frac{z_i^2}{0.1 + z^\top z}"
        pull = latex_number(1 / (s.step_size * theory.slowest))
        numbers = rf"\frac{{1}}{{{latex_number(s.step_size)} \times {pull}}}"
        method = r"Along eigenvector $i$ of $\Sigma_z$, a step leaves $1 - \eta p_i$ of the error."
    cure = "A larger step would be quicker, but the largest eigenvalue limits the step."
    title = "The time that the slowest direction takes"
    return Explanation(
        title, formula, numbers, theory.slowest, (method, cure), _assumptions(theory)
    )


def explanations(theory: Theory, measured: Measurement) -> dict[str, Explanation]:
    s = theory.settings
    lam, _ = eigen(s.correlation, s.taps)
    judged = verdict(theory, measured)
    predicted = theory.level(measured.step)
    has_settled = theory.settled is not None and measured.step >= theory.settled
    conditions = (*_assumptions(theory), Assumption("The transient has died.", has_settled))
    cards = {
        "theory": _explain_theory(theory, measured.step),
        "spread": Explanation(
            "The eigenvalue spread",
            r"\frac{\lambda_{\max}}{\lambda_{\min}}",
            rf"\frac{{{latex_number(lam[-1])}}}{{{latex_number(lam[0])}}}",
            theory.spread,
            (
                r"Entry $(i, j)$ of the inputs' covariance $\Sigma_z$ is $\rho^{|i - j|}$. Its "
                "eigenvalues are roughly the input's power at different frequencies.",
                "LMS learns each frequency at a speed in proportion to its power, so the spread "
                "is how many times slower the slowest is than the quickest. RLS does not mind it.",
            ),
        ),
        VERDICT: explain_verdict(judged, measured.steady, predicted, _KIND, conditions),
    }
    if theory.slowest is None:
        compared = "Before is the desired signal $y$, and after is the error $e$, in the first run."
        cards["reduction"] = explain_reduction("The reduction", measured.reduction, compared)
    else:
        cards["slowest"] = _explain_slowest(theory, float(lam[0]))
    return cards
