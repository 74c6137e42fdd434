"""Which steps get a point on the cost curves."""

from sgdviz.engine.history import History

_USUAL_SPAN = 4000  # a longer plan is recorded no more coarsely, since it may be cut short


class CostHistory(History):
    """A row costs a pass over the points for every run, so none is closer than the chart shows."""

    def __init__(self, runs: int, planned_steps: int) -> None:
        rows = 128 if runs <= 32 else 64
        super().__init__(rows)
        self._closest = 1 << (min(planned_steps, _USUAL_SPAN) // rows).bit_length()

    def due(self, step: int) -> bool:
        return step % self._closest == 0 and super().due(step)

    def next_due(self, step: int) -> int:
        """Both spacings are powers of two, so the later step is due by both."""
        return max(super().next_due(step), (step // self._closest + 1) * self._closest)
