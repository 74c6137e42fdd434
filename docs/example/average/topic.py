"""The running average's presets."""

from sgdviz.engine.experiment import Preset, Topic

from .experiment import Average
from .settings import AverageSettings

TOPIC = Topic(
    AverageSettings,
    Average,
    (
        Preset("A noisy average", speed=30, caption="The variance levels off above zero."),
        Preset(
            "Cut the step mid-run",
            changes=[{"step": 100, "step_size": 0.02}],
            speed=30,
            caption="A smaller step lowers the level.",
        ),
    ),
)
