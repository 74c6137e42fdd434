"""The finite-data tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.finite.experiment import Finite
from sgdviz.topics.finite.settings import FiniteSettings

TOPIC = Topic(
    FiniteSettings,
    Finite,
    (
        Preset("Twenty samples, reused", speed=300),
        Preset("Does SGD's law survive?", {"judge": "stream_law"}, speed=300),
        Preset("Two floors add up", {"samples": 60, "step_size": 0.02, "clouds": True}, speed=300),
        Preset("Plenty of data", {"samples": 1000, "step_size": 0.05, "runs": 400}, speed=100),
        Preset(
            "Cut the step mid-run",
            {"samples": 50, "step_size": 0.06},
            [{"step": 600, "step_size": 0.006}],
            300,
        ),
        Preset("A decaying step", {"samples": 50, "step_size": 0.05, "decay": 200}, speed=1000),
        Preset(
            "Decay that is too fast", {"samples": 50, "step_size": 0.02, "decay": 20}, speed=1000
        ),
        Preset(
            "Count the gradients",
            {"samples": 200, "step_size": 0.02, "axis": "evaluations"},
            speed=300,
        ),
        Preset("Three samples: no law", {"samples": 3}, speed=300),
        Preset("One sample, two weights", {"samples": 1}, speed=300),
        Preset("One weight", {"eigenvalues": [1], "samples": 10, "step_size": 0.005}, speed=1000),
        Preset(
            "Eight weights",
            {"eigenvalues": FiniteSettings.specs()["eigenvalues"].choices["8 weights"]}
            | {"samples": 30, "step_size": 0.01, "runs": 300},
            speed=1000,
        ),
    ),
)
