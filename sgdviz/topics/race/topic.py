"""The race's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.race.experiment import Race
from sgdviz.topics.race.settings import FAR, NEAR, RaceSettings

_HEAVY_BALL = {"rules": ["lms", "momentum"], "target_excess": 0.01, "step_size": 0.003}

_SKEWED = {"rules": ["lms", "sign", "huber"], "noise": "skewed", "intercept": True}
_OUTLIER = {"eigenvalues": [1], "target_excess": 0.01, "plot": "samples", "outlier_step": 500}
_NOISE, _FAIRNESS, _MORE = "The noise decides", "Fairness", "More rules"

TOPIC = Topic(
    RaceSettings,
    Race,
    (
        Preset(
            "Gaussian noise",
            speed=1000,
            caption="At equal floors LMS needs about half the steps of the sign rule.",
            group=_NOISE,
        ),
        Preset(
            "Outliers flip the winner",
            {"noise": "outliers"},
            speed=300,
            caption="The sign rule ignores an outlier's size, so it can take larger steps.",
            group=_NOISE,
        ),
        Preset(
            "Laplace noise, near start",
            {"noise": "laplace", "start": NEAR},
            speed=300,
            caption="Close to θ* the sign rule is twice as fast.",
            group=_NOISE,
        ),
        Preset(
            "Laplace noise, far start",
            {"noise": "laplace", "start": FAR},
            speed=300,
            caption="Far from θ* only LMS takes longer steps, and it wins.",
            group=_NOISE,
        ),
        Preset(
            "One outlier for both",
            _OUTLIER,
            speed=100,
            caption="At step 500 LMS's line jumps, and the sign rule's does not.",
            group=_NOISE,
        ),
        Preset(
            "Momentum at the same step",
            _HEAVY_BALL | {"match": "step"},
            speed=1000,
            caption="Momentum looks far faster, but settles ten times as high.",
            group=_FAIRNESS,
        ),
        Preset(
            "Momentum at the same floor",
            _HEAVY_BALL,
            speed=300,
            caption="With equal floors, little of momentum's lead is left.",
            group=_FAIRNESS,
        ),
        Preset(
            "LMS in disguise: a tie",
            {"rules": ["lms", "custom"], "psi": "20e"},
            speed=300,
            caption="Scaling ψ only rescales η, so a fair race finds no winner.",
            group=_FAIRNESS,
        ),
        Preset(
            "Four rules, with outliers",
            {"rules": ["lms", "sign", "huber", "nlms"], "noise": "outliers"},
            speed=300,
            caption="The rules that limit a large error come first.",
            group=_MORE,
        ),
        Preset(
            "Race your own ψ",
            {"rules": ["lms", "sign", "custom"], "noise": "outliers"},
            speed=300,
            caption="Type a formula that climbs steeply where the noise is likely.",
            group=_MORE,
        ),
        Preset(
            "Skewed noise biases a rule",
            _SKEWED | {"target_excess": 0.01},
            speed=300,
            caption="The sign rule's intercept settles at the noise's median, not its mean.",
            group=_MORE,
        ),
    ),
)
