"""The plane of the first two weights: the true bowl, the sample's bowl, and the three methods."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.finite.view.styles import STYLES, FiniteFrame
from sgdviz.ui.canvas import Range
from sgdviz.ui.overlays import Text
from sgdviz.ui.plane import Inset, Move, WeightPlot, contours, titled
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.series import Curve, Weight
from sgdviz.ui.theme import Theme
from sgdviz.ui.zoomed_contours import contours_in_view

TRAIL, TANGLE = 200, 40  # SGD's latest recorded steps: as dots close up, as a path in the plane
RINGS = range(1, 4)
_SGD = ("stream", "recycled")


def _contours(
    centre: Array, curvature: Array, spacing: float, zoom: tuple[Range, Range] | None
) -> tuple[Array, Array]:
    """Rings at the same heights for any bowl. A flat direction makes them straight lines."""
    curvature = curvature + 1e-5 * np.trace(curvature) * np.eye(2)
    if zoom:
        return contours_in_view(centre, curvature, spacing, zoom)
    return contours(centre, curvature, spacing, len(RINGS))


def _without_the_tangle(path: Array, centre: Array, radius: float) -> Array:
    """SGD's way to the centre, and its latest steps. Those between would bury the rest."""
    near = np.flatnonzero(np.hypot(*(path[:, :-TANGLE] - centre[:, None])) < radius)
    if not len(near):
        return path
    return np.hstack([path[:, : near[0]], np.full((2, 1), np.nan), path[:, -TANGLE:]])


class Layers:
    """What both the plane and its close-up draw. Close up, there are dots and no contours.

    The sample's bowl and its minimiser are hidden with the theory: they give lessons away.
    """

    def __init__(self, plot: Plot, close: bool) -> None:
        self.close = close
        self.true = plot.curve("truth", weight="thin", opacity=0.4)
        self.sample = plot.curve("second", weight="thin", opacity=0.75, theory=True)
        size = 0.33 if close else 0.45
        self.trails = {
            name: plot.points(STYLES[name][1], symbol=STYLES[name][2], size=size, opacity=0.45)
            for name in _SGD
        }
        self.paths = {name: plot.curve(STYLES[name][1], weight="thin") for name in _SGD}
        self.paths["descent"] = plot.curve("second", weight="medium")
        self.minimiser = plot.points("second", symbol="x", size=1.15, theory=True)
        self.heads = {
            name: plot.points(role, label, symbol, 0.8 if symbol == "t1" else 0.66)
            for name, (label, role, symbol) in STYLES.items()
        }
        weight: Weight = "bold" if close else "medium"
        self.outlines = plot.curve("theory", "95 % ellipses", weight)
        self.stream_outline = plot.curve("theory", weight=weight)
        self.outlines.depth = self.stream_outline.depth = self.minimiser.depth - 0.5
        self.stream_outline.follows = self.heads["stream"]
        self.sample.follows = self.minimiser
        self.minimiser.pinnable = True
        for name, series in (*self.paths.items(), *self.trails.items()):
            series.follows = self.heads[name]
        self._bowls_cache = RedrawCache()
        self._outlines_cache = RedrawCache()

    def draw(
        self, frame: FiniteFrame, size: float, zoom: tuple[Range, Range] | None = None
    ) -> None:
        """`size` is the diagonal of the view, and `zoom` is the view if the user has chosen it."""
        picture = frame.picture
        target = np.array(frame.settings.target[:2])
        centres = {"recycled": picture.minimiser, "stream": target}
        bowls = picture.curvature, picture.sample_curvature
        if not self.close and self._bowls_cache.changed(size, zoom, centres, bowls):
            spacing = size * np.sqrt(np.trace(picture.curvature)) / 10
            self.true.set(*_contours(target, picture.curvature, spacing, zoom))
            self.sample.set(*_contours(picture.minimiser, picture.sample_curvature, spacing, zoom))
        self.minimiser.set(*picture.minimiser)
        if self._outlines_cache.changed(centres, picture.hovering):
            self._draw_outlines(centres, picture.hovering)
        self._draw_descent(frame, size)
        shows_dots = self.close or (zoom is not None and size < 12 * picture.reach)
        for name in _SGD:
            path = picture.history[f"{name}_theta"][:, :2].T
            self.heads[name].set(*path[:, -1])
            if shows_dots:
                self.paths[name].clear()
                self.trails[name].set(*path[:, -TRAIL:])
                continue
            self.paths[name].set(*_without_the_tangle(path, centres[name], picture.reach / 2))
            self.trails[name].clear()

    def _draw_outlines(self, centres: dict[str, Array], covariances: dict[str, Array]) -> None:
        for name, outline in (("recycled", self.outlines), ("stream", self.stream_outline)):
            if name in covariances:
                outline.set(*ellipse(centres[name], covariances[name]))
            else:
                outline.clear()

    def _draw_descent(self, frame: FiniteFrame, size: float) -> None:
        """Its path ends where it last moved by about a pixel, so a creep is not drawn again."""
        path = frame.picture.history["descent_theta"][:, :2].T
        pixels = np.round(path / (size / 1000))
        is_elsewhere = (pixels != pixels[:, -1:]).any(axis=0)
        path = path[:, : np.flatnonzero(is_elsewhere).max(initial=-1) + 2]
        self.paths["descent"].set(*path)
        self.heads["descent"].set(*path[:, -1])


