"""The best levels for given knots, the error that is left, and the laws that predict it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.shallow import Sawtooth, Shallow
from sgdviz.maths.targets import Curve, Target

MOST_PLACES = 20_000  # at more points than this, sigmoids are interpolated from a fine grid


def pieces(activation: str, units: int) -> int:
    """L steps make L + 1 levels. L ReLUs make L lines, as the first one sits at the left end."""
    return units if activation == "relu" else units + 1


def best_steps(target: Target, d: Array) -> Array:
    """bᵢ = E[w | dᵢ < x < dᵢ₊₁]. A cell that f never visits takes the plain mean of w."""
    q = target.quadrature(d)
    sides = np.searchsorted(d, q.x, side="left"), np.searchsorted(d, q.x, side="right")

    def by_cell(values: Array) -> Array:
        """A point right on a knot counts on both sides of it."""
        return np.sum([np.bincount(cell, values, len(d) + 1) for cell in sides], axis=0)

    # Summing w itself would lose its changes beside a large constant.
    w = q.w - target.mean
    levels = target(np.clip(np.append(target.low, d), target.low, target.high)) - target.mean
    for weights in (q.plain, q.mass):
        total = by_cell(weights)
        np.divide(by_cell(weights * w), total, out=levels, where=total > 1e-250)
    return levels + target.mean


@dataclass(frozen=True, eq=False)
class BrokenLine:
    levels: Array  # its heights at the knots and at the right end
    cost: float  # the MSE, with the floor under f
    gradient: Array  # of that cost, in every knot but the first


def best_line(target: Target, d: Array) -> BrokenLine:
    """Least squares. A share t of the way along piece j, y = (1 − t) bⱼ + t bⱼ₊₁."""
    q = target.quadrature(d)
    L = len(d)
    mass = q.mass + target.floor * q.plain
    w = q.w - target.mean
    widths = np.diff(d, append=target.high)
    j = np.maximum(np.searchsorted(d, q.x, side="right") - 1, 0)
    t = np.maximum(q.x - d[j], 0) / widths[j]

    def by_piece(values: Array) -> Array:
        return np.bincount(j, mass * values, L)

    def by_level(from_right: Array, from_left: Array) -> Array:
        return np.append(by_piece(from_right), 0) + np.append(0, by_piece(from_left))

    own = np.sqrt(by_level((1 - t) ** 2, t**2)) + 1e-150
    shared = by_piece(t * (1 - t)) / (own[:-1] * own[1:])
    gram = np.eye(L + 1) + np.diag(shared, 1) + np.diag(shared, -1)
    b = np.linalg.solve(gram, by_level((1 - t) * w, t * w) / own) / own

    # Moving a knot drags the two lines that meet there. The best b follows at no first-order cost.
    residual = w - (1 - t) * b[j] - t * b[j + 1]
    slopes = np.diff(b) / widths
    pull = (slopes * by_piece(residual * t))[:-1] + (slopes * by_piece(residual * (1 - t)))[1:]
    return BrokenLine(b + target.mean, float(mass @ residual**2), 2 * pull)


def best_levels(target: Target, activation: str, d: Array) -> Array:
    """Sigmoids take the levels of the steps that they tend to."""
    return best_line(target, d).levels if activation == "relu" else best_steps(target, d)


def best_sawtooth(target: Target, d: Array) -> Sawtooth:
    """Each tooth starts from 0, so all that it can choose is its slope."""
    q = target.quadrature(d)
    j = np.maximum(np.searchsorted(d, q.x, side="right") - 1, 0)
    mass = q.mass + target.floor * q.plain
    ramp = np.maximum(q.x - d[j], 0)
    along = np.bincount(j, mass * ramp * q.w, len(d))
    size = np.bincount(j, mass * ramp * ramp, len(d))
    return Sawtooth(d, along / (size + 1e-300))


def sawtooth_limit(target: Target) -> float:
    """A ramp from 0 captures only ¾ of a constant's mean square, so ¼ ∫ w² f is always left."""
    return (target.variance + target.mean**2) / 4


