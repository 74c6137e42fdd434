"""The roots tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.roots.experiment import Roots
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.typed import GALLERY

_SPIRAL = {"problem": "spiral", "samples": 25}

TOPIC = Topic(
    RootsSettings,
    Roots,
    (
        Preset("A quantile, both ways", speed=300),
        Preset("The mean", {"problem": "mean", "samples": 10}),
        Preset("Skewed data, tiny batches", {"problem": "mean", "law": "skewed", "samples": 2}),
        Preset(
            "Too far into the tail",
            {"level": 0.99, "samples": 20, "step_size": 0.1, "batch_step": 0.5},
            speed=1000,
        ),
        Preset(
            "Cut the step mid-run",
            {"problem": "mean", "step_size": 0.2, "plots": "paths"},
            [{"step": 400, "step_size": 0.02}],
        ),
        Preset(
            "A root is a minimum",
            {"samples": 400, "step_size": 0.1, "batch_step": 0.5, "plots": "cost"},
        ),
        Preset("A spiral: no cost behind it", _SPIRAL),
        Preset("Newton's gain", _SPIRAL | {"gain": "newton"}),
        Preset("An unstable gain", _SPIRAL | {"gain": [[1, 1], [0, 1]], "start": [0.8, -0.3]}),
        Preset("The small-step law fails", _SPIRAL | {"step_size": 0.15, "judge": "small_step"}),
        Preset(
            "Logistic regression",
            {"problem": "logistic", "samples": 300, "step_size": 0.1, "plots": "cost"},
        ),
        Preset("Your own H", {"problem": "custom", "law": "outliers", "samples": 30}),
        Preset(
            "Your own H, two unknowns",
            {"problem": "custom", "formula": GALLERY["Mean and variance"], "runs": 500},
        ),
    ),
)
