"""Skipping the parts of a picture whose inputs have not changed."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np


def same_value(a: object, b: object) -> bool:
    """Equality that looks inside arrays, tables and dataclasses. NaN is the same as NaN."""
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray)):
            return False
        return a.shape == b.shape and a.dtype == b.dtype and a.tobytes() == b.tobytes()
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(same_value, a, b))
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(same_value(a[key], b[key]) for key in a)
    if is_dataclass(a) and type(a) is type(b):
        names = [field.name for field in fields(a)]
        return all(same_value(getattr(a, name), getattr(b, name)) for name in names)
    both_nan = a != a and b != b
    return bool(a == b or both_nan)


class RedrawCache:
    """Remembers what one part of a picture was last drawn from.

    if self._contours_cache.changed(frame.settings, self.visible_range()):
        self._draw_contours(frame)
    """

    def __init__(self) -> None:
        self._inputs: tuple[object, ...] | None = None

    def changed(self, *inputs: object) -> bool:
        """Whether these differ from the last call's. They are kept, so do not alter them later."""
        same = self.holds(*inputs)
        self._inputs = inputs
        return not same

    def holds(self, *inputs: object) -> bool:
        """The same question, without keeping them."""
        return same_value(inputs, self._inputs)

    def forget(self) -> None:
        self._inputs = None
