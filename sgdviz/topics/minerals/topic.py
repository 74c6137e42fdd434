"""The mineral map's presets."""

from math import inf

from sgdviz.engine.experiment import Preset, Topic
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

TOPIC = Topic(
    MineralsSettings,
    Minerals,
    (
        Preset("A buried bay", speed=300),
        Preset("MATLAB's feedforwardnet", FEEDFORWARDNET, speed=3),
        Preset("Higham's ten points", HIGHAM, speed=inf),
        Preset("A single neuron", {"hidden": []}, speed=300),
        Preset(
            "Non-convex: 64 restarts",
            {"data": "xor", "hidden": [3], "runs": 64, "chart": "restarts"},
            speed=1000,
        ),
        Preset("Architecture: 2-2-1 fails", ISLAND | {"hidden": [2]}, speed=1000),
        Preset("Architecture: 2-3-1 closes", ISLAND | {"hidden": [3]}, speed=1000),
        Preset(
            "Activation: dead units",
            {
                "hidden": [6, 4],
                "activation": ["relu", "tanh"],
                "optimizer": "adam",
                "step_size": 0.1,
            },
            speed=300,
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
        ),
        Preset("Veins", VEINS | {"loss": "cross_entropy", "balance": True}, speed=1000),
        Preset("Predict the grade", VEINS | {"task": "grade"}, speed=1000),
        Preset("The spiral", SPIRAL, speed=300),
        Preset(
            "Circle from squared inputs",
            {"data": "circle", "hidden": [], "inputs": ["x1", "x2", "x1^2", "x2^2", "x1*x2"]},
        ),
        Preset(
            "Overfitting, then L2",
            MODERN | {"samples": 100, "noise": 0.3, "test_fraction": 0.5, "loss": "cross_entropy"},
            [{"step": 2000, "l2": 0.01}],
            speed=300,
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
        ),
    ),
)
