"""A page of stages, through the keys of a clicker."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QLabel

from sgdviz.app import performer
from sgdviz.app.lesson_slides import draw_lesson
from sgdviz.lessons.lesson import read_lesson
from sgdviz.lessons.stages import Stage
from sgdviz.ui.slider import Slider
from tests.walk import present

Key = Qt.Key
LESSON = Path(__file__).parents[1] / "fixtures" / "format2" / "lesson.toml"


@pytest.fixture
def hall(open_tab, monkeypatch):
    """The lesson, presented and at rest on its first stage."""
    monkeypatch.setattr(performer, "GLIDE", 0.25)
    monkeypatch.setattr(performer, "PLAY", 0.1)
    monkeypatch.setattr(performer, "SINGLE_STEP", 0.03)
    tab = open_tab(runs=25, step_size=0.03, steps=7, size=(1366, 768))
    tab.teacher = tab.window.teacher
    present(tab.window, LESSON)
    rest(tab)
    return tab


def rest(tab):
    tab.until(lambda: tab.teacher.performer.at_rest)
    tab.wait()
    for _ in range(3):
        QApplication.processEvents()


def press(tab, key):
    tab.qtbot.keyClick(QApplication.focusWidget() or tab.window, key)


def assert_picture(tab, expected):
    assert tab.window.grab().toImage() == expected


def place(tab):
    return tab.teacher.index, tab.teacher.stage


def test_back_and_a_jump_give_the_picture_that_forward_gave(hall):
    pictures = [hall.window.grab().toImage()]
    for _ in hall.teacher.plans[1:]:
        press(hall, Key.Key_PageDown)
        rest(hall)
        assert hall.player.scene == hall.teacher.plans[hall.teacher.stage].rest
        pictures.append(hall.window.grab().toImage())
    for picture in pictures[-2::-1]:
        press(hall, Key.Key_PageUp)
        rest(hall)
        assert hall.window.grab().toImage() == picture, hall.teacher.stage
    for stage in (3, 1):
        hall.teacher.turn_to(2)
        hall.teacher.turn_to(0, stage)
        rest(hall)
        assert_picture(hall, pictures[stage])


def test_a_control_glides_and_the_log_gets_one_change(hall, monkeypatch):
    monkeypatch.setattr(performer, "GLIDE", 1.0)
    hall.teacher.turn_to(0, 1)
    rest(hall)
    press(hall, Key.Key_PageDown)
    content = hall.teacher.screen.card.content
    assert not content.outcome.isVisible()
    hall.until(lambda: 0.5 < content.form.controls["noise_std"].value < 1)
    rest(hall)
    assert content.form.controls["noise_std"].value == 1
    assert hall.player.scene.changes == {300: {"noise_std": 1.0}}
    assert content.outcome.isVisible()


def test_a_click_during_a_stage_finishes_it_and_the_next_moves_on(hall, monkeypatch):
    monkeypatch.setattr(performer, "GLIDE", 1000)
    press(hall, Key.Key_PageDown)
    press(hall, Key.Key_PageDown)
    rest(hall)
    assert (place(hall), hall.frame.step, hall.settings.step_size) == ((0, 1), 300, 0.025)
    assert hall.teacher.screen.card.content.readouts.numbers["step"].value.text() == "300"
    press(hall, Key.Key_PageDown)
    assert place(hall) == (0, 2)


def test_a_stage_shows_only_what_it_names_until_the_mouse_moves(hall):
    card = hall.teacher.screen.card
    assert hall.view.shown_panels == [hall.view.excess]
    assert not any(series.theory for series in hall.view.excess.series())
    hidden = (hall.page.transport, card.navigation, hall.page.strip, hall.window.bar)
    assert not any(widget.isVisible() for widget in (*hidden, card.content.readouts.verdict))
    before = hall.view.excess.canvas.geometry()
    QCursor.setPos(QCursor.pos() + QPoint(3, 3))
    QCursor.setPos(hall.window.mapToGlobal(QPoint(700, 300)))
    hall.until(hall.page.transport.isVisible)
    assert card.navigation.isVisible()
    assert hall.view.excess.canvas.geometry() == before


def test_the_lecturer_takes_the_whole_tab_and_returns(hall):
    hall.teacher.turn_to(0, 1)
    rest(hall)
    picture = hall.window.grab().toImage()
    hall.key(Key.Key_T)
    assert len(hall.view.shown_panels) == 3
    hall.type("runs", "9")
    press(hall, Key.Key_Right)
    rest(hall)
    assert place(hall) == (0, 1)
    assert_picture(hall, picture)


@pytest.mark.parametrize("part", ["slider", "box"])
def test_arrows_turn_stages_whatever_was_touched_last(hall, part):
    hall.teacher.turn_to(0, 1)
    for key, stage in ((Key.Key_Right, 2), (Key.Key_Up, 1), (Key.Key_Down, 2), (Key.Key_Left, 1)):
        rest(hall)
        (control,) = hall.teacher.screen.card.content.form.controls.values()
        getattr(control, part).setFocus()
        press(hall, key)
        assert place(hall) == (0, stage)


def test_the_first_press_after_blanking_only_brings_the_screen_back(hall):
    for key in (Key.Key_PageDown, Key.Key_Right, Key.Key_PageUp):
        press(hall, Key.Key_B)
        assert hall.window.blank.isVisible()
        press(hall, key)
        assert not hall.window.blank.isVisible()
        assert place(hall) == (0, 0)


def test_the_clicker_skips_an_optional_page_and_the_list_reaches_it(hall):
    hall.teacher.turn_to(0, -1)
    hall.until(lambda: "approx" in hall.window.pages)  # it is built before the click
    press(hall, Key.Key_PageDown)
    rest(hall)
    assert (place(hall), hall.window.current, hall.page.pin_scenes) == ((2, 0), "approx", ())
    hall.pick(hall.teacher.navigation.contents, hall.teacher.navigation.contents.itemText(1))
    assert place(hall) == (1, 0)


def test_leaving_gives_the_users_scene_back(hall):
    hall.teacher.turn_to(0, 1)
    hall.key(Key.Key_L)
    assert (hall.settings.step_size, hall.frame.step, hall.page.pin_scenes) == (0.03, 7, ())
    assert all(w.isVisible() for w in (hall.page.sidebar, hall.page.transport, hall.page.strip))
    assert len(hall.view.shown_panels) == 3


def test_a_tab_that_the_lesson_has_left_is_whole_when_it_is_next_seen(hall):
    hall.teacher.turn_to(2)
    hall.window.select("lms")
    assert all(w.isVisible() for w in (hall.page.sidebar, hall.page.transport, hall.page.strip))
    assert not (hall.view.teaching or hall.view.clean or hall.page.strip.concealed)
    press(hall, Key.Key_PageUp)
    assert (hall.window.current, place(hall)) == ("approx", (2, 0))


def test_a_refused_value_is_explained_on_the_stage(hall):
    hall.teacher.turn_to(0, 1)
    rest(hall)
    control = hall.teacher.screen.card.content.form.controls["step_size"]
    hall.type_into(control.box, "-3")
    assert any("must be between" in said.text() for said in control.findChildren(QLabel))
    hall.player.edit({"runs": -3})
    hall.until(hall.page.banner.isVisible)
    assert "runs must be between" in hall.page.banner.message.text()


def test_the_whole_tab_never_flashes_up_while_a_panel_awaits_its_setting(hall):
    lesson = hall.teacher.lesson
    stages = (Stage(panels=("excess",)), Stage(set={"show_cost": True}, panels=("cost",)))
    hall.teacher.open(replace(lesson, pages=(replace(lesson.pages[0], stages=stages),)))
    rest(hall)
    hall.teacher.forward()
    assert hall.view.shown_panels == [hall.view.excess]
    rest(hall)
    assert hall.view.shown_panels == [hall.view.cost]
    assert hall.view.arrangement.panels == ("cost",)


def test_a_name_that_the_tab_lacks_is_reported(hall):
    lesson = hall.teacher.lesson
    wrong = replace(lesson.pages[0].stages[0], panels=("excesss",), readouts=("flor",))
    hall.teacher.open(replace(lesson, pages=(replace(lesson.pages[0], stages=(wrong,)),)))
    rest(hall)
    assert "the panel 'excesss', the readout 'flor'" in hall.page.banner.message.text()


def test_slides_have_one_page_for_each_stage_and_no_sliders(qapp):
    lesson = read_lesson(LESSON)
    lesson = replace(lesson, pages=tuple(page for page in lesson.pages if page.stages))
    sliders = []

    def add(slide):
        sliders.append(sum(one.isVisible() for one in slide.page.findChildren(Slider)))

    for _, work in draw_lesson(lesson, (1280, 720), False, add):
        work()
    assert sliders == [0] * sum(len(page.stages) for page in lesson.pages)


def test_an_arrow_starts_the_talk_unless_the_tab_is_in_use(open_tab):
    tab = open_tab(runs=20)
    tab.key(Key.Key_F5)
    tab.until(lambda: tab.window.theme.presenting)
    press(tab, Key.Key_Right)
    assert tab.window.teacher.lesson is not None
    tab.key(Key.Key_L)
    tab.key(Key.Key_Right)
    assert (tab.window.teacher.lesson, tab.frame.step) == (None, 1)


def test_a_plot_switch_works_during_a_stage(hall):
    hall.teacher.screen.set_clean(False)
    hall.click(hall.view.switch.buttons["sweep"])
    assert hall.view.law in hall.view.shown_panels


def test_a_saved_scene_opens_with_its_pins_and_zoom(open_tab):
    tab = open_tab(LESSON.with_name("pinned.toml"))
    tab.until(lambda: tab.page.pins_ready)
    (pin,) = tab.page.pin_frames
    assert (pin.step, pin.settings.step_size, pin.settings.noise_std) == (120, 0.1, 1.0)
    assert tab.view.shown_panels == [tab.view.excess, tab.view.weights]
    assert tab.view.excess.visible_range()[0] == pytest.approx((1, 150))
    assert tab.view.excess.one not in tab.view.excess.series()
