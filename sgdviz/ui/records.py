"""Drawing a history only as far as its last record, so that most frames need not redraw it."""

from sgdviz.maths.arrays import Array


def recorded(steps: Array) -> slice:
    """All of evenly spaced records, without a last step that lies short of the next one."""
    between = len(steps) > 2 and steps[-1] - steps[-2] < steps[-2] - steps[-3]
    return slice(-1 if between else None)
