"""Long side work, such as a sweep, done a few milliseconds at a time."""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from threading import Lock
from typing import Any, Generic, TypeVar

from sgdviz.engine.shared import Shared

T = TypeVar("T")


class Study(Shared, Generic[T]):
    """Drives a generator that yields its result so far, or None if it has nothing new."""

    def __init__(self, start: Callable[[], Iterator[T | None]]) -> None:
        self._start, self._work, self._lock = start, start(), Lock()
        self.latest: T | None = None
        self.done = False

    def advance(self) -> None:
        with self._lock:
            try:
                result = next(self._work)
            except StopIteration:
                self.done = True
            except BaseException:
                self._work = self._start()  # a dead generator would look finished next time
                raise
            else:
                self.latest = self.latest if result is None else result

    def finish(self) -> T:
        while not self.done:
            self.advance()
        assert self.latest is not None
        return self.latest


@lru_cache(maxsize=32)
def _cached(work: Callable[..., Iterator[Any]], arguments: tuple[Hashable, ...]) -> Study[Any]:
    return Study(lambda: work(*arguments))


def study(work: Callable[..., Iterator[T | None]], *arguments: Hashable) -> Study[T]:
    """The study of `work(*arguments)`, which must depend on its arguments alone.

    Asking again gives the same study, so scrubbing or resetting a run does not repeat it.
    """
    return _cached(work, arguments)
