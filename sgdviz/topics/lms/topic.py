"""The LMS tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.lms.experiment import Lms
from sgdviz.topics.lms.settings import LmsSettings

_EIGHT = LmsSettings.specs()["eigenvalues"].choices["8 weights"]
_LINE = {"eigenvalues": [1], "step_size": 0.05, "plot": "samples"}
_OUTLIER = _LINE | {"outlier_step": 300}
_FLOOR, _SAMPLES, _LARGE = "The floor", "Samples and weights", "Large steps"
_DRIFT, _RULES = "Batches and drift", "Other rules"

TOPIC = Topic(
    LmsSettings,
    Lms,
    (
        Preset(
            "The noise floor",
            caption="A constant step never arrives: the cost levels off.",
            group=_FLOOR,
        ),
        Preset(
            "Cut the step mid-run",
            {"step_size": 0.1},
            [{"step": 500, "step_size": 0.02}],
            300,
            caption="At step 500 the step size falls to a fifth, and the floor follows.",
            group=_FLOOR,
        ),
        Preset(
            "Tilted bowl, round cloud",
            {"eigenvalues": [1, 0.1], "rotation": 30},
            speed=300,
            caption="The cloud of runs is round, even in a narrow valley.",
            group=_FLOOR,
        ),
        Preset(
            "The law: floor against η",
            {"sweep": True},
            caption="Ten measured floors, over the predicted curve.",
            group=_FLOOR,
        ),
        Preset(
            "More noise lifts the bowl",
            {"eigenvalues": [1], "show_cost": True},
            [{"step": 400, "noise_std": 1.0}],
            caption="The least cost is σ², and σ doubles at step 400.",
            group=_FLOOR,
        ),
        Preset(
            "Samples and the fitted line",
            _LINE,
            speed=10,
            caption="Each sample turns the line a little towards itself.",
            group=_SAMPLES,
        ),
        Preset(
            "One outlier throws LMS",
            _OUTLIER,
            speed=30,
            caption="One wild sample at step 300 undoes most of the learning.",
            group=_SAMPLES,
        ),
        Preset(
            "The sign rule ignores it",
            _OUTLIER | {"rule": "sign"},
            speed=30,
            caption="The same outlier moves the sign rule no more than any other sample.",
            group=_SAMPLES,
        ),
        Preset(
            "One weight",
            {"eigenvalues": [1]},
            caption="The runs' histogram, under the cost curve.",
            group=_SAMPLES,
        ),
        Preset(
            "Eight weights",
            {"eigenvalues": _EIGHT},
            caption="Every weight adds to the floor. Try All weights, under the plots.",
            group=_SAMPLES,
        ),
        Preset(
            "The small-step law fails",
            {"step_size": 0.15, "judge": "small_step"},
            caption="At η = 0.15 the term that the law drops is no longer small.",
            group=_LARGE,
        ),
        Preset(
            "Tame runs, infinite mean",
            {"step_size": 0.35},
            caption="Rare bursts make the mean cost infinite, although no run blows up.",
            group=_LARGE,
        ),
        Preset(
            "Blow-up",
            {"step_size": 1.1},
            speed=10,
            caption="Each step overshoots by more than the last.",
            group=_LARGE,
        ),
        Preset(
            "Batches of 16",
            {"step_size": 0.1, "batch_size": 16},
            caption="Averaging 16 samples in each step divides the floor by about 16.",
            group=_DRIFT,
        ),
        Preset(
            "Chasing a drifting θ*",
            {"step_size": 0.05, "drift": 1e-4},
            caption="A constant step keeps following true weights that wander.",
            group=_DRIFT,
        ),
        Preset(
            "Drift has a best step",
            {"step_size": 0.1, "drift": 4e-4, "sweep": True},
            caption="A large step lets in noise, and a small one lags behind.",
            group=_DRIFT,
        ),
        Preset(
            "Sign rule with outliers",
            {"rule": "sign", "noise": "outliers"},
            speed=300,
            caption="Only the sign of each error counts, so outliers do little harm.",
            group=_RULES,
        ),
        Preset(
            "Normalised LMS",
            {"rule": "nlms", "step_size": 0.05},
            caption="Each step is divided by the size of its input.",
            group=_RULES,
        ),
        Preset(
            "Momentum overshoots",
            {"rule": "momentum", "step_size": 0.02, "batch_size": 16},
            caption="The heavy ball swings past θ*. Lower β to calm it.",
            group=_RULES,
        ),
        Preset(
            "Type your own ψ",
            {"rule": "custom", "noise": "laplace"},
            speed=300,
            caption="Any formula in the error e gets a predicted floor, or the reason for none.",
            group=_RULES,
        ),
    ),
)
