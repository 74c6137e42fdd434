"""Stochastic gradient methods and neural networks, with the theory drawn over live runs."""

from sgdviz.api import Result, run, show

__all__ = ["Result", "run", "show"]
__version__ = "0.1.0"
