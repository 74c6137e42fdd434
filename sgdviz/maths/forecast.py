"""How the cloud of runs moves: its mean and second moments, any number of steps ahead.

With u = θ − θ* along R's eigenvectors, m = E[u] and K = E[uuᵀ]. For LMS, with μ = 2η, exactly

    m ← (I − μR)m
    K ← K − μ(RK + KR) + μ²[(1 + 1/b)RKR + (tr RK + σ²)R/b] + qI

and for another ψ, approximately, with a = E[ψ′(e)] and c = E[ψ(e)²],

    m ← (I − ηaR)m
    K ← K − ηa(RK + KR) + η²[(1 − 1/b)a²RKR + cR/b] + qI

Both are linear while a and c stay fixed, so many steps can be taken at once. Normalised LMS is
exact too, with other coefficients, and so is momentum, once the moments of v are carried along.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.maths.arrays import Array, distinct
from sgdviz.maths.gains import blur_scale, gains, gains_near
from sgdviz.maths.linear import Model, floor
from sgdviz.maths.rules import LMS, Rule, Shifted

SETTLED = 1e-3  # the share of the floor that may be left of the transient
HORIZON, MOST_STRETCHES = 10**9, 600
# Where the gains change quickly with ζ, long stretches go up and down near the floor for ever.
_MOST_REVERSALS = 3  # after so many, the forecast is held at the floor

Number = Array | float


@dataclass(frozen=True)
class Motion:
    """The heavy ball's v. These are about the means, so moving the cloud leaves them alone."""

    mean: Array
    variance: Array
    with_u: Array  # cov(uᵢ, vᵢ)
    cross: Array  # the covariances of u₁v₂, v₁u₂ and v₁v₂


@dataclass(frozen=True)
class Moments:
    """The last axis is the weights; any before it is time."""

    mean: Array  # m
    square: Array  # the diagonal of K
    cross: Array  # K₁₂, the one other entry that a picture of the plane needs; last axis 1
    motion: Motion | None = None  # None is at rest

    @staticmethod
    def at_point(u: Array) -> "Moments":
        return Moments(u, u * u, _pair(u))

    @staticmethod
    def of_runs(u: Array, v: Array) -> "Moments":
        """Those of a cloud (weights, runs) as it stands."""
        du, dv = u.T - u.mean(axis=1), v.T - v.mean(axis=1)
        cross = np.hstack([_pair(du, dv), _pair(dv, du), _pair(dv)])
        motion = Motion(*(x.mean(axis=0) for x in (v.T, dv * dv, du * dv, cross)))
        return Moments(u.mean(axis=1), (u * u).mean(axis=1), _pair(u.T).mean(axis=0), motion)

    def shifted(self, by: Array) -> "Moments":
        """The same cloud, moved."""
        m = self.mean + by
        cross = self.cross - _pair(self.mean) + _pair(m)
        return Moments(m, self.square - self.mean**2 + m**2, cross, self.motion)

    def variance(self) -> Array:
        return np.maximum(self.square - self.mean**2, 0)

    def covariance(self) -> Array:
        """Between the first two weights."""
        return (self.cross - _pair(self.mean))[..., 0]


def _pair(x: Array, y: Array | None = None) -> Array:
    """x₁y₂, or x₁x₂."""
    return x[..., :1] * (x if y is None else y)[..., 1:2] if x.shape[-1] > 1 else 0 * x


def _repeat(x: Array, factor: Array, source: Array, n: Number) -> Array:
    """x ← factor · x + source, n times."""
    power = factor**n
    total = np.where(factor == 1, n, (1 - power) / np.where(factor == 1, 1, 1 - factor))
    return power * x + total * source


