"""Zooming, hiding, enlarging and pinning, through the real window."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication, QWidget

from sgdviz import api, catalog
from sgdviz.engine.arrangement import Arrangement, PlotOptions
from sgdviz.ui.legend import Entry
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import PINS

Key = Qt.Key
SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def greys(plot):
    return [series for series in plot.pinned.copies() if series.present()]


def spans(plot):
    plot.canvas.flush()
    return np.diff(plot.canvas.shown)[:, 0]


def zoom_pan_and_return(tab, plot):
    canvas, port = plot.canvas, plot.canvas.viewport()
    own, own_spans = canvas.visible_range(), spans(plot)
    pointer = canvas.area.center() + QPoint(canvas.area.width() // 5, 7)
    under_pointer = canvas.data_at(QPointF(pointer))
    tab.wheel(port, pointer, 2)
    assert spans(plot) == pytest.approx(own_spans / 1.25**2, rel=0.03)
    assert (canvas.pixel_of(*under_pointer) - pointer).manhattanLength() <= 8
    tab.drag(port, pointer, pointer - QPoint(20, 0), modifier=SHIFT)
    assert abs(canvas.pixel_of(*under_pointer).x() - (pointer.x() - 20)) <= 8
    tab.click(plot.mouse.unzoom)
    assert canvas.visible_range() == own
    assert not plot.mouse.unzoom.isVisible()


@pytest.mark.parametrize("topic", catalog.ENTRIES)
def test_every_tab_zooms_hides_enlarges_and_pins_without_an_edit(topic, open_tab):
    tab = open_tab(topic, steps=3)
    view, scene = tab.view, tab.player.scene
    for panel in view.panels:
        if isinstance(panel, Plot) and panel.canvas.has_axes:
            zoom_pan_and_return(tab, panel)
        for entry in [key for key, _ in panel.header.keys if isinstance(key, Entry)][:1]:
            tab.click_legend(panel, entry.label)
            assert not entry.series.present()
            tab.click_legend(panel, entry.label)
            assert entry.series.present()
        if len(view.panels) > 1:
            tab.choose_from(tab.right_click(panel.header, QPoint(3, 3)), "Enlarge")
            assert [each for each in view.panels if each.isVisible()] == [panel]
            tab.key(Key.Key_Escape)
    for control in tab.page.findChildren(QWidget):
        if control.isVisible() and not view.isAncestorOf(control):
            QApplication.sendEvent(control, tab.wheel_event(control, control.rect().center()))
    tab.wait()
    assert tab.page.scene() == scene

    tab.key(Key.Key_P)
    kept = {copy.follows: copy.follows.data for plot in view.plots() for copy in greys(plot)}
    shown = [series for plot in view.plots() if plot.isVisible() for series in plot.series()]
    assert kept or not any(series.role == "measured" and series.label for series in shown)
    tab.key(Key.Key_Right)
    for plot in view.plots():
        for copy in greys(plot):
            np.testing.assert_equal(copy.data, kept[copy.follows])
    tab.key(Key.Key_P, SHIFT)
    assert not any(greys(plot) for plot in view.plots())

    for far in (
        (-2e6, -1e6),
        (1e6, 2e6),
        (-1e30, 1e30),
    ):  # as a zoom that was made on other data may be
        options = dict.fromkeys(view.named_panels(), PlotOptions(x=far, y=far))
        view.set_arrangement(Arrangement(plots=options))
        tab.window.grab()


def test_the_keys_and_a_pinch_zoom_while_it_plays_and_the_range_holds(open_tab):
    tab = open_tab(runs=30)
    plot = tab.view.excess
    own = spans(plot)
    tab.key(Key.Key_Space)
    tab.hover(plot.canvas.viewport(), plot.canvas.area.center())
    assert "Scroll to zoom" in tab.page.hint_line.text()
    tab.key(Key.Key_Z)
    where, device = QPointF(plot.canvas.area.center()), QPointingDevice.primaryPointingDevice()
    kind = Qt.NativeGestureType.ZoomNativeGesture
    pinch = QNativeGestureEvent(kind, device, 2, where, where, where, 1.0, QPointF())
    QApplication.sendEvent(plot.canvas.viewport(), pinch)
    assert spans(plot) == pytest.approx(own / 3)
    left = plot.visible_range()[0][0]
    tab.key(Key.Key_Right, SHIFT)
    held, step = plot.visible_range(), tab.frame.step
    assert held[0][0] == pytest.approx(left + 0.15 * own[0] / 3)
    tab.until(lambda: tab.frame.step > step + 3)
    tab.key(Key.Key_Space)
    tab.type("step_size", "0.05")
    assert plot.visible_range() == held
    tab.window.drop_focus()
    tab.key(Key.Key_0)
    tab.key(Key.Key_X)
    tab.key(Key.Key_Y)
    assert tab.view.arrangement.plots == {"excess": PlotOptions(log_x=True, log_y=False)}
    assert np.array(plot.visible_range())[:, 0].tolist() == [1, 0]


def test_a_plane_says_where_the_pointer_is(open_tab):
    tab = open_tab(runs=30)
    plane = tab.view.panels[0]
    tab.hover_plot(plane, 0.25, 1.4)
    x, y = (float(part.split()[1]) for part in plane.mouse.tip.text().split(", "))
    assert (x, y) == pytest.approx((0.25, 1.4), abs=0.01)


def test_a_plots_menu_asks_why_and_exports_that_plot(open_tab):
    tab = open_tab(runs=10, steps=5)

    def submenu(title):
        menu = tab.right_click(tab.view.excess.canvas.viewport())
        action = next(action for action in menu.actions() if action.text() == title)
        menu.setActiveAction(action)
        tab.qtbot.keyClick(menu, Key.Key_Right)
        return QApplication.activePopupWidget()

    QApplication.clipboard().clear()
    tab.choose_from(submenu("Export this plot"), "Copy picture")
    tab.until(lambda: not QApplication.clipboard().image().isNull())
    tab.choose_from(submenu("Why?"), next(iter(tab.page.strip.questions().values())))
    tab.until(lambda: tab.window.why.card)


def test_a_fifth_pin_replaces_the_oldest_and_the_menu_removes_any(open_tab):
    tab = open_tab(runs=10, steps=5)
    for eta in ("0.01", "0.02", "0.03", "0.04", "0.05"):
        tab.type("step_size", eta)
        tab.window.drop_focus()
        tab.key(Key.Key_P)
    assert tab.view.pin_names == ["η = 0.02", "η = 0.03", "η = 0.04", "η = 0.05"]
    assert [copy.role for copy in greys(tab.view.excess)] == list(PINS)
    menu = tab.right_click(tab.view.excess.canvas.viewport())
    tab.choose_from(menu, "Remove the pin η = 0.03")
    assert tab.view.pin_names == ["η = 0.02", "η = 0.04", "η = 0.05"]
    tab.key(Key.Key_P, CTRL | SHIFT)
    assert not (tab.page.pin_scenes or greys(tab.view.excess))


def lms(step=400, **settings):
    return replace(api.compose("lms", {"runs": 40, **settings}, None), step=step)


def test_the_axes_cover_every_run_whichever_is_live(open_tab):
    tab = open_tab(runs=10)
    small, large = lms(step_size=0.005), lms(step_size=0.02)
    ranges = []
    for live, pin in ((small, large), (large, small)):
        tab.window.open_scene(replace(live, pins=(pin,)))
        tab.wait()
        plots = [plot for plot in tab.view.plots() if plot.isVisible()]
        assert len(plots) == 4 and all(map(greys, plots))  # the close-up among them
        ranges.append([plot.canvas.unzoomed_ranges() for plot in plots])
    np.testing.assert_equal(*ranges)


def test_a_scene_gives_one_picture_whatever_came_before_and_outlasts_a_theme(open_tab):
    options = PlotOptions(x=(0, 300), only=("mean",))
    arrangement = Arrangement(("excess", "absent", "weights"), {"excess": options})
    scene = replace(lms(step_size=0.01), pins=(lms(step_size=0.05),), arrangement=arrangement)
    tab = open_tab(runs=10)

    def picture(opened):
        tab.window.open_scene(opened)
        tab.wait()
        return tab.view.grab().toImage()

    first = picture(scene)
    assert tab.view.shown_panels == [tab.view.excess, tab.view.weights]
    assert (
        tab.view.excess.mapTo(tab.view, QPoint()).x()
        < tab.view.weights.mapTo(tab.view, QPoint()).x()
    )
    assert tab.page.pin_frames[0].report == frame_of(scene.pins[0]).report
    assert picture(lms(step_size=0.1)) != first
    assert (tab.page.pin_scenes, tab.view.arrangement) == ((), Arrangement())
    assert picture(scene) == first
    tab.key(Key.Key_D, CTRL)
    assert tab.page.scene() == scene
    assert [series.label for series in tab.view.excess.series()] == ["mean", "η = 0.05"]


def frame_of(scene):
    run = catalog.start(scene)
    run.run_to(scene.step)
    return run.frame()


def test_a_pin_shows_in_a_plot_that_is_switched_on_later(open_tab):
    tab = open_tab("finite", steps=30, runs=20)
    before = set(tab.view.panels)
    tab.key(Key.Key_P)
    tab.player.edit({"axis": "evaluations" if tab.settings.axis == "steps" else "steps"})
    tab.wait()
    (new,) = set(tab.view.panels) - before
    assert greys(new)


def test_a_clean_teaching_view_has_no_switches_or_hints_and_says_before_and_now(open_tab):
    tab = open_tab(runs=10)
    tab.window.open_scene(replace(lms(step_size=0.01), pins=(lms(step_size=0.05),)))
    tab.wait()
    view, plane = tab.view, tab.view.panels[0]
    bottom = plane.mapTo(view, plane.rect().bottomLeft())
    view.set_clean(True)
    view.set_teaching(True)
    tab.wait()
    assert not any(button.isVisible() for button in view.switch.buttons.values())
    assert plane.mapTo(view, plane.rect().bottomLeft()) == bottom
    assert {"now: η = 0.01", "before: η = 0.05"} <= {text for _, text in plane.header.keys}
    view.set_arrangement(Arrangement(("excess",), {"excess": PlotOptions(only=("mean",))}))
    tab.wait()
    assert (len(view.excess.canvas.foreground_boxes), view.excess.header.keys) == (2, [])


def test_every_tab_and_the_foot_of_the_page_fit_a_small_screen(open_tab):
    tab = open_tab(size=(960, 540), runs=10)
    tab.window.resize(960, 505)  # what a title bar leaves of 1080p at twice the scale
    tab.until(
        lambda: tab.page.strip.mapTo(tab.window, tab.page.strip.rect().bottomLeft()).y() < 505
    )
    buttons = [*tab.window.bar.tabs.values(), tab.window.bar.menu]
    assert all(a.geometry().right() < b.x() for a, b in pairwise(buttons))
    assert buttons[-1].geometry().right() < 960
    assert all(b.width() > b.fontMetrics().horizontalAdvance(b.text()) for b in buttons)


def test_the_plots_keep_their_size_as_readouts_part_from_their_pin(open_tab):
    tab = open_tab(runs=20, steps=50)
    tab.key(Qt.Key.Key_P)
    tab.page.banner.hide()
    tab.wait()
    size = tab.page.strip.size()
    tab.run_to(700)
    assert any(cell.was.text() for cell in tab.page.strip.cells)
    assert tab.page.strip.size() == size


def test_several_changes_made_together_are_drawn_only_at_the_end(open_tab, monkeypatch):
    page = open_tab("lms").window.page
    view, drawn = page.view, []
    monkeypatch.setattr(view, "draw", lambda frame: drawn.append((view.teaching, view.clean)))
    with view.drawing_once():
        view.set_teaching(True)
        with view.drawing_once():
            view.set_clean(True)
        page.conceal(True)
        assert not drawn
    assert set(drawn) == {(True, True)}  # again only if that moved a range
