"""Playing, scrubbing, undoing and failing, through the real window."""

import gc
import logging
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QWheelEvent
from PySide6.QtWidgets import QApplication

import sgdviz

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_steps_forward_and_back_by_button_and_key(open_tab):
    tab = open_tab()
    tab.click(tab.page.transport.forward)
    tab.key(Key.Key_Right)
    tab.key(Key.Key_Right)
    tab.key(Key.Key_Left)
    assert (tab.frame.step, tab.frame.stepping) == (2, True)
    for _ in range(3):
        tab.click(tab.page.transport.back)
    assert tab.frame.step == 0


@pytest.mark.parametrize("speed", ["100 steps/s", "Flat out"])
def test_a_slider_dragged_while_playing_replays_from_the_command_line(open_tab, speed):
    tab = open_tab(runs=30)
    tab.pick(tab.page.transport.speed, speed)
    tab.key(Key.Key_Space)
    tab.until(lambda: tab.frame.step > 5)
    tab.slide(tab.control("step_size").slider, 0.4, 0.45, 0.5, 0.55)
    tab.until(lambda: tab.frame.marks and tab.frame.step > tab.frame.marks[-1] + 5)
    tab.key(Key.Key_Space)
    tab.wait()
    again = sgdviz.api.run_scene(tab.player.scene, None)
    assert (
        again.tables["history"]["excess_mean"][-1] == tab.frame.picture.history["excess_mean"][-1]
    )


def test_the_timeline_scrubs_back_and_reset_repeats_the_run(open_tab):
    tab = open_tab(runs=30)
    tab.run_to(600)
    cloud = tab.frame.picture.cloud
    tab.slide(tab.page.transport.timeline, 0.4, 0.25)
    assert tab.frame.step == pytest.approx(tab.frame.span / 4, abs=3)
    tab.click(tab.page.transport.reset)
    assert tab.frame.step == 0
    tab.run_to(600)
    assert (tab.frame.picture.cloud == cloud).all()
    tab.click(tab.page.transport.seed)
    tab.run_to(600)
    assert (tab.frame.picture.cloud != cloud).all()


def test_a_long_journey_can_be_stopped(open_tab):
    tab = open_tab()
    tab.key(Key.Key_G)
    tab.qtbot.keyClicks(tab.page.transport.step, "1e9\r")
    tab.until(lambda: tab.frame.step > 100)
    tab.key(Key.Key_Space)
    assert tab.player.idle
    assert tab.frame.step < 10**9


def test_divergence_pauses_explains_and_rewinds(open_tab):
    tab = open_tab(runs=30, steps=100)
    tab.type("step_size", "1.2")
    tab.click(tab.page.transport.play)
    tab.until(lambda: not tab.player.playing)
    assert "mean-square limit (0.322)" in tab.page.banner.message.text()
    assert tab.page.banner.remedy.text() == "Rewind with half the step"
    tab.click(tab.page.banner.remedy)
    tab.until(lambda: tab.settings.step_size == 0.6)
    assert tab.player.scene.changes == {100: {"step_size": 0.6}}
    assert not tab.page.banner.isVisible()


def test_a_hidden_tab_stops_computing(open_tab):
    tab = open_tab()
    lms = tab.player
    tab.key(Key.Key_Space)
    tab.until(lambda: lms.frame.step > 3)
    tab.click(tab.window.bar.tabs["approx"])
    step = lms.frame.step
    tab.qtbot.wait(200)
    assert lms.frame.step == step
    tab.click(tab.window.bar.tabs["lms"])
    tab.until(lambda: lms.frame.step > step)


def test_an_engine_error_stays_in_its_tab(open_tab, monkeypatch, caplog):
    tab = open_tab()
    monkeypatch.setattr("sgdviz.topics.lms.experiment.Lms.advance", lambda self, steps: 1 / 0)
    with caplog.at_level(logging.CRITICAL, "sgdviz"):
        tab.click(tab.page.transport.forward)
    assert "ZeroDivisionError" in tab.page.banner.message.text()
    tab.click(tab.window.bar.tabs["finite"])
    tab.click(tab.page.transport.forward)
    assert tab.frame.step == 1
    monkeypatch.undo()
    tab.click(tab.window.bar.tabs["lms"])
    tab.click(tab.page.banner.remedy)
    assert not tab.page.banner.isVisible()


def test_a_bad_value_is_explained_at_its_field_and_changes_nothing(open_tab):
    tab = open_tab(steps=10)
    tab.type("runs", "<b>many</b>")
    message = tab.control("runs").message
    assert message.isVisible()
    assert "<b>many</b>" in message.text()
    assert message.textFormat() == Qt.TextFormat.PlainText
    assert (tab.settings.runs, tab.frame.step) == (500, 10)
    tab.type("runs", "20")
    assert not message.isVisible()


