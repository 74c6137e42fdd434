"""What several of the tab's plots need."""

from math import ceil

import numpy as np

from sgdviz.engine.report import number
from sgdviz.engine.run import Frame
from sgdviz.topics.depth.picture import Built, Entrant, Standings
from sgdviz.topics.depth.settings import DepthSettings
from sgdviz.ui.canvas import Range

BuiltFrame = Frame[DepthSettings, Built]
MOST_FOLDS = 6  # more teeth than these make would run together, so the plots close in on x = 0
ContestFrame = Frame[DepthSettings, Standings]
DEPTHS = range(1, 9)


def in_view(folds: int) -> float:
    """The largest x shown."""
    return 0.5 ** max(folds - MOST_FOLDS, 0)


def layers_in_words(layers: int) -> str:
    return f"{layers} layer{'s' * (layers != 1)}"


def error_range(standings: Standings) -> Range:
    """From the error of a flat line down to the best so far, two decades at a time."""
    entrants = standings.entrants
    flat = standings.variance
    trials = [e.trial for e in entrants if e.trial is not None]
    least = np.concatenate(
        [*(e.curve for e in entrants), *(e.errors for e in entrants), *trials]
    ).min()
    span = 2 * ceil(np.log10(flat / max(least, 1e-16 * flat)) / 2 + 0.2)
    low = flat / 10 ** max(span, 2)
    if standings.line is not None:  # nothing can go below the best line
        low = max(low, standings.line_error / 3)
    return low, 3 * flat


def describe_entrant(entrant: Entrant) -> str:
    errors = entrant.errors
    return (
        f"Layers 1-{'-'.join(map(str, entrant.widths))}-1, {entrant.parameters:,} parameters\n"
        f"η = {'not yet tuned' if entrant.step_size is None else format(entrant.step_size, 'g')}\n"
        f"MSE {number(errors.min())} to {number(errors.max())}, "
        f"median {number(float(np.median(errors)))}"
    )
