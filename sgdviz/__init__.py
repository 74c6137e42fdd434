"""Stochastic gradient methods and neural networks, with the theory drawn over live runs."""

from sgdviz import moved  # noqa: F401  (first, so that its finder sees every other module load)
from sgdviz.api import Result, run, show
from sgdviz.version import __version__

__all__ = ["Result", "__version__", "run", "show"]
