"""`maths.network`, `maths.optimisers` and `maths.sparsity` again, as loops for Numba to compile.

Those files are the reference, and the ones to read. Only `compiled` imports this one. Numba's
cache notices changes to this file alone, so every constant from elsewhere arrives as an argument.

A layer's a or δ for n points is a (units, n) block of one flat array. Indices are unsigned, which
spares the test for a negative index that would keep the loops from using vector instructions.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numba import njit, uintp

from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Architecture

ACTIVATIONS = ("sigmoid", "tanh", "relu", "linear")
LOSSES = ("squared", "cross_entropy")
OPTIMISERS = ("sgd", "momentum", "adam")
# Numba would compile a function afresh for each plain integer constant that it is passed.
SIGMOID, TANH, RELU, LINEAR = np.arange(4, dtype=np.uintp)
NEITHER, LEFT, RIGHT = np.arange(3)
SQUARED, CROSS_ENTROPY = range(2)
SGD, MOMENTUM, ADAM = range(3)

BLOCK = 128  # points taken through the network together, few enough to stay in the CPU's cache
SMALL = 500  # weights, below which a single point is quicker without BLAS
ONE = np.uintp(1)
_TANHS = np.tanh(np.arange(-1280, 1281) / 64)  # from −20 to 20

# Rounding may differ from NumPy's, but NaN and infinity keep their meaning, as divergence needs.
OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINE = {"forceinline": True, "no_cpython_wrapper": True, "_nrt": False, **OPTIONS}
inlined = njit(fastmath={"contract"}, **INLINE)
summing = njit(fastmath={"contract", "reassoc"}, **INLINE)


@lru_cache(maxsize=64)
def layers_of(architecture: Architecture) -> Array:
    """A row for each of layers 2 to L.

    It holds inputs, units, where W and b begin in ρ, how many units lie below, and the activation.
    """
    rows, W, b, below = [], 0, architecture.weights, 0
    shapes = pairwise(architecture.sizes)
    for (inputs, units), name in zip(shapes, architecture.activations, strict=True):
        below += inputs
        rows.append((inputs, units, W, b, below, ACTIVATIONS.index(name)))
        W, b = W + inputs * units, b + units
    return np.array(rows, np.uintp)


@inlined
def tanh(z: float) -> float:
    """Within 10⁻¹⁵ of the library's, which cannot be vectorised and is many times slower.

    Lambert's continued fraction gives tanh(z/8) as p/q, and the angle is then doubled three times.
    """
    t = 0.125 * (20.0 if z > 20.0 else -20.0 if z < -20.0 else z)
    u = t * t
    p = t * (2027025.0 + u * (270270.0 + u * (6930.0 + u * 36.0)))
    q = 2027025.0 + u * (945945.0 + u * (51975.0 + u * (630.0 + u)))
    for _ in range(3):
        p, q = 2.0 * p * q, p * p + q * q
    return p / q


@inlined
def sigma(kind: int, z: float) -> float:
    if kind == SIGMOID:
        return 0.5 + 0.5 * tanh(0.5 * z)
    if kind == TANH:
        return tanh(z)
    return 0.0 if kind == RELU and z < 0.0 else z


@inlined
def _one_tanh(z: float) -> float:
    """As exact as `tanh`. It finishes sooner on one number, but cannot be vectorised.

    z is a tabled point plus r. With tanh r = p/q, the rule for the tanh of a sum joins the two.
    """
    if not abs(z) < 20.0:
        return tanh(z)
    nearest = np.rint(64.0 * z)
    tabled = _TANHS[uintp(int(nearest) + 1280)]
    r = z - nearest / 64.0
    u = r * r
    p = r * (15.0 + u)
    q = 15.0 + 6.0 * u
    return (tabled * q + p) / (q + tabled * p)


@inlined
def _one_sigma(kind: int, z: float) -> float:
    if kind == SIGMOID:
        return 0.5 + 0.5 * _one_tanh(0.5 * z)
    if kind == TANH:
        return _one_tanh(z)
    return sigma(kind, z)


@inlined
def slope(kind: int, a: float) -> float:
    if kind == SIGMOID:
        return a * (1.0 - a)
    if kind == TANH:
        return 1.0 - a * a
    return 0.0 if kind == RELU and not a > 0.0 else 1.0


@inlined
def activate(kind: int, a: Array, at: int, count: int) -> None:
    """a ← σ(a), in a loop for each kind, so that each can be vectorised."""
    if kind == SIGMOID:
        for i in range(count):
            a[at + i] = sigma(SIGMOID, a[at + i])
    elif kind == TANH:
        for i in range(count):
            a[at + i] = sigma(TANH, a[at + i])
    elif kind == RELU:
        for i in range(count):
            a[at + i] = sigma(RELU, a[at + i])


@inlined
def times_slope(kind: int, a: Array, delta: Array, at: int, count: int) -> None:
    """δ ← Dδ"""
    for i in range(count):
        delta[at + i] *= slope(kind, a[at + i])


@inlined
def wants_blas(inputs: int, units: int, n: int) -> bool:
    """Whether a layer's matrix products are large enough to repay the call."""
    return units * inputs >= 12 and units * inputs * n >= 200


