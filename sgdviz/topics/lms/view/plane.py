"""The LMS tab's main picture: the runs in parameter space."""

import numpy as np

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import SceneryPlot, extent, spread
from sgdviz.ui.plane import Inset, Move, bowl, titled
from sgdviz.ui.plot import padded
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme
from sgdviz.ui.zoomed_contours import contours_in_view

MOST_DOTS, TRAIL = 2000, 100
WIDEST_CLOSE_UP = 0.12  # as a share of the plane; the inset would hardly magnify a wider cloud


def trail(frame: LmsFrame) -> Array:
    """One run's path (2, rows), less the old stretches at the floor, which would bury the cloud."""
    recorded, predicted = frame.picture.recorded, frame.picture.predicted
    distance = np.hypot(*predicted.error_theory[:, :2].T)
    away = np.interp(recorded.step, predicted.step, distance) > spread(frame) / 8
    away[-TRAIL:] = True
    if frame.picture.floor is None:
        away[:-TRAIL] = False
    return np.where(away, recorded.theta[:, :2].T, np.nan)


class ParameterPlane(SceneryPlot):
    """Two or more weights: the first two of them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Parameter space", "θ₁", "θ₂", aspect="expand")
        self.contours = self.curve("guide", weight="thin")
        opacity = 0.6 if theme.dark or theme.presenting else 0.42
        self.cloud = self.points("measured", "all runs", size=0.27, opacity=opacity)
        self.path = self.curve("measured", "one run", "thin")
        self.wander = self.curve("truth", "θ* drifting", "thin")
        self.mean = self.curve("theory", "predicted mean, 95 % ellipse")
        self.outline = self.curve("theory")
        self.head = self.points("measured", size=0.75)
        self.start_name = self.text(anchor=(0.5, 1.35), boxed=True)
        self.target_name = self.text("truth", anchor=(0.5, -0.2), boxed=True)
        self.gesture_hint = "Drag the start to begin again, or θ* to move it mid-run."
        self.head.follows = self.path
        self.head.pinnable = self.mean.pinnable = False
        self.add_handles("measured", move, 2)
        self.inset = Inset(theme, self, "")
        close = self.inset.plot
        self.close_cloud = close.points("measured", size=0.3, opacity=opacity)
        self.close_outline = close.curve("theory")
        self.close_head = close.points("measured", size=0.7)
        self.close_target = close.points("truth", symbol="+", size=1.1)

    def draw_scenery(self, frame: LmsFrame) -> None:
        s, predicted, reach = frame.settings, frame.picture.predicted, spread(frame)
        start, target = np.array(s.start[:2]), frame.picture.target[:2]
        self.set_title(titled("Parameter space", len(s.start)))
        if not self.dragging():
            marks = np.vstack([start, predicted.target[:, :2]]).T
            radius = np.ptp(marks, axis=1).max() * 0.28
            rows = zip(marks, extent(frame).T, strict=True)
            x, y = (padded(row - radius, row + radius, more, share=0) for row, more in rows)
            self.frame(x, y)
        sides = np.diff(self.canvas.wanted)[:, 0]
        size = float(np.hypot(*sides))
        self._draw_contours(frame, size)
        mean = (predicted.placed + predicted.error_theory)[:, :2].T
        self.mean.set(*mean)
        self.wander.set(*(predicted.target[:, :2].T if s.drift else ()))
        self.start.set(*start)
        self.target.set(*target)
        self.start_name.show(start[0], start[1], "start (drag)")
        clear = 0.7 * min(reach, size / 5) if frame.picture.floor else size / 60  # of the ellipse
        self.target_name.show(target[0], target[1] - clear, "θ* (drag)")
        is_resolved = reach > 1e-8 * np.abs(target).max()  # a finer cloud is lost in rounding
        is_small = reach < WIDEST_CLOSE_UP * sides.min()
        self.inset.setVisible(bool(s.zoom and is_small and is_resolved))
        corners = target[:, None] + 0.6 * reach * np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
        self.inset.avoid(np.column_stack([start, corners, mean]))
        x, y = ((centre - reach, centre + reach) for centre in target)
        self.inset.plot.frame(x, y)
        self.close_target.set(*target)

    def set_manner(self, teaching: bool, clean: bool) -> None:
        super().set_manner(teaching, clean)
        self.path.weight = "medium" if teaching else "thin"  # for the back row
        self.path.pen = Curve.pen_for(self.theme, self.path.role, self.path.weight)
        self.path.touch()

    def _draw_contours(self, frame: LmsFrame, size: float) -> None:
        """Evenly spaced over the tab's own range, or over the range that is zoomed on."""
        s, target = frame.settings, frame.picture.target[:2]
        turn = s.axes()[:2, :2]
        curvature = turn @ np.diag(s.eigenvalues[:2]) @ turn.T
        if not (self.canvas.options.x or self.canvas.options.y):
            self.contours.set(*bowl(target, curvature, size))
            return
        view = self.visible_range()
        spacing = np.hypot(*np.ptp(view, axis=1)) * np.sqrt(np.trace(curvature)) / 16
        self.contours.set(*contours_in_view(target, curvature, spacing, view))

    def draw_runs(self, frame: LmsFrame) -> None:
        picture, grain = frame.picture, spread(frame) / 2048
        cloud, outline = picture.cloud[:, :MOST_DOTS], ellipse(picture.centre, picture.covariance)
        outline = (outline / grain).round() * grain  # so that a settled one is not drawn again
        if self.canvas.teaching:  # each curve is named where it lies
            self.mean.label, self.outline.label = "predicted mean", "predicted 95 %"
        else:
            self.mean.label = "predicted mean, 95 % ellipse" if outline.size else "predicted mean"
            self.outline.label = ""
        self.path.set(*trail(frame))
        only = self.canvas.options.only
        self.path.pinnable = only is not None and "cloud" not in only  # it would bury the cloud
        half = min(high - low for low, high in self.inset.plot.visible_range()) / 2
        note = "" if self.theme.presenting else ", close up"  # large type would wrap
        self.inset.plot.set_title(f"θ* ± {number(half, 2)}{note}")
        layers = [(self.cloud, self.outline, self.head)]
        if not self.inset.isHidden():
            layers.append((self.close_cloud, self.close_outline, self.close_head))
        for dots, ring, head in layers:
            dots.set(*cloud)
            ring.set(*outline)
            head.set(*cloud[:, 0])
