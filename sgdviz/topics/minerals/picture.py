"""All that the view draws, worked out from one moment of training."""

from dataclasses import dataclass, replace

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Architecture, Layers, Network
from sgdviz.maths.scores import Confusion, stuck
from sgdviz.topics.minerals import exports
from sgdviz.topics.minerals.boundary import boundary
from sgdviz.topics.minerals.coding import Coding
from sgdviz.topics.minerals.cost_surface import Surface
from sgdviz.topics.minerals.full_gradient import Descent
from sgdviz.topics.minerals.ground import TRAIN, Ground, grid_over, trace_zero
from sgdviz.topics.minerals.hidden_plane import HiddenPlane
from sgdviz.topics.minerals.ranking import Rankings
from sgdviz.topics.minerals.samples import MOST_DOTS, Dots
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
    subject: str = ""  # what rich means in a file, such as "Au above 4"
    shade_ends: tuple[float, float] = (0, 1)  # the predictions that get the full colours
    edges: tuple[Array, ...] = ()  # where the z of a unit in the first hidden layer is 0


@dataclass(frozen=True)
class Wiring:
    """The inspected network. Layers are numbered from 1, the input."""

    maps: Layers  # (units, rows, columns): 0 to 255 from a unit's low to its high
    W: Layers
    b: Layers
    stuck: Layers


@dataclass(frozen=True)
class Networks:
    """Copies of the restarts as they are now, so that any part of the map can be worked out."""

    ground: Ground
    coding: Coding
    architecture: Architecture
    rho: Array  # (runs, parameters)
    run: int

    @property
    def every(self) -> Network:
        return Network(self.architecture, self.rho)

    @property
    def inspected(self) -> Network:
        return Network(self.architecture, self.rho[self.run : self.run + 1])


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
    networks: Networks | None = None
    hidden_plane: HiddenPlane | None = None
    surface: Surface | None = None
    descent: Descent | None = None
    rankings: Rankings | None = None
    dot_inputs: Array | None = None  # with predictors: the network's inputs at the dots
    dot_shades: Array | None = None  # and its answers there, on the scale of `Land.shade`
    new_sites: Table | None = None


def _bytes(shade: Array) -> Array:
    return np.clip(256 * shade, 0, 255).astype(np.uint8)


def _unit_shade(activation: str, a: Array) -> Array:
    if activation == "sigmoid":
        return a
    peak = 1 if activation == "tanh" else np.abs(a).max(axis=1, keepdims=True) + 1e-300
    share = a / peak
    return 0.5 + 0.5 * (np.sqrt(share) if activation == "relu" else share)  # shows where it is on


