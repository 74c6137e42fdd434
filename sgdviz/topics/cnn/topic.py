"""The convolution tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.cnn.experiment.inspection import Inspection
from sgdviz.topics.cnn.experiment.training import SPEEDS, Training
from sgdviz.topics.cnn.settings import CnnSettings

DIGITS, SHAPES = SPEEDS["digits"], SPEEDS["shapes"]
RINGS = {"data": "shapes", "example": 1}


def experiment(settings: CnnSettings) -> Training | Inspection:
    return Training(settings) if settings.mode == "train" else Inspection(settings)


TOPIC = Topic(
    CnnSettings,
    experiment,
    (
        Preset("Learn to read digits", speed=DIGITS),
        Preset("One stage on a photograph", {"mode": "inspect"}, speed=300),
        Preset("Pixel by pixel", {"mode": "inspect", "resolution": 16}, speed=3),
        Preset(
            "A colour detector", {"mode": "inspect", "filters": "redness", "bias": -0.25}, speed=300
        ),
        Preset("Find the red ring", RINGS, speed=SHAPES),
        Preset("Scrambled pixels", RINGS | {"scramble": True}, speed=SHAPES),
        Preset("Watch the kernels learn", {"show": "kernels"}, speed=DIGITS),
        Preset("Only 50 digits to learn", {"samples": 50}, speed=DIGITS),
        Preset("Mean pooling", {"pooling": "mean"}, speed=DIGITS),
    ),
)