@njit(no_cpython_wrapper=True, _nrt=True, **OPTIONS)
def product(
    left: Array, right: Array, out: Array, rows: int, inner: int, columns: int, transposed: int
) -> None:
    """out ← left · right, by BLAS. One factor may be stored transposed."""
    C = out[: rows * columns].reshape(rows, columns)
    A, B = left[: rows * inner], right[: inner * columns]
    if transposed == LEFT:
        np.dot(A.reshape(inner, rows).T, B.reshape(inner, columns), C)
    elif transposed == RIGHT:
        np.dot(A.reshape(rows, inner), B.reshape(columns, inner).T, C)
    else:
        np.dot(A.reshape(rows, inner), B.reshape(inner, columns), C)


@inlined
def combine(
    start: float, rho: Array, W: int, gap: int, count: int, a: Array, rows: int, out: int, n: int
) -> None:
    """The row of `a` at `out` ← start + a sum of `count` rows, with weights `gap` apart in ρ."""
    for p in range(n):
        a[out + p] = start
    for k in range(count):
        weight = rho[W + k * gap]
        for p in range(n):
            a[out + p] += weight * a[rows + k * n + p]


@summing
def dot(left: Array, i: int, right: Array, j: int, n: int) -> float:
    total = 0.0
    for p in range(n):
        total += left[i + p] * right[j + p]
    return total


@summing
def add_up(values: Array, at: int, n: int) -> float:
    total = 0.0
    for p in range(n):
        total += values[at + p]
    return total


@inlined
def forward(layers: Array, rho: Array, a: Array, n: int) -> None:
    """a⁽ˡ⁾ = σ(W⁽ˡ⁾a⁽ˡ⁻¹⁾ + b⁽ˡ⁾) in every layer."""
    for l in range(len(layers)):
        inputs, units, W, b = layers[l, 0], layers[l, 1], layers[l, 2], layers[l, 3]
        here = layers[l, 4] * n
        below = here - inputs * n
        if wants_blas(inputs, units, n):
            product(rho[W:], a[below:], a[here:], units, inputs, n, NEITHER)
            for j in range(units):
                bias = rho[b + j]
                for p in range(n):
                    a[here + j * n + p] += bias
        else:
            for j in range(units):
                combine(rho[b + j], rho, W + j * inputs, ONE, inputs, a, below, here + j * n, n)
        activate(layers[l, 5], a, here, units * n)


