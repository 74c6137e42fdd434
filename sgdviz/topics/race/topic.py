"""The race's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.race.experiment import Race
from sgdviz.topics.race.settings import FAR, NEAR, RaceSettings

_HEAVY_BALL = {"rules": ["lms", "momentum"], "target_excess": 0.01, "step_size": 0.003}

TOPIC = Topic(
    RaceSettings,
    Race,
    (
        Preset("Gaussian noise", speed=1000),
        Preset("Outliers flip the winner", {"noise": "outliers"}, speed=300),
        Preset("Laplace noise, near start", {"noise": "laplace", "start": NEAR}, speed=300),
        Preset("Laplace noise, far start", {"noise": "laplace", "start": FAR}, speed=300),
        Preset("Momentum at the same step", _HEAVY_BALL | {"match": "step"}, speed=1000),
        Preset("Momentum at the same floor", _HEAVY_BALL, speed=300),
        Preset("LMS in disguise: a tie", {"rules": ["lms", "custom"], "psi": "20e"}, speed=300),
        Preset(
            "Four rules, with outliers",
            {"rules": ["lms", "sign", "huber", "nlms"], "noise": "outliers"},
            speed=300,
        ),
        Preset(
            "Race your own ψ", {"rules": ["lms", "sign", "custom"], "noise": "outliers"}, speed=300
        ),
        Preset(
            "Skewed noise biases a rule",
            {"rules": ["lms", "sign", "huber"], "noise": "skewed", "intercept": True}
            | {"target_excess": 0.01},
            speed=300,
        ),
    ),
)
