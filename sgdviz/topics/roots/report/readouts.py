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
_AVERAGED = "over runs and over the steps since the start was forgotten"


def equation(s: RootsSettings) -> str:
    return "\n".join([_H[s.problem], *_RULES])


def working(step: int, batch: Batch, online: Online) -> str:
    """The first run of each method, through the step just taken."""
    H = online.outlook.problem.H
    Q = online.outlook.Q
    if not step or Q is None:
        return ""
    of_batch = f"at rest at θ = {vector(batch.theta[:, 0])}"
    if batch.latest and batch.latest[0] == step - 1:
        _, before, G = batch.latest
        after = batch_update(H, batch.batches.finish()[:, 0], before, batch.eta, Q)
        of_batch = (
            f"the same {batch.n:,} samples give Ĝ = {vector(G)}, "
            f"so θ goes from {vector(before)} to {vector(after)}"
        )
    x = online.stream.at(step - 1)[:, 0]
    return (
        f"Batch: {of_batch}.\nOnline: the new sample x = {vector(x)} gives "
        f"H = {vector(H(x, online.before))}, "
        f"so θ goes from {vector(online.before)} to {vector(online.theta[:, 0])}."
    )


def readouts(s: RootsSettings, batch: Batch, online: Online) -> tuple[Readout, ...]:
    if s.plots == "cost":
        return _costs(s, batch, online)
    if s.scale_errors:
        return _variances(s, batch, online)
    return _deviations(s, batch, online)


def _predicted(kind: str, value: float | None, help: str, name: str) -> Readout:
    return Readout(f"{kind.capitalize()} theory", number(value), "theory", help, name=name)


def _variances(s: RootsSettings, batch: Batch, online: Online) -> tuple[Readout, ...]:
    def total(law: Array | None) -> float | None:
        return None if law is None else float(np.trace(law))

    theory = online.outlook
    summed = " It is summed over both unknowns." if len(s.start) == 2 else ""
    of_batch = batch.spread() if batch.has_roots else None
    of_online = online.spread()
    shown = [
        Readout(
            "Batch variance × n",
            plus_minus(of_batch.total() if of_batch else None),
            "second",
            f"n times the variance of the batches' roots, ± its standard error.{summed}",
            name="batch_variance",
        ),
        _predicted(
            theory.batch_kind,
            total(theory.sigma),
            f"Σ = J⁻¹SJ⁻ᵀ, for any gain.{summed}",
            "batch_variance_theory",
        ),
        Readout(
            "Online variance/ε",
            plus_minus(of_online.total() if of_online else None),
            help=f"The variance of θ divided by ε, {_AVERAGED}, ± its standard error.{summed}",
            name="online_variance",
        ),
        _predicted(
            "small-step",
            total(theory.online(s.step_size, "small_step")),
            f"C, which solves (QJ)C + C(QJ)ᵀ + QSQᵀ = 0.{summed}",
            "online_variance_theory",
        ),
    ]
    exact = total(theory.exact(s.step_size))
    if exact is not None:
        shown.append(
            _predicted("exact", exact, "For a linear H, at this very ε.", "online_variance_exact")
        )
    return tuple(shown)


def _deviations(s: RootsSettings, batch: Batch, online: Online) -> tuple[Readout, ...]:
    theory = online.outlook
    return (
        Readout(
            "Typical batch error",
            number(batch.deviation() if batch.has_roots else None),
            "second",
            "The standard deviation of the batches' roots.",
            name="batch_error",
        ),
        _predicted(
            theory.batch_kind,
            theory.deviation(theory.sigma, 1 / s.samples),
            "√(tr Σ / n), with Σ = J⁻¹SJ⁻ᵀ.",
            "batch_error_theory",
        ),
        Readout(
            "Typical online error",
            number(online.deviation()),
            help=f"The standard deviation of θ, {_AVERAGED}.",
            name="online_error",
        ),
        _predicted(
            theory.online_kind(s.judge),
            theory.deviation(theory.online(s.step_size, s.judge), s.step_size),
            "√(ε tr C), where C solves the Lyapunov equation.",
            "online_error_theory",
        ),
    )


def _give_or_take(estimate: Estimate | None) -> str:
    """Costs are small, so their standard error is shorter as a percentage."""
    if not (estimate and estimate.stderr and estimate.mean):
        return plus_minus(estimate)
    share = estimate.stderr / abs(estimate.mean)
    return f"{number(estimate.mean)} ± {percent(share, 0 if share >= 0.0095 else 1)}"


def _costs(s: RootsSettings, batch: Batch, online: Online) -> tuple[Readout, ...]:
    theory = online.outlook
    if theory.has_cost:
        name = "excess"
        meaning = "g(θ) − g(θ*)"
        law = "½ tr(∇²g · covariance)"
    else:
        name = meaning = "‖θ − θ*‖²"
        law = "The trace of the covariance"
    return (
        Readout(
            f"Batch {name}",
            _give_or_take(batch.excess() if batch.has_roots else None),
            "second",
            f"The mean of {meaning} at the batches' roots, ± its standard error.",
            name="batch_excess",
        ),
        _predicted(
            theory.batch_kind,
            theory.expected_loss(theory.sigma, 1 / s.samples),
            f"{law}, with covariance Σ/n. It falls like c/n.",
            "batch_excess_theory",
        ),
        Readout(
            f"Online {name}",
            _give_or_take(online.excess()),
            help=f"The mean of {meaning} {_AVERAGED}, ± its standard error.",
            name="online_excess",
        ),
        _predicted(
            theory.online_kind(s.judge),
            theory.expected_loss(theory.online(s.step_size, s.judge), s.step_size),
            f"{law}, with the online covariance.",
            "online_excess_theory",
        ),
    )
