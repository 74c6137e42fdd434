"""Levenberg–Marquardt: ρ ← ρ − (JᵀJ + μI)⁻¹ ∇C.

A small damping μ gives the Gauss–Newton step, and a large one a short step down the gradient. A
step is kept only if it lowers the cost. The constants are the defaults of MATLAB's `trainlm`.
"""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Network
from sgdviz.maths.objective import Objective
from sgdviz.maths.sparsity import stop_at_zero

FIRST_DAMPING = 1e-3
ON_SUCCESS = 0.1
ON_FAILURE = 10.0
MOST_DAMPING = 1e10
LEAST_GRADIENT = 1e-7
_LEAST_DAMPING = 1e-20  # keeps μ from reaching 0, where no factor could raise it
_ENTRIES = 2**21  # of J held at once


def jacobian(network: Network, x: Array, output: int) -> Array:
    """∂z/∂ρ of one output unit at every point: (runs, parameters, points).

    This is backpropagation from δ⁽ᴸ⁾ = 1 at that unit, without the sum over points.
    """
    _, a = network.forward(x)
    last = np.zeros_like(a[network.L])
    last[:, output] = 1
    delta = network.backward(a, last)
    layers = range(2, network.L + 1)
    runs, _, points = last.shape
    of_W = [
        (delta[l][:, :, None] * a[l - 1][..., None, :, :]).reshape(runs, -1, points) for l in layers
    ]
    return np.concatenate(of_W + [delta[l] for l in layers], axis=1)


def gauss_newton(network: Network, objective: Objective) -> Array:
    """JᵀJ, averaged over points: the Hessian without the terms in the residuals.

    Each row of J is weighted by the cost's curvature in z: σ′² for the squared error, and σ′ for
    cross-entropy.
    """
    runs, size = network.rho.shape
    points = objective.x.shape[1]
    curvature = network.sigma[network.L].slope(network.output(objective.x))
    curvature = curvature**2 if objective.loss == "squared" else curvature
    if objective.emphasis is not None:
        curvature = objective.emphasis * curvature
    total = np.zeros((runs, size, size))
    block = max(_ENTRIES // (runs * size), 1)
    for start in range(0, points, block):
        some = slice(start, start + block)
        for output in range(len(objective.y)):
            J = jacobian(network, objective.x[:, some], output)
            total += (J * curvature[:, output, None, some]) @ J.mT
    is_weight = np.arange(size) < network.architecture.weights
    return total / points + np.diag(objective.l2 * is_weight)


def marquardt_step(network: Network, objective: Objective, mu: Array, active: Array) -> Array:
    """One iteration of the active runs, which changes ρ and μ in place. Returns each run's ‖∇C‖.

    A run whose μ passes `MOST_DAMPING` has found no step that goes down.
    """
    cost = objective.value(network)
    gradient = objective.gradient(network)
    JtJ = gauss_newton(network, objective)
    weights = np.s_[:, : network.architecture.weights]
    if objective.l1:  # the step leaves out the weights that the penalty holds at zero
        free = (network.rho != 0) | (gradient != 0)
        JtJ *= free[:, :, None] & free[:, None, :]
    curvatures, axes = np.linalg.eigh(JtJ)  # serves every trial μ
    along = axes.mT @ gradient[:, :, None]
    trying = np.flatnonzero(active & (mu <= MOST_DAMPING))
    while len(trying):
        damped = np.maximum(curvatures[trying], 0) + mu[trying, None]
        step = axes[trying] @ (along[trying] / damped[:, :, None])
        trial = Network(network.architecture, network.rho[trying] - step[:, :, 0])
        if objective.l1:
            before, slope = network.rho[trying][weights], gradient[trying][weights]
            trial.rho[weights] = stop_at_zero(before, trial.rho[weights], slope)
        better = objective.value(trial) < cost[trying]
        network.rho[trying[better]] = trial.rho[better]
        factor = np.where(better, ON_SUCCESS, ON_FAILURE)
        mu[trying] = np.maximum(mu[trying] * factor, _LEAST_DAMPING)
        trying = trying[~better & (mu[trying] <= MOST_DAMPING)]
    return np.linalg.norm(gradient, axis=1)
