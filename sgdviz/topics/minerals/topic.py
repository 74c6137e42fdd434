"""The mineral map's presets."""

from sgdviz.engine.experiment import Preset, Topic
from sgdviz.topics.minerals.experiment import Minerals
from sgdviz.topics.minerals.settings import MineralsSettings

TOPIC = Topic(MineralsSettings, Minerals, (Preset("A buried bay", speed=300),))
