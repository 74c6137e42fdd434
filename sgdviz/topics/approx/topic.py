"""The approximation tab's presets."""

from typing import Any

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.approx.experiment import Approx
from sgdviz.topics.approx.settings import ApproxSettings

_WAVE = "exp(-3*x)*cos(6*pi*x)"
_BUILDING, _KNOTS = "Building a function", "Placing the knots"
_PROMISE, _DATA, _TRAINING = "Cybenko's promise", "Your own and real data", "Training"


def _preset(name: str, group: str, caption: str, **settings: Any) -> Preset:
    speed = 10 if settings.get("units", 0) > 20 else 3
    if settings.get("method") == "trained":
        speed = 1000
    return Preset(name, settings, speed=speed, caption=caption, group=group)


TOPIC = Topic(
    ApproxSettings,
    Approx,
    (
        _preset(
            "A staircase of steps",
            _BUILDING,
            "Each unit adds one stair. Play adds them one at a time.",
        ),
        _preset(
            "One neuron",
            _BUILDING,
            "Drag the knot onto the target's rise, and watch B follow.",
            function="sigmoid(20*(x - 0.7))",
            activation="sigmoid",
            sharpness=20,
            knots=[0.3],
            levels=[0, 1],
            show="network",
        ),
        _preset(
            "A bump from two steps",
            _BUILDING,
            "One step goes up by 1, and a later one comes down by 1.",
            function="abs(x - 0.5) < 0.15",
            knots=[0.35, 0.65],
            levels=[0, 1, 0],
            show="network",
        ),
        _preset(
            "From sigmoids to steps",
            _BUILDING,
            "Raise the sharpness A, and the sigmoids become steps.",
            activation="sigmoid",
            units=7,
            sharpness=60,
        ),
        _preset(
            "ReLUs: every kink in view",
            _BUILDING,
            "Each ReLU changes the slope at its own knot. Point at one.",
            activation="relu",
            method="optimal",
            function="sin(3*pi*x)",
            units=4,
            show="network",
        ),
        _preset(
            "ReLUs: a broken line",
            _BUILDING,
            "The knots go where the target bends most.",
            activation="relu",
            method="optimal",
            function=_WAVE,
            units=7,
        ),
        _preset(
            "Weights, knots and levels",
            _BUILDING,
            "Two tables give one function. Change either, and the other follows.",
            method="manual",
            units=4,
            show="weights",
        ),
        _preset(
            "The indicator slip",
            _BUILDING,
            "ReLUs cut off by indicators fall back to 0 at every knot.",
            activation="relu",
            indicators=True,
        ),
        _preset(
            "Knots follow the density",
            _KNOTS,
            "The best knots crowd where x is likely. Shift the density.",
            method="optimal",
            units=24,
            density="exp(-40*(x - 0.5)^2)",
        ),
        _preset(
            "Build it by hand",
            _KNOTS,
            "Drag the knots and levels, and try to match the optimum.",
            method="manual",
            units=5,
        ),
        _preset(
            "Error against units",
            _KNOTS,
            "Twice the units divide the MSE by 4 for steps, and by 16 for ReLUs.",
            function=_WAVE,
            show="error",
        ),
        _preset(
            "Cybenko's tube",
            _PROMISE,
            "Some width keeps the network within ε of the target.",
            activation="sigmoid",
            units=8,
            tolerance=0.15,
        ),
        _preset(
            "Off the domain",
            _PROMISE,
            "Nothing is promised beyond the domain.",
            activation="relu",
            tolerance=0.1,
            zoom_out=True,
        ),
        _preset(
            "A jump defeats ReLUs",
            _PROMISE,
            "A continuous network misses a jump by half its height.",
            activation="relu",
            function="sin(3*x) - (x > 0.55)",
            units=24,
            tolerance=0.1,
        ),
        _preset(
            "Draw your own target",
            _DATA,
            "Drag across the plot, and the network follows.",
            method="optimal",
            data="drawn",
        ),
        _preset(
            "The Nile: one step",
            _DATA,
            "The best single step finds the year when the flow dropped.",
            method="optimal",
            data="nile",
            units=1,
        ),
        _preset(
            "Sunspots",
            _DATA,
            "Sixty ReLUs follow three centuries of the solar cycle.",
            activation="relu",
            method="optimal",
            data="sunspots",
            units=60,
        ),
        _preset(
            "Will SGD find it?",
            _TRAINING,
            "Good weights exist, but training from a random start falls short.",
            activation="relu",
            function=_WAVE,
            method="trained",
        ),
        _preset(
            "Steps cannot be trained",
            _TRAINING,
            "A step is flat, so no gradient moves its knot.",
            method="trained",
        ),
    ),
)
