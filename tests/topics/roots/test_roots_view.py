"""The roots tab in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from sgdviz.engine.arrangement import Arrangement, PlotOptions

QUICK = {"runs": 100, "samples": 20}


def labels(plot):
    return {series.label for series in plot.series()}


def test_the_batch_dots_slide_to_zero_and_the_histograms_fill(open_tab):
    tab = open_tab("roots", problem="mean", step_size=0.2, **QUICK)
    assert {"true G", "Ĝ of each batch", "iterates"} <= labels(tab.view.line)
    assert "steady 95 % band" in labels(tab.view.track)
    assert np.abs(tab.view.line.heads.data[1]).min() > 1
    tab.run_to(200)
    assert np.abs(tab.view.line.heads.data[1]).max() < 1e-3
    for histogram in tab.view.histograms:
        x, _, height = histogram.bars.data
        assert np.trapezoid(height, x) == pytest.approx(1, abs=0.011)


@pytest.mark.parametrize(
    ("problem", "plot", "to"),
    [("spiral", "plane", (2, 0.5)), ("custom", "line", (-1, 0))],
)
def test_dragging_the_start(open_tab, problem, plot, to):
    tab = open_tab("roots", problem=problem, steps=10, **QUICK)
    size = len(tab.settings.start)
    tab.drag_plot(getattr(tab.view, plot), (*tab.settings.start, 0)[:2], (to[0] + 0.2, to[1]), to)
    assert tab.settings.start == pytest.approx(to[:size], abs=0.03)
    assert tab.frame.step == 0
    drawn = getattr(tab.view, plot).canvas.wanted[0]
    assert drawn[1] - drawn[0] == pytest.approx(2 * tab.frame.picture.radius)


def test_enlarging_a_cloud_and_typing_a_gain(open_tab):
    tab = open_tab("roots", problem="spiral", **QUICK)
    tab.run_to(5)
    cloud = tab.view.clouds[0]
    tab.view.enlarge(cloud)
    tab.until(lambda: cloud.canvas.width() > tab.view.width() / 2)
    cloud.canvas.flush()
    assert np.ravel(cloud.inside.data) == pytest.approx(cloud.canvas.shown[:, 1])
    tab.view.enlarge(None)
    tab.type("gain", "[[1, 1], [0, 1]]")
    assert "Unstable" in tab.page.strip.verdict.text()
    assert "0.250 ± 2.11i" in tab.page.strip.detail.text()
    assert not tab.view.plane.outline.present()
    tab.type("gain", "[[1, 1]]")
    assert "2×2" in tab.control("gain").message.text()
    tab.type("gain", "Newton")
    assert tab.settings.gain == "newton"
    assert tab.view.plane.outline.present()


def test_typing_an_h_draws_both_predictions(open_tab):
    tab = open_tab("roots", **QUICK)
    tab.choose("problem", "Your own H")
    tab.type("formula", "x + 1 - theta1; x^2 - theta2")
    assert tab.view.panels == [tab.view.plane, *tab.view.clouds]
    assert np.ravel(tab.view.plane.root.data) == pytest.approx([1, 1])
    assert all(cloud.law.present() for cloud in tab.view.clouds)
    tab.type("formula", "x^2 + theta^2")
    assert "no root" in tab.page.strip.detail.text()
    assert not any(histogram.law.present() for histogram in tab.view.histograms)
    tab.type("formula", "x - thet")
    assert "Did you mean 'theta'" in tab.control("formula").message.text()
    tab.choose("formula", "Median")
    assert all(histogram.law.present() for histogram in tab.view.histograms)


@pytest.mark.parametrize("problem", ["quantile", "logistic"])
def test_every_set_of_plots_draws_without_restarting(open_tab, problem):
    tab = open_tab("roots", problem=problem, steps=30, **QUICK)
    for choice in ("paths", "cost", "errors"):
        tab.click(tab.view.switch.buttons[choice])
        assert tab.settings.plots == choice
        assert tab.frame.step == 30
        assert all(plot.isVisible() and plot.series() for plot in tab.view.panels)


def test_a_single_step_is_shown_in_numbers_and_predictions_can_be_hidden(open_tab):
    tab = open_tab("roots", level=0.75, step_size=0.4, start=-5, **QUICK)
    tab.key(Qt.Key.Key_Right)
    assert "Ĝ = 0.7500, so θ goes from −5.000 to −4.925" in tab.view.working.text()
    assert "H = 0.7500, so θ goes from −5.000 to −4.700" in tab.view.working.text()
    tab.page.conceal(True)
    tab.choose("problem", "Spiral")
    assert not any(series.theory for plot in tab.view.panels for series in plot.series())


@pytest.mark.parametrize("unstable", [{"gain": -1}, {"batch_step": 3}], ids=str)
def test_an_unstable_batch_iteration_has_no_bell_and_no_floor(open_tab, unstable):
    tab = open_tab("roots", problem="mean", steps=5, **QUICK, **unstable)
    batch = tab.view.histograms[0]
    assert not any(series.present() for series in (batch.law, batch.name, batch.inside))
    assert batch.note.text == "No Gaussian is predicted"
    tab.page.conceal(True)
    assert "Gaussian" not in batch.note.text
    tab.page.conceal(False)
    tab.click(tab.view.switch.buttons["cost"])
    assert not tab.view.losses.batch_floor.present()


def test_half_the_step_is_not_offered_where_no_step_helps(open_tab):
    tab = open_tab("roots", problem="mean", gain=-1, step_size=0.5, steps=200, **QUICK)
    assert "no step size helps" in tab.page.banner.message.text()
    assert tab.page.banner.remedy.text() == "Reset"


@pytest.mark.parametrize("ends", [(0.1, 0.101), (-400, 900)])
def test_the_curves_are_computed_again_for_a_zoomed_range(open_tab, ends):
    tab = open_tab("roots", problem="mean", **QUICK)
    tab.view.set_arrangement(Arrangement(plots={"equation": PlotOptions(x=ends)}))
    theta, G = tab.view.equation.true.data
    assert theta[0] <= ends[0] < ends[1] <= theta[-1]
    assert ((ends[0] < theta) & (theta < ends[1])).sum() > 200
    assert pytest.approx(-theta) == G


def test_a_zoomed_field_still_has_arrows(open_tab):
    tab = open_tab("roots", problem="spiral", **QUICK)
    tab.view.set_arrangement(Arrangement(plots={"field": PlotOptions(x=(9, 9.1), y=(3, 3.1))}))
    x, y = tab.view.field.field.data
    assert ((np.abs(x - 9.05) < 0.05) & (np.abs(y - 3.05) < 0.05)).sum() > 200


def test_unscaled_errors_are_those_of_theta_itself(open_tab):
    tab = open_tab("roots", problem="mean", steps=200, scale_errors=False, **QUICK)
    x, _, height = tab.view.batch_errors.bars.data
    assert np.trapezoid(height, x) == pytest.approx(1, abs=0.011)
    assert tab.view.batch_errors.law.data[1].max() == pytest.approx((20 / (2 * np.pi)) ** 0.5)
