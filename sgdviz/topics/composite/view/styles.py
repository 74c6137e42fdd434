"""What all the composite tab's panels share."""

from sgdviz.engine.run import Frame
from sgdviz.topics.composite.experiment import Picture
from sgdviz.topics.composite.settings import CompositeSettings

CompositeFrame = Frame[CompositeSettings, Picture]

# Method: its colour and its symbol.
STYLES = {"tracked": ("measured", "o"), "naive": ("third", "s")}
