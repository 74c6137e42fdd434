"""The hidden plane, the cost surface and the full gradient, each against direct evaluation."""

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.maths.cost_slices import Slice, barrier_height
from tests.explanations import check_explanations

SMALL = {"hidden": [2], "samples": 40, "scaling": "none", "planned_steps": 200}


def started(steps, changes=None, **settings):
    active = catalog.start(api.compose("minerals", SMALL | settings, changes))
    active.run_to(steps)
    return active


def run(steps, **settings):
    return sgdviz.run("minerals", steps, **SMALL | settings)


def cost_by_hand(rho, points):
    """Of the tanh 2-2-1 network."""
    train = points["held_out"] == 0
    x = np.array([points["x"], points["y"]])[:, train]
    hidden = np.tanh(rho[:4].reshape(2, 2) @ x + rho[6:8, None])
    f = 1 / (1 + np.exp(-(rho[4:6] @ hidden + rho[8])))
    return ((f - points["rich"][train]) ** 2).mean() / 2


@pytest.mark.parametrize("runs", [1, 3])
def test_the_surface_is_the_cost_on_a_plane_through_the_start_and_the_end(runs):
    changes = [{"step": 70, "step_size": 1, "drawn": [[0, 0, 0]]}]
    active = started(200, changes, chart="surface", runs=runs)
    surface, tables = active.frame().picture.surface, active.experiment.tables()
    plane, path = surface.slice, surface.paths[0].rho
    np.testing.assert_allclose(path[-1], tables["weights"]["rho"], rtol=1e-8)
    np.testing.assert_allclose(plane.axes @ plane.axes.T, np.eye(2), atol=1e-12)
    ends = path[[0, -1]]
    np.testing.assert_allclose(plane.parameters_at(plane.project(ends)), ends, atol=1e-10)
    for u, v, cost in np.transpose(list(tables["surface"].values()))[::211]:
        rho = plane.origin + u * plane.axes[0] + v * plane.axes[1]
        assert cost == pytest.approx(cost_by_hand(rho, tables["points"]))
    view = np.array([[0.1, 0.2], [-0.3, -0.25]])
    costs, box = surface.costs_in(view)
    np.testing.assert_array_equal(box, view)
    bottom_right = plane.origin + 0.2 * plane.axes[0] - 0.3 * plane.axes[1]
    assert costs[0, -1] == pytest.approx(cost_by_hand(bottom_right, tables["points"]))


def test_the_barrier_is_the_cost_between_two_restarts_trained_alone():
    result = run(0, chart="surface", runs=4, selected=2, compared=4)
    first, second = (run(200, first_restart=k).tables["weights"]["rho"] for k in (2, 4))
    line = result.tables["barrier"]
    points = result.tables["points"]
    costs = [cost_by_hand(first + s * (second - first), points) for s in line["share"]]
    np.testing.assert_allclose(line["train_cost"], costs)
    assert result.summary["barrier_peak"] == pytest.approx(max(costs))


def test_a_convex_cost_has_no_barrier():
    summary = run(0, chart="surface", runs=2, hidden=[], loss="cross_entropy").summary
    assert summary["barrier_height"] == pytest.approx(0, abs=1e-12)
    assert barrier_height(np.array([0, 0.5, 1]), np.array([1.0, 5.0, 3.0])) == 3


def test_a_slice_through_points_that_coincide_still_has_two_axes():
    plane = Slice.through(np.ones(3), np.ones(3), np.ones((4, 3)))
    np.testing.assert_allclose(plane.axes @ plane.axes.T, np.eye(2), atol=1e-12)


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "blank"},
        {"activation": "linear", "output": "linear", "step_size": 50},
        {"stop_cost": 0.1, "runs": 2},
        {"optimizer": "lm", "stop_step": 3},
    ],
    ids=["no points", "diverges", "stops early", "marquardt"],
)
def test_the_studies_finish_whatever_becomes_of_the_run(settings):
    active = started(20, chart="surface", show_descent=True, planned_steps=30, **settings)
    assert active.frame().picture.surface.progress == 1
    assert (active.experiment.summary()["descent_cost"] is None) == ("data" in settings)


def test_the_full_gradient_gets_the_same_start_and_work_and_its_best_step():
    summary = run(30, planned_steps=30, show_descent=True, first_restart=3).summary
    assert summary["descent_steps"] == 10  # 300 gradients, on 30 training points
    best = summary["descent_step_size"]
    costs = [
        run(10, optimizer="gd", step_size=eta, first_restart=3).summary["train_cost"]
        for eta in (best / 2, best, 2 * best)
    ]
    assert summary["descent_cost"] == costs[1] == min(costs)


@pytest.mark.parametrize(("hidden", "layer", "units"), [([2, 3], 2, [1, 2]), ([4, 2], 3, [2, 1])])
def test_the_later_layers_give_a_moved_place_the_answer_that_the_map_gives(hidden, layer, units):
    active = started(100, chart="hidden", hidden=hidden, plane_layer=layer, plane_units=units)
    plane, points = active.frame().picture.hidden_plane, active.experiment.tables()["points"]
    z = plane.later_layers(plane.moved(np.array([points["x"], points["y"]])))
    np.testing.assert_allclose(1 / (1 + np.exp(-z[0, 0])), points["prediction"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"plane_layer": 3}, "no hidden layer 3"),
        ({"plane_units": [1, 3]}, "Layer 2 has no unit 3"),
        ({"plane_units": [2, 2]}, "two different units"),
        ({"compared": 2}, "more than runs"),
    ],
)
def test_a_chart_of_what_does_not_exist_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        run(0, **settings)


@pytest.mark.parametrize(
    ("steps", "settings"),
    [
        (200, {"l1": 0.2}),
        (200, {"task": "grade"}),
        (0, {"data": "blank"}),
        (2000, {"measure_floor": True, "runs": 20, "hidden": [], "noise": 0.3}),
    ],
)
def test_the_cards_give_their_numbers(steps, settings):
    check_explanations(started(steps, **settings))
