"""Least squares on a finite training set, and what it costs to reuse one.

As in `linear`, everything is written along the eigenvectors of the inputs' covariance R (Σ_z on the
blackboard), with u = θ − θ*. A training set of n samples has its own cost, which is a different
bowl with a different bottom:

    ĝ(θ) = (1/n) Σ (yᵢ − θᵀzᵢ)² = ĝ(θ̂) + (θ − θ̂)ᵀ R̂ (θ − θ̂),      R̂ = (1/n) Σ zᵢzᵢᵀ

A sample picked at random from the set has ∇ĝ as its mean gradient, and not ∇g. So SGD that reuses
the set follows gradient descent on average, and hovers round θ̂. Its excess has two parts: that of
θ̂, which only more data remove, and that of the hovering, which only a smaller step removes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.forecast import HORIZON
from sgdviz.maths.linear import Model, Prediction, lms_floor
from sgdviz.maths.noise import LAWS

SETTLED = 5e-3  # the share of the floor that may be left of descent's transient


def descent_step(theta: Array, z: Array, y: Array, eta: float) -> Array:
    """One step of gradient descent on the samples z (n, weights) and y (n).

    `SampleCosts.gradient` gives the same gradient for many training sets at once.
    """
    e = y - z @ theta
    H = -2 * e[:, None] * z  # the gradient of each sample's squared error
    return theta - eta * H.mean(axis=0)


def _times(matrices: Array, vectors: Array) -> Array:
    return np.einsum("ijs,js->is", matrices, vectors)


@dataclass(frozen=True)
class SampleCosts:
    """ĝ for many training sets at once. The last axis is the set."""

    curvature: Array  # R̂
    eigenvalues: Array  # of R̂, smallest first
    eigenvectors: Array
    minimiser: Array  # θ̂ − θ*

    @staticmethod
    def of(z: Array, w: Array, start: Array) -> "SampleCosts":
        """From inputs z (sets, n, weights) and noise w (sets, n).

        With fewer samples than weights, ĝ is flat in some directions. Descent never moves along
        those, so θ̂ is then the minimiser nearest to the start.
        """
        n, weights = z.shape[1:]
        curvature = z.mT @ z / n
        values, vectors = np.linalg.eigh(curvature)
        curved = (np.arange(weights) >= weights - n) & (values > 1e-14 * values[:, -1:])
        pull = ((w[:, None] @ z / n) @ vectors)[:, 0]
        along = np.where(curved, pull / np.where(curved, values, 1), start @ vectors)
        minimiser = (vectors @ along[..., None])[..., 0]
        parts = curvature, values * curved, vectors, minimiser
        return SampleCosts(*(np.moveaxis(part, 0, -1).copy() for part in parts))

    @staticmethod
    def joined(pieces: Sequence["SampleCosts"]) -> "SampleCosts":
        """The sets of all the pieces, in order."""
        return SampleCosts(
            np.concatenate([piece.curvature for piece in pieces], axis=-1),
            np.concatenate([piece.eigenvalues for piece in pieces], axis=-1),
            np.concatenate([piece.eigenvectors for piece in pieces], axis=-1),
            np.concatenate([piece.minimiser for piece in pieces], axis=-1),
        )

    def gradient(self, u: Array) -> Array:
        """∇ĝ = 2R̂(θ − θ̂). Taken sample by sample, it costs n gradient evaluations."""
        return 2 * _times(self.curvature, u - self.minimiser)

    def step_limit(self) -> float:
        """Descent converges on every set while η is below this."""
        return float(1 / self.eigenvalues.max())

    def settling_time(self, u: Array, eta: float, lam: Array) -> int | None:
        """The steps that descent needs from u, until its mean excess is as good as that of θ̂."""
        if eta >= self.step_limit():
            return None
        gap = _times(self.eigenvectors.swapaxes(0, 1), u - self.minimiser)
        shrink = 1 - 2 * eta * self.eigenvalues
        floor = (lam @ self.minimiser**2).mean()

        def settled(steps: int) -> bool:
            left = _times(self.eigenvectors, gap * shrink**steps)
            cross = 2 * (lam @ (left * self.minimiser)).mean()
            return bool((lam @ left**2).mean() + abs(cross) <= SETTLED * floor)

        low, high = 1.0, float(HORIZON)
        if not (floor > 0 and settled(HORIZON)):
            return None
        for _ in range(10):  # halving the range of the logarithm ten times leaves 2 %
            middle = (low * high) ** 0.5
            if settled(round(middle)):
                high = middle
            else:
                low = middle
        return round(high)


def lms_step(u: Array, z: Array, w: Array, eta: float) -> Array:
    """θ ← θ + 2ηez, on one sample for each run. u and z are (weights, runs)."""
    return u + (2 * eta * (w - np.einsum("lr,lr->r", z, u))) * z


def batch_constant(model: Model) -> float:
    """The c of the lecture's law c/n."""
    return model.noise_std**2 * len(model.eigenvalues)


