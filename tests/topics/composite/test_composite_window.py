"""The composite tab in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

BOX = QPoint(8, 8)  # of a check box


def test_the_switch_moves_the_prediction_to_the_optimum_mid_run(open_tab):
    tab = open_tab("composite", steps=50, averaging=0.5, sweep=False, runs=30)
    np.testing.assert_allclose(np.ravel(tab.view.plane.rest.data), (1, 2))
    before = tab.frame.report.equation.splitlines()
    tab.click(tab.control("lagged").check, BOX)
    np.testing.assert_allclose(np.ravel(tab.view.plane.rest.data), (0.5, 1))
    assert tab.frame.marks == (50,)
    *cost, a, b, theta = before
    assert tab.frame.report.equation.splitlines() == [*cost, theta, a, b]


def test_each_problem_brings_its_own_start_and_picture(open_tab):
    tab = open_tab("composite", sweep=False, runs=30)
    tab.drag_plot(tab.view.plane, (-0.5, 0.25), (-0.3, 0.4), (0, 0.8))
    assert tab.settings.start == pytest.approx((0, 0.8), abs=0.02)
    tab.choose("problem", "RMS error")
    assert tab.view.line.isVisible()
    named = [series.label for series in tab.view.trackers.series() if series.label]
    assert named == ["90 % of runs", "A", "true E h"]


def test_the_start_cannot_be_dragged_onto_the_pole(open_tab):
    tab = open_tab("composite", problem="ratio", start=[0.12], sweep=False, runs=30)
    line = tab.view.line
    x, y = np.ravel(line.start.data)
    tab.drag_plot(line, (x, y), (0.3, y), (line.canvas.shown[0, 0], y))
    assert tab.settings.start == (0.1,)


def test_the_plot_says_where_the_naive_runs_left_it(open_tab):
    tab = open_tab("composite", steps=20, step_size=0.02, sweep=False, runs=30)
    assert not tab.view.plane.gone.present()
    assert not tab.view.excess.gone.present()
    tab.run_to(300)
    tab.until(tab.view.plane.gone.present)
    assert tab.view.plane.gone.data[0] > 0.5
    assert tab.view.excess.gone.present()


@pytest.mark.parametrize("problem", ["portfolio", "rms"])
def test_the_trackers_bands_stay_inside_their_plot(open_tab, problem):
    tab = open_tab("composite", steps=200, problem=problem, averaging=0.9, sweep=False, runs=30)
    bottom, top = tab.view.trackers.canvas.wanted[1]
    for band in filter(lambda band: band.present(), tab.view.trackers.bands):
        assert bottom <= band.data[1].min() < band.data[2].max() <= top


def test_the_sweep_fills_in_and_can_be_switched_off(open_tab):
    tab = open_tab("composite", problem="ratio", runs=30)
    assert all(np.isfinite(marks.data[1]).sum() == 7 for marks in tab.view.bias.marks.values())
    tab.click(tab.control("sweep").check, BOX)
    assert not tab.view.bias.isVisible()


@pytest.mark.parametrize(
    "settings",
    [
        {"start": [0.5, 1], "runs": 1},
        {"averaging": 0.999999},
        {"step_size": 100},
        {"problem": "rms", "averaging": 1, "lagged": True, "start": [-100]},
        {"problem": "ratio", "start": [100], "averaging": 1e-4},
    ],
    ids=str,
)
def test_odd_settings_still_draw(open_tab, settings):
    tab = open_tab("composite", steps=40, **{"sweep": False, "runs": 20} | settings)
    assert all(plot.series() for plot in tab.view.panels)
    assert tab.frame.report.verdict.mood != "yes"
