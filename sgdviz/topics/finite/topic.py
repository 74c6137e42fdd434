"""The finite-data tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.finite.experiment import Finite
from sgdviz.topics.finite.settings import FiniteSettings

_FLOORS, _STEPS, _DATA = "Two floors", "Choosing the step", "Samples and weights"
_EIGHT = FiniteSettings.specs()["eigenvalues"].choices["8 weights"]
_RACE = {"samples": 200, "step_size": 0.02, "axis": "evaluations"}

TOPIC = Topic(
    FiniteSettings,
    Finite,
    (
        Preset(
            "Twenty samples, reused",
            speed=300,
            caption="Reused SGD hovers round the best fit, and fresh SGD round θ*.",
            group=_FLOORS,
        ),
        Preset(
            "Does SGD's law survive?",
            {"judge": "stream_law"},
            speed=300,
            caption="Reused SGD is judged against the floor that fresh samples would give.",
            group=_FLOORS,
        ),
        Preset(
            "Two floors add up",
            {"samples": 60, "step_size": 0.02, "clouds": True},
            speed=300,
            caption="The cloud of reused SGD is as wide as the other two together.",
            group=_FLOORS,
        ),
        Preset(
            "Plenty of data",
            {"samples": 1000, "step_size": 0.05, "runs": 400},
            speed=100,
            caption="With 1,000 samples the data floor is too low to matter.",
            group=_FLOORS,
        ),
        Preset(
            "The cost itself",
            {"eigenvalues": [1], "samples": 10, "step_size": 0.02, "show_cost": True},
            speed=100,
            caption="No weight brings g below σ². Raise the noise, and the whole bowl rises.",
            group=_FLOORS,
        ),
        Preset(
            "Cut the step mid-run",
            {"samples": 50, "step_size": 0.06},
            [{"step": 600, "step_size": 0.006}],
            300,
            caption="A smaller step lowers the step floor, and leaves the data floor as it was.",
            group=_STEPS,
        ),
        Preset(
            "A decaying step",
            {"samples": 50, "step_size": 0.05, "decay": 200},
            speed=1000,
            caption="Fresh SGD keeps improving, while reused SGD ends at the data floor.",
            group=_STEPS,
        ),
        Preset(
            "Decay that is too fast",
            {"samples": 50, "step_size": 0.02, "decay": 20},
            speed=1000,
            caption="The steps shrink before the runs arrive, so they stall.",
            group=_STEPS,
        ),
        Preset(
            "Count the gradients",
            _RACE,
            speed=300,
            caption="SGD seems n times cheaper, because descent is held to its small step.",
            group=_STEPS,
        ),
        Preset(
            "Descent at its own step",
            _RACE | {"descent_step": 0.6, "goal": 0.02},
            speed=100,
            caption="With a step that suits it, descent needs five or six times SGD's work.",
            group=_STEPS,
        ),
        Preset(
            "Ten points and a line",
            {"eigenvalues": [1], "samples": 10, "step_size": 0.02, "main_plot": "samples"},
            speed=30,
            caption="The best line through ten points is not the true line. Redraw the data.",
            group=_DATA,
        ),
        Preset(
            "Three samples: no law",
            {"samples": 3},
            speed=300,
            caption="Freak training sets make the mean excess of the best fit infinite.",
            group=_DATA,
        ),
        Preset(
            "One sample, two weights",
            {"samples": 1},
            speed=300,
            caption="The sample cost is a trough, and a whole line of weights fits perfectly.",
            group=_DATA,
        ),
        Preset(
            "One weight",
            {"eigenvalues": [1], "samples": 10, "step_size": 0.005},
            speed=1000,
            caption="The true cost and the sample cost are two parabolas with different bottoms.",
            group=_DATA,
        ),
        Preset(
            "Eight weights",
            {"eigenvalues": _EIGHT, "samples": 30, "step_size": 0.01, "runs": 300},
            speed=1000,
            caption="Each weight adds to the data floor. Choose All weights under the plot.",
            group=_DATA,
        ),
    ),
)
