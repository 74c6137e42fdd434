"""The contract between a topic and everything that drives it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import Table
from sgdviz.engine.report import Report
from sgdviz.engine.settings import Settings
from sgdviz.engine.study import Study

S = TypeVar("S", bound=Settings)
P = TypeVar("P")


class Diverged(Exception):
    """The next step would blow up. The message says why, naming the limit if one is known."""


class Experiment(ABC, Generic[S, P]):
    """A simulation that knows nothing of Qt, clocks or threads.

    Its state at a step depends only on the settings and the live changes: never on how the steps
    were split between calls, on a display setting, or on which snapshots were taken. Checkpoints
    are deep copies, so wrap large constant data in a `Shared` class, and keep no closure over self.
    The constructor and `apply` may raise `InputError`, which leaves the run as it was.
    """

    pauses_at_end = False  # whether Play stops on reaching `end`
    steps_without_lock = False  # whether steps mostly leave the interpreter free for painting

    def __init__(self, settings: S) -> None:
        self.settings = settings
        self.step = 0

    @abstractmethod
    def advance(self, steps: int) -> None:
        """Take that many steps, or fewer if `last` is reached.

        Raise `Diverged` with `step` and all that is shown still at the last finite step. It must
        be raised again if the same step is tried again.
        """

    def apply(self, settings: S) -> None:
        """Take a live change."""
        self.settings = settings

    @abstractmethod
    def end(self) -> int:
        """The step by which the point is made."""

    def last(self) -> int | None:
        """The step past which there is nothing to do, if that is known."""
        return None

    def opening(self) -> int:
        """The step that the window shows after a restart: a construction opens finished."""
        return 0

    def step_size_matters(self) -> bool:
        """After `Diverged`: whether a smaller step could help."""
        return True

    def pace(self) -> float | None:
        """Steps a second to play at, where that depends on the settings."""
        return None

    def studies(self) -> Sequence[Study[Any]]:
        """Side work wanted now. The window shows it filling in; a result waits for it."""
        return ()

    def ready(self) -> bool:
        """False while a study has to finish before the next step."""
        return True

    @abstractmethod
    def snapshot(self, span: int) -> P:
        """All that the view draws, in arrays of its own. The time axis runs from 0 to `span`."""

    @abstractmethod
    def report(self) -> Report: ...

    def explanations(self) -> dict[str, Explanation]:
        """One for the verdict and one for each predicted readout, by name. Made only on request."""
        return {}

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """Named results. Arrays become lists, and what is not finite becomes None."""

    @abstractmethod
    def tables(self) -> dict[str, Table]:
        """Every curve, as named tables of one-dimensional columns. The main table comes first."""

    def files(self) -> dict[str, Callable[[], str | bytes]]:
        """Further exports: a file name such as `contour.geojson`, and what writes its content."""
        return {}


@dataclass(frozen=True)
class Preset:
    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    changes: Sequence[Mapping[str, Any]] = ()  # each with its "step"
    speed: float = 100  # steps a second; infinity is flat out
    caption: str = ""  # one line on what to look for
    group: str = ""  # its heading in a long list


@dataclass(frozen=True)
class Topic:
    settings: type[Settings]
    experiment: Callable[[Any], Experiment[Any, Any]]
    presets: tuple[Preset, ...]  # the first is the defaults