def _vote_over(network: Network, coding: Coding, box: Array) -> tuple[Array, Array]:
    units = len(network.rho) * sum(network.architecture.sizes[1:])
    side = int(np.clip((5e5 / units) ** 0.5, 21, 51))
    x = coding.inputs(grid_over(box, side)).astype(np.float32)  # ample for a picture
    parts = np.array_split(network.rho.astype(np.float32), len(network.rho) // 8 + 1)
    z = [Network(network.architecture, rho).forward(x)[0][network.L] for rho in parts]
    margins = coding.margin(np.concatenate(z))
    return margins, (margins > 0).mean(axis=0).reshape(side, side)


def vote(training: Training) -> tuple[Array, Array]:
    """Every restart's margin on a coarse grid, and the share of restarts that say rich."""
    return _vote_over(training.network, training.coding, training.ground.box)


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


def _subject(ground: Ground) -> str:
    if ground.survey is None:
        return ""
    name = ground.names[2]
    return f"{name} above {ground.threshold:g}" if ground.survey.graded else name


def _shade(ground: Ground, coding: Coding, prediction: Array) -> Array:
    if coding.output == "grade":
        return 0.5 + (prediction - coding.threshold) / (2 * ground.reach)
    return prediction


def land_in(networks: Networks, s: MineralsSettings, box: Array) -> tuple[Land, Layers]:
    """The networks' answers over the map or a part of it, and each unit's own map there."""
    ground = networks.ground
    coding = networks.coding
    network = networks.inspected
    architecture = network.architecture
    L = network.L
    side = int(np.clip((3e5 / sum(architecture.sizes)) ** 0.5, 41, 73))
    z, a = network.forward(coding.inputs(grid_over(box, side)))
    margin = coding.margin(z[L])[0]
    prediction = coding.prediction(z[L])[0]
    shade = _shade(ground, coding, prediction)
    shade_ends = (0.0, 1.0)
    if s.task == "grade":
        shade_ends = (ground.threshold - ground.reach, ground.threshold + ground.reach)

    others = []
    disputed = None
    if s.runs > 1:
        margins, share = _vote_over(networks.every, coding, box)
        others = trace_zero(np.delete(margins, s.selected - 1, axis=0), box)
        disputed = 1 - np.abs(2 * share - 1)
    truth = []
    if s.show_truth and box is ground.box:
        truth = ground.true_boundary
    elif s.show_truth and ground.truth:
        truth = trace_zero(ground.truth.margin(*grid_over(box, 100)), box)
    land = Land(
        box,
        ground.ratio,
        ground.names,
        coding.level,
        ground.typical,
        prediction.reshape(side, side),
        (1.0 * (margin > 0) if s.discretise else shade).reshape(side, side),
        boundary(ground, coding, network, margin, halvings=2, box=box),
        others,
        disputed,
        truth,
        remoteness=None,
        sites=np.empty((2, 0)),
        subject=_subject(ground),
        shade_ends=shade_ends,
        edges=tuple(trace_zero(z[2][0], box)) if s.show_edges and s.hidden else (),
    )

    shades = {1: _unit_shade("linear", a[1])}
    for l, activation in enumerate(architecture.activations, start=2):
        shades[l] = _unit_shade(activation, a[l][0])
    if architecture.sizes[-1] == 1:
        shades[L] = shade[None]
    return land, {l: _bytes(values).reshape(-1, side, side) for l, values in shades.items()}


def paint(training: Training, s: MineralsSettings, train: Score, test: Score) -> Picture:
    samples = training.samples
    rho = training.network.rho.copy()
    networks = Networks(training.ground, training.coding, s.architecture(), rho, s.selected - 1)
    network = networks.inspected
    land, maps = land_in(networks, s, training.ground.box)
    if s.show_fog:
        land = replace(land, remoteness=samples.remoteness)
    if s.show_sites:
        land = replace(land, sites=best_sites(training, network))

    _, on_points = network.forward(training.watched[TRAIN].x)
    wiring = Wiring(
        maps,
        {l: W[0] for l, W in network.W.items()},
        {l: b[0, :, 0] for l, b in network.b.items()},
        {l: stuck(kind, on_points[l][0]) for l, kind in enumerate(s.activations(), start=2)},
    )

    hidden_plane = None
    if s.chart == "hidden" and s.plane_width() >= 2:
        first, second = s.plane_units
        units = (first - 1, second - 1)
        hidden_plane = HiddenPlane(
            network.architecture, network.rho, training.coding, s.plane_layer, units
        )

    dots = samples.dots(s.show_held_out)
    coding = training.coding
    dot_inputs = dot_shades = None
    if coding.field and dots.which is not None:
        dot_inputs = samples.inputs(coding, dots.which)
        prediction = coding.prediction(coding.read_inputs(network, dot_inputs))[0]
        dot_shades = _shade(training.ground, coding, prediction)
    new_sites = None
    if sites := s.sites_to_score():
        new_sites = exports.new_sites(training, s.selected - 1, sites.first(MOST_DOTS))

    held_out = test.confusion.points > 0
    return Picture(
        dots,
        land,
        wiring,
        training.table(),
        training.price(),
        (test if held_out else train).confusion,
        held_out,
        training.meter.table() if training.meter else {},
        networks,
        hidden_plane,
        dot_inputs=dot_inputs,
        dot_shades=dot_shades,
        new_sites=new_sites,
    )
