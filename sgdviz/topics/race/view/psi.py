"""Each rule's ψ, or the cost Ψ that it descends, over the density of the noise."""

from dataclasses import replace

import numpy as np

from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.psi_curves import shapes_across
from sgdviz.topics.race.view.lanes import Lanes
from sgdviz.ui.theme import Theme


class PsiPlot(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "error e")
        self.density = self.band("ghost", "noise density", 0.3)
        self.zero = self.curve("guide", weight="thin")
        self.add_lanes(0.75)
        for marker in self.markers:
            marker.pinnable = False

    def draw(self, frame: RaceFrame) -> None:
        s, picture = frame.settings, frame.picture
        lanes = picture.lanes
        e = picture.errors
        bends = [np.abs(picture.psi(lane)).max() for lane in lanes if not lane.linear]
        reach = min(1.15 * max([2, *bends]), 4)  # far enough to show where a ψ levels off
        low, high = (-0.2 * s.noise_std, 3 * s.noise_std) if s.show_cost else (-reach, reach)
        self.set_title("Each rule's cost Ψ" if s.show_cost else "Each rule's ψ")
        self.set_labels("error e", "Ψ(e), scaled" if s.show_cost else "ψ(e), scaled")
        self.frame((e[0], e[-1]), (low, high))
        density_scale = 0.92 * high / picture.density.max()
        if self.canvas.options.x:
            picture = replace(picture, shapes=shapes_across(s, *self.visible_range()[0]))
            e = picture.errors
        self.zero.set(e[[0, -1]], 0)
        self.density.set(e, 0, density_scale * picture.density)
        # LMS, NLMS and momentum share one straight ψ, so it is drawn once.
        straight = [index for index, lane in enumerate(lanes) if lane.linear]
        used = [index for index in range(len(lanes)) if index not in straight[1:]]
        self.clear_lanes(used)
        for index in used:
            values = picture.cost(lanes[index]) if s.show_cost else picture.psi(lanes[index])
            sharing = straight if index in straight else [index]
            name = ", ".join(self.name_of(lanes[other], s) for other in sharing)
            self.curves[index].label = name if self.canvas.teaching else ""
            self.markers[index].label = "" if self.canvas.teaching else name
            self.curves[index].set(e, values)
            at = [110 - 24 * index, 490 + 24 * index]
            self.markers[index].set(*(() if self.canvas.teaching else (e[at], values[at])))
