"""Long work in short pieces, so that whoever drives it can pause it or give it up."""

from collections.abc import Generator
from time import perf_counter
from typing import TypeVar

from sgdviz.engine.run import Run

T = TypeVar("T")
Job = Generator[None, None, T]  # yields between pieces of work, and returns its result

_PIECE = 0.01  # seconds
_SLICE = 0.03  # seconds of a job between other work


def finish(job: Job[T]) -> T:
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value


def do_a_slice(job: Job[T]) -> list[T]:
    """Work for a short while. The list holds the result, or is empty if there is more to do."""
    deadline = perf_counter() + _SLICE
    try:
        while perf_counter() < deadline:
            next(job)
    except StopIteration as end:
        return [end.value]
    return []


def travel(run: Run, to_the_end: bool = False) -> Job[None]:
    """Take a run to its goal, or to its natural end, and finish its studies."""
    steps = 1
    while True:
        if to_the_end and run.experiment.ready():
            run.goal = run.end()
        if run.travelling():
            before = run.step
            began = perf_counter()
            run.pursue(steps)
            if perf_counter() - began > _PIECE:
                steps = max(steps // 2, 1)
            elif run.step - before == steps:
                steps *= 2
        elif run.studying():
            run.study()
        else:
            return
        yield
