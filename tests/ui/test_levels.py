"""Curves that hold a level."""

import numpy as np

from sgdviz.ui.levels import held


def test_only_the_corners_are_kept_and_the_last_level_is_carried_on():
    levels = np.array([2, 2, 2, np.nan, np.nan, np.nan, 1, 1, 1])
    for count in (7, 8, 9):
        x, y = held(np.arange(count), levels[:count], 20)
        np.testing.assert_array_equal(x, [0, 2, 3, 5, 6, 20])
        np.testing.assert_array_equal(y, [2, 2, np.nan, np.nan, 1, 1])
