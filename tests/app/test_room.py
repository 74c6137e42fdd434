"""Presenter mode, ghosts, themes, files and remembered state."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
)

from sgdviz import catalog
from sgdviz.app.memory import Memory
from sgdviz.app.shell import Shell
from sgdviz.ui.importer import ImportDialog
from sgdviz.ui.theme import Theme

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_presenter_mode_blanks_enlarges_and_leaves(open_tab):
    tab = open_tab()
    tab.key(Key.Key_F5)
    tab.until(lambda: tab.window.theme.presenting)
    assert tab.window.isFullScreen()
    tab.key(Key.Key_E)
    assert [panel.isVisible() for panel in tab.view.panels] == [True, False, False]
    tab.key(Key.Key_B)
    assert tab.window.grab().toImage().pixelColor(200, 200).name() == "#000000"
    for _ in range(3):
        tab.key(Key.Key_Escape)
    tab.until(lambda: not tab.window.theme.presenting)
    assert not (tab.window.isFullScreen() or tab.window.blank.isVisible() or tab.view.enlarged)


def test_a_double_click_enlarges_a_plot(open_tab):
    tab = open_tab()
    tab.qtbot.mouseDClick(tab.view.excess.header, Qt.MouseButton.LeftButton)
    assert tab.view.enlarged is tab.view.excess


def test_open_sections_and_an_enlarged_plot_outlast_a_change_of_theme(open_tab):
    tab = open_tab()
    tab.control("rotation")
    tab.key(Key.Key_E)
    tab.key(Key.Key_E)
    tab.key(Key.Key_D, CTRL)
    assert tab.window.theme.dark
    assert tab.page.form.controls["rotation"].isVisible()
    assert tab.view.enlarged is tab.view.panels[1]


def test_the_smallest_presenter_text_is_20_pixels_at_1080p():
    assert Theme.fitting(1920, 1080, False, True).px(0.86) >= 20
    assert Theme.fitting(1280, 720, False, True).px(0.86) * 1.5 >= 20


def test_a_ghost_keeps_the_old_curve_under_what_differs(open_tab):
    tab = open_tab(runs=30, steps=300)
    old = tab.view.excess.mean.data
    tab.key(Key.Key_P)
    tab.key(Key.Key_R)
    tab.type("step_size", "0.05")
    tab.key(Key.Key_D, CTRL)
    (ghost,) = (series for series in tab.view.excess.series() if series.role == "ghost")
    assert ghost.label == "η = 0.02"
    np.testing.assert_equal(ghost.data, old)
    assert tab.window.theme.dark
    tab.key(Key.Key_P, Qt.KeyboardModifier.ShiftModifier)
    assert all(series.role != "ghost" for series in tab.view.excess.series())


def test_hovering_reads_a_curve(open_tab):
    tab = open_tab(steps=300)
    tab.hover_plot(tab.view.excess, 1000, tab.frame.picture.floor)
    (tip,) = (label for label in tab.view.excess.findChildren(QLabel) if label.isVisible())
    assert "exact theory: 0.00664 at step" in tip.text()


@pytest.mark.parametrize("topic", catalog.ENTRIES)
def test_every_control_has_a_name_and_takes_the_keyboard(open_tab, topic):
    tab = open_tab(topic)
    for fold in tab.page.form.folds.values():
        fold.header.setChecked(True)
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit):
        for widget in tab.window.findChildren(kind):
            if widget.isVisible() and not widget.inherits("QScrollBar"):
                assert widget.accessibleName(), widget
                assert widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value, widget


@pytest.mark.parametrize(
    ("command", "words"), [("Shortcuts", "Blank the screen"), ("About sgdviz", "CC BY 4.0")]
)
def test_help(open_tab, command, words):
    tab = open_tab()
    if command == "Shortcuts":
        tab.key(Key.Key_Question)
    else:
        tab.window.menus.actions[command].trigger()
    assert any(
        words in label.text() for label in tab.window.findChild(QDialog).findChildren(QLabel)
    )


def test_a_saved_scene_opens_and_is_listed(open_tab, tmp_path):
    tab, path = (
        open_tab(runs=30, steps=80, changes=[{"step": 9, "step_size": 0.1}]),
        tmp_path / "a.toml",
    )
    saved = tab.player.scene
    tab.key(Key.Key_S, CTRL)
    tab.answer_file_dialog(path)
    tab.until(lambda: "Saved" in tab.page.banner.message.text())
    tab.preset("One weight")
    tab.key(Key.Key_O, CTRL)
    tab.answer_file_dialog(path)
    tab.until(lambda: tab.player.scene == saved)
    assert Memory().recent == [path.resolve()]


@pytest.mark.parametrize(
    ("text", "cause"), [("format = 9", "newer sgdviz"), ("topic = ", "not a scene")]
)
def test_a_dropped_bad_file_gets_a_message_and_is_left_alone(open_tab, tmp_path, text, cause):
    tab, path, content = open_tab(steps=5), tmp_path / "bad.toml", QMimeData()
    path.write_text(text)
    content.setUrls([QUrl.fromLocalFile(str(path))])
    keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    tab.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, *keys))
    tab.until(lambda: cause in tab.page.banner.message.text())
    assert (tab.frame.step, path.read_text()) == (5, text)


def test_cells_pasted_on_a_tab_that_takes_no_data_go_where_the_user_says(open_tab):
    tab = open_tab()
    QGuiApplication.clipboard().setText("x\ty\tgrade\n1\t2\t3\n2\t1\t5\n3\t3\t9\n4\t0\t1\n")
    tab.key(Key.Key_V, CTRL)
    assert tab.window.current == "lms"
    buttons = tab.window.findChild(QDialog).findChildren(QAbstractButton)
    tab.click(next(button for button in buttons if button.text() == "Approximation"))
    assert tab.window.current == "approx"
    tab.window.findChild(ImportDialog).reject()


def reopened(qtbot):
    window = Shell()
    qtbot.waitUntil(lambda: window.player.idle, timeout=60_000)
    window.close()
    window.deleteLater()
    return window


def test_state_survives_a_crash_but_yields_to_the_command_line(open_tab, qtbot, monkeypatch):
    monkeypatch.setattr("sgdviz.app.shell.AUTOSAVE", 20)
    tab = open_tab(runs=30)
    tab.run_to(77)
    tab.until(lambda: Memory().recall("lms") == tab.player.scene)
    assert reopened(qtbot).player.scene == tab.player.scene
    asked = open_tab(runs=40)
    assert (asked.settings.runs, asked.frame.step) == (40, 0)


def test_a_remembered_preset_comes_back_at_its_own_speed(open_tab):
    entry = catalog.entry("minerals")
    preset = max(entry.topic.presets, key=lambda preset: preset.speed)
    Memory().keep(entry.scene(preset))
    tab = open_tab()
    tab.click(tab.window.bar.tabs["minerals"])
    assert (tab.page.presets.currentText(), tab.player.speed) == (preset.name, preset.speed)


def test_unreadable_state_is_reported_and_never_overwritten(open_tab):
    path = Memory().folder / "finite.toml"
    path.parent.mkdir()
    path.write_text("format = 9")
    tab = open_tab()
    tab.click(tab.window.bar.tabs["finite"])
    assert "newer sgdviz" in tab.page.banner.message.text()
    tab.key(Key.Key_Right)
    tab.window.close()
    assert path.read_text() == "format = 9"
