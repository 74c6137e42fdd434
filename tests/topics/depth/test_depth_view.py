import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from sgdviz.engine.arrangement import PlotOptions
from sgdviz.topics.depth.settings import sawtooth_formula
from sgdviz.topics.depth.view.fits import bends

QUICK = {"training_steps": 50, "budget": 60, "depths": [1, 3], "compute": "numpy"}


def test_play_runs_the_contest_to_its_verdict_and_shows_every_run(open_tab):
    tab = open_tab("depth", **QUICK)
    view = tab.view
    assert view.layers in view.panels
    assert [view.layers.counts[depth].text for depth in (1, 3)] == ["19", "4–5"]
    tab.click(view.switch.buttons["tuning"])
    assert [s.label for s in view.tuning.series() if s.label] == ["1", "3"]
    tab.click(view.switch.buttons["layers"])
    tab.click(tab.page.transport.play)
    tab.until(lambda: tab.frame.step == 50 and not tab.player.playing)
    assert view.learning in view.panels
    assert tab.frame.report.verdict.mood != "waiting"
    for entrant, name in zip(tab.frame.picture.entrants, ("measured", "second"), strict=True):
        np.testing.assert_array_equal(view.spread.seeds[name].data[1], entrant.errors)
        x = view.fits.seeds[name].data[0]
        assert np.isnan(x).sum() == len(entrant.fits)  # a gap ends each curve
        assert f"{entrant.parameters} parameters" in view.fits.names[entrant.depth].text
    assert view.spread.reading(0, 1).startswith("Layers 1-19-1, 58 parameters")


def test_typing_depths_and_a_bad_target(open_tab):
    tab = open_tab("depth", **QUICK)
    tab.type("depths", "4, 2")
    assert [entrant.depth for entrant in tab.frame.picture.entrants] == [2, 4]
    assert not tab.view.fits.names[1].present()
    tab.type("function", "1/x")
    assert tab.settings.function == "sin(8 pi x)"


def test_folding_layer_by_layer_and_then_training_on_the_result(open_tab):
    tab = open_tab("depth", **QUICK)
    tab.choose("mode", "Fold the tent")
    assert (tab.frame.step, tab.player.speed) == (5, 1)
    for step in (0, 1, 3):
        tab.run_to(step)
        drawn = np.concatenate([quarter.data[0] for quarter in tab.view.teeth.quarters])
        assert len(set(drawn)) == 2**step + 1
    buttons = tab.page.findChildren(QAbstractButton)
    tab.click(next(button for button in buttons if button.text() == "Will training find it?"))
    assert tab.view.panels[0] is tab.view.fits
    assert tab.frame.report.readouts[-1].text == "31 parameters"


def test_the_drawn_error_of_the_square_touches_its_law(open_tab):
    tab = open_tab("depth", mode="square", layers=8)
    for step in (0, 2, 8):
        tab.run_to(step)
        assert tab.view.gap.gap.data[1].max() == tab.view.gap.law.data[1][0] == 4.0 ** -(step + 1)


def test_the_points_left_out_of_a_fit_cannot_be_seen():
    x = (np.arange(256) + np.random.default_rng(0).random(256)) / 256
    for y in (np.abs(8 * x % 2 - 1), x**2, 0.5 + 0.4 * np.sin(25 * x), np.exp(-400 * x**2)):
        keep = bends(x, y)
        assert np.abs(np.interp(x, x[keep], y[keep]) - y).max() < 0.005  # of a cell's height
    assert bends(x, np.abs(8 * x % 2 - 1)).sum() < 50
    gapped = np.where(np.abs(x - 0.5) < 0.003, np.nan, x)
    assert bends(x, gapped)[np.abs(x - 0.5) < 0.004].all()


def test_many_folds_are_shown_close_up(open_tab):
    teeth = open_tab("depth", mode="fold", layers=9).view.teeth
    assert teeth.title.endswith("its first 1/8")
    assert teeth.quarters[-1].data[0][-1] == teeth.canvas.shown[0, 1] == 1 / 8


def test_no_plot_is_blank_or_gives_the_answer_before_a_prediction_is_revealed(open_tab):
    tab = open_tab("depth", **QUICK, activation="linear")
    view = tab.view
    tab.page.conceal(True)
    assert view.tuning not in view.panels
    assert not view.fits.middles["measured"].present()
    assert all(plot.series() for plot in view.panels)
    tab.page.conceal(False)
    assert view.fits.middles["measured"].present()
    tab.choose("mode", "Fold the tent")
    tab.run_to(0)
    tab.page.conceal(True)
    assert all(plot.series() for plot in view.panels)


