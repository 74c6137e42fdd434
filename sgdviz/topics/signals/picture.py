"""What the view is given to draw."""

from dataclasses import dataclass

from sgdviz.maths.arrays import Array
from sgdviz.topics.signals.recordings import Clock
from sgdviz.topics.signals.tape import Trace


@dataclass(frozen=True)
class Line:
    steps: Array
    values: Array


@dataclass(frozen=True)
class Picture:
    """The signals and weights are those of the first run."""

    clock: Clock
    length: int | None  # of a recording
    credit: str
    names: tuple[str, str]  # of the input and the desired signal
    predicts: bool
    input: Trace  # these two run on ahead of the step
    desired: Trace
    error: Trace
    input_peak: float
    desired_peak: float
    weights: Array
    best: Array  # the true filter, or else the least-squares one
    best_name: str
    learning: Line  # a power: the mean excess cost, or what is left to cancel
    before: Line | None = None  # on a recording: the power that there was to cancel
    theory: Line | None = None
    floor: float | None = None
    single_runs: Array | None = None  # the excess of a few, at the learning curve's steps
    room_changes: tuple[int, ...] = ()
    input_middle: float = 0.0  # the peaks are measured from these
    desired_middle: float = 0.0
