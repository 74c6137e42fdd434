import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sgdviz.ui import geometry
from sgdviz.ui.ticks import linear_ticks, log_ticks


def test_a_line_through_the_box_keeps_its_slope():
    x, y = geometry.clipped(np.array([[-1e6, 1e6], [-5e5 + 0.2, 5e5 + 0.2]]))[:, 1:]
    np.testing.assert_allclose(y, 0.2 + x / 2, atol=1e-8)
    np.testing.assert_allclose(x, [-geometry.MARGIN, 1 + geometry.MARGIN], atol=1e-8)


@given(st.lists(st.tuples(*[st.floats(-3, 3) | st.floats()] * 2), min_size=1, max_size=30))
def test_whatever_is_drawn_stays_in_the_box(points):
    with np.errstate(all="ignore"):
        xy = geometry.clipped(np.array(points).T)
    assert not (np.abs(xy - 0.5) > 0.5 + geometry.MARGIN + 1e-5).any()


def test_thinning_keeps_corners_and_gaps():
    x = np.linspace(0, 1, 5000)
    y = np.where(x < 0.5, 0.2, np.where(x < 0.8, 0.9, np.nan))
    thin = geometry.thinned(np.array([x, y]), np.array([[100], [100]]))
    assert np.isfinite(thin[1]).sum() < 100
    assert abs(geometry.ink(thin) - 1.5) < 0.02


@given(st.floats(-1e7, 1e7), st.floats(1e-2, 1e7), st.integers(2, 9))
def test_ticks_are_few_distinct_and_inside(low, width, most):
    ticks = linear_ticks(low, low + width, most)
    assert len({text for _, text in ticks}) == len(ticks) <= most + 1
    assert all(low - 1e-5 * width <= value <= low + 1.00001 * width for value, _ in ticks)


def test_log_ticks_say_their_values():
    assert log_ticks(-2, 0, 3) == [(-2, "0.01"), (-1, "0.1"), (0, "1")]
    assert log_ticks(-8, 0, 2) == [(-8, "10⁻⁸"), (-4, "10⁻⁴"), (0, "1")]


def test_dashes_follow_the_line_and_never_bridge_a_gap():
    xy = np.array([[0, 12, np.nan, 50, 50], [0, 0, np.nan, 0, 3.0]])
    np.testing.assert_allclose(geometry.dashes(xy[:, :2], 6, 4), [[0, 0, 6, 0], [10, 0, 12, 0]])
    np.testing.assert_allclose(geometry.dashes(xy, 6, 4)[1:], [[10, 0, 12, 0], [50, 0, 50, 3]])