class Forecast(ABC):
    lam: Array
    floor: float | None = None  # where the excess must end, if that is known

    @abstractmethod
    def after(self, steps: Array | int) -> Moments: ...

    def excess(self, steps: Array | int) -> Array:
        """ζ = tr RK."""
        return self.after(steps).square @ self.lam

    def settling_time(self, share: float = SETTLED) -> int | None:
        """The steps until what is left of the transient, in every direction, is negligible."""
        steps = distinct(np.geomspace(1, HORIZON, 700).astype(int)) - 1
        with np.errstate(all="ignore"):
            square = self.after(steps).square
            settled = np.abs(square - square[-1]) @ self.lam <= share * (square[-1] @ self.lam)
        if not (settled[-30:].all() and square[-1] @ self.lam > 0):
            return None
        if self.floor and not self.floor / 1.25 < square[-1] @ self.lam < self.floor * 1.25:
            return None  # it only looks settled, because it moves too slowly to be seen
        return int(steps[np.flatnonzero(~settled).max(initial=-1) + 1])


class ExactForecast(Forecast):
    """LMS, plain or normalised."""

    def __init__(self, model: Model, eta: float, start: Moments, rule: Rule = LMS) -> None:
        known = model.response(rule)
        share = eta**2 / model.batch
        self.lam = model.lam
        self.start = start
        self.g = eta * known.pull
        self.cross_factor = _pair(1 - self.g) + share * known.cross()
        # The diagonal of K obeys k ← Fk + source, and F is symmetric.
        transition = np.diag((1 - self.g) ** 2) + share * known.scatter
        self.factors, self.modes = np.linalg.eigh(transition)
        self.source = share * model.noise_std**2 * known.kick + model.drift

    def after(self, steps: Array | int) -> Moments:
        n, start, modes = np.asarray(steps, float)[..., None], self.start, self.modes
        with np.errstate(over="ignore", invalid="ignore"):
            square = _repeat(start.square @ modes, self.factors, self.source @ modes, n) @ modes.T
            mean = start.mean * (1 - self.g) ** n
            return Moments(
                mean, np.where(n == 0, start.square, square), start.cross * self.cross_factor**n
            )


def _iterate(matrix: Array, x: Array, steps: Array | int) -> Array:
    """x ← matrix @ x, for each number of steps, by repeated squaring."""
    left = np.array(steps, np.int64, ndmin=1)
    rows = np.tile(x, (len(left), 1))
    while left.any():
        odd = left % 2 == 1
        rows[odd] = rows[odd] @ matrix.T
        matrix, left = matrix @ matrix, left // 2
    return rows.reshape(*np.shape(steps), len(x))


class MomentumForecast(Forecast):
    """Exact for v ← βv − pull · u + ξ and u ← u + ηv, where ξ is the sample's departure from its
    mean. Each weight's pair (u, v) moves by a 2×2 matrix, and ξ adds to its second moments."""

    def __init__(self, model: Model, rule: Rule, eta: float, start: Moments) -> None:
        self.lam = model.lam
        known = model.response(rule)
        beta = rule.momentum
        count = len(self.lam)
        push = np.array([eta, 1.0])  # where ξ lands in (u, v)
        moves = [np.array([[1 - eta * a, eta * beta], [-a, beta]]) for a in known.pull]
        lands = np.kron(push, push) / model.batch

        self.first = np.zeros((2 * count, 2 * count))  # acts on (uᵢ, vᵢ) for each i
        self.second = np.zeros((4 * count + 1,) * 2)  # on (uu, uv, vu, vv) for each i, and then 1
        for i, move in enumerate(moves):
            own = slice(4 * i, 4 * i + 4)
            self.first[2 * i : 2 * i + 2, 2 * i : 2 * i + 2] = move
            self.second[own, own] = np.kron(move, move)
            self.second[own, :-1:4] += np.outer(lands, known.scatter[i])
            self.second[own, -1] = lands * model.noise_std**2 * known.kick[i]
        self.second[:-1:4, -1] += model.drift
        self.second[-1, -1] = 1
        self.between = np.kron(moves[0], moves[:2][-1])  # on (u₁u₂, u₁v₂, v₁u₂, v₁v₂)
        self.between[:, 0] += lands * known.cross()

        m, rest = start.mean, np.zeros(count)
        ball = start.motion or Motion(rest, rest, rest, np.zeros(3))
        uv, vv = ball.with_u + m * ball.mean, ball.variance + ball.mean**2
        self.starts = (
            np.column_stack([m, ball.mean]).ravel(),
            np.append(np.column_stack([start.square, uv, uv, vv]), 1),
            np.append(start.cross, ball.cross + self._cross_of_means(m, ball.mean)),
        )

    @staticmethod
    def _cross_of_means(u: Array, v: Array) -> Array:
        return np.concatenate([_pair(u, v), _pair(v, u), _pair(v)], axis=-1)

    def after(self, steps: Array | int) -> Moments:
        with np.errstate(over="ignore", invalid="ignore"):
            first, second, between = (
                _iterate(matrix, x, steps)
                for matrix, x in zip(
                    (self.first, self.second, self.between), self.starts, strict=True
                )
            )
            u, v = first[..., ::2], first[..., 1::2]
            uu, uv, _, vv = (second[..., k:-1:4] for k in range(4))
            cross = between[..., 1:] - self._cross_of_means(u, v)
            return Moments(u, uu, between[..., :1], Motion(v, vv - v * v, uv - u * v, cross))


