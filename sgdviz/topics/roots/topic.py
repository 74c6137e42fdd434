"""The roots tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.roots.experiment import Roots
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.typed import GALLERY

_SPIRAL = {"problem": "spiral", "samples": 25}

_ONE, _TWO, _TYPED = "One unknown", "Two unknowns", "Your own H"

TOPIC = Topic(
    RootsSettings,
    Roots,
    (
        Preset(
            "A quantile, both ways",
            speed=300,
            caption="Both methods find the 90 % point, and their errors fill two Gaussians.",
            group=_ONE,
        ),
        Preset(
            "The mean",
            {"problem": "mean", "samples": 10},
            caption="H is linear, so both variances are known exactly.",
            group=_ONE,
        ),
        Preset(
            "Skewed data, tiny batches",
            {"problem": "mean", "law": "skewed", "samples": 2},
            caption="The batch errors have the right variance, but a lopsided shape.",
            group=_ONE,
        ),
        Preset(
            "Too far into the tail",
            {"level": 0.99, "samples": 20, "step_size": 0.1, "batch_step": 0.5},
            speed=1000,
            caption="Twenty samples cannot show the 99 % point, so the batch law fails.",
            group=_ONE,
        ),
        Preset(
            "Cut the step mid-run",
            {"problem": "mean", "step_size": 0.2, "plots": "paths"},
            [{"step": 400, "step_size": 0.02}],
            caption="A tenth of the step leaves a band about a third as wide.",
            group=_ONE,
        ),
        Preset(
            "A root is a minimum",
            {"samples": 400, "step_size": 0.1, "batch_step": 0.5, "plots": "cost"},
            caption="The two methods are gradient descent and SGD on a cost.",
            group=_ONE,
        ),
        Preset(
            "A spiral: no cost behind it",
            _SPIRAL,
            caption="This H is not the gradient of any cost, but both methods find its root.",
            group=_TWO,
        ),
        Preset(
            "Newton's gain",
            _SPIRAL | {"gain": "newton"},
            caption="Q = −J⁻¹ points every arrow straight at the root.",
            group=_TWO,
        ),
        Preset(
            "An unstable gain",
            _SPIRAL | {"gain": [[1, 1], [0, 1]], "start": [0.8, -0.3]},
            caption="This Q turns the arrows outwards, and no step size helps.",
            group=_TWO,
        ),
        Preset(
            "The small-step law fails",
            _SPIRAL | {"step_size": 0.15, "judge": "small_step"},
            caption="At a large step the online cloud outgrows the ellipse of εC.",
            group=_TWO,
        ),
        Preset(
            "Logistic regression",
            {"problem": "logistic", "samples": 300, "step_size": 0.1, "plots": "cost"},
            caption="Descent ends c/n above the minimum, and SGD at a floor set by ε.",
            group=_TWO,
        ),
        Preset(
            "Your own H",
            {"problem": "custom", "law": "outliers", "samples": 30},
            caption="Type any H of x and θ. This one finds a centre that ignores outliers.",
            group=_TYPED,
        ),
        Preset(
            "Your own H, two unknowns",
            {"problem": "custom", "formula": GALLERY["Mean and variance"], "runs": 500},
            caption="Two formulas find the mean and the variance together.",
            group=_TYPED,
        ),
        Preset(
            "Hopping between roots",
            {"problem": "custom", "formula": "θ - θ^3 + 1.5x", "step_size": 0.1, "samples": 20},
            caption="G has two stable roots, and noise carries runs from one to the other.",
            group=_TYPED,
        ),
    ),
)
