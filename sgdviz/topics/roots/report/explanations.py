"""The cards that say where each prediction and the verdict come from."""

from dataclasses import replace

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import explain_verdict, number
from sgdviz.maths.arrays import Array
from sgdviz.maths.roots import Root
from sgdviz.topics.roots.report.comparison import compare
from sgdviz.topics.roots.report.verdict import SHORTEST_AVERAGE, verdict, why_not_judged
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.solvers import Batch, Online
from sgdviz.topics.roots.theory import Theory

_SMALL_STEP = 0.15  # of the stability limit; below it εC is within about a sixth of the truth

_TRACE_OF_SIGMA = r"\mathrm{tr}\, \Sigma = \mathrm{tr}(J^{-1} S J^{-\top})"
_TRACE_OF_C = r"\mathrm{tr}\, C = C_{11} + C_{22}"
_BATCH_DERIVATION = (
    r"At $\theta_*$, Ĝ is the mean of $n$ independent values of $H$, so its covariance is $S/n$.",
    r"Near $\theta_*$, Ĝ has about the slope $J$ of $G$, so its root is at "
    r"$\theta_* - J^{-1} \text{Ĝ}(\theta_*)$.",
)
_ONLINE_DERIVATION = (
    r"Near $\theta_*$, a step multiplies the error by $I + \varepsilon QJ$, and adds noise of "
    r"covariance $\varepsilon^2 QSQ^\top$.",
    r"The covariance $\varepsilon C$ is steady when a step takes away as much as it adds.",
)


def explanations(
    s: RootsSettings, step: int, batch: Batch, online: Online
) -> dict[str, Explanation]:
    theory = online.outlook
    of_batch = _batch_law(s, batch)
    small_step = _online_law(s, online, is_exact=False)
    exact = _online_law(s, online, is_exact=True)
    cards = {VERDICT: _verdict(s, step, batch, online)}
    if s.plots != "cost" and s.scale_errors:
        cards["batch_variance_theory"] = of_batch
        cards["online_variance_theory"] = small_step
        if exact.value is not None:
            cards["online_variance_exact"] = exact
    else:
        in_use = exact if theory.online_kind(s.judge) == "exact" else small_step
        law = theory.online(s.step_size, s.judge)
        quantity, convert = ("excess", _as_cost) if s.plots == "cost" else ("error", _as_deviation)
        of_batch = convert(of_batch, theory, theory.sigma, 1 / s.samples, r"\Sigma / n")
        of_online = convert(in_use, theory, law, s.step_size, r"\varepsilon C")
        cards[f"batch_{quantity}_theory"] = of_batch
        cards[f"online_{quantity}_theory"] = of_online
    if theory.limit:
        cards["step_limit"] = _step_limit(theory)
    return cards


def _matrix(values: Array) -> str:
    if values.size == 1:
        return number(float(values[0, 0]))
    return "[" + "; ".join(" ".join(number(entry) for entry in row) for row in values) + "]"


def _slope_and_noise(root: Root | None) -> tuple[str, ...]:
    if root is None:
        return ()
    summed = " The readout adds up the variances of both unknowns." if len(root.J) == 2 else ""
    return (f"Here J = {_matrix(root.J)} and S = {_matrix(root.S)}.{summed}",)


def _sum_of_variances(covariance: Array) -> str:
    return " + ".join(latex_number(variance) for variance in np.diag(covariance))


def _has_law(theory: Theory) -> Assumption:
    text = "G has a root, where its slope J has an inverse and H has a finite variance S."
    return Assumption(text, theory.root is not None)


def _stays_near(method: Batch | Online) -> Assumption:
    has_left = (method.outlook.nearest_stable_root(method.theta) >= 0).any()
    return Assumption("No run is at another root of G.", not has_left)


def _batch_law(s: RootsSettings, batch: Batch) -> Explanation:
    theory = batch.outlook
    root = theory.root
    numbers = ""
    if root and theory.sigma is not None:
        numbers = _sum_of_variances(theory.sigma)
    if root and len(root.J) == 1:
        numbers = rf"\frac{{{latex_number(root.S[0, 0])}}}{{{latex_number(root.J[0, 0])}^2}}"
    reaches_root = s.batch_step < theory.limit and batch.cause is None
    return Explanation(
        "The variance of the batch roots, times n",
        r"\Sigma = S / J^2" if len(s.start) == 1 else _TRACE_OF_SIGMA,
        numbers,
        None if theory.sigma is None else float(np.trace(theory.sigma)),
        _BATCH_DERIVATION + _slope_and_noise(root),
        (
            _has_law(theory),
            Assumption("The iteration reaches the root of each Ĝ.", reaches_root),
            Assumption(
                "n is so large that G is nearly straight across the errors.",
                theory.is_nearly_linear(theory.sigma, 1 / s.samples),
            ),
            _stays_near(batch),
        ),
    )


