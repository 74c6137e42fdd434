"""What all the finite-data tab's panels share."""

from sgdviz.engine.run import Frame
from sgdviz.topics.finite.experiment import Picture
from sgdviz.topics.finite.settings import FiniteSettings

FiniteFrame = Frame[FiniteSettings, Picture]

# Method: its name in a legend, its colour and its symbol.
STYLES = {
    "descent": ("descent", "second", "s"),
    "recycled": ("reused SGD", "measured", "o"),
    "stream": ("fresh SGD", "third", "t1"),
}
FLOORS = {"batch": "data floor", "recycled": "data + step", "stream": "step floor"}
