"""The finite-data tab in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from sgdviz.ui.zoomed_contours import contours_in_view

BOX = QPoint(8, 8)  # of a check box


def test_the_button_redraws_the_data_and_moves_the_best_fit(open_tab):
    tab = open_tab("finite", sweep=False, runs=50)
    before = tab.view.plane.layers.minimiser.data
    (button,) = tab.page.form.buttons.values()
    tab.click(button)
    assert tab.settings.draw == 1
    assert not np.allclose(tab.view.plane.layers.minimiser.data, before)


def test_dragging_the_start_restarts_all_three_methods_there(open_tab):
    tab = open_tab("finite", steps=30, sweep=False, runs=50)
    tab.drag_plot(tab.view.plane, (-0.6, 1.1), (-0.3, 1.0), (0.2, 0.8))
    assert (tab.frame.step, tab.settings.start) == (0, pytest.approx((0.2, 0.8), abs=0.03))
    for head in tab.view.plane.layers.heads.values():
        np.testing.assert_allclose(np.ravel(head.data), tab.settings.start)


def test_counting_gradients_moves_descent_n_times_further(open_tab):
    tab = open_tab("finite", steps=30, sweep=False, runs=50)
    tab.click(tab.view.axis_switch.buttons["evaluations"])
    plot = tab.view.by_evaluations
    assert plot.isVisible()
    assert [curve.data[0][-1] for curve in plot.means.values()] == [600, 30, 30]


def test_the_sweep_fills_in_and_can_be_switched_off(open_tab):
    tab = open_tab("finite", step_size=0.05, runs=50)
    assert [len(marks.data[0]) for marks in tab.view.sweep.marks.values()] == [11, 8]
    tab.click(tab.control("sweep").check, BOX)
    assert not tab.view.sweep.isVisible()
    tab.click(tab.view.main_switch.buttons["all"])
    assert tab.view.clouds.isVisible()


@pytest.mark.parametrize("eigenvalues", [[1], [1, 0.25]])
def test_a_lesson_hides_the_best_fit_until_the_reveal(open_tab, eigenvalues):
    tab = open_tab("finite", sweep=False, runs=50, judge="batch", eigenvalues=eigenvalues)
    main, readout = tab.view.panels[0], tab.page.strip.cells[0]

    def said():
        words = {getattr(series, "text", series.label) for series in main.series()}
        return words & {"best fit", "sample cost ĝ"}

    assert (len(said()), readout.name.text()) == (2, "Best fit's excess")
    tab.page.conceal(True)
    tab.wait()
    assert (said(), readout.value.text()) == (set(), "?")


@pytest.mark.parametrize(
    "settings",
    [
        {"noise_std": 0},
        {"noise_std": 0, "start": [1, -0.5], "clouds": True},
        {"samples": 1, "start": [1, -0.5]},
        {"eigenvalues": [1], "samples": 1, "start": [1]},
        {"eigenvalues": [1e4, 1e-4], "step_size": 1e-7, "samples": 2},
        {"step_size": 1e4, "decay": 1, "clouds": True},
        {"step_size": 0.6, "axis": "evaluations"},
    ],
    ids=str,
)
def test_odd_settings_still_draw(open_tab, settings):
    tab = open_tab("finite", steps=40, runs=20, **settings)
    assert all(plot.series() for plot in tab.view.panels)
    assert tab.frame.report.verdict.mood != "yes"


def test_the_samples_show_with_the_true_line_and_end_with_the_least_squares_one(open_tab):
    scene = {"eigenvalues": [1], "samples": 10, "descent_step": 0.2, "sweep": False, "runs": 20}
    tab = open_tab("finite", steps=200, **scene)
    tab.click(tab.view.main_switch.buttons["samples"])
    plot = tab.view.samples
    z, y = plot.samples.data
    assert (plot.isVisible(), len(z)) == (True, 10)
    for line, slope in ((plot.truth, 1), (plot.fits[0], z @ y / (z @ z))):
        np.testing.assert_allclose(line.data[1], slope * line.data[0])


def test_all_weights_are_offered_only_when_the_plane_cannot_show_them(open_tab):
    tab = open_tab("finite", eigenvalues=[1, 0.5, 0.25], sweep=False, runs=20)
    tab.click(tab.view.main_switch.buttons["weights"])
    np.testing.assert_allclose(tab.view.weights.heads["descent"].data[1], tab.settings.start)
    tab = open_tab("finite", eigenvalues=[1, 0.5], main_plot="runs", sweep=False, runs=20)
    assert not tab.view.main_switch.buttons["weights"].isVisible()


def test_the_cost_itself_lies_the_noise_s_variance_above_the_excess(open_tab):
    tab = open_tab("finite", steps=20, eigenvalues=[1], noise_std=0.7, sweep=False, runs=20)
    excess = tab.view.by_steps.means["stream"].data[1]
    tab.click(tab.control("show_cost").check, BOX)
    np.testing.assert_allclose(tab.view.by_steps.means["stream"].data[1], excess + 0.49)
    assert tab.view.line.true.data[1].min() == pytest.approx(0.49, abs=1e-3)


@pytest.mark.parametrize("view", [((-1, 2), (-1, 1)), ((5, 5.001), (3, 3.001))])
def test_contours_cross_any_view_and_keep_their_height(view):
    centre, curvature = np.array([1, -0.5]), np.array([[1, 0.3], [0.3, 0.5]])
    spacing = np.ptp(view[0]) / 10
    points = np.array(contours_in_view(centre, curvature, spacing, view))
    points = points[:, np.isfinite(points[0])]
    gaps = points - centre[:, None]
    rings = np.sqrt(np.einsum("ip,ij,jp->p", gaps, curvature, gaps)) / spacing
    np.testing.assert_allclose(rings, rings.round(), atol=1e-6)
    low, high = np.transpose(view)[..., None]
    assert len(set(rings[((low < points) & (points < high)).all(axis=0)].round())) >= 5


def test_pinned_clouds_share_their_places_and_scale_with_the_live_ones(open_tab):
    tab = open_tab("finite", steps=20, clouds=True, samples=200, sweep=False, runs=20)
    tab.qtbot.keyClick(tab.window, Qt.Key.Key_P)
    tab.until(lambda: tab.view.clouds.pinned.shown)
    narrow = tab.view.clouds.targets.data[0]
    tab.view.edit(samples=10)
    tab.until(lambda: tab.frame.settings.samples == 10)
    tab.wait()
    assert tab.view.clouds.targets.data[0][-1] > 2 * narrow[-1]
    assert tab.view.clouds.pinned.shown