def _online_law(s: RootsSettings, online: Online, is_exact: bool) -> Explanation:
    theory = online.outlook
    root = theory.root
    law = theory.exact(s.step_size) if is_exact else theory.online(s.step_size, "small_step")
    numbers = "" if law is None else _sum_of_variances(law)
    if root and theory.Q is not None and law is not None and len(law) == 1:
        QJ = latex_number((theory.Q @ root.J)[0, 0], 6)
        added = rf"{latex_number(theory.Q[0, 0])}^2 \times {latex_number(root.S[0, 0])}"
        removed = rf"-2 \times {QJ}"
        if is_exact:
            removed += rf" - {latex_number(s.step_size, 6)} \times {QJ}^2"
        numbers = rf"\frac{{{added}}}{{{removed}}}"
    if is_exact:
        formula = r"QJC + C(QJ)^\top + \varepsilon\, QJC(QJ)^\top + QSQ^\top = 0"
        solved = r"C = \frac{Q^2 S}{-2QJ - \varepsilon (QJ)^2}"
        own = Assumption("H is linear, and its noise does not depend on θ.", law is not None)
    else:
        formula = r"QJC + C(QJ)^\top + QSQ^\top = 0"
        solved = r"C = \frac{Q^2 S}{-2QJ}"
        is_small = s.step_size < _SMALL_STEP * theory.limit
        own = Assumption(
            "ε is far below its limit, and G is nearly straight across the errors.",
            is_small and theory.is_nearly_linear(law, s.step_size),
        )
    stable = "Every eigenvalue of QJ has a negative real part, and ε is below its limit."
    return Explanation(
        "The variance of the online runs, over ε",
        formula + "\n" + (solved if len(s.start) == 1 else _TRACE_OF_C),
        numbers,
        None if law is None else float(np.trace(law)),
        _ONLINE_DERIVATION + _slope_and_noise(root),
        (
            _has_law(theory),
            Assumption(stable, s.step_size < theory.limit),
            own,
            _stays_near(online),
        ),
    )


def _followed_by(card: Explanation, line: str) -> str:
    return card.formula.splitlines()[0] + "\n" + line


def _as_deviation(
    card: Explanation, theory: Theory, law: Array | None, scale: float, covariance: str
) -> Explanation:
    """A card about a scaled variance, carried on to the standard deviation of θ itself."""
    line = r"\text{error} = \sqrt{\mathrm{tr}(" + covariance + ")}"
    card = replace(card, title="The standard deviation of θ", formula=_followed_by(card, line))
    if law is None:
        return card
    numbers = rf"\sqrt{{{latex_number(scale)} \times ({card.numbers})}}"
    return replace(card, numbers=numbers, value=theory.deviation(law, scale))


def _as_cost(
    card: Explanation, theory: Theory, law: Array | None, scale: float, covariance: str
) -> Explanation:
    """A card about a scaled variance, carried on to the mean excess cost."""
    if theory.has_cost:
        title = "The mean excess cost"
        line = r"\text{excess} \approx \frac{1}{2} \mathrm{tr}(\nabla^2 g \; " + covariance + ")"
        step = r"The slope of $g$ is 0 at $\theta_*$, so only its curvature, $-J$, counts."
    else:
        title = "The mean squared distance from θ*"
        line = rf"E \|\theta - \theta_*\|^2 = \mathrm{{tr}}({covariance})"
        step = "This H comes with no cost, so the squared distance stands in for one."
    derivation = (*card.derivation[:2], step, *card.derivation[2:])
    card = replace(card, title=title, formula=_followed_by(card, line), derivation=derivation)
    if law is None:
        return card
    weights = theory.hessian() if theory.has_cost else np.eye(len(law))
    numbers = rf"{latex_number(scale)} \times ({_sum_of_variances(weights @ law)})"
    if len(law) == 1:
        numbers = " \\times ".join(latex_number(x) for x in (weights[0, 0], scale, law[0, 0]))
    if theory.has_cost:
        numbers = rf"\frac{{1}}{{2}} \times {numbers}"
    return replace(card, numbers=numbers, value=theory.expected_loss(law, scale))


def _step_limit(theory: Theory) -> Explanation:
    eigenvalues = theory.eigenvalues
    first = eigenvalues[(-eigenvalues.real / np.abs(eigenvalues) ** 2).argmin()]
    return Explanation(
        "The stability limit of both steps",
        r"\min \frac{-2\, \mathrm{Re}\, \lambda}{|\lambda|^2}",
        rf"\frac{{-2 \times {latex_number(first.real)}}}{{{latex_number(abs(first))}^2}}",
        theory.limit,
        (
            r"Along an eigenvector of $QJ$ with eigenvalue $\lambda$, a step multiplies the error "
            r"by $1 + \varepsilon \lambda$.",
            r"The error shrinks only if $|1 + \varepsilon \lambda| < 1$ for every $\lambda$.",
        ),
        (
            Assumption(
                "H is linear. If not, runs far from θ* can fail at a smaller step.",
                theory.batch_kind == "exact",
            ),
        ),
    )


def _verdict(s: RootsSettings, step: int, batch: Batch, online: Online) -> Explanation:
    """Its numbers are those of the method that fails, or else of the one that is further off."""
    root = online.outlook.root
    said = verdict(s, step, batch, online)
    is_ready = batch.has_roots and batch.cause is None and online.count >= SHORTEST_AVERAGE
    has_error_bar = root is not None and bool(np.isfinite(root.kurtosis).all())
    assumptions = [
        Assumption("The batches are solved, and the online runs have settled.", is_ready),
        Assumption("H has a finite fourth moment, which an error bar needs.", has_error_bar),
    ]
    if why_not_judged(s, step, batch, online):
        return explain_verdict(said, None, None, online.outlook.batch_kind, assumptions)
    methods = dict(zip(("batch", "online"), compare(s, batch, online), strict=True))

    def misfit(name: str) -> tuple[bool, float]:
        method = methods[name]
        return method.outcome()[0] == "no", method.tested().errors_from(method.predicted())

    name = max(methods, key=misfit)
    worse = methods[name]
    card = explain_verdict(said, worse.tested(), worse.predicted(), worse.kind, assumptions)
    return replace(card, title=f"{said.text}: the test of the {name} law")
