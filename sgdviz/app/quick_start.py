"""Leaving out work that a launch does not need. Together these save a fifth of its time."""

import builtins
import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def without_collecting() -> Iterator[None]:
    """For making many objects that will last, among which it is useless to look for garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this moves them all, unexamined, to the oldest generation
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def load_qt_without_its_import_hook() -> None:
    """PySide reads the source of every later import, in search of `from __feature__ import`.

    Only the command line may call this: a user's own program might use that statement.
    """
    plain_import = builtins.__import__
    with suppress(ImportError):  # `system.application` says what is missing
        import PySide6.QtCore  # noqa: F401
    builtins.__import__ = plain_import
