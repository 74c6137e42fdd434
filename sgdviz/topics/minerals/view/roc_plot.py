"""The ROC curve and the success-rate curve of the held-out samples, with the cutoff on each."""

from collections.abc import Callable

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.scores import Confusion
from sgdviz.maths.validation import NEIGHBOURS, Ranking
from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

_PERCENT = [(0.0, "0"), (0.5, "50 %"), (1.0, "100 %")]


class _RankingPlot(Plot):
    """What is found as the cutoff falls, against what that costs."""

    def __init__(self, theme: Theme, edit: Callable[..., None], title: str, x_label: str) -> None:
        super().__init__(theme, title, x_label, "rich found")
        self._edit = edit
        self._ranking: Ranking | None = None
        self.guess = self.curve("muted", "", "thin", "dot")
        self.network = self.curve("measured", "network")
        self.neighbours = self.curve("second", f"{NEIGHBOURS} neighbours", "medium", "dot")
        self.random_split = self.curve("third", "random split", "medium", "dash")
        self.cutoff = self.handle("measured", self._moved)
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self.guess.pinnable = self.neighbours.pinnable = self.random_split.pinnable = False
        self.gesture_hint = "Drag the ring to move the cutoff."

    def _curve_of(self, ranking: Ranking) -> tuple[Array, Array]:
        raise NotImplementedError

    def _spent(self, counts: Confusion) -> float:
        raise NotImplementedError

    def _moved(self, x: float, y: float) -> None:
        if self._ranking is not None:
            along, up = self._curve_of(self._ranking)
            nearest = int(np.hypot(along - x, up - y).argmin())
            cutoff = np.floor(1000 * min(self._ranking.cutoffs[nearest], 1)) / 1000
            self._edit(cutoff=float(np.clip(cutoff, 0.001, 0.999)))

    def draw(self, frame: MineralsFrame) -> None:
        rankings = frame.picture.rankings
        assert rankings is not None
        self.frame((-0.02, 1.02), (-0.03, 1.04))
        self.ticks(0, _PERCENT)
        self.ticks(1, _PERCENT)
        self.guess.set([0, 1], [0, 1])
        usable = rankings.network.has_both_classes
        for curve, ranking in (
            (self.network, rankings.network),
            (self.neighbours, rankings.neighbours),
            (self.random_split, rankings.random_split),
        ):
            if usable and ranking is not None:
                curve.set(*self._curve_of(ranking))
            else:
                curve.clear()
        self._ranking = rankings.network if usable and frame.settings.task == "class" else None
        if self._ranking is None:
            self.cutoff.clear()
        else:
            counts = frame.picture.confusion
            self.cutoff.set(self._spent(counts), counts.found / counts.rich)
        if usable:
            self.note.clear()
        else:
            self.note.show(0.5, 0.5, "This needs held-out samples\nof both classes.")


class RocPlot(_RankingPlot):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__(theme, edit, "ROC curve", "poor held-out samples drilled")

    def _curve_of(self, ranking: Ranking) -> tuple[Array, Array]:
        return ranking.roc()

    def _spent(self, counts: Confusion) -> float:
        return counts.false_alarms / counts.poor


class SuccessPlot(_RankingPlot):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__(theme, edit, "Success rate", "held-out samples drilled, best first")

    def _curve_of(self, ranking: Ranking) -> tuple[Array, Array]:
        return ranking.success_rate()

    def _spent(self, counts: Confusion) -> float:
        return (counts.found + counts.false_alarms) / counts.points