def batch_floor(model: Model, n: int) -> Prediction:
    """The mean excess of θ̂ over training sets: σ²L/(n − L − 1), under any noise law.

    Given the inputs, θ̂ has covariance σ²(nR̂)⁻¹. For Gaussian inputs nR̂ is a Wishart matrix, and
    the mean of its inverse is R⁻¹/(n − L − 1).
    """
    weights = len(model.eigenvalues)
    if n < weights:
        reason = "Fewer samples than weights: many θ fit them perfectly, and the start picks one."
    elif n <= weights + 1:
        reason = "Freak inputs throw the best fit so far, so often, that its mean excess is ∞."
    else:
        return Prediction(batch_constant(model) / (n - weights - 1), "exact")
    return Prediction(None, reason=reason)


def batch_spread(model: Model, n: int) -> float:
    """The standard deviation of θ̂'s excess X over training sets, exactly. With κ = E[w⁴]/σ⁴,

        E[X²] = σ⁴ L(L + 2) / ((n − L − 1)(n − L − 3)) · (1 + (κ − 3)/(n + 2))

    Under Gaussian noise X is σ²χ²(L)/χ²(n − L + 1), which gives the first factor. Under any other,
    X is still a quadratic form in the n noises, and its axes point every way alike.
    """
    weights = len(model.eigenvalues)
    spare = n - weights - 1
    if spare <= 2:
        return np.inf
    tails = 1 + (LAWS[model.noise].kurtosis - 3) / (n + 2)
    square = weights * (weights + 2) / (spare * (spare - 2)) * tails
    return float(model.noise_std**2 * np.sqrt(square - (weights / spare) ** 2))


def recycled_floor(model: Model, n: int, eta: float) -> Prediction:
    """The sum of the two floors: θ̂ about θ*, and SGD about θ̂.

    The parts add exactly. The approximation is to take the second as that of a fresh stream.
    """
    batch, step = batch_floor(model, n), lms_floor(model, eta)
    if batch.value is None:
        return batch
    if not np.isfinite(step):
        return Prediction(None, reason="At this step size the mean square grows without bound.")
    return Prediction(batch.value + step, "approximate")


def hovering(z: Array, w: Array, costs: SampleCosts) -> Array:
    """C, where ηC is the small-step covariance of SGD about θ̂ on the first set.

    It solves R̂C + CR̂ = 2 · mean(eᵢ²zᵢzᵢᵀ), with eᵢ the errors that θ̂ leaves.
    """
    values = costs.eigenvalues[:, 0]
    vectors = costs.eigenvectors[..., 0]
    gradients = (w[0] - z[0] @ costs.minimiser[:, 0])[:, None] * (z[0] @ vectors)
    pull = np.add.outer(values, values)
    solved = 2 * (gradients.T @ gradients) / len(gradients) / np.where(pull > 0, pull, np.inf)
    return vectors @ solved @ vectors.T


def stream_square(square: Array, lam: Array, noise_std: float, eta: float) -> Array:
    """One exact step of E[uᵢ²] on a fresh stream. Unlike `forecast`, it lets η vary."""
    g = 2 * eta * lam
    return square * (1 - 2 * g * (1 - g)) + g * (2 * eta * (lam @ square + noise_std**2))


def stream_spread(model: Model, eta: float, steps: int) -> float:
    """How much one run's excess on a fresh stream, averaged over so many steps, varies from run to
    run: about its standard deviation, as a share of the floor.

    Each uᵢ² forgets its past at its own rate. A Gaussian uᵢ would give it the variance 2E[uᵢ²]².
    Heavy tails of the noise w add to that, and they strike all the weights at once.
    """
    g = 2 * eta * model.lam
    feedback = float((g / (2 - 2 * g)).sum())  # the excess is itself noise to the next step
    shares = g / (2 - 2 * g) / feedback  # of the floor
    forgotten = -np.log1p(-2 * g * (1 - g))  # the rate, for one step
    memory = np.maximum(steps * forgotten, 1e-4)
    left_by_averaging = 2 * (memory + np.expm1(-memory)) / memory**2
    gaussian = 2 * (shares**2 * left_by_averaging).sum()
    jumps = shares * np.sqrt(left_by_averaging * forgotten / 2)
    tails = max(LAWS[model.noise].kurtosis - 3, 0) * (jumps.sum() ** 2 + 2 * (jumps**2).sum())
    return float(np.sqrt(gaussian + tails) / (1 - feedback))


def decayed(eta: float, halving: float, steps: float) -> float:
    """ηₜ = η/(1 + t/τ), which is η/2 at t = τ. τ = 0 stands for a constant step."""
    return eta / (1 + steps / halving) if halving else eta


def decayed_time(steps: int, halving: float) -> int | None:
    """The t at which Σ ηₜ ≈ ητ ln(1 + t/τ) has covered as much as so many constant steps."""
    if not halving:
        return steps
    if steps > halving * np.log1p(HORIZON / halving):
        return None
    return round(halving * np.expm1(steps / halving))
