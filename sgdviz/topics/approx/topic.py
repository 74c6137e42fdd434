"""The approximation tab's presets."""

from typing import Any

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.approx.experiment import Approx
from sgdviz.topics.approx.settings import ApproxSettings

_WAVE = "exp(-3*x)*cos(6*pi*x)"
_RELU = {"activation": "relu"}
_OPTIMAL = {"method": "optimal"}

_CONSTRUCTIONS: dict[str, dict[str, Any]] = {
    "A staircase of steps": {},
    "From sigmoids to steps": {"activation": "sigmoid", "units": 7, "sharpness": 60},
    "ReLUs: a broken line": {**_RELU, **_OPTIMAL, "function": _WAVE, "units": 7},
    "Knots follow the density": {**_OPTIMAL, "units": 24, "density": "exp(-40*(x - 0.5)^2)"},
    "Build it by hand": {"method": "manual", "units": 5},
    "Weights, knots and levels": {"method": "manual", "units": 4, "show": "weights"},
    "Cybenko's tube": {"activation": "sigmoid", "units": 8, "tolerance": 0.15},
    "Off the domain": {**_RELU, "tolerance": 0.1, "zoom_out": True},
    "A jump defeats ReLUs": {
        **_RELU,
        "function": "sin(3*x) - (x > 0.55)",
        "units": 24,
        "tolerance": 0.1,
    },
    "Error against units": {"function": _WAVE, "show": "error"},
    "The indicator slip": {**_RELU, "indicators": True},
    "Draw your own target": {**_OPTIMAL, "data": "drawn"},
    "The Nile: one step": {**_OPTIMAL, "data": "nile", "units": 1},
    "Sunspots": {**_RELU, **_OPTIMAL, "data": "sunspots", "units": 60},
}
_TRAININGS = {
    "Will SGD find it?": {**_RELU, "function": _WAVE},
    "Steps cannot be trained": {},
}

TOPIC = Topic(
    ApproxSettings,
    Approx,
    (
        *(
            Preset(name, settings, speed=10 if settings.get("units", 0) > 20 else 3)
            for name, settings in _CONSTRUCTIONS.items()
        ),
        *(
            Preset(name, {**settings, "method": "trained"}, speed=1000)
            for name, settings in _TRAININGS.items()
        ),
    ),
)