@inlined
def backward(layers: Array, rho: Array, a: Array, delta: Array, gradient: Array, n: int) -> None:
    """From δ⁽ᴸ⁾, every δ⁽ˡ⁾ = D⁽ˡ⁾(W⁽ˡ⁺¹⁾)ᵀδ⁽ˡ⁺¹⁾, and the gradient summed over the n points."""
    for l in range(len(layers) - 1, -1, -1):
        inputs, units, W, b = layers[l, 0], layers[l, 1], layers[l, 2], layers[l, 3]
        here = layers[l, 4] * n
        below = here - inputs * n
        by_blas = wants_blas(inputs, units, n)
        for j in range(units):
            gradient[b + j] = add_up(delta, here + j * n, n)
        if by_blas:
            product(delta[here:], a[below:], gradient[W:], units, n, inputs, RIGHT)
        else:
            for j in range(units):
                for k in range(inputs):
                    gradient[W + j * inputs + k] = dot(delta, here + j * n, a, below + k * n, n)
        if l == 0:
            return
        if by_blas:
            product(rho[W:], delta[here:], delta[below:], inputs, units, n, LEFT)
        else:
            for k in range(inputs):
                combine(0.0, rho, W + k, inputs, units, delta, here, below + k * n, n)
        times_slope(layers[l - 1, 5], a, delta, below, inputs * n)


@inlined
def backpropagate(
    layers: Array,
    loss: int,
    table: Array,
    picks: Array,
    n: int,
    rho: Array,
    a: Array,
    delta: Array,
    gradient: Array,
) -> None:
    """The summed gradient of the first n points that `picks` names."""
    inputs, outputs, last = layers[0, 0], layers[-1, 1], layers[-1, 4] * n
    for p in range(n):
        for k in range(inputs):
            a[k * n + p] = table[picks[p], k]
    forward(layers, rho, a, n)
    for p in range(n):
        for j in range(outputs):
            error = a[last + j * n + p] - table[picks[p], inputs + j]
            delta[last + j * n + p] = table[picks[p], inputs + outputs] * error
    if loss == SQUARED:
        times_slope(layers[-1, 5], a, delta, last, outputs * n)
    backward(layers, rho, a, delta, gradient, n)


@inlined
def backpropagate_one(
    layers: Array, loss: int, point: Array, rho: Array, a: Array, gradient: Array
) -> None:
    """The same for one point in a small network, where starting a loop costs more than its body.

    δ is kept where it ends up anyway, as the gradient of the biases.
    """
    for k in range(layers[0, 0]):
        a[k] = point[k]
    for l in range(len(layers)):
        inputs, units, W, b = layers[l, 0], layers[l, 1], layers[l, 2], layers[l, 3]
        here, kind = layers[l, 4], layers[l, 5]
        for j in range(units):
            z = rho[b + j]
            for k in range(inputs):
                z += rho[W + j * inputs + k] * a[here - inputs + k]
            a[here + j] = _one_sigma(kind, z)
    for j in range(units):
        error = point[-1] * (a[here + j] - point[layers[0, 0] + j])
        gradient[b + j] = error * slope(kind, a[here + j]) if loss == SQUARED else error
    for l in range(len(layers) - 1, -1, -1):
        inputs, units, W, b = layers[l, 0], layers[l, 1], layers[l, 2], layers[l, 3]
        for k in range(inputs):
            below, total = a[layers[l, 4] - inputs + k], 0.0
            for j in range(units):
                total += rho[W + j * inputs + k] * gradient[b + j]
                gradient[W + j * inputs + k] = gradient[b + j] * below
            if l:
                gradient[b - inputs + k] = slope(layers[l - 1, 5], below) * total


