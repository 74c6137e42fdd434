"""The approximation tab, through clicks and keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from sgdviz import catalog
from sgdviz.engine.arrangement import PlotOptions
from sgdviz.lessons.lesson import read_lesson
from sgdviz.ui.importer import ImportDialog


def click_cell(tab, sheet, row, column):
    grid = sheet.grid
    tab.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center())


def enter(tab, sheet, row, column, text):
    click_cell(tab, sheet, row, column)
    (editor,) = (box for box in sheet.grid.findChildren(QLineEdit) if box.isVisible())
    tab.type_into(editor, text)
    tab.until(lambda: sheet.grid.state() != sheet.grid.State.EditingState)
    tab.wait()


def shown(sheet, column):
    return [row[column].text for row in sheet.cells.rows]


def press(tab, text):
    (button,) = (b for action, b in tab.page.form.buttons.items() if action.label == text)
    tab.click(button)


def test_it_opens_finished_and_play_adds_the_units(open_tab):
    tab = open_tab("approx", units=4)
    assert len(tab.view.fit.knots.data[0]) == tab.frame.step == 4
    seen = []
    tab.player.framed.connect(lambda: seen.append(len(tab.view.fit.knots.data[0])))
    tab.click(tab.page.transport.reset)
    for _ in range(2):
        tab.click(tab.page.transport.forward)
    assert sorted(set(seen)) == [0, 1, 2]
    assert tab.frame.report.verdict.text == "2 of 4 units added"
    tab.click(tab.page.transport.play)
    tab.until(lambda: not tab.player.playing)
    assert tab.frame.step == 4
    tab.type("units", "9")
    assert tab.frame.step == 9


def test_a_typo_or_a_pole_is_reported_at_the_field_and_the_curve_stays(open_tab):
    tab = open_tab("approx")
    tab.type("function", "x^2")
    x, w = tab.view.fit.target.data
    assert w == pytest.approx(x**2)
    for text, message in (("sin(x", "brackets"), ("tan(2x)", "x = 0.785398")):
        tab.type("function", text)
        assert message in tab.control("function").message.text()
        assert tab.view.fit.target.data[1] == pytest.approx(x**2)


@pytest.mark.parametrize("activation", ["step", "relu"])
def test_knots_and_levels_are_dragged(open_tab, activation):
    tab = open_tab("approx", units=3, activation=activation)
    fit = tab.view.fit
    x, y = (column[1] for column in fit.knots.data)
    tab.drag_plot(fit, (x, y), (x + 0.05, y), (0.6, y))
    assert tab.settings.method == "manual"
    assert tab.settings.knots[1] == pytest.approx(0.6, abs=0.005)
    best = tab.frame.picture.mse

    x, y = (column[1] for column in fit.level_grips.data)
    tab.drag_plot(fit, (x, y), (x, 0.2), (x, 0.3))
    assert tab.settings.levels[1] == pytest.approx(0.3, abs=0.01)
    assert tab.frame.picture.mse > best
    press(tab, "Best levels for my knots")
    assert tab.frame.picture.mse == pytest.approx(best)

    x, y = (column[1] for column in fit.knot_grips.data)
    tab.drag_plot(fit, (x, y), (0.8, y), (0.99, y))
    assert 0 < tab.settings.knots[2] - tab.settings.knots[1] < 0.01


def test_the_two_tables_follow_each_other(open_tab):
    tab = open_tab("approx", knots=[0.2, 0.6], levels=[0, 1, -1])
    tab.click(tab.view.switch.buttons["weights"])
    weights, levels = tab.view.weights, tab.view.levels
    enter(tab, levels, 1, 3, "1/2")
    assert shown(weights, 3) == ["0", "0.5", "−1.5"]
    enter(tab, levels, 1, 1, "0.3")
    assert shown(weights, 2) == ["", "0.3", "0.6"]
    enter(tab, weights, 1, 3, "2")
    assert shown(levels, 3) == ["0", "2", "0.5"]
    enter(tab, weights, 2, 1, "4")  # the second unit's knot passes the first
    assert shown(levels, 1) == ["", "0.15", "0.3"]
    assert shown(levels, 3) == ["0", "−1.5", "0.5"]

    before = tab.settings
    for text, message in (("0", "A = 0"), ("one", "Unknown name"), ("1/0", "finite")):
        enter(tab, weights, 1, 1, text)
        assert message in tab.page.banner.message.text()
        assert tab.settings == before


def test_a_flip_changes_the_weights_and_not_the_function(open_tab):
    tab = open_tab("approx", units=3, show="weights", activation="sigmoid")
    before, curve = tab.frame.picture.whole, tab.view.fit.network.data
    click_cell(tab, tab.view.weights, 2, 4)
    after = tab.frame.picture.whole
    assert [after.A[1], after.C[1]] == pytest.approx([-before.A[1], -before.C[1]])
    assert pytest.approx(before.C0 + before.C[1]) == after.C0
    np.testing.assert_allclose(tab.view.fit.network.data, curve, atol=1e-9)
    tab.key(Qt.Key.Key_Return)
    assert tab.settings.gains == (1, 1, 1)


def test_a_target_is_drawn_with_the_mouse(open_tab):
    tab = open_tab("approx")
    tab.choose("data", "Drawn by you")
    fit, axes = tab.view.fit, tab.view.fit.canvas.shown.copy()
    tab.drag_plot(fit, (0.1, 0.5), (0.3, 0.5), (0.7, -0.3))
    assert np.interp([0.2, 0.5], *fit.target.data) == pytest.approx([0.5, 0.1], abs=0.03)
    assert np.interp(0.2, *fit.network.data) == pytest.approx(0.5, abs=0.03)
    np.testing.assert_equal(fit.canvas.shown, axes)


def test_the_tube_gives_a_width_that_stays_inside(open_tab):
    tab = open_tab("approx")
    tab.type("tolerance", "0.1")
    assert tab.frame.report.verdict.text == "Leaves the tube"
    x, y = tab.view.fit.misses.data
    assert np.nanmin(np.abs(np.sin(2 * np.pi * x) - y)) == pytest.approx(0.1, abs=1e-3)
    press(tab, "Use the units needed")
    assert not tab.view.fit.misses.present()
    assert tab.frame.report.verdict.text == "Inside the tube"
    check = tab.control("zoom_out").field
    tab.click(check)
    assert tab.view.fit.canvas.shown[0].tolist() == [-1, 2]
    assert tab.frame.report.verdict.text == "Within ε on the domain only"


def test_training_plays_at_its_own_pace_beside_the_construction(open_tab):
    tab = open_tab("approx", activation="relu", units=5, runs=2)
    tab.choose("method", "Trained")
    assert (tab.frame.step, tab.player.speed) == (0, 1000)
    start = tab.frame.picture.mse
    tab.run_to(200)
    assert tab.frame.picture.mse < start
    assert tab.view.fit.rival.present() and tab.view.learning.first.data[0][-1] == 200


def test_a_file_and_a_bundled_series_say_where_they_come_from(open_tab, tmp_path):
    (tmp_path / "line.csv").write_text("x;y\n0;1,5\n1;3,5\n2;NA\n4;9,5\n")
    tab = open_tab("approx", activation="relu", units=1)
    press(tab, "Open a file…")
    tab.answer_file_dialog(tmp_path / "line.csv")
    dialog = tab.window.findChild(ImportDialog)
    tab.until(dialog.confirm.isEnabled)
    tab.click(dialog.confirm)
    tab.until(lambda: tab.settings.imported)
    assert tab.frame.picture.levels == pytest.approx([1.5, 9.5])
    assert "3 points" in tab.view.note.text() and "1 row" in tab.view.note.text()

    tab.choose("data", "Sunspots")
    assert "National Geophysical Data Center" in tab.view.note.text()
    assert len(tab.view.fit.dots.data[0]) == 309


@pytest.mark.parametrize("settings", [{}, {"activation": "relu"}, {"data": "nile"}])
def test_the_residual_stays_on_still_axes_while_units_are_added(open_tab, settings):
    tab = open_tab("approx", units=4, **settings)
    plot, reaches = tab.view.residual, []
    for step in range(5):
        tab.run_to(step)
        reaches.append(plot.canvas.shown[1, 1])
        assert np.abs(tab.frame.picture.residual[1]).max() <= reaches[-1]
    assert len(set(reaches[:-1])) == 1


def test_a_knot_that_is_not_there_yet_cannot_be_dragged(open_tab):
    tab = open_tab("approx", units=3)
    x, y = (column[1] for column in tab.view.fit.knots.data)
    tab.run_to(0)
    tab.drag_plot(tab.view.fit, (x, y), (x + 0.05, y), (0.6, y))
    assert tab.settings.method == "even"


def test_a_unit_its_knot_and_its_curve_light_each_other(open_tab):
    tab = open_tab("approx", knots=[0.2, 0.5, 0.8], levels=[0, 1, -1, -0.5], gains=[1, 2, 4])
    tab.click(tab.view.switch.buttons["network"])
    diagram, fit, units = tab.view.network, tab.view.fit, tab.view.units
    layout = diagram.network.layout()
    np.testing.assert_allclose(
        [layout.A, layout.B, layout.C], [[1, 2, 4], [0.2, 1, 3.2], [1, -2, 0.5]]
    )

    tab.hover_plot(diagram, *diagram.place_of(2))
    assert fit.lit_knot.data[0] == 0.5
    assert np.interp([0.4, 0.6], *units.lit.data) == pytest.approx([0, -2])
    for plot, place, unit in ((fit, (0.8, 0), 3), (units, (0.4, 1), 1), (fit, (0.35, 0), 0)):
        tab.hover_plot(plot, *place)
        assert diagram.network.weights.lit == unit

    tab.drag_plot(diagram, diagram.place_of(3))
    tab.hover_plot(fit, 0.35, 0)
    assert (tab.settings.lit_unit, fit.lit_knot.data[0]) == (3, 0.8)


def test_a_drag_over_points_changes_no_setting(open_tab, tmp_path):
    (tmp_path / "points.csv").write_text("x,y\n0,1\n1,3\n2,2\n4,9\n")
    tab = open_tab("approx", data=str(tmp_path / "points.csv"), units=2)
    before = tab.settings
    tab.drag_plot(tab.view.fit, (1, 3), (1.5, 5), (2, 6))
    assert tab.settings == before


def test_a_zoom_traces_the_curves_afresh(open_tab):
    tab = open_tab("approx", function="sin(40*x)", activation="sigmoid", sharpness=30)
    fit = tab.view.fit
    tab.view.set_plot_options(fit, PlotOptions(x=(0.5, 0.501)))
    for curve, exact in (
        (fit.target, lambda x: np.sin(40 * x)),
        (fit.network, tab.frame.picture.whole),
    ):
        x, y = curve.data
        assert ((x >= 0.5) & (x <= 0.501)).sum() > 500
        assert y == pytest.approx(exact(x))


def test_the_knot_exercise_is_solved_by_dragging(open_tab):
    tab = open_tab("approx")
    tab.window.teacher.open(read_lesson(catalog.entry("approx").lesson.with_name("exercises.toml")))
    tab.wait()
    fit = tab.view.fit
    for knot, place in ((3, 0.93), (2, 0.84), (1, 0.72), (0, 0.56)):
        x, y = (column[knot] for column in fit.knot_grips.data)
        tab.drag_plot(fit, (x, y), (x + 0.05, y), (place, y))
    assert tab.frame.picture.mse < 0.0025
