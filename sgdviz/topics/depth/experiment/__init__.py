"""The tab's two experiments: a contest of trained networks, and networks written down."""

from sgdviz.topics.depth.experiment.construction import Construction
from sgdviz.topics.depth.experiment.contest import Contest
from sgdviz.topics.depth.settings import DepthSettings


def experiment(settings: DepthSettings) -> Contest | Construction:
    return Contest(settings) if settings.mode == "train" else Construction(settings)
