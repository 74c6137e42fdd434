"""What every task shares: the filters, their errors, divergence and the exports."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from sgdviz.data.sound import no_louder_than, wav_bytes
from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.history import Table
from sgdviz.engine.study import Study
from sgdviz.errors import InputError
from sgdviz.maths.adaptive import Update
from sgdviz.maths.arrays import Array
from sgdviz.problems.filters import Filters
from sgdviz.topics.signals.picture import Picture
from sgdviz.topics.signals.recordings import Clock
from sgdviz.topics.signals.settings import SignalsSettings
from sgdviz.topics.signals.tape import Tape, Trace

_WAVS = {"after.wav": "error", "before.wav": "desired", "output.wav": "output"}
_WAV_RATE = 8000  # for signals that have no rate of their own


class Filtering(Experiment[SignalsSettings, Picture]):
    clock: Clock

    def __init__(self, settings: SignalsSettings, runs: int, keeps: int | None) -> None:
        super().__init__(settings)
        self.filters = Filters(settings.rule, runs, settings.taps, settings.compute)
        self.errors = Tape(keeps)

    @abstractmethod
    def traces(self) -> tuple[Trace, Trace]:
        """The first run's input and desired signal, at least as far as its errors go."""

    def studies(self) -> Sequence[Study[Any]]:
        return self.filters.studies()

    def ready(self) -> bool:
        return all(study.done for study in self.studies())

    def step_size_matters(self) -> bool:
        return self.settings.rule != "rls"

    def update(self, largest_error: float) -> Update:
        s = self.settings
        return Update(s.rule, s.step_size, s.forgetting, s.leakage, largest_error)

    def diverged(self, cause: str) -> Diverged:
        """`cause` is what is known of a step size that is too large."""
        if self.settings.rule == "rls":
            cause = (
                "RLS has lost its matrix P, which grows without bound in any direction that the "
                "input does not excite. Bring the forgetting λ nearer to 1, or use fewer taps."
            )
        return Diverged(f"The filter blew up at step {self.step:,}. {cause}")

    def signals_table(self) -> Table:
        """Row t is the sample that took the run from step t to step t + 1."""
        start = self.errors.trace.start
        input, desired = (trace.between(start, self.step) for trace in self.traces())
        error = self.errors.trace.between(start, self.step)
        return {
            "sample": np.arange(start, self.step),
            "input": input.copy(),
            "desired": desired.copy(),
            "output": desired - error,
            "error": error.copy(),
        }

    def weights_table(self, wiener: Array) -> Table:
        delays = np.arange(self.settings.taps)
        return {"delay": delays, "weight": self.filters.theta[0].copy(), "wiener": wiener}

    def files(self) -> dict[str, Callable[[], str | bytes]]:
        return {name: partial(self._wav, column) for name, column in _WAVS.items()}

    def _wav(self, column: str) -> bytes:
        """All three files have one scale, and a filter that blows up is turned down."""
        if self.step == 0:
            raise InputError("There is no sound to export at step 0. Play the run first.")
        table = self.signals_table()
        is_timed = self.clock.label == "seconds"
        rate = round(self.clock.rate) if is_timed else _WAV_RATE
        ceiling = 2 * table["desired"]
        sounds = {name: no_louder_than(table[name], ceiling, rate) for name in _WAVS.values()}
        peak = max(float(np.abs(sound).max()) for sound in sounds.values()) or 1.0
        if is_timed:  # sound keeps its level, unless that would clip
            peak = max(peak, 1.0)
        return wav_bytes(sounds[column] / peak, rate)