class WeightPlane(WeightPlot):
    """Two or more weights: the first two of them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Parameter space", "θ₁", "θ₂", aspect="expand")
        self.gesture_hint = "Drag the start or θ*."
        self.perfect_fits = self.curve("second", "perfect fits", "medium", theory=True)
        self.layers = Layers(self, close=False)
        self.start_name = self.text(anchor=(0.5, 1.35), boxed=True)
        self.target_name = self.text("truth", boxed=True)
        self.fit_name = self.text("second", boxed=True)
        self.true_name = self.text("muted", (0.5, 0.5), boxed=True)
        self.sample_name = self.text("second", (0.5, 0.5), boxed=True)
        self.fit_name.theory = self.sample_name.theory = True
        self.fit_name.follows = self.layers.minimiser
        self.true_name.follows = self.layers.true
        self.sample_name.follows = self.layers.sample
        self.add_handles("ink", move, 2)
        self.inset = Inset(theme, self, "close up")
        self.close_up = Layers(self.inset.plot, close=True)
        for series in self.inset.plot.canvas.series:
            series.label = ""
        for name, head in self.close_up.heads.items():
            head.follows = self.layers.heads[name]
        self.close_target = self.inset.plot.points("truth", symbol="+", size=1.2)
        self._frame_cache = RedrawCache()
        self._names_cache = RedrawCache()
        self._close_up_size = 1.0

    def draw(self, frame: FiniteFrame) -> None:
        picture = frame.picture
        placed = frame.settings, picture.minimiser, picture.reach, self.dragging()
        if self._frame_cache.changed(placed):
            self._place(frame)
        is_zoomed = self.canvas.options.x or self.canvas.options.y
        zoom = self.visible_range() if is_zoomed else None
        view = np.array(zoom or self.canvas.wanted)
        size = float(np.hypot(*np.diff(view)[:, 0]))
        self.layers.draw(frame, size, zoom)
        if self._names_cache.changed(placed, view):
            self._draw_perfect_fits(frame, view)
            self._name_minimisers(frame, size)
            self._name_bowls(frame, view)
        if not self.inset.isHidden():
            self.close_up.draw(frame, self._close_up_size)

    def _place(self, frame: FiniteFrame) -> None:
        s = frame.settings
        fit = frame.picture.minimiser
        reach = frame.picture.reach
        start = np.array(s.start[:2])
        target = np.array(s.target[:2])
        self.set_title(titled("Parameter space", len(s.start)))
        marks = np.column_stack([start, target, fit])
        span = max(np.abs(start - target).max(), 1e-3)
        margin = max(0.22 * span, reach)
        x, y = (padded(row - margin, row + margin, share=0) for row in marks)
        if not self.dragging():
            self.frame(x, y)
        self.start.set(*start)
        self.target.set(*target)
        self.start_name.show(start[0], start[1], "start (drag)")
        size = np.hypot(x[1] - x[0], y[1] - y[0])
        half = np.abs(fit - target).max() / 2 + max(reach, 1e-3 * span)
        self.inset.setVisible(bool(s.zoom and half < size / 11))  # or it would not magnify
        self.inset.avoid(np.column_stack([marks, [target[0], start[1]]]))
        x, y = ((middle - half, middle + half) for middle in (fit + target) / 2)
        self.inset.plot.frame(x, y)
        self.close_target.set(*target)
        self._close_up_size = 3 * half

    def _draw_perfect_fits(self, frame: FiniteFrame, view: Array) -> None:
        """With one sample, ĝ is zero along a whole line."""
        if frame.settings.samples > 1:
            self.perfect_fits.clear()
            return
        fit = frame.picture.minimiser[:, None]
        _, directions = np.linalg.eigh(frame.picture.sample_curvature)
        far = 10 * np.abs(view - fit).max()
        self.perfect_fits.set(*(fit + directions[:, :1] * [-far, far]))

    def _name_minimisers(self, frame: FiniteFrame, size: float) -> None:
        """The lower of the two is named below, and the other on the start's side."""
        s = frame.settings
        target = np.array(s.target[:2])
        gap = np.clip(0.8 * frame.picture.reach, size / 70, size / 8)
        named = [
            (target, self.target_name, "θ* (drag)"),
            (frame.picture.minimiser, self.fit_name, "best fit"),
        ]
        named.sort(key=lambda one: one[0][1])
        (below, lower, lower_text), (above, upper, upper_text) = named
        if self.canvas.options.x or self.canvas.options.y:  # there is room beside the markers
            gap = min(gap, size / 70)
        lower.anchor = upper.anchor = np.array([0.5, 0])
        lower.show(below[0], below[1] - gap, lower_text)
        if abs(above[0] - below[0]) > size / 10:  # far enough apart for both to be named below
            upper.show(above[0], above[1] - gap, upper_text)
        elif s.start[0] > target[0]:
            upper.anchor = np.array([0, 0.5])
            upper.show(max(above[0], below[0]) + gap, above[1], upper_text)
        else:
            upper.anchor = np.array([1, 0.5])
            upper.show(min(above[0], below[0]) - gap, above[1], upper_text)

    def _name_bowls(self, frame: FiniteFrame, view: Array) -> None:
        """On their contours, beyond the corner that the paths cut, and on separate lines."""
        s = frame.settings
        across = 0.85 if s.target[0] > s.start[0] else 0.15
        up = 0.85 if s.start[1] > s.target[1] else 0.15
        corner = np.array([[across], [up]])
        taken = _name_rings(self.true_name, "true cost g", self.layers.true, view, corner, np.inf)
        _name_rings(self.sample_name, "sample cost ĝ", self.layers.sample, view, corner, taken)


def _name_rings(
    name: Text, words: str, rings: Curve, view: Array, corner: Array, taken: float
) -> float:
    """`corner`, the height that is `taken`, and the height returned are shares of the view."""
    vertices = np.array(rings.data)  # of a flat bowl's rings, few are in view
    points = np.hstack(list(np.linspace(vertices[:, :-1], vertices[:, 1:], 30)))
    at = (points - view[:, :1]) / np.diff(view)
    is_free = (np.abs(at - 0.5) < 0.46).all(axis=0) & (np.abs(at[1] - taken) > 0.07)
    if not is_free.any():
        name.clear()
        return np.inf
    best = np.where(is_free, np.hypot(*(at - corner)), np.inf).argmin()
    name.show(points[0, best], points[1, best], words)
    return at[1, best]
