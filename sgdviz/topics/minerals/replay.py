"""Training one restart again by itself, as the studies do, in pieces of a few milliseconds."""

from collections.abc import Iterable, Iterator
from typing import Any

from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.training import Training

SettingsLog = tuple[tuple[int, MineralsSettings], ...]  # each with the step from which it holds


def replay(
    log: SettingsLog, restart: int, stops: Iterable[int], **others: Any
) -> Iterator[tuple[Training, bool]]:
    """After each piece: the training, and whether it is at a stop or a change, or has diverged.

    `others` are settings that differ from those in the log.
    """
    alone = {"runs": 1, "first_restart": restart, "measure_floor": False} | others
    changes = {step: settings.model_copy(update=alone) for step, settings in log[1:]}
    steps = sorted({*stops, *changes})
    training = Training(log[0][1].model_copy(update=alone), steps[-1])
    for stop in steps:
        while training.step < stop and training.stopping.none_stopped:
            tame = training.advance(min(stop - training.step, training.steps_in_a_moment()))
            yield training, not tame
            if not tame:
                return
        training.step = stop  # a restart that has stopped waits for the others
        if stop in changes:
            training.apply(changes[stop])
        yield training, True
