"""The mineral map, driven with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QLineF, Qt

from sgdviz import api
from sgdviz.engine.arrangement import PlotOptions
from sgdviz.ui.importer import ImportDialog

CONTROL, RIGHT = Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.RightButton


@pytest.fixture
def open_map(open_tab):
    return lambda **settings: open_tab("minerals", compute="numpy", **settings)


def press(tab, label):
    (button,) = (b for action, b in tab.page.form.buttons.items() if action.label == label)
    button.click()
    tab.wait()


def test_points_are_added_removed_painted_and_undone_mid_run(open_map):
    tab = open_map(data="higham", steps=50)
    plot, tools = tab.view.map, tab.view.tools.buttons

    def total():
        return tab.frame.picture.dots.total

    tab.drag_plot(plot, (0.8, 0.8))
    tab.drag_plot(plot, (0.2, 0.8), button=RIGHT)
    np.testing.assert_allclose(tab.settings.drawn, [[0.8, 0.8, 1], [0.2, 0.8, 0]], atol=0.01)
    assert (tab.frame.step, tab.frame.marks) == (50, (50,))
    tab.drag_plot(plot, (0.8, 0.8))
    tab.drag_plot(plot, (0.9, 0.2))  # one of Higham's own
    assert (total(), len(tab.settings.drawn)) == (10, 1)

    tab.click(tools["poor"])
    tab.drag_plot(plot, (0.1, 0.95), (0.2, 0.95), (0.3, 0.95), (0.46, 0.95))
    stroke = np.array(tab.settings.drawn[1:])
    assert len(stroke) == 11
    np.testing.assert_allclose(stroke[:, 1:], [[0.95, 0]] * 11, atol=0.01)
    tab.key(Qt.Key.Key_Z, CONTROL)
    assert total() == 10

    tab.click(tools["erase"])
    tab.drag_plot(plot, (0.2, 0.85), (0.2, 0.7), (0.1, 0.55), (0.1, 0.45))
    assert (total(), tab.settings.drawn) == (8, ())
    assert not tools["drill"].isVisible()

    tab.run_to(80)
    replayed = api.run_scene(tab.player.scene, 80)
    assert replayed.summary["train_cost"] == tab.frame.picture.history["train_cost"][-1, 0]
    press(tab, "Restore the points")
    assert total() == 10


def test_drilling_reveals_the_true_label_and_lifts_the_fog(open_map):
    tab = open_map(data="clusters", steps=20, show_sites=True)
    plot = tab.view.map
    assert {"unsampled", "most promising", "most uncertain"} <= {s.label for s in plot.series()}
    far = (tab.frame.picture.land.remoteness > 1).mean()
    tab.click(tab.view.tools.buttons["drill"])
    tab.drag_plot(plot, (-0.7, 0.9))
    tab.drag_plot(plot, (0.7, -0.9))
    assert tab.frame.picture.dots.rich[:2].tolist() == [True, False]
    assert (tab.frame.picture.land.remoteness > 1).mean() < far


def test_where_nothing_can_be_drilled_the_drill_acts_as_the_tool_shown(open_map):
    tab = open_map(data="higham", tool="drill")
    assert tab.view.tools.buttons["rich"].isChecked()
    tab.drag_plot(tab.view.map, (0.9, 0.2))
    assert tab.frame.picture.dots.total == 9


def test_the_contour_stays_in_the_legend_when_there_is_none(open_map):
    tab = open_map(hidden=[], weight_edits=[[1, 2, 1, 0, 99]])
    assert not tab.frame.picture.land.contour
    assert "0.5 contour" in [label for _, label in tab.view.map.header.keys]


def test_the_drawing_shows_and_sets_weights_and_reshapes_the_network(open_map):
    tab = open_map(steps=30)
    drawing = tab.view.diagram.drawing
    unit = drawing.plan.rect(3, 1).center().toPoint()
    output = tab.view.map.canvas.grab().toImage()
    tab.hover(drawing, unit)
    assert tab.view.map.title == "Layer 3, unit 2"
    assert tab.view.map.canvas.grab().toImage() != output

    edge = QLineF(*drawing.plan.lines(4, 0, 2)[0]).pointAt(0.3).toPoint()
    tab.hover(drawing, edge)
    assert tab.view.map.title == "Where to drill"
    assert tab.view.map.canvas.grab().toImage() == output
    shown = float(drawing.tip().split()[1].strip(":").replace("−", "-"))
    assert shown == pytest.approx(tab.frame.picture.wiring.W[4][0, 2], rel=0.01)
    tab.drag(drawing, edge)
    tab.type_into(drawing.box, "1/3")
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Escape):  # neither may round it to the text shown
        tab.drag(drawing, edge)
        tab.qtbot.keyClick(drawing.box, key)
        tab.wait()
        assert (tab.frame.picture.wiring.W[4][0, 2], drawing.box.isVisible()) == (1 / 3, False)
    tab.drag(drawing, edge)
    tab.type_into(drawing.box, "-3.5")
    tab.drag(drawing, unit)
    tab.type_into(drawing.box, "2")
    wiring = tab.frame.picture.wiring
    assert (wiring.W[4][0, 2], wiring.b[3][1], tab.frame.step) == (-3.5, 2, 30)
    tab.drag(drawing, edge)
    tab.type_into(drawing.box, "many")
    assert tab.page.banner.isVisible()
    assert "not 'many'" in tab.page.banner.message.text()
    assert tab.frame.picture.wiring.W[4][0, 2] == -3.5

    for chip in (drawing.more[0], drawing.fewer[1], drawing.kinds[1], drawing.more_layers):
        tab.click(chip)
    assert tab.settings.hidden == (3, 2, 2)
    assert tab.settings.activation == ("tanh", "sigmoid", "sigmoid")
    for _ in range(3):
        tab.click(drawing.fewer_layers)
    assert (tab.settings.hidden, drawing.fewer_layers.isEnabled()) == ((), False)
    tab.click(drawing.more_layers)
    assert tab.settings.hidden == (3,)


def test_six_layers_of_32_stay_legible_on_a_small_screen(open_map):
    drawing = open_map(hidden=[32] * 6, size=(1024, 768)).view.diagram.drawing
    rects = [drawing.plan.rect(l, i) for l in range(2, 8) for i in range(32)]
    assert min(rect.width() for rect in rects) >= 12
    assert all(drawing.rect().contains(rect.toRect()) for rect in rects)
    chips = [chip.geometry() for chip in (*drawing.fewer[:6], *drawing.more[:6])]
    for shapes in (rects, chips):
        assert not any(a.intersects(b) for i, a in enumerate(shapes) for b in shapes[:i])


def test_a_button_goes_round_the_restarts_and_keeps_the_run(open_map):
    tab = open_map(data="xor", hidden=[3], runs=3, steps=100)
    seen = []
    for _ in range(3):
        press(tab, "Inspect the next one")
        seen.append((tab.settings.selected, tab.frame.step))
    assert seen == [(2, 100), (3, 100), (1, 100)]


def test_a_restart_is_inspected_by_a_click_and_trained_alone(open_map):
    tab = open_map(data="xor", hidden=[3], runs=8, steps=100)
    costs = tab.frame.picture.history["train_cost"][-1]
    tab.click(tab.view.charts.buttons["restarts"])
    tab.drag_plot(tab.view.restarts, (7, costs.mean()))
    chosen = np.argsort(costs)[6]
    assert (tab.settings.selected, tab.frame.step) == (chosen + 1, 100)
    assert "disputed" in {series.label for series in tab.view.map.series()}
    press(tab, "Train this one alone")
    tab.run_to(100)
    assert tab.frame.picture.history["train_cost"][-1] == pytest.approx([costs[chosen]])

    tab.click(tab.view.charts.buttons["confusion"])
    assert tab.view.confusions.isVisible()
    assert tab.view.confusions.matrix.confusion == tab.frame.picture.confusion
    tab.click(tab.view.charts.buttons["cost"])
    tab.choose("cost_axis", "Gradients")
    assert tab.view.costs.train.data[0][-1] == 100 * tab.settings.batch_size


def test_a_file_opens_from_its_button_in_its_own_units(open_map, tmp_path):
    rows = [f"{600_000 + 50 * i},{5_000_000 + 70 * (i * 7 % 20)},{i}" for i in range(20)]
    (tmp_path / "own.csv").write_text("\n".join(["Easting,Northing,Au", *rows]))
    tab = open_map(drawn=[[0, 0, 1]])
    press(tab, "Open a file…")
    tab.answer_file_dialog(tmp_path / "own.csv")
    (dialog,) = tab.window.findChildren(ImportDialog)
    tab.until(lambda: not dialog.busy)
    tab.click(dialog.confirm)
    tab.until(lambda: tab.settings.imported)
    assert (tab.frame.picture.dots.total, tab.settings.drawn) == (20, ())
    assert tab.view.map.title == f"Where to drill: Au above {tab.settings.threshold:g}"
    tab.drag_plot(tab.view.map, (600_100, 5_000_300))
    tab.drag_plot(tab.view.map, (600_100, 5_000_300), (600_200, 5_000_400), (600_300, 5_000_500))
    assert (tab.settings.tool, tab.settings.drawn, tab.settings.erased) == ("look", (), ())
    tab.click(tab.view.tools.buttons["rich"])
    tab.drag_plot(tab.view.map, (600_400, 5_000_600))
    ((x, y, grade),) = tab.settings.drawn
    assert (x, y) == pytest.approx((600_400, 5_000_600), abs=8)
    assert np.ravel(tab.view.map.added.data).tolist() == [x, y]
    assert api.run_scene(tab.player.scene, 0).tables["points"]["added"].tolist() == [1] + [0] * 20
    assert grade > tab.settings.threshold


def test_the_map_on_screen_has_the_colours_that_are_printed(open_map):
    tab = open_map(steps=500, show_truth=False)
    tab.view.enlarge(tab.view.map)
    tab.wait()
    canvas = tab.view.map.canvas
    places = [canvas.pixel_of(x, y) for x, y in np.random.default_rng(0).uniform(-1, 1, (200, 2))]

    def colours():
        image = canvas.viewport().grab().toImage()
        return np.array([image.pixelColor(place).getRgb() for place in places])

    on_screen = colours()
    canvas.for_print()
    assert np.abs(colours() - on_screen).mean() < 1


def test_the_switches_reach_the_hidden_plane_the_surface_and_the_race(open_map):
    tab = open_map(hidden=[3, 2], samples=60, runs=2, planned_steps=100, steps=40)
    view = tab.view
    tab.click(view.charts.buttons["hidden"])
    assert view.hidden_plane.isVisible()
    assert not view.hidden_plane.field.present()  # a third unit has a say too
    tab.type("plane_units", "3 1")
    assert tab.frame.picture.hidden_plane.units == (2, 0)
    tab.type("plane_layer", "3")
    assert view.hidden_plane.title == "The map as layer 3 sees it"
    assert view.hidden_plane.field.present()

    tab.click(view.charts.buttons["surface"])
    assert view.surface.field.present()
    assert view.barrier.isVisible()
    tab.run_to(100)
    np.testing.assert_allclose(np.ravel(view.surface.now.data), 0, atol=1e-9)
    view.set_plot_options(view.surface, PlotOptions(x=(-0.01, 0.01), y=(-0.01, 0.01)))
    assert 0 < np.nanmax(np.abs(view.surface.levels.data)) < 0.02

    tab.click(view.charts.buttons["cost"])
    tab.click(tab.control("show_descent").field)
    assert view.race.isVisible()
    assert view.race.descent.data[0][-1] == view.race.run.data[0][-1] == 1000


def test_a_zoomed_map_is_worked_out_again(open_map):
    tab = open_map(steps=600)
    x, y = tab.frame.picture.land.contour[0][20]
    window = PlotOptions(x=(x - 0.01, x + 0.01), y=(y - 0.01, y + 0.01))
    tab.view.set_plot_options(tab.view.map, window)
    places = np.array(tab.view.map.contour.data)
    places = places[:, np.isfinite(places[0])]
    assert places.shape[1] > 50
    assert np.abs(places.T - [x, y]).max() < 0.011
    networks = tab.frame.picture.networks
    output = networks.inspected.output(networks.coding.inputs(places))
    np.testing.assert_allclose(output, 0.5, atol=1e-6)


def test_a_layer_of_twelve_is_one_column_and_a_wider_one_is_framed(open_map):
    plan = open_map(hidden=[12, 64], size=(1366, 768)).view.diagram.drawing.plan
    assert (np.ptp(plan.boxes[2][:, 0]), plan.block(2)) == (0, None)
    assert all(plan.block(3).contains(plan.rect(3, unit)) for unit in range(64))
