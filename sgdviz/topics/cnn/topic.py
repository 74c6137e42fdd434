"""The convolution tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.cnn.inspection import Inspection
from sgdviz.topics.cnn.settings import CnnSettings
from sgdviz.topics.cnn.training import Training


def experiment(settings: CnnSettings) -> Training | Inspection:
    return Training(settings) if settings.mode == "train" else Inspection(settings)


TOPIC = Topic(
    CnnSettings,
    experiment,
    (
        Preset("Learn to read digits"),
        Preset("One stage on a photograph", {"mode": "inspect"}, speed=300),
        Preset("Pixel by pixel", {"mode": "inspect", "resolution": 16}, speed=3),
        Preset(
            "A colour detector", {"mode": "inspect", "filters": "redness", "bias": -0.25}, speed=300
        ),
        Preset("Find the red ring", {"data": "shapes", "example": 1}, speed=30),
        Preset("Scrambled pixels", {"data": "shapes", "example": 1, "scramble": True}, speed=30),
        Preset("Watch the kernels learn", {"show": "kernels"}),
        Preset("Only 50 digits to learn", {"samples": 50}),
        Preset("Mean pooling", {"pooling": "mean"}),
    ),
)
