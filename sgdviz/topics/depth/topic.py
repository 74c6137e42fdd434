"""The depth tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.depth.experiment import experiment
from sgdviz.topics.depth.experiment.contest import SPEED
from sgdviz.topics.depth.settings import TARGETS, DepthSettings

SMOOTH = {"function": TARGETS["One wave"]}

TOPIC = Topic(
    DepthSettings,
    experiment,
    (
        Preset("An oscillating target", speed=SPEED),
        Preset("A smooth target", SMOOTH, speed=SPEED),
        Preset("Fold the tent", {"mode": "fold"}, speed=1),
        Preset("Build x² from tents", {"mode": "square", "layers": 6}, speed=1),
        Preset(
            "It exists, but is not found", {"function": TARGETS["Sawtooth, 32 pieces"]}, speed=SPEED
        ),
        Preset("Unfair: equal width", SMOOTH | {"equal": "width", "depths": [1, 6]}, speed=SPEED),
        Preset(
            "Unfair: one step size",
            {"function": TARGETS["Three waves"], "tune": False, "depths": [1, 6]},
            speed=SPEED,
        ),
        Preset(
            "Linear layers stay linear",
            SMOOTH | {"activation": "linear", "training_steps": 300},
            speed=100,
        ),
    ),
)
