"""The Signals tab's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.keys import key_name
from sgdviz.topics.signals.experiment import make_experiment
from sgdviz.topics.signals.settings import EXAMPLE, SignalsSettings

_TASKS = "What a filter is for"
_THEORY = "The independence theory"
_RULES = "Other rules"
_TOO_FAST = {"correlation": 0.9, "step_size": 0.015}

TOPIC = Topic(
    SignalsSettings,
    make_experiment,
    (
        Preset(
            "Identify an unknown filter",
            speed=200,
            caption="The taps find the unknown ones. Drag one of those, and they follow.",
            group=_TASKS,
        ),
        Preset(
            "Hum on an ECG",
            {"task": "hum"},
            speed=360,
            caption="The heartbeat comes out from under the added hum.",
            group=_TASKS,
        ),
        Preset(
            "Echo of speech",
            {"task": "echo"},
            speed=16_000,
            caption="The echo dies, comes back when the room changes, and dies again.",
            group=_TASKS,
        ),
        Preset(
            "Predict the sunspots",
            {"task": "predict"},
            speed=40,
            caption="Nine past years forecast the next better than the last year alone.",
            group=_TASKS,
        ),
        Preset(
            "Your own signals",
            {"data": EXAMPLE, "step_size": 0.02},
            speed=16_000,
            caption=f"{key_name('Ctrl+I')} opens a table or a sound file. "
            "In the example, a fan hides a voice.",
            group=_TASKS,
        ),
        Preset(
            "A correlated input",
            {"correlation": 0.9, "step_size": 0.004, "filter_plot": "response"},
            speed=1200,
            caption="Low frequencies are learnt at once, and the weak high ones slowly.",
            group=_THEORY,
        ),
        Preset(
            "The delay line bursts",
            _TOO_FAST,
            speed=1000,
            caption="The theory calls this step stable. The real filter bursts.",
            group=_THEORY,
        ),
        Preset(
            "Independent vectors stay calm",
            _TOO_FAST | {"independent": True},
            speed=1000,
            caption="The same step and covariance, but the runs sit on the predicted floor.",
            group=_THEORY,
        ),
        Preset(
            "RLS ignores the spread",
            {"correlation": 0.9, "rule": "rls"},
            speed=100,
            caption="The batch method needs only a few samples for each tap, and has no floor.",
            group=_RULES,
        ),
        Preset(
            "RLS that never forgets",
            {"task": "echo", "rule": "rls"},
            speed=16_000,
            caption="It learns the first room at once, and cannot let go of it. Try λ = 0.999.",
            group=_RULES,
        ),
        Preset(
            "Leakage shrinks the taps",
            {"leakage": 0.005},
            speed=300,
            caption="The taps stop short of the unknown ones, at two thirds of their size.",
            group=_RULES,
        ),
    ),
)
