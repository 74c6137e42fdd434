"""The convolution tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.cnn.experiment.inspection import Inspection
from sgdviz.topics.cnn.experiment.training import SPEEDS, Training
from sgdviz.topics.cnn.settings import CnnSettings

DIGITS = SPEEDS["digits"]
SHAPES = SPEEDS["shapes"]
RINGS = {"data": "shapes", "example": 1}
_MNIST = {"data": "mnist", "half_turn": False}
_INSPECT = {"mode": "inspect"}


def experiment(settings: CnnSettings) -> Training | Inspection:
    return Training(settings) if settings.mode == "train" else Inspection(settings)


TOPIC = Topic(
    CnnSettings,
    experiment,
    (
        Preset(
            "Learn to read digits",
            speed=DIGITS,
            caption="Random kernels learn to read 8×8 digits. Then draw one yourself.",
            group="Small digits",
        ),
        Preset(
            "Watch the kernels learn",
            {"show": "kernels"},
            speed=DIGITS,
            caption="Every weight of every kernel, as it trains.",
            group="Small digits",
        ),
        Preset(
            "Only 50 digits to learn",
            {"samples": 50},
            speed=DIGITS,
            caption="The training images are all learnt, but many unseen ones are missed.",
            group="Small digits",
        ),
        Preset(
            "Mean pooling",
            {"pooling": "mean"},
            speed=DIGITS,
            caption="Each 2×2 block gives its mean in place of its largest value.",
            group="Small digits",
        ),
        Preset(
            "Strokes and edges in MNIST",
            _MNIST,
            speed=SPEEDS["mnist"],
            caption="On larger digits you can see which edges each map finds.",
            group="MNIST digits",
        ),
        Preset(
            "How one map is made",
            _MNIST | {"show": "map", "chosen_map": [2, 1], "pixel": [8, 8]},
            speed=SPEEDS["mnist"],
            caption="Click any map to see it made from the maps before it.",
            group="MNIST digits",
        ),
        Preset(
            "Which pixels matter",
            _MNIST | {"show": "evidence"},
            speed=SPEEDS["mnist"],
            caption="Once it has trained, erasing the orange pixels hurts the answer most.",
            group="MNIST digits",
        ),
        Preset(
            "Five stages, down to 1×1",
            _MNIST | {"channels": [6, 12, 16, 24, 32]},
            speed=SPEEDS["mnist"],
            caption="The maps halve and grow in number, until only a vector is left.",
            group="MNIST digits",
        ),
        Preset(
            "Find the red ring",
            RINGS,
            speed=SHAPES,
            caption="The ring can be anywhere, and convolution beats a dense network.",
            group="Colour images",
        ),
        Preset(
            "Scrambled pixels",
            RINGS | {"scramble": True},
            speed=SHAPES,
            caption="With neighbouring pixels parted, most of that lead is lost.",
            group="Colour images",
        ),
        Preset(
            "One stage on a photograph",
            _INSPECT,
            speed=300,
            caption="Filter R, G and B, add them, activate and pool. Point at any pixel.",
            group="One stage",
        ),
        Preset(
            "Pixel by pixel",
            _INSPECT | {"resolution": 16},
            speed=3,
            caption="Step with the arrow keys, and follow each sum.",
            group="One stage",
        ),
        Preset(
            "Without the half turn",
            _INSPECT | {"resolution": 64, "half_turn": False},
            speed=100,
            caption="The kernel lies on the picture as it is written, as in network libraries.",
            group="One stage",
        ),
        Preset(
            "5×5 kernels",
            _INSPECT | {"filters": "vertical_5", "half_turn": False},
            speed=300,
            caption="A wider kernel finds broad edges, and misses fine fur.",
            group="One stage",
        ),
        Preset(
            "A colour detector",
            _INSPECT | {"filters": "redness", "bias": -0.25},
            speed=300,
            caption="Red minus green, with a negative bias, leaves only the nose.",
            group="One stage",
        ),
    ),
)
