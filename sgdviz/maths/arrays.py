"""The array type of all the mathematics."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def distinct(*arrays: Array) -> Array:
    """Their values, sorted, each once. `np.unique` would make the launch import `numpy.ma`."""
    return np.array(sorted(set(np.concatenate(arrays).tolist())))
