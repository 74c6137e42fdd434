"""The mean excess cost of both methods over time."""

import numpy as np

from sgdviz.topics.roots.view.equation import (
    BATCH,
    ONLINE,
    RootsFrame,
)
from sgdviz.ui.levels import held
from sgdviz.ui.plot import Plot, decades
from sgdviz.ui.theme import Theme


class LossPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "step", log_y=True)
        self.online = self.curve(ONLINE, "online", "medium")
        self.online_floor = self.curve("theory", "predicted", "medium")
        self.batch = self.curve(BATCH, "batch", "medium")
        self.batch_floor = self.curve("theory", "theory c/n", "bold", "dot")
        self.batch_law = self.curve("theory", "c/n, with n = step", "bold")
        self.heads = {
            "batch": self.points(BATCH, "", "s", 0.7),
            "online": self.points(ONLINE, size=0.7),
        }
        self.heads["batch"].pinnable = self.heads["online"].pinnable = False

    def draw(self, frame: RootsFrame) -> None:
        picture = frame.picture
        losses = picture.losses
        steps = losses["step"]
        self.set_title("Mean excess cost" if picture.has_cost else "No cost: mean ‖θ − θ*‖²")
        online_floor = losses[f"online_{frame.settings.judge}"]
        batch_floor = losses["batch_theory"]
        if picture.batch.law is None:
            batch_floor = np.full(len(steps), np.nan)
        known = np.concatenate([online_floor, batch_floor, losses["online"][:1]])
        if frame.settings.show_batch_law:
            c = batch_floor[0] * frame.settings.samples
            samples_seen = np.geomspace(1, max(frame.span, 2), 200)
            self.batch_law.set(samples_seen, c / samples_seen)
            known = np.append(known, c / samples_seen[-1])
        else:
            self.batch_law.clear()
        known = known[known > 0] if (known > 0).any() else np.ones(1)
        headroom = 1000 if picture.online.law is None else 1.2
        self.time_axis(frame)
        self.frame(y=decades(known.min() / 2, known.max() * headroom, most=14))
        self.online.set(steps, losses["online"])
        self.batch.set(steps, losses["batch"])
        for name, head in self.heads.items():
            head.set(steps[-1], losses[name][-1])
        self.online_floor.set(*held(steps, online_floor, frame.span))
        self.batch_floor.set(*held(steps, batch_floor, frame.span))
