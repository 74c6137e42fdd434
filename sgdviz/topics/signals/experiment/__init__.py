"""Many runs on a generated input, or one run along a recording."""

from sgdviz.topics.signals.experiment.filtering import Filtering
from sgdviz.topics.signals.experiment.identifying import Identifying
from sgdviz.topics.signals.experiment.on_recording import OnRecording
from sgdviz.topics.signals.settings import SignalsSettings


def make_experiment(settings: SignalsSettings) -> Filtering:
    return Identifying(settings) if settings.task == "identify" else OnRecording(settings)
