"""The composite tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.composite.experiment import Composite
from sgdviz.topics.composite.settings import CompositeSettings

_RMS = {"problem": "rms", "step_size": 0.005}
_RATIO = {"problem": "ratio", "step_size": 0.005}
_PORTFOLIO, _OTHERS = "A portfolio", "Other costs"

TOPIC = Topic(
    CompositeSettings,
    Composite,
    (
        Preset(
            "Risk against return",
            speed=300,
            caption="Running means bring the runs near θ*, while the naive plug-in runs away.",
            group=_PORTFOLIO,
        ),
        Preset(
            "The plug-in sees no risk",
            {"averaging": 1, "step_size": 0.003},
            caption="One sample has no variance, so with γ = 1 the runs buy for ever.",
            group=_PORTFOLIO,
        ),
        Preset(
            "A long memory",
            {"averaging": 0.03, "step_size": 0.004},
            speed=1000,
            caption="A small γ leaves little bias, but needs a small step too.",
            group=_PORTFOLIO,
        ),
        Preset(
            "Step first, then update",
            {"averaging": 0.25},
            [{"step": 1500, "lagged": True}],
            300,
            caption="At step 1,500 the order of the updates is swapped, and the bias goes.",
            group=_PORTFOLIO,
        ),
        Preset(
            "One letter for both",
            {"averaging": 0.1, "step_size": 0.1},
            caption="A step as large as γ scatters the runs widely.",
            group=_PORTFOLIO,
        ),
        Preset(
            "Mean or median?",
            _RMS | {"averaging": 0.1},
            speed=300,
            caption="The cost is least at the mean of x, but the plug-in finds the median.",
            group=_OTHERS,
        ),
        Preset(
            "RMS without bias",
            _RMS | {"averaging": 0.5, "lagged": True},
            speed=300,
            caption="When θ steps first, even a large γ finds the mean.",
            group=_OTHERS,
        ),
        Preset(
            "A ratio of two means",
            _RATIO,
            speed=300,
            caption="The plug-in minimises the mean of a ratio, which is not the ratio of means.",
            group=_OTHERS,
        ),
        Preset(
            "A bias that survives",
            _RATIO | {"averaging": 0.8, "lagged": True},
            speed=300,
            caption="The mean of 1/B is not 1/E[B], so stepping θ first is not enough here.",
            group=_OTHERS,
        ),
    ),
)
