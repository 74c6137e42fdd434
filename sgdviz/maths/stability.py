"""The step sizes at which LMS fails, in four different senses. All are given in η.

From the smallest up: error bars fail (the fourth moment), the floor becomes infinite (the mean
square), and then, in either order, typical runs blow up and the mean diverges.
"""

from functools import lru_cache

import numpy as np

from sgdviz.maths.linear import Model
from sgdviz.maths.rules import LMS, Rule

Eigenvalues = tuple[float, ...]


def mean_limit(eigenvalues: Eigenvalues) -> float:
    """m ← (I − 2ηR)m shrinks while η < 1/λmax."""
    return 1 / max(eigenvalues)


def mean_square_limit(eigenvalues: Eigenvalues, batch: int) -> float:
    return _step_limit(Model(eigenvalues, batch=batch), LMS)


def step_limit(model: Model, rule: Rule) -> float | None:
    """The mean-square limit of any rule that is linear in e. For other rules none is known."""
    shape = Model(model.eigenvalues, batch=model.batch, intercept=model.intercept)
    return _step_limit(shape, rule) if rule.linear else None


@lru_cache(maxsize=256)
def _step_limit(model: Model, rule: Rule) -> float:
    """With P = diag(pull), the floor is finite while 2(1 − β)P − ηM is positive definite, where
    M = P²(1 − β)/(1 + β) + scatter/b. That ends at the largest eigenvalue of P⁻¹M."""
    known = model.response(rule)
    beta = rule.momentum
    growth = np.diag(known.pull**2) * (1 - beta) / (1 + beta) + known.scatter / model.batch
    root = np.sqrt(known.pull)
    largest = np.linalg.eigvalsh(growth / np.outer(root, root))[-1]
    return float(2 * (1 - beta) / largest)


def limit_for_the_mean(model: Model, rule: Rule) -> float:
    """`mean_limit` for any rule that is linear in e."""
    return 2 * (1 + rule.momentum) / float(model.response(rule).pull.max())


def error_bar_limit(model: Model, rule: Rule) -> float:
    """The step size up to which the excess cost's standard error is trusted.

    For LMS it is the fourth-moment limit. A normalised step of 2 or less never lengthens u. For
    momentum it is a cautious third of the mean-square limit: the ratio of the two limits for one
    weight that takes many small multiplicative kicks.
    """
    limit = step_limit(model, rule)
    if limit is None:
        return np.inf
    if rule.normalised:
        return 2.0
    return limit / 3 if rule.momentum else fourth_moment_limit(model.eigenvalues, model.batch)


def error_bars_hold(model: Model, rule: Rule, eta: float) -> bool:
    """Whether η is below `error_bar_limit`. For LMS that is quicker to tell than the limit is."""
    if rule != LMS:
        return eta < error_bar_limit(model, rule)
    if eta >= mean_square_limit(model.eigenvalues, model.batch):
        return False
    return _fourth_moment_gain(model.eigenvalues, model.batch, eta) < 1


@lru_cache(maxsize=256)
def fourth_moment_limit(eigenvalues: Eigenvalues, batch: int) -> float:
    """Past this, the excess cost has infinite variance, so a standard error means nothing."""
    from scipy.optimize import brentq  # slow to import, and not needed for a first frame

    def margin(eta: float) -> float:
        return 1 - min(_fourth_moment_gain(eigenvalues, batch, eta), 2.0)

    high = mean_square_limit(eigenvalues, batch)
    return float(brentq(margin, high / 100, high, xtol=1e-12 * high))


@lru_cache(maxsize=256)
def _fourth_moment_gain(eigenvalues: Eigenvalues, b: int, eta: float) -> float:
    """The fourth moments of LMS stay finite while this is below 1.

    Given u, a sample's term z(zᵀu) is a product of Gaussians, whose cumulants are known. They
    close a linear recursion on Mᵢⱼ = E[uᵢ²uⱼ²]: each entry shrinks by `own`, and is fed through
    x = Mλ. This is the gain of the loop from x back to x.
    """
    lam = np.array(eigenvalues)
    quartic = 3 / b**2 + 6 / b**3
    mu = 2 * eta
    g = mu * lam
    p = 1 - g
    pp, gg, pg = p * p, g * g, p * g
    own = (
        np.outer(pp, pp)
        + (np.outer(pp, gg) + np.outer(gg, pp) + 4 * np.outer(pg, pg)) / b
        - 4 * (np.outer(pg, gg) + np.outer(gg, pg)) / b**2
        + quartic * np.outer(gg, gg)
    )
    if (own >= 1).any():
        return np.inf
    h = mu**2 * (pp / b - 4 * pg / b**2 + (1 / b**2 + 6 / b**3) * gg)
    weight = (1 + 2 * np.eye(len(lam))) / (1 - own)
    reach = weight @ lam**2
    loop = (
        np.diag(h * reach)
        + weight * np.outer(lam, lam * h)
        + quartic * mu**4 / 3 * np.outer(lam * reach, lam)
    )
    return float(np.abs(np.linalg.eigvals(loop)).max())


@lru_cache(maxsize=256)
def typical_limit(eigenvalues: Eigenvalues, batch: int) -> float:
    """Where E[log growth of ‖u‖] turns positive. No formula gives it, so it is simulated.

    The result is good to about 2 %. A whole batch's term is drawn at once, from its law given u.
    """
    lam = np.array(eigenvalues)[:, None, None]
    low = mean_square_limit(eigenvalues, batch)
    etas = low * np.geomspace(1, 4.5, 12)
    rng = np.random.default_rng(0)
    chains, steps, warm_up = max(640 // len(lam), 32), 240, 40
    u = np.ones((len(lam), len(etas), chains))
    growth = np.zeros(len(etas))
    for step in range(steps):
        pull = lam * u
        excess = (pull * u).sum(axis=0)
        chi = rng.chisquare(batch, chains)
        z = np.sqrt(lam) * rng.standard_normal((len(lam), 1, chains))
        across = z - pull * (z * u).sum(axis=0) / excess
        u = u - 2 * etas[:, None] * (chi * pull + np.sqrt(excess * chi) * across) / batch
        size = np.sqrt((u * u).sum(axis=0))
        u /= size
        if step >= warm_up:
            growth += np.log(size).mean(axis=1)
    first = int(np.argmax(np.append(growth[:-1] > 0, True)))
    around = slice(max(first - 1, 0), first + 1)
    return float(np.interp(0, growth[around], etas[around]))