class ApproximateForecast(Forecast):
    """Holds a and c at their midway values over stretches in which they move by a few percent."""

    def __init__(self, model: Model, rule: Rule, eta: float, start: Moments) -> None:
        self.lam = model.lam
        self.model = model
        self.eta = eta
        self._held: tuple[int, Array] | None = None  # from this step, these squares
        level = floor(model, rule, eta).value or 0.0
        earlier = float(start.square @ self.lam)
        direction = 0.0
        reversals = 0
        sigma = model.noise_std
        stretches: list[tuple[object, ...]] = []
        step, length, now = 0, 1, start
        with np.errstate(all="ignore"):
            a, c = gains_near(rule.psi, model.noise, sigma, float(now.square @ self.lam))
            while step < HORIZON and len(stretches) < MOST_STRETCHES:
                excess = float(now.square @ self.lam)
                if not 0 <= excess < 1e100:
                    break
                if abs(excess - earlier) > SETTLED * level:
                    reversals += int(direction * (excess - earlier) < 0)
                    direction = np.sign(excess - earlier)
                earlier = excess
                if reversals >= _MOST_REVERSALS and level / 2 < excess < 2 * level:
                    a, c = gains_near(rule.psi, model.noise, sigma, level)
                    source, loss = self._source_and_loss(a, c)
                    self._held = (step, source / loss)
                    break
                allowed = 0.08 * blur_scale(sigma, excess) * blur_scale(sigma / 16, excess)
                while True:
                    trial = self._square(now.square, a, c, length)
                    change = np.abs(trial - now.square) @ self.lam
                    if length == 1 or change <= allowed:
                        break
                    length //= 2
                # The gains act at the first `length` of the stretch's `length` + 1 points.
                midway = excess + (float(trial @ self.lam) - excess) * (1 - 1 / length) / 2
                if not 0 <= midway < 1e100:
                    break
                a, c = gains_near(rule.psi, model.noise, sigma, midway)
                stretches.append((step, now.mean, now.square, now.cross, [a], [c]))
                step, now = step + length, self._leap(now, a, c, length)
                length *= 2 if change <= allowed / 2 else 1
        stretches.append((step, now.mean, now.square, now.cross, [np.nan], [np.nan]))
        self.stretches = [np.array(column) for column in zip(*stretches, strict=True)]

    def _source_and_loss(self, a: Number, c: Number) -> tuple[Array, Array]:
        """What one step adds to each E[uᵢ²], and the share of it that the step takes away."""
        g, b = self.eta * a * self.lam, self.model.batch
        return self.eta**2 * c / b * self.lam + self.model.drift, g * (2 - (1 - 1 / b) * g)

    def _square(self, square: Array, a: Number, c: Number, n: Number) -> Array:
        source, loss = self._source_and_loss(a, c)
        return _repeat(square, 1 - loss, source, n)

    def _leap(self, now: Moments, a: Number, c: Number, n: Number) -> Moments:
        g = self.eta * a * self.lam
        cross = _pair(1 - g) - _pair(g) / self.model.batch
        return Moments(
            now.mean * (1 - g) ** n, self._square(now.square, a, c, n), now.cross * cross**n
        )

    def after(self, steps: Array | int) -> Moments:
        which = np.searchsorted(self.stretches[0], steps, side="right") - 1
        first, mean, square, cross, a, c = (column[which] for column in self.stretches)
        with np.errstate(all="ignore"):
            moments = self._leap(Moments(mean, square, cross), a, c, (steps - first)[..., None])
        if self._held is None:
            return moments
        is_held = np.asarray(steps)[..., None] >= self._held[0]
        return Moments(
            np.where(is_held, 0.0, moments.mean),
            np.where(is_held, self._held[1], moments.square),
            np.where(is_held, 0.0, moments.cross),
        )


