"""The roots tab's equation card and readouts."""

import numpy as np

from sgdviz.engine.report import Readout, number, percent, plus_minus
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_finding import batch_update
from sgdviz.maths.statistics import Estimate
from sgdviz.problems.typed import vector
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.solvers import Batch, Online

_H = {
    "mean": r"H = x - \theta",
    "quantile": r"H = p - 1[x \leq \theta]",
    "spiral": r"H = x - A\theta",
    "logistic": r"H = (y - \sigma(\theta_1 + \theta_2 z))\,(1, z)",
    "custom": r"G(\theta) = E[H(x, \theta)] = 0",
}
_RULES = (
    r"\text{batch:}\; \theta \leftarrow \theta + \eta\, Q\, \text{Ĝ}(\theta)",
    r"\text{online:}\; \theta \leftarrow \theta + \varepsilon\, Q\, H(x, \theta)",
)
_AVERAGED = "over runs and over the steps since the start was forgotten, ± its standard error."


def equation(s: RootsSettings) -> str:
    return "\n".join([_H[s.problem], *_RULES])


def working(step: int, batch: Batch, online: Online) -> str:
    """The first run of each method, through the step just taken."""
    problem, Q = online.outlook.problem, online.outlook.Q
    if not step or Q is None:
        return ""
    x = online.stream.at(step - 1)[:, 0]
    H = problem.H(x, online.before)
    fixed = f"at rest at θ = {vector(batch.theta[:, 0])}"
    if batch.latest and batch.latest[0] == step - 1:
        _, before, G = batch.latest
        samples = batch.batches.finish()[:, 0]
        after = batch_update(problem.H, samples, before, batch.eta, Q)
        fixed = f"the same {batch.n:,} samples give Ĝ = {vector(G)}, "
        fixed += f"so θ goes from {vector(before)} to {vector(after)}"
    return (
        f"Batch: {fixed}.\nOnline: the new sample x = {vector(x)} gives H = {vector(H)}, "
        f"so θ goes from {vector(online.before)} to {vector(online.theta[:, 0])}."
    )


def readouts(s: RootsSettings, batch: Batch, online: Online) -> tuple[Readout, ...]:
    return (_costs if s.plots == "cost" else _variances)(s, batch, online)


def _variances(s: RootsSettings, batch: Batch, online: Online) -> tuple[Readout, ...]:
    def total(law: Array | None) -> str:
        return number(None if law is None else float(np.trace(law)))

    outlook = online.outlook
    summed = " It is summed over both unknowns." * (len(s.start) > 1)
    fixed, live, exact = batch.spread(), online.spread(), outlook.exact(s.step_size)
    shown = (
        Readout(
            "Batch variance × n",
            plus_minus(fixed.total() if fixed and batch.has_roots else None),
            "second",
            f"n times the variance of the batches' roots, ± its standard error.{summed}",
        ),
        Readout(
            f"{outlook.batch_kind.capitalize()} theory",
            total(outlook.sigma),
            "theory",
            f"Σ = J⁻¹SJ⁻ᵀ, for any gain.{summed}",
        ),
        Readout(
            "Online variance/ε",
            plus_minus(live.total() if live else None),
            help=f"The variance of θ divided by ε, {_AVERAGED}{summed}",
        ),
        Readout(
            "Small-step theory",
            total(outlook.online(s.step_size, "small_step")),
            "theory",
            f"C, which solves (QJ)C + C(QJ)ᵀ + QSQᵀ = 0.{summed}",
        ),
        Readout("Exact theory", total(exact), "theory", "For a linear H, at this very ε."),
    )
    return shown[: 4 if exact is None else 5]


def _give_or_take(estimate: Estimate | None) -> str:
    """Costs are small, so their standard error is shorter as a percentage."""
    if not (estimate and estimate.stderr and estimate.mean):
        return plus_minus(estimate)
    share = estimate.stderr / abs(estimate.mean)
    return f"{number(estimate.mean)} ± {percent(share, 0 if share >= 0.0095 else 1)}"


def _costs(s: RootsSettings, batch: Batch, online: Online) -> tuple[Readout, ...]:
    outlook = online.outlook
    name, meaning, law = (
        ("excess", "g(θ) − g(θ*)", "½ tr(∇²g · covariance)")
        if outlook.has_cost
        else ("‖θ − θ*‖²", "‖θ − θ*‖²", "The trace of the covariance")
    )
    return (
        Readout(
            f"Batch {name}",
            _give_or_take(batch.excess() if batch.has_roots else None),
            "second",
            f"The mean of {meaning} at the batches' roots, ± its standard error.",
        ),
        Readout(
            f"{outlook.batch_kind.capitalize()} theory",
            number(outlook.expected_loss(outlook.sigma, 1 / s.samples)),
            "theory",
            f"{law}, with covariance Σ/n. It falls like c/n.",
        ),
        Readout(
            f"Online {name}",
            _give_or_take(online.excess()),
            help=f"The mean of {meaning} {_AVERAGED}",
        ),
        Readout(
            f"{outlook.online_kind(s.judge).capitalize()} theory",
            number(outlook.expected_loss(outlook.online(s.step_size, s.judge), s.step_size)),
            "theory",
            f"{law}, with the online covariance.",
        ),
    )
