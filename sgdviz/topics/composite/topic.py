"""The composite tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.composite.experiment import Composite
from sgdviz.topics.composite.settings import CompositeSettings

TOPIC = Topic(
    CompositeSettings,
    Composite,
    (
        Preset("Risk against return", speed=1000),
        Preset("The plug-in sees no risk", {"averaging": 1}, speed=300),
        Preset("A long memory", {"averaging": 0.03, "step_size": 0.002}, speed=1000),
        Preset(
            "Step first, then update",
            {"averaging": 0.3, "step_size": 0.008},
            [{"step": 3000, "lagged": True}],
            1000,
        ),
        Preset("One letter for both", {"averaging": 0.1, "step_size": 0.1}, speed=100),
        Preset("Mean or median?", {"problem": "rms", "averaging": 0.1}, speed=300),
        Preset("RMS without bias", {"problem": "rms", "averaging": 0.5, "lagged": True}, speed=300),
        Preset("A ratio of two means", {"problem": "ratio", "averaging": 0.1}, speed=300),
        Preset(
            "A bias that survives",
            {"problem": "ratio", "averaging": 0.8, "lagged": True},
            speed=300,
        ),
    ),
)
