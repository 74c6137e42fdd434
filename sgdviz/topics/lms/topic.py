"""The LMS tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.lms.experiment import Lms
from sgdviz.topics.lms.settings import LmsSettings

TOPIC = Topic(
    LmsSettings,
    Lms,
    (
        Preset("The noise floor"),
        Preset("Cut the step mid-run", {"step_size": 0.1}, [{"step": 500, "step_size": 0.02}], 300),
        Preset("Tilted bowl, round cloud", {"eigenvalues": [1, 0.1], "rotation": 30}, speed=300),
        Preset("The small-step law fails", {"step_size": 0.15, "judge": "small_step"}),
        Preset("The law: floor against η", {"sweep": True}),
        Preset("Tame runs, infinite mean", {"step_size": 0.35}),
        Preset("Blow-up", {"step_size": 1.1}, speed=10),
        Preset("Batches of 16", {"step_size": 0.1, "batch_size": 16}),
        Preset("Chasing a drifting θ*", {"step_size": 0.05, "drift": 1e-4}),
        Preset("Drift has a best step", {"step_size": 0.1, "drift": 4e-4, "sweep": True}),
        Preset("Sign rule with outliers", {"rule": "sign", "noise": "outliers"}, speed=300),
        Preset("Normalised LMS", {"rule": "nlms", "step_size": 0.05}),
        Preset("Momentum overshoots", {"rule": "momentum", "step_size": 0.02, "batch_size": 16}),
        Preset("Type your own ψ", {"rule": "custom", "noise": "laplace"}, speed=300),
        Preset("One weight", {"eigenvalues": [1]}),
        Preset(
            "Eight weights",
            {"eigenvalues": LmsSettings.specs()["eigenvalues"].choices["8 weights"]},
        ),
    ),
)
