"""The finite-data tab in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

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

    assert (len(said()), readout.name.text()) == (2, "Best fit")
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