def outline(y: Shallow | Sawtooth, low: float, high: float, tiny: float, points: int) -> Array:
    """Places so close that straight lines between them follow y."""
    bends = y.bends(detail=4).ravel()
    if len(bends) > len(y.knots):
        # Sigmoids overlap: one place in each cell of a grid that resolves the sharpest is enough.
        cell = np.diff(y.bends(detail=4)).min() / 2
        bends = np.unique((bends / cell).round()) * cell
    x = np.concatenate([np.linspace(low, high, points), y.knots - tiny, y.knots + tiny, bends])
    return np.unique(np.clip(x, low, high))


@dataclass(frozen=True)
class Errors:
    mse: float
    worst: float


@lru_cache(maxsize=16)
def errors(target: Target, y: Shallow | Sawtooth) -> Errors:
    """∫ (w − y)² f, and the largest |w − y| on the whole domain."""

    def output(x: Array) -> Array:
        """Between its knots a network of steps or ReLUs is straight, which saves much work."""
        straight = y.bends().shape[1] == 1
        if isinstance(y, Sawtooth) or (len(y.knots) < 30 if straight else len(x) <= MOST_PLACES):
            return y(x)
        places = outline(y, target.low, target.high, target.hair, 2 if straight else 4096)
        return np.interp(x, places, y(places))

    bends = y.bends()
    wide = np.ptp(bends, axis=1) > target.width / 4  # the target's own cells resolve these
    breaks = np.append(bends[~wide], y.knots)
    q = target.quadrature(breaks)
    x, w = target.probes(breaks)
    return Errors(float(q.mass @ (q.w - output(q.x)) ** 2), float(np.abs(w - output(x)).max()))


def roughness(target: Curve, order: int, cells: int) -> Array:
    """f w′² (order 1) or f w″² (order 2) in each cell of an even grid, with x scaled to [0, 1]."""
    x = np.linspace(target.low, target.high, cells + 1)
    derivative = np.diff(target(x), order) * cells**order
    if order == 2:
        derivative = np.append(derivative, derivative[-1])
    return target.density((x[:-1] + x[1:]) / 2) * target.width * derivative**2


@lru_cache(maxsize=32)
def roughness_integral(target: Target, activation: str, even: bool) -> float | None:
    """The numerator in `predicted_mse`, or None if it does not settle as the grid is refined."""
    order = 2 if activation == "relu" else 1
    if not isinstance(target, Curve) or len(target.features.jumps):
        return None
    if order == 2 and len(target.features.corners):
        return None
    cells = 8192
    # Beside a large constant, the differences on a fine grid are mostly rounding error.
    while cells > 64 and target.rounding * cells**order > np.sqrt(target.variance):
        cells //= 2
    power = 1 if even else 2 * order + 1
    coarse = np.mean(roughness(target, order, cells // 4) ** (1 / power)) ** power
    fine = np.mean(roughness(target, order, cells) ** (1 / power)) ** power
    return float(fine) if fine > 0 and abs(coarse / fine - 1) < 0.02 else None


def predicted_mse(target: Target, activation: str, even: bool, units: int) -> float | None:
    """The limit for P pieces, or None if w is not smooth enough to have one.

    A piece of width h leaves w′² h²/12 under a step and w″² h⁴/720 under a line. So

                even knots                     optimal knots
        steps   ∫ f w′² · width² / (12 P²)     (∫ (f w′²)^⅓)³ / (12 P²)
        ReLUs   ∫ f w″² · width⁴ / (720 P⁴)    (∫ (f w″²)^⅕)⁵ / (720 P⁴)
    """
    integral = roughness_integral(target, activation, even)
    if integral is None:
        return None
    P = pieces(activation, units)
    return integral / (720 * P**4) if activation == "relu" else integral / (12 * P**2)