def forecast(model: Model, rule: Rule, eta: float, start: Moments) -> Forecast | None:
    """The best forecast for this rule. The approximate one is trusted only if it has a floor."""
    level = floor(model, rule, eta).value
    made: Forecast
    if rule.linear and rule.momentum:
        made = MomentumForecast(model, rule, eta, start)
    elif rule.linear:
        made = ExactForecast(model, eta, start, rule)
    elif level:
        made = ApproximateForecast(model, rule, eta, start)
    else:
        return None
    made.floor = level
    return made


def after_outlier(model: Model, rule: Rule, eta: float, now: Moments, size: float) -> Moments:
    """One step on, if `size` is added to the y of one sample in that step's batch.

    The input is as likely to be z as −z, so the outlier widens the cloud and does not shift it.
    An intercept does shift: its mean square allows for that, but its mean does not.
    """
    b = model.batch
    if rule.linear:
        noisier = replace(model, noise_std=float(np.sqrt(model.noise_std**2 + size**2 / b)))
        ahead = forecast(noisier, rule, eta, now)
        assert ahead is not None
        return ahead.after(1)
    excess = float(now.square @ model.lam)
    a, c = gains(rule.psi, model.noise, model.noise_std, excess)
    a_outlier, c_outlier = gains(Shifted(rule.psi, -size), model.noise, model.noise_std, excess)
    g = eta * model.lam * (a + (a_outlier - a) / b)
    source = eta**2 * model.lam * (c + (c_outlier - c) / b) / b + model.drift
    square = now.square * (1 - g * (2 - (1 - 1 / b) * g)) + source
    return Moments(now.mean * (1 - g), square, now.cross * (_pair(1 - g) - _pair(g) / b))


class JoinedForecast(Forecast):
    """One forecast up to a step, and from there another. It leaves out a heavy ball's motion
    unless it is asked for one step alone."""

    def __init__(self, before: Forecast, step: int, later: Forecast) -> None:
        self.lam = before.lam
        self.floor = later.floor
        earlier = before.parts if isinstance(before, JoinedForecast) else [(0, before)]
        self.parts: list[tuple[int, Forecast]] = [*earlier, (step, later)]

    def after(self, steps: Array | int) -> Moments:
        which = np.searchsorted([first for first, _ in self.parts], steps, side="right") - 1
        if np.ndim(steps) == 0:
            first, part = self.parts[int(which)]
            return part.after(steps - first)
        joined = Moments.at_point(np.zeros((np.size(steps), len(self.lam))))
        for index in np.unique(which):
            first, part = self.parts[index]
            rows = which == index
            moments = part.after(np.asarray(steps)[rows] - first)
            joined.mean[rows] = moments.mean
            joined.square[rows] = moments.square
            joined.cross[rows] = moments.cross
        return joined
