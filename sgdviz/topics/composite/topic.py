"""The composite tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.composite.experiment import Composite
from sgdviz.topics.composite.settings import CompositeSettings

_RMS, _RATIO = ({"problem": name, "step_size": 0.005} for name in ("rms", "ratio"))

TOPIC = Topic(
    CompositeSettings,
    Composite,
    (
        Preset("Risk against return", speed=300),
        Preset("The plug-in sees no risk", {"averaging": 1, "step_size": 0.003}),
        Preset("A long memory", {"averaging": 0.03, "step_size": 0.004}, speed=1000),
        Preset(
            "Step first, then update", {"averaging": 0.25}, [{"step": 1500, "lagged": True}], 300
        ),
        Preset("One letter for both", {"averaging": 0.1, "step_size": 0.1}),
        Preset("Mean or median?", _RMS | {"averaging": 0.1}, speed=300),
        Preset("RMS without bias", _RMS | {"averaging": 0.5, "lagged": True}, speed=300),
        Preset("A ratio of two means", _RATIO, speed=300),
        Preset("A bias that survives", _RATIO | {"averaging": 0.8, "lagged": True}, speed=300),
    ),
)
