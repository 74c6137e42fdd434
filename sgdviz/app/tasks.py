"""The shape of an export, which can show progress and be cancelled.

A task runs on the GUI thread. It yields its progress from 0 to 1, with any computing that it wants
done before it goes on; the window gives that to the worker.
"""

from collections.abc import Callable, Generator
from typing import TypeVar

from sgdviz.engine.jobs import Job, do_a_slice

T = TypeVar("T")
Step = tuple[float, Callable[[], object] | None]
Task = Generator[Step, None, None]


def on_the_worker(job: Job[T], progress: float) -> Generator[Step, None, T]:
    """Use it in a task with `yield from`, which gives the job's result."""
    results: list[T] = []
    while not results:
        yield progress, lambda: results.extend(do_a_slice(job))
    return results[0]
