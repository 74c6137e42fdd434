"""The mineral map's presets."""

from math import inf

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.minerals.district import PREDICTORS
from sgdviz.topics.minerals.experiment import Minerals
from sgdviz.topics.minerals.settings import MineralsSettings

FEEDFORWARDNET = {
    "optimizer": "lm",
    "output": "linear",
    "start": "nguyen_widrow",
    "test_fraction": 0.15,
    "validation_fraction": 0.15,
    "patience": 6,
    "stop_step": 1000,
}
HIGHAM = {
    "data": "higham",
    "activation": "sigmoid",
    "output": "pair",
    "start": "normal",
    "scaling": "none",
    "step_size": 0.05,
    "batch_size": 1,
    "planned_steps": 10**6,
}
ISLAND = {
    "data": "island",
    "activation": "sigmoid",
    "scaling": "standard",
    "balance": True,
    "step_size": 2,
    "planned_steps": 5000,
}
MODERN = {"optimizer": "adam", "batch_size": 32, "start": "nguyen_widrow", "hidden": [12, 8]}
SPIRAL = MODERN | {"data": "spiral", "samples": 500, "loss": "cross_entropy", "planned_steps": 4000}
VEINS = MODERN | {"data": "veins", "samples": 600, "planned_steps": 5000}

_DISTRICT = {
    "data": "district",
    "samples": 1000,
    "split": "blocks",
    "block_size": 10,
    "scaling": "standard",
    "optimizer": "adam",
    "batch_size": 32,
    "loss": "cross_entropy",
    "chart": "roc",
}

_BASICS = "The example"
_INSIDE = "Inside the network"
_OPEN = "Open problems"
_TRAINING = "Training"
_SURVEY = "A survey with predictors"
_HARDER = "Harder ground"

