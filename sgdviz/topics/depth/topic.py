"""The depth tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.depth.experiment import experiment
from sgdviz.topics.depth.experiment.contest import SPEED
from sgdviz.topics.depth.settings import TARGETS, DepthSettings

SMOOTH = {"function": TARGETS["One wave"]}
_CONTESTS, _WRITTEN, _UNFAIR = "Fair contests", "Networks written down", "Unfair contests"

TOPIC = Topic(
    DepthSettings,
    experiment,
    (
        Preset(
            "An oscillating target",
            speed=SPEED,
            group=_CONTESTS,
            caption="One hidden layer loses, and a second closes most of the gap.",
        ),
        Preset(
            "A smooth target",
            SMOOTH,
            speed=SPEED,
            group=_CONTESTS,
            caption="With equal parameters, the shallow networks do better here.",
        ),
        Preset(
            "It exists, but is not found",
            {"function": TARGETS["Sawtooth, 32 pieces"]},
            speed=SPEED,
            group=_CONTESTS,
            caption="31 parameters fit this target exactly, but training does not find them.",
        ),
        Preset(
            "Linear layers stay linear",
            SMOOTH | {"activation": "linear", "training_steps": 300},
            speed=100,
            group=_CONTESTS,
            caption="With no nonlinear activation, every depth gives a straight line.",
        ),
        Preset(
            "Fold the tent",
            {"mode": "fold"},
            speed=1,
            group=_WRITTEN,
            caption="Each layer of two ReLUs doubles the number of pieces.",
        ),
        Preset(
            "Inside the folding network",
            {"mode": "fold", "layers": 3, "show_network": True},
            speed=1,
            group=_WRITTEN,
            caption="Point at a unit to see the corners that it makes.",
        ),
        Preset(
            "Build x² from tents",
            {"mode": "square", "layers": 6},
            speed=1,
            group=_WRITTEN,
            caption="Each layer divides the largest error by four.",
        ),
        Preset(
            "Unfair: equal width",
            SMOOTH | {"equal": "width", "depths": [1, 6]},
            speed=SPEED,
            group=_UNFAIR,
            caption="The deep network wins, with ten times the parameters.",
        ),
        Preset(
            "Unfair: one step size",
            {"function": TARGETS["Three waves"], "tune": False, "depths": [1, 6]},
            speed=SPEED,
            group=_UNFAIR,
            caption="A step size that suits one depth can ruin another.",
        ),
    ),
)
