"""All that the view draws, worked out from one moment of training."""

from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Layers, Network
from sgdviz.maths.scores import Confusion, stuck
from sgdviz.topics.minerals.boundary import boundary
from sgdviz.topics.minerals.ground import TRAIN
from sgdviz.topics.minerals.samples import Dots
from sgdviz.topics.minerals.scoring import Score
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.training import Training

UNDRILLED = 0.4  # of the distance that counts as far


@dataclass(frozen=True)
class Land:
    """The map. Grids are (rows from the bottom, columns), with nodes on the box's edges."""

    box: Array
    ratio: float
    names: tuple[str, str, str]
    level: float
    typical: tuple[float, float]  # the grades of a drawn point: poor, rich
    prediction: Array
    shade: Array  # 0 is poor, ½ the boundary and 1 rich
    contour: list[Array]
    others: list[Array]  # the other restarts' contours
    disputed: Array | None  # 0 where the restarts agree, and 1 where they split evenly
    truth: list[Array]
    remoteness: Array | None
    sites: Array  # (2, 0 or 2): the most promising site, then the most uncertain


@dataclass(frozen=True)
class Wiring:
    """The inspected network. Layers are numbered from 1, the input."""

    maps: Layers  # (units, rows, columns): 0 to 255 from a unit's low to its high
    W: Layers
    b: Layers
    stuck: Layers


@dataclass(frozen=True)
class Picture:
    dots: Dots
    land: Land
    wiring: Wiring
    history: Table  # costs are (rows, runs)
    per_step: int  # gradient evaluations
    confusion: Confusion
    held_out: bool  # whether the confusion is of the held-out points
    floor: Table


def _bytes(shade: Array) -> Array:
    return np.clip(256 * shade, 0, 255).astype(np.uint8)


def _unit_shade(activation: str, a: Array) -> Array:
    if activation == "sigmoid":
        return a
    peak = 1 if activation == "tanh" else np.abs(a).max(axis=1, keepdims=True) + 1e-300
    share = a / peak
    return 0.5 + 0.5 * (np.sqrt(share) if activation == "relu" else share)  # shows where it is on


def vote(training: Training) -> tuple[Array, Array]:
    """Every restart's margin on a coarse grid, and the share of restarts that say rich."""
    network = training.network
    coding = training.coding
    units = len(network.rho) * sum(network.architecture.sizes[1:])
    side = int(np.clip((5e5 / units) ** 0.5, 21, 51))
    x = coding.inputs(training.ground.grid(side)).astype(np.float32)  # ample for a picture
    parts = np.array_split(network.rho.astype(np.float32), len(network.rho) // 8 + 1)
    z = [Network(network.architecture, rho).forward(x)[0][network.L] for rho in parts]
    margins = coding.margin(np.concatenate(z))
    return margins, (margins > 0).mean(axis=0).reshape(side, side)


def best_sites(training: Training, network: Network) -> Array:
    """Among places that are neither sampled nor far from the evidence: the one that is most
    surely rich, and the loneliest of the hundredth part that is least sure."""
    remoteness = training.samples.remoteness.ravel()
    coding = training.coding
    side = training.ground.SIDE
    near = np.pad(np.ones((side - 6, side - 6), bool), 3).ravel() & (remoteness <= 1)
    if not remoteness[near].any():
        return np.empty((2, 0))
    free = near & (remoteness >= min(UNDRILLED, np.quantile(remoteness[near], 0.4)))
    nodes = training.ground.grid(side)[:, free]
    margin = coding.margin(coding.read(network, nodes))[0]
    doubtful = np.abs(margin) <= np.quantile(np.abs(margin), 0.01)
    return nodes[:, [margin.argmax(), (doubtful * remoteness[free]).argmax()]]


def paint(training: Training, s: MineralsSettings, train: Score, test: Score) -> Picture:
    ground = training.ground
    samples = training.samples
    coding = training.coding
    run = s.selected - 1
    network = training.one(run)
    architecture = network.architecture
    L = network.L
    side = int(np.clip((3e5 / sum(architecture.sizes)) ** 0.5, 41, 73))
    z, a = network.forward(coding.inputs(ground.grid(side)))
    margin = coding.margin(z[L])[0]
    prediction = coding.prediction(z[L])[0]
    shade = 0.5 + margin / (2 * ground.reach) if s.task == "grade" else prediction

    others = []
    disputed = None
    if s.runs > 1:
        margins, share = vote(training)
        others = ground.contour(np.delete(margins, run, axis=0))
        disputed = 1 - np.abs(2 * share - 1)
    land = Land(
        ground.box,
        ground.ratio,
        ground.names,
        coding.level,
        ground.typical,
        prediction.reshape(side, side),
        (1.0 * (margin > 0) if s.discretise else shade).reshape(side, side),
        boundary(ground, coding, network, margin, halvings=2),
        others,
        disputed,
        ground.true_boundary if s.show_truth else [],
        samples.remoteness if s.show_fog else None,
        best_sites(training, network) if s.show_sites else np.empty((2, 0)),
    )

    kinds = dict(enumerate(architecture.activations, start=2))
    shades = {1: _unit_shade("linear", a[1])} | {l: _unit_shade(kinds[l], a[l][0]) for l in kinds}
    if architecture.sizes[-1] == 1:
        shades[L] = shade[None]
    _, on_points = network.forward(training.watched[TRAIN].x)
    wiring = Wiring(
        {l: _bytes(values).reshape(-1, side, side) for l, values in shades.items()},
        {l: W[0] for l, W in network.W.items()},
        {l: b[0, :, 0] for l, b in network.b.items()},
        {l: stuck(kinds[l], on_points[l][0]) for l in range(2, L)},
    )

    held_out = test.confusion.points > 0
    return Picture(
        samples.dots(s.show_held_out),
        land,
        wiring,
        training.table(),
        training.price(),
        (test if held_out else train).confusion,
        held_out,
        training.meter.table() if training.meter else {},
    )