TOPIC = Topic(
    MineralsSettings,
    Minerals,
    (
        Preset(
            "A buried bay",
            speed=300,
            caption="A 2-2-3-1 network bends its 0.5 contour round the rich samples.",
            group=_BASICS,
        ),
        Preset(
            "MATLAB's feedforwardnet",
            FEEDFORWARDNET,
            speed=3,
            caption="The same layers, trained as MATLAB does: a few costly steps, then a stop.",
            group=_BASICS,
        ),
        Preset(
            "Higham's ten points",
            HIGHAM,
            speed=inf,
            caption="A 2-2-3-2 network, one point a step, for a million steps.",
            group=_BASICS,
        ),
        Preset(
            "Drill here",
            {
                "data": "veins",
                "samples": 20,
                "test_fraction": 0,
                "hidden": [12],
                "start": "nguyen_widrow",
                "optimizer": "adam",
                "loss": "cross_entropy",
                "l2": 0.001,
                "tool": "drill",
                "show_sites": True,
                "show_truth": False,
            },
            speed=1000,
            caption="Click the map to drill. Each borehole bends the contour.",
            group=_BASICS,
        ),
        Preset(
            "A single neuron",
            {"hidden": []},
            speed=300,
            caption="With no hidden layer, the boundary is a straight line.",
            group=_INSIDE,
        ),
        Preset(
            "Circle from squared inputs",
            {"data": "circle", "hidden": [], "inputs": ["x1", "x2", "x1^2", "x2^2", "x1*x2"]},
            caption="Given the right inputs, a single neuron draws a circle.",
            group=_INSIDE,
        ),
        Preset(
            "Bending the plane",
            {"chart": "hidden", "first_restart": 41},
            speed=200,
            caption="Two units move the points until a nearly straight boundary parts them.",
            group=_INSIDE,
        ),
        Preset(
            "Non-convex: 64 restarts",
            {"data": "xor", "hidden": [3], "runs": 64, "chart": "restarts"},
            speed=1000,
            caption="The same network and points, from 64 starts, end at different costs.",
            group=_OPEN,
        ),
        Preset(
            "Non-convex: a barrier",
            {"data": "circle", "hidden": [6], "runs": 2, "chart": "surface", "planned_steps": 2000},
            speed=300,
            caption="Two restarts end in two valleys, and the cost rises between them.",
            group=_OPEN,
        ),
        Preset(
            "Architecture: 2-2-1 fails",
            ISLAND | {"hidden": [2], "show_edges": True},
            speed=1000,
            caption="Two straight edges cannot enclose an island.",
            group=_OPEN,
        ),
        Preset(
            "Architecture: 2-3-1 closes",
            ISLAND | {"hidden": [3], "show_edges": True},
            speed=1000,
            caption="Three straight edges can enclose it.",
            group=_OPEN,
        ),
        Preset(
            "Activation: dead units",
            {
                "hidden": [6, 4],
                "activation": ["relu", "tanh"],
                "optimizer": "adam",
                "step_size": 0.1,
            },
            speed=300,
            caption="Large steps switch some ReLUs off for good, and saturate some tanh units.",
            group=_OPEN,
        ),
        Preset(
            "Cost: one wrong label",
            {
                "data": "clusters",
                "hidden": [],
                "samples": 24,
                "wrong_labels": 1,
                "show_fog": False,
                "planned_steps": 3000,
            },
            [{"step": 1500, "loss": "cross_entropy"}],
            speed=300,
            caption="From step 1,500 the cost is cross-entropy, and the wrong label pulls hard.",
            group=_OPEN,
        ),
        Preset(
            "SGD against the full gradient",
            {"samples": 20_000, "first_restart": 7, "show_descent": True, "planned_steps": 4500},
            speed=300,
            caption="SGD has taken 1,500 steps before the full gradient can pay for its first.",
            group=_TRAINING,
        ),
        Preset(
            "The same noise floor",
            {
                "runs": 20,
                "noise": 0.2,
                "samples": 200,
                "measure_floor": True,
                "planned_steps": 8000,
            },
            [{"step": 5000, "step_size": 0.1}],
            speed=1000,
            caption="As in LMS, a fifth of the step gives about a fifth of the floor.",
            group=_TRAINING,
        ),
        Preset(
            "Overfitting, then L2",
            MODERN | {"samples": 100, "noise": 0.3, "test_fraction": 0.5, "loss": "cross_entropy"},
            [{"step": 2000, "l2": 0.01}],
            speed=300,
            caption="The held-out cost climbs, until a penalty from step 2,000 smooths the map.",
            group=_TRAINING,
        ),
        Preset(
            "L1 prunes the network",
            {"hidden": [8, 8], "l1": 0.001},
            speed=300,
            caption="Most weights become exactly zero, and the few that remain fit the bay.",
            group=_TRAINING,
        ),
        Preset(
            "Veins",
            VEINS | {"loss": "cross_entropy", "balance": True},
            speed=1000,
            caption="Thin, folded veins need wider layers.",
            group=_HARDER,
        ),
        Preset(
            "Predict the grade",
            VEINS | {"task": "grade"},
            speed=1000,
            caption="The output is the grade itself, and the contour is at the threshold.",
            group=_HARDER,
        ),
        Preset(
            "The spiral",
            SPIRAL,
            speed=300,
            caption="Two hidden layers separate two arms that wind round each other.",
            group=_HARDER,
        ),
        Preset(
            "Six layers of 32",
            SPIRAL
            | {
                "hidden": [32] * 6,
                "activation": "relu",
                "start": "glorot",
                "step_size": 0.003,
                "planned_steps": 2000,
            },
            speed=300,
            caption="Each layer builds more winding shapes from those of the layer before.",
            group=_HARDER,
        ),
        Preset(
            "Gold from the place alone",
            _DISTRICT | {"hidden": [16, 16], "planned_steps": 3000},
            speed=500,
            caption="It fills in between samples, but does far worse on whole held-out blocks.",
            group=_SURVEY,
        ),
        Preset(
            "Gold from five predictors",
            _DISTRICT
            | {"predictors": PREDICTORS, "transform": "log", "hidden": [4], "planned_steps": 1000},
            speed=200,
            caption="What it learns from the assays carries over to new ground.",
            group=_SURVEY,
        ),
    ),
)