@inlined
def descend(
    optimiser: int,
    constants: tuple[float, float, float, float],
    eta: float,
    age: int,
    gradient: Array,
    rho: Array,
    velocity: Array,
    square: Array,
) -> None:
    """One step of the optimiser. `age` counts Adam's steps, this one included."""
    heavy_ball, keep_mean, keep_square, guard = constants
    if optimiser == SGD:
        for i in range(len(rho)):
            rho[i] -= eta * gradient[i]
    elif optimiser == MOMENTUM:
        for i in range(len(rho)):
            velocity[i] = heavy_ball * velocity[i] + gradient[i]
            rho[i] -= eta * velocity[i]
    else:
        stride = eta / (1.0 - keep_mean ** float(age))
        unbias = 1.0 / (1.0 - keep_square ** float(age))
        for i in range(len(rho)):
            velocity[i] = keep_mean * velocity[i] + (1.0 - keep_mean) * gradient[i]
            square[i] = keep_square * square[i] + (1.0 - keep_square) * gradient[i] * gradient[i]
            rho[i] -= stride * velocity[i] / (np.sqrt(unbias * square[i]) + guard)


@inlined
def _meet_corners(l1: float, weights: int, rho: Array, gradient: Array, side: Array) -> None:
    """Cancel up to l1 of a zero weight's gradient, and note the side that each must keep to."""
    for i in range(weights):
        if rho[i] == 0.0:
            gradient[i] -= min(max(gradient[i], -l1), l1)
            side[i] = -np.sign(gradient[i])
        else:
            side[i] = np.sign(rho[i])


@njit(cache=True, _nrt=False, fastmath={"contract"}, **OPTIONS)
def train(
    layers: Array,
    table: Array,
    picks: Array,
    steps: int,
    state: Array,
    work: Array,
    etas: Array,
    choices: tuple[int, int, int],
    penalty: tuple[float, float],
    constants: tuple[float, float, float, float],
    largest: float,
) -> int:
    """Take `steps` steps of every run in place, and return how many were tame in all of them.

    layers   See `layers_of`.
    table    A row for each point: x, y and its emphasis.
    picks    (steps, runs, batch). A first or second axis of length 1 is broadcast.
    state    (3, runs, parameters): ρ, and the optimiser's velocity and square.
    work     Four rows of scratch space, each long enough for ρ and for a block of every unit.
    choices  The loss, the optimiser, and how many steps Adam has taken.
    """
    loss, optimiser, age = choices
    l1, l2 = penalty
    a, delta, gradient, more = work[0], work[1], work[2], work[3]
    batch = picks.shape[2]
    weights = layers[0, 3]
    share = 1.0 / batch
    for run in range(len(etas)):
        rho, velocity, square = state[0, run], state[1, run], state[2, run]
        for step in range(steps):
            chosen = picks[step if len(picks) > 1 else 0, run if picks.shape[1] > 1 else 0]
            if batch == 1 and weights < SMALL:
                backpropagate_one(layers, loss, table[chosen[0]], rho, a, gradient)
            else:
                for first in range(0, batch, BLOCK):
                    n = uintp(min(batch - first, BLOCK))
                    into = more if first else gradient
                    backpropagate(layers, loss, table, chosen[first:], n, rho, a, delta, into)
                    if first:
                        for i in range(len(rho)):
                            gradient[i] += more[i]
                for i in range(len(rho)):
                    gradient[i] *= share
            if l1 or l2:
                for i in range(weights):
                    gradient[i] += l1 * np.sign(rho[i]) + l2 * rho[i]
            if l1:
                _meet_corners(l1, weights, rho, gradient, more)
            descend(
                optimiser, constants, etas[run], age + step + 1, gradient, rho, velocity, square
            )
            if l1:
                for i in range(weights):
                    if rho[i] * more[i] <= 0.0:
                        rho[i] = 0.0
            wild = False
            for i in range(len(rho)):
                wild |= not abs(rho[i]) < largest
            if wild:
                steps = step
                break
    return steps


SIGNATURE = (
    "(uintp[:, ::1], float64[:, ::1], intp[:, :, ::1], intp, float64[:, :, ::1], float64[:, ::1], "
    "float64[::1], UniTuple(intp, 3), UniTuple(float64, 2), UniTuple(float64, 4), float64)"
)