def test_undo_takes_back_a_whole_drag_and_restores_the_log(open_tab, monkeypatch):
    monkeypatch.setattr("sgdviz.app.player.ONE_GESTURE", 60)
    tab = open_tab(runs=30, steps=100, changes=[{"step": 50, "noise_std": 1}])
    before = tab.player.scene
    tab.slide(tab.control("runs").slider, 0.2, 0.3, 0.4, 0.5)
    after = tab.player.scene
    assert (after.changes, after.settings.runs) == ({}, 100)
    tab.key(Key.Key_Z, CTRL)
    assert tab.player.scene == before
    tab.key(Key.Key_Y, CTRL)
    assert tab.player.scene == after


def test_the_wheel_changes_nothing(open_tab):
    tab = open_tab()
    before = tab.player.scene
    for widget in (tab.control("step_size").slider, tab.control("rule").field, tab.page.presets):
        widget.setFocus()
        keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        wheel = QWheelEvent(
            QPointF(5, 5),
            QPointF(5, 5),
            QPoint(),
            QPoint(0, -120),
            *keys,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, wheel)
    tab.wait()
    assert tab.player.scene == before


def test_arrows_move_a_focused_slider_and_not_the_run(open_tab):
    tab = open_tab()
    tab.control("noise_std").slider.setFocus()
    tab.key(Key.Key_Right)
    assert (tab.settings.noise_std, tab.frame.step) == (0.52, 0)


def test_choosing_the_preset_again_restores_it(open_tab):
    tab = open_tab()
    original = tab.player.scene
    tab.type("noise_std", "1")
    assert tab.page.presets.currentIndex() == -1
    tab.preset("The noise floor")
    assert tab.player.scene == original


def test_the_screen_shows_each_new_frame(open_tab):
    tab = open_tab(steps=200)

    def on_screen():
        QApplication.processEvents()
        viewport = tab.view.excess.canvas.viewport()
        area = viewport.rect().translated(viewport.mapTo(tab.window, QPoint()))
        return tab.window.screen().grabWindow(tab.window.winId()).copy(area).toImage()

    early = on_screen()
    tab.run_to(900)
    assert on_screen() != early
    tab.run_to(200)
    assert on_screen() == early
    tab.view.excess.canvas.viewport().update()  # a new frame repaints only the box inside the axes
    assert on_screen() == early


def test_the_step_box_shows_every_digit(open_tab):
    tab = open_tab(runs=5)
    tab.player.hold(replace(tab.frame, step=127_232_343, span=200_000_000))
    tab.page.transport.refresh()
    box = tab.page.transport.step
    assert box.text() == "127,232,343"
    box.setCursorPosition(len(box.text()))
    box.grab()
    assert box.cursorPositionAt(QPoint(0, box.height() // 2)) == 0


@pytest.mark.parametrize(("text", "step"), [("1,000", 1000), ("1.000", 0), ("1,5", 0)])
def test_a_typed_step_is_never_misread(open_tab, text, step):
    tab = open_tab(runs=5)
    tab.run_to(text)
    assert tab.frame.step == step
    assert tab.page.banner.isVisible() == (step == 0)


def test_a_box_says_when_a_number_has_two_readings(open_tab):
    tab = open_tab(runs=5)
    tab.type("runs", "1.000")
    assert "1000 or 1" in tab.control("runs").message.text()
    assert tab.settings.runs == 5
    tab.type("runs", "7")
    assert tab.settings.runs == 7
    assert not tab.control("runs").message.isVisible()


def test_a_screen_reader_reads_and_sets_a_slider_in_its_own_units(open_tab):
    tab = open_tab(runs=5, steps=30)

    def quantity(slider):
        return QAccessible.queryAccessibleInterface(slider).valueInterface()

    for _ in range(2):  # a change of theme deletes the sliders that were asked about
        step_size = quantity(tab.control("step_size").slider)
        timeline = quantity(tab.page.transport.timeline)
        assert step_size.currentValue() == tab.settings.step_size
        assert (timeline.currentValue(), timeline.maximumValue()) == (
            tab.frame.step,
            tab.frame.span,
        )
        step, size = tab.frame.step + 7, 2 * tab.settings.step_size
        step_size.setCurrentValue(size)
        timeline.setCurrentValue(step + 0.2)
        tab.wait()
        assert (tab.frame.step, tab.settings.step_size) == (step, size)
        tab.window.toggle_dark()
        tab.wait()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
