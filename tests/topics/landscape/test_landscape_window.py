"""The landscape tab in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt


def test_a_typed_cost_brings_its_picture_and_a_start_that_can_be_dragged(open_tab):
    tab = open_tab("landscape", runs=30)
    assert tab.view.histogram.isVisible()
    tab.type("cost", "(theta1 - 1)^2 + theta2^2 + x theta1")
    plane = tab.view.plane
    assert plane.isVisible()
    np.testing.assert_allclose(np.ravel(plane.minima.data), (1, 0), atol=1e-9)
    tab.drag_plot(plane, (1, 1), (0, 1), (-1, -0.5))
    assert tab.settings.start == pytest.approx((-1, -0.5), abs=0.05)
    tab.type("cost", "log(theta1) + theta2")
    assert "not finite" in tab.control("cost").message.text()


def test_the_predicted_density_is_smooth_when_steps_are_long(open_tab):
    tab = open_tab("landscape", steps=20, runs=20, step_size=0.3)
    theta, drawn = tab.view.histogram.theory.data
    assert np.abs(np.diff(drawn, 2)).max() < 0.05 * drawn.max()
    inside = tab.frame.picture.now.density.masses.sum()
    assert np.trapezoid(drawn, theta) == pytest.approx(inside, rel=1e-3)


def test_the_arrows_of_a_single_step_add_up_and_a_zoom_gets_new_contours(open_tab):
    tab = open_tab("landscape", steps=3, cost="θ1^2 + 5θ2^2", optimizer="momentum")
    plane = tab.view.plane
    tab.key(Qt.Key.Key_Right)
    before, after = tab.frame.picture.history["theta"][-2:]
    step, velocity, gradient = (
        np.transpose(plane.named_series()[f"{name}_arrow"][0].data)[1:3]
        for name in ("step", "velocity", "gradient")
    )
    np.testing.assert_allclose(step, [before, after])
    np.testing.assert_allclose(
        [velocity[0], velocity[1], gradient[1]], [before, gradient[0], after]
    )
    np.testing.assert_allclose(gradient[1] - gradient[0], -0.05 * before * (2, 10))
    wide = np.nanmax(plane.contours.data[0])
    tab.wheel(plane.canvas.viewport(), plane.canvas.rect().center(), 8)
    assert np.nanmax(plane.contours.data[0]) <= plane.visible_range()[0][1] < wide
