"""Opting out of checkpoints."""

from typing import Any, Self


class Shared:
    """Something that never changes once made, so every checkpoint can point at the same one."""

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self
