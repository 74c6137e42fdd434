"""Walking downhill from many places at once, and telling what kind of place each walk ends at.

θ is (weights, …) throughout, and `box` is (weights, 2): the low and high end for each weight.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from sgdviz.maths.arrays import Array

Function = Callable[[Array], Array]
Kind = Literal["smooth", "kink", "flat", "pole", "edge", "saddle"]

_LENGTHS = 4.0 ** -np.arange(17)


def compass(weights: int) -> Array:
    """Directions (weights, directions): both ways along each axis and each diagonal."""
    half = np.array([[1.0]] if weights == 1 else [[1.0, 0, 1, 1], [0, 1, 1, -1]])
    return np.hstack([half, -half])


def hessians(gradient: Function, theta: Array, delta: Array) -> Array:
    """(points, weights, weights), by central differences of the gradient over `delta`."""
    columns = [
        (gradient(theta + move[:, None]) - gradient(theta - move[:, None])) / (2 * move.sum())
        for move in np.diag(delta)
    ]
    both = np.transpose(columns, (2, 0, 1))
    return (both + both.transpose(0, 2, 1)) / 2


def descend(g: Function, gradient: Function, starts: Array, box: Array, rounds: int) -> Array:
    """Each round tries Newton's step and the compass at many lengths, and takes the lowest.

    Newton's step follows a narrow valley, the compass closes in on a kink, and further moves
    follow a valley whose floor is a crease.
    """
    theta = starts.copy()
    width = box[:, 1] - box[:, 0]
    around = (width[:, None, None] / 200 * compass(len(box))[..., None] * _LENGTHS).reshape(
        len(box), 1, -1
    )
    height = g(theta)
    going = np.arange(theta.shape[1])
    for _ in range(rounds):
        here = theta[:, going]
        newton = _newton_step(gradient, here, width)[..., None] * 2.0 ** -np.arange(10)
        crease = _along_a_crease(gradient, here, width)
        moves = np.concatenate([newton, crease, around.repeat(len(going), axis=1)], axis=2)
        tried = np.clip(here[..., None] + moves, box[:, :1, None], box[:, 1:, None])
        heights = g(tried)
        heights[np.isnan(heights)] = np.inf
        best = heights.argmin(axis=1)
        is_lower = heights.min(axis=1) < height[going]
        going = going[is_lower]
        if not len(going):
            break
        theta[:, going] = tried[:, is_lower, best[is_lower]]
        height[going] = heights.min(axis=1)[is_lower]
    return theta


def _newton_step(gradient: Function, theta: Array, width: Array) -> Array:
    """Downhill even where the curvature is negative, and at most a twentieth of the box."""
    curvature = np.nan_to_num(hessians(gradient, theta, 1e-5 * width), posinf=0, neginf=0)
    lam, axes = np.linalg.eigh(curvature)
    lam = np.maximum(np.abs(lam), 1e-10 * np.abs(lam).max(axis=1, keepdims=True))
    along = np.einsum("nij,in->nj", axes, gradient(theta)) / lam
    step = np.nan_to_num(-np.einsum("nij,nj->in", axes, along), posinf=0, neginf=0)
    return step / np.maximum(20 * np.abs(step / width[:, None]).max(axis=0), 1)


def _along_a_crease(gradient: Function, theta: Array, width: Array) -> Array:
    """Moves (weights, points, moves) at right angles to any jump in the gradient."""
    if len(width) == 1:
        return np.empty((*theta.shape, 0))
    across = 1e-7 * (width * (1, 0.618))[:, None]
    jump = gradient(theta + across) - gradient(theta - across)
    along = np.nan_to_num(np.array([-jump[1], jump[0]]) / np.hypot(*jump))
    return along[..., None] * width.min() / 20 * np.append(_LENGTHS[:10], -_LENGTHS[:10])


def is_pole(g: Function, theta: Array, box: Array) -> bool:
    """Whether g falls without limit here: coming 100 times closer never gains less than before."""
    directions = (box[:, 1:] - box[:, :1]) * compass(len(box))
    far, near, nearest = (g(theta[:, None] + size * directions) for size in (1e-4, 1e-6, 1e-8))
    rounding = 1e-9 * np.abs(far)
    return bool(((far - near > rounding) & (near - nearest > 0.8 * (far - near))).any())


def kind_of(g: Function, theta: Array, box: Array, hessian: Array, wider: Array) -> Kind:
    """`wider` is the Hessian from differences four times as wide. At a kink it is far smaller."""
    width = box[:, 1:] - box[:, :1]
    here = theta[:, None]
    if is_pole(g, theta, box):
        return "pole"
    close_by = g(here + 1e-6 * width * compass(len(box)))
    if (np.abs(here - box) < 1e-6 * width).any() or not np.isfinite(close_by).all():
        return "edge"
    if not np.isfinite(hessian + wider).all():
        return "kink"
    rises = g(here + 0.01 * width * compass(len(box))) - g(here)
    if (np.abs(rises) <= 1e-14 * np.abs(g(here))).any():
        return "flat"
    lam, wider_lam = (np.linalg.eigvalsh(each * width * width.T) for each in (hessian, wider))
    if lam[-1] > 1.3 * wider_lam[-1] > 0:
        return "kink"
    if lam[0] < -1e-6 * abs(lam[-1]):
        return "saddle"
    return "flat" if lam[0] <= max(1e-8 * lam[-1], 0.7 * wider_lam[0]) else "smooth"
