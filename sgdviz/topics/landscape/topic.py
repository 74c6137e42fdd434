"""The landscape tab's presets."""

from typing import Any

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.landscape.experiment import Landscape
from sgdviz.topics.landscape.gallery import GALLERY
from sgdviz.topics.landscape.settings import LandscapeSettings

_WELLS, _SHAPES, _FLOOR = "Several minima", "Hard shapes", "The noise floor"
_TILTED = "(θ^2 - 1)^2/4 + 0.15θ + 2xθ"
_MANY = 3000  # runs, which measure a variance well enough to judge it by 10 %


def _on(example: str, **settings: Any) -> dict[str, Any]:
    return GALLERY[example] | settings


TOPIC = Topic(
    LandscapeSettings,
    Landscape,
    (
        Preset(
            "Only SGD escapes",
            speed=200,
            caption="Descent stays in the shallow well. Noise carries SGD to the deep one.",
            group=_WELLS,
        ),
        Preset(
            "A smaller step traps it",
            {"step_size": 0.02},
            speed=200,
            caption="With η = 0.02 in place of 0.05, most runs never cross the barrier.",
            group=_WELLS,
        ),
        Preset(
            "Cooling finds the deep well",
            {"cost": _TILTED, "step_size": 0.1, "schedule": "cosine", "duration": 3000},
            speed=300,
            caption="Large steps cross the barrier. As they shrink, the deep well keeps the runs.",
            group=_WELLS,
        ),
        Preset(
            "Quiet beats deep",
            _on("Deep and noisy, shallow and quiet"),
            speed=200,
            caption="The left well is deeper but noisier, so SGD leaves it for the quiet one.",
            group=_WELLS,
        ),
        Preset(
            "Four basins",
            _on("Himmelblau", runs=_MANY, show_basins=True),
            speed=100,
            caption="From Himmelblau's hilltop, noise decides which minimum a run finds.",
            group=_WELLS,
        ),
        Preset(
            "Noise leaves a saddle",
            _on("Saddle", runs=_MANY),
            speed=30,
            caption="Gradient descent stops on the saddle. SGD slides off it, to either side.",
            group=_SHAPES,
        ),
        Preset(
            "Momentum in a valley",
            _on("Long valley", optimizer="momentum", beta=0.85, runs=_MANY),
            speed=15,
            caption="Velocity builds up along the valley, while plain descent crawls.",
            group=_SHAPES,
        ),
        Preset(
            "Nesterov round a bend",
            _on("Rosenbrock", optimizer="nesterov", step_size=0.0008),
            speed=200,
            caption="Rosenbrock's valley is curved, and its walls allow only a tiny step.",
            group=_SHAPES,
        ),
        Preset(
            "Adam on a plateau",
            _on("Plateau", optimizer="adam"),
            speed=30,
            caption="Adam divides by the gradient's size, so flat ground does not slow it.",
            group=_SHAPES,
        ),
        Preset(
            "Averaging removes the floor",
            _on("Bowl", average=True, show_descent=False),
            speed=200,
            caption="The runs stay on their floor, but each run's average follows the batch law.",
            group=_FLOOR,
        ),
        Preset(
            "Steps c/t: the batch law",
            _on("Parabola", step_size=0.5, schedule="inverse", decay=2, show_descent=False),
            speed=100,
            caption="With c = ητ = 1/curvature, SGD is as good as a fit to all its samples.",
            group=_FLOOR,
        ),
    ),
)
