"""A root by halving, for a tab's first frame: SciPy's solvers take half a second to import."""

from collections.abc import Callable
from math import ceil, log2


def bisect(f: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """Where f changes sign between `low` and `high`, to within `tolerance`."""
    starts_positive = f(low) > 0
    for _ in range(ceil(log2((high - low) / tolerance))):
        middle = (low + high) / 2
        if (f(middle) > 0) == starts_positive:
            low = middle
        else:
            high = middle
    return (low + high) / 2
