"""The backprop tab's presets."""

from math import inf

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.backprop.experiment import Backprop
from sgdviz.topics.backprop.settings import BackpropSettings

DEEP = {"layers": [2, 3, 3, 3, 3, 3, 3, 2], "plot": "deltas"}
ON_PAPER = {
    "layers": [2, 2, 1],
    "activation": "relu",
    "step_size": 0.1,
    "input": [1, 2],
    "label": [1],
    "weights": [[[0.5, 0.25], [-1, 1]], [[1, 0.5]]],
    "biases": [[0, -0.5], [0.25]],
}

TOPIC = Topic(
    BackpropSettings,
    Backprop,
    (
        Preset(
            "The lecture's network",
            speed=3,
            caption="Each step runs one line. Follow a forward, and then δ back.",
            group="Line by line",
        ),
        Preset(
            "Check it on paper",
            ON_PAPER,
            speed=1,
            caption="The numbers are small enough to work every line by hand.",
            group="Line by line",
        ),
        Preset(
            "Against finite differences",
            {"plot": "check"},
            speed=3,
            caption="Nudging each parameter gives the slope that backprop gives.",
            group="Is it the gradient?",
        ),
        Preset(
            "A nudge too small",
            {"plot": "check", "nudge": 1e-13},
            speed=3,
            caption="Rounding spoils the finite difference, but not backprop.",
            group="Is it the gradient?",
        ),
        Preset(
            "One point against all ten",
            {"plot": "slopes", "parameter": "b4[1]"},
            speed=30,
            caption="One point's slope can have either sign, but their mean is right.",
            group="Is it the gradient?",
        ),
        Preset(
            "Vanishing gradients",
            DEEP,
            speed=10,
            caption="Each sigmoid layer shrinks δ, so little reaches the first.",
            group="Training",
        ),
        Preset(
            "Deep, but δ survives",
            DEEP | {"activation": "tanh", "start": "glorot", "step_size": 0.05},
            speed=10,
            caption="With tanh and well-scaled weights, δ keeps its size.",
            group="Training",
        ),
        Preset(
            "A zero start",
            {"start": "zero", "step_size": 2},
            speed=100,
            caption="The units of a hidden layer start equal, and never part.",
            group="Training",
        ),
        Preset(
            "Let it learn",
            {"layers": [2, 5, 2], "step_size": 2},
            speed=inf,
            caption="The same lines, run flat out, bend the boundary round the points.",
            group="Training",
        ),
    ),
)