def test_a_target_that_the_even_grid_meets_only_at_its_zeros_is_not_drawn_flat(open_tab):
    tab = open_tab("depth", **QUICK, tune=False, function=sawtooth_formula(10))
    assert np.ptp(tab.frame.picture.target[1]) > 0.9
    assert tab.frame.report.readouts[-1].text == "61 parameters"


def test_the_learning_curves_end_at_a_record_until_training_is_over(open_tab):
    tab = open_tab("depth", **QUICK | {"training_steps": 110, "tune": False})
    for step, last in ((3, 3), (11, 8), (12, 12), (110, 110)):
        tab.run_to(step)
        assert tab.view.learning.curves[1].data[0][-1] == last


def test_a_folding_unit_and_its_corners_light_each_other(open_tab):
    tab = open_tab("depth", mode="fold", layers=3)
    tab.click(tab.view.switch.buttons["network"])
    diagram, teeth = tab.view.network, tab.view.teeth
    tab.hover_plot(diagram, *diagram.place_of(4))
    assert teeth.lit.lit_knots.data[0] == pytest.approx([0.25, 0.75])
    x, output = teeth.lit.lit_curve.data
    assert output == pytest.approx(np.maximum(0.5 - np.abs(2 * x - 1), 0))
    tab.hover_plot(teeth, 0.375, 0.5)
    assert diagram.network.weights.lit == 6
    tab.drag_plot(diagram, diagram.place_of(2))
    assert tab.settings.lit_unit == 2


def test_the_drawn_weights_are_the_median_runs_in_the_targets_own_units(open_tab):
    settings = QUICK | {"depths": [1, 2, 3], "tune": False, "function": "100 + 30 x^2"}
    tab = open_tab("depth", **settings, steps=50, show_network=True)
    view = tab.view
    tab.drag_plot(view.fits, view.fits._corners[1] + 0.5)
    assert view.network.title.startswith("Depth 2")
    standings = tab.frame.picture
    for diagram, entrant in zip(
        (view.shallow_network, view.network), standings.entrants[:2], strict=True
    ):
        a = standings.x[None]
        for W, b in zip(diagram.network.weights.W, diagram.network.weights.b, strict=True):
            z = W @ a + b[:, None]
            a = np.maximum(z, 0)
        assert z[0] == pytest.approx(entrant.fits[np.argsort(entrant.errors)[5]])
    tab.hover_plot(view.network, *view.network.place_of(1))
    assert (view.shallow_network.network.weights.lit, view.network.network.weights.lit) == (0, 1)
    assert view.fits.lit.lit_curve.present()


def test_a_zoom_reaches_the_teeth_beyond_the_close_up(open_tab):
    tab = open_tab("depth", mode="fold", layers=9)
    tab.view.set_plot_options(tab.view.teeth, PlotOptions(x=(0.5, 0.52)))
    x = np.concatenate([quarter.data[0] for quarter in tab.view.teeth.quarters])
    assert x.min() <= 0.5 and x.max() >= 0.52 and len(x) < 20


def test_a_zoom_traces_the_median_run_between_the_test_points(open_tab):
    tab = open_tab("depth", **QUICK, tune=False, activation="tanh")
    fits = tab.view.fits
    tab.view.set_plot_options(fits, PlotOptions(x=(0.5, 0.52)))
    standings = tab.frame.picture
    x, y = fits.middles["second"].data
    assert ((x >= 0.5) & (x <= 0.52)).sum() > 200
    assert fits.names[3].data[0].item() == pytest.approx(0.5)
    deep = standings.entrants[1]
    inside = (standings.x > 0.5) & (standings.x < 0.52)
    tested = deep.fits[np.argsort(deep.errors)[5], inside]
    traced = np.interp(standings.x[inside], x[:-1], y[:-1])
    assert traced == pytest.approx(fits._height(tested), abs=1e-6)
    tab.view.set_plot_options(fits, PlotOptions(x=(0.1, 0.9)))
    x, _ = fits.middles["second"].data
    assert np.isin(x[:-1], standings.x).all()  # in a wide view the test points are close enough


def test_a_pin_stays_when_a_zoom_changes_the_ticks(open_tab):
    tab = open_tab("depth", **QUICK, tune=False)
    fits = tab.view.fits
    tab.window.pin()
    tab.wait()
    tab.run_to(20)
    tab.wheel(fits.canvas.viewport(), fits.canvas.viewport().rect().center(), 8)
    tab.wait()
    assert np.ptp(fits.visible_range()[0]) < 0.5
    assert fits.pinned.shown


def test_the_legend_hides_the_runs_of_every_depth(open_tab):
    tab = open_tab("depth", **QUICK, tune=False)
    fits = tab.view.fits
    tab.click_legend(fits, "runs")
    assert not any(curve.present() for curve in fits.seeds.values())
    assert sum(curve.present() for curve in fits.middles.values()) == 2
