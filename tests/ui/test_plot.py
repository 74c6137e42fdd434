"""Plots on their own: where things are painted, and what is hidden, pinned and named."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from sgdviz import catalog
from sgdviz.engine.arrangement import PlotOptions
from sgdviz.ui import zoom
from sgdviz.ui.hints import without_hints
from sgdviz.ui.pin_names import run_names
from sgdviz.ui.plot import Plot
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme
from tests.plot_names import locked_names, present_names

THEME = Theme()


@pytest.fixture
def make_plot(qtbot):
    def make(**options):
        plot = Plot(THEME, "A plot", "x", "y", **options)
        qtbot.addWidget(plot)
        plot.resize(700, 500)
        plot.show()
        return plot

    return make


def painted(plot, role):
    """Where that colour is, as shares of the box from its bottom left. Only pixels are read."""
    plot.canvas.flush()
    image = plot.canvas.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) & 0xFFFFFF

    def where(role):
        return np.nonzero(pixels == THEME.colour(role).rgb() & 0xFFFFFF)

    (rows, columns), (box_rows, box_columns) = where(role), where("panel")
    x = (columns + 0.5 - box_columns.min()) / (np.ptp(box_columns) + 1)
    y = (box_rows.max() + 0.5 - rows) / (np.ptp(box_rows) + 1)
    return x, y


@pytest.mark.parametrize(
    ("own_log", "options", "shares"),
    [
        (False, PlotOptions(), lambda v: (v - 1) / 99),
        (True, PlotOptions(), lambda v: np.log10(v) / 2),
        (False, PlotOptions(log_x=True, log_y=True), lambda v: np.log10(v) / 2),
        (True, PlotOptions(log_x=False, log_y=False), lambda v: v / 100),
        (False, PlotOptions(x=(2, 90), y=(2, 90)), lambda v: (v - 2) / 88),
    ],
)
def test_a_curve_a_point_and_an_image_land_on_the_right_pixels(make_plot, own_log, options, shares):
    plot = make_plot(log_x=own_log, log_y=own_log)
    plot.frame((1, 100), (1, 100))
    plot.canvas.set_options(options)
    backdrop = plot.image(THEME.ramp("panel", "panel"))
    backdrop.show(np.zeros((1, 1)), (0.001, 200), (0.001, 200))
    # Of the image's four cells, only the bottom right one is in the colour looked for.
    image = plot.image(THEME.ramp("line", "third"), smooth=False)
    image.show(np.array([[0, 1], [0, 0]]), (40, 80), (4, 30))
    plot.curve("measured").set([5, 20], [60, 60])
    plot.points("second", size=1).set(10, 35)
    # Half a pixel each: from an edge to a pixel's centre, and rounding the thing and the box.
    pixel = 1.5 / plot.canvas.area.height()

    x, y = painted(plot, "second")
    assert (x.mean(), y.mean()) == pytest.approx((shares(10), shares(35)), abs=pixel)
    x, y = painted(plot, "measured")
    expected = (shares(5), shares(20), shares(60))
    assert (x.min(), x.max(), y.mean()) == pytest.approx(expected, abs=pixel)
    x, y = painted(plot, "third")
    assert (x.min(), x.max()) == pytest.approx(
        ((shares(40) + shares(80)) / 2, shares(80)), abs=pixel
    )
    assert (y.min(), y.max()) == pytest.approx((shares(4), (shares(4) + shares(30)) / 2), abs=pixel)


def test_a_band_keeps_its_slope_when_zoomed_between_its_corners(make_plot):
    plot = make_plot()
    plot.image(THEME.ramp("panel", "panel")).show(np.zeros((1, 1)), (4, 6), (0, 2))
    plot.band("measured", opacity=1).set([0, 10], [0, 2], [0.02, 2.02])
    plot.canvas.set_options(PlotOptions(x=(4.9, 5.1), y=(0.95, 1.15)))
    x, y = painted(plot, "measured")
    assert np.polyfit(x, y, 1) == pytest.approx([0.2, 0.2], abs=0.01)


@pytest.mark.parametrize("aspect", ["free", "expand", "box"])
@pytest.mark.parametrize("factor", [3, 1 / 3])
def test_endless_zooming_stops_at_a_range_that_can_be_drawn(make_plot, aspect, factor):
    plot = make_plot(aspect=aspect, log_y=aspect == "free")
    plot.frame((-2, 2), (1, 3))
    for _ in range(25):
        plot.canvas.set_options(zoom.zoomed(plot.canvas, factor, (0.3, 0.6)))
    (left, right), (bottom, top) = plot.visible_range()
    assert 3.9e-4 < right - left < 65
    assert bottom < top < np.inf
    if aspect != "free":
        width, height = plot.canvas.pixels()[:, 0]
        assert (right - left) / width == pytest.approx((top - bottom) / height)


def test_companions_are_hidden_with_their_series(make_plot):
    plot = make_plot()
    plot.mean, plot.rival = plot.points("measured", "mean"), plot.curve("second", "rival")
    plot.bars, plot.grid = plot.spans("measured"), plot.curve("guide")
    plot.note = plot.text("muted")
    plot.note.follows = plot.rival
    for series in (plot.mean, plot.rival, plot.grid):
        series.set([0, 1], [0, 1])
    plot.bars.set(0, 0, 1)
    plot.note.show(0.5, 0.5, "a note")

    def shown(**options):
        plot.canvas.set_options(PlotOptions(**options))
        plot.apply_hiding()
        return {name for name, (series,) in plot.named_series().items() if series.present()}

    assert shown(hide=("mean",)) == {"rival", "grid", "note"}
    assert shown(only=("mean",)) == {"mean", "bars", "grid"}
    assert shown(only=("bars",), hide=("grid",)) == {"bars"}
    assert shown(hide=("no such name",)) == shown() == {"mean", "rival", "bars", "grid", "note"}


def test_curves_are_named_beside_themselves_and_no_names_overlap(make_plot):
    plot = make_plot()
    plot.set_manner(teaching=True, clean=False)
    plot.frame((0, 1), (0, 1))
    heights = {"measured": 0.5, "second": 0.52, "third": 0.2}
    for role, height in heights.items():
        plot.curve(role, role).set([0, 1], height)
    plot.curve("fourth", "out of view").set([0, 1], 7)
    plot.points("ink", "dots").set(0.5, 0.9)
    plot.canvas.flush()
    assert [text for _, text in plot.header.keys] == ["out of view", "dots"]
    boxes = plot.canvas.foreground_boxes
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
    lines = [plot.canvas.pixel_of(0, height).y() for height in heights.values()]
    for box, line in zip(boxes, lines, strict=True):
        assert abs(box.center().y() - line) < 2 * THEME.em
        assert not any(box.contains(QPointF(box.center().x(), other)) for other in lines)


def test_a_colour_bar_is_in_the_legend_while_it_has_ends(make_plot):
    plot = make_plot()
    bar = plot.colour_bar(THEME.ramp("poor", "rich"), "grade")
    bar.show(0, 2.5)
    plot.canvas.flush()
    assert plot.header.keys == [(bar, "grade")]
    picture = plot.header.grab(plot.header.key_box(bar)).toImage()
    warmth = [picture.pixelColor(x, picture.height() // 2) for x in range(picture.width())]
    warmth = [colour.red() - colour.blue() for colour in warmth]
    assert min(warmth) < -150 and max(warmth) > 150 and np.argmin(warmth) < np.argmax(warmth)
    bar.clear()
    plot.canvas.flush()
    assert not plot.header.keys


def test_the_redraw_cache_goes_by_value():
    @dataclass
    class Picture:
        table: dict

    def picture(last):
        return Picture({"y": np.array([np.nan, last])})

    cache = RedrawCache()
    assert cache.changed(picture(1), np.nan)
    assert not cache.changed(picture(1), float("nan"))
    assert cache.changed(picture(2), np.nan)
    assert cache.changed(None, np.nan)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("θ* (drag)", "θ*"),
        ("step size η (click to choose)", "step size η"),
        ("best to worst: click one", "best to worst"),
        (
            "a.csv: 1.5 m apart. Drag to draw. Two rows skipped.",
            "a.csv: 1.5 m apart. Two rows skipped.",
        ),
        ("g(θ) − g(θ*)", "g(θ) − g(θ*)"),
    ],
)
def test_hints_are_taken_out_of_words(text, clean):
    assert without_hints(text) == clean


def test_runs_are_named_by_what_differs_among_them():
    base = catalog.entry("lms").scene().settings
    runs = [base.changed({"step_size": 0.05}), base.changed({"step_size": 0.01, "sweep": True})]
    assert run_names(runs) == ["η = 0.05", "η = 0.01"]
    knots = [
        catalog.entry("approx")
        .scene()
        .settings.changed({"method": "manual", "units": 1, "knots": [d]})
        for d in (0.3, 0.7)
    ]
    assert run_names(knots) == ["d = 0.3", "d = 0.7"]
    shapes = base.specs()["eigenvalues"].choices
    runs_by_shape = [base.changed({"eigenvalues": shapes[n]}) for n in ("2 weights", "8 weights")]
    assert run_names(runs_by_shape) == ["2 weights", "8 weights"]
    assert run_names([base, base]) == ["", ""]
    assert run_names([*runs, runs[0].changed({"seed": 4})])[1:] == [
        "η = 0.01, seed = 0",
        "η = 0.05, seed = 4",
    ]


@pytest.mark.parametrize("topic", locked_names())
def test_no_panel_or_series_has_lost_its_name(topic, qapp):
    assert not locked_names()[topic] - present_names(topic)


def test_a_band_of_many_points_keeps_its_corners(make_plot):
    plot = make_plot()
    plot.frame((0, 1), (0, 1))
    plot.band("panel", opacity=1).set([-1, 2], -1, 2)
    for end in np.linspace(0.8, 0.804, 5):  # wherever the grid of the thinning falls
        band = plot.band("measured", opacity=1)
        band.set(np.linspace(0.1, end, 2000), 0.1, 0.9)
        across, up = painted(plot, "measured")
        assert across[up < 0.15].max() == across[up > 0.85].max()
        band.clear()
