"""The "why" card and the strip, in the real window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible

from sgdviz import catalog
from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number


@pytest.fixture
def tab(open_tab, monkeypatch):
    """The LMS tab, with explanations that these tests know."""

    def explanations(experiment):
        eta = experiment.settings.step_size
        steps = ("Halve $x$.",)
        small = (Assumption("The step is small.", eta < 0.1),)
        return {
            "half": Explanation("Half", "x", f"{latex_number(eta)} / 2", eta / 2, steps, small),
            VERDICT: Explanation("The verdict", "", derivation=("It is too soon to say.",)),
        }

    experiment = type(catalog.start(catalog.entry("lms").scene()).experiment)
    monkeypatch.setattr(experiment, "explanations", explanations)
    return open_tab(runs=20, step_size=0.05)


def answer(tab):
    why = tab.window.why
    tab.until(lambda: why.card and not why.busy)
    return why.card.answer


def test_a_click_opens_the_card_and_its_numbers_follow_the_controls(tab):
    why, strip = tab.window.why, tab.page.strip
    tab.click(strip.verdict)
    assert answer(tab).explanation.title == "The verdict"
    tab.click(next(cell for cell in strip.cells if cell.readout.role == "theory"))
    assert answer(tab).result() == "0.0250"
    assert why.card.size() == tab.view.size()
    tab.type("step_size", "0.2")
    tab.until(lambda: why.card.answer.result() == "0.100")
    assert not why.card.answer.explanation.assumptions[0].holds
    tab.key(Qt.Key.Key_Escape)
    assert why.card is None


def test_the_key_goes_through_the_cards_which_outlast_a_theme_but_not_a_tab(tab):
    tab.key(Qt.Key.Key_W)
    assert answer(tab).explanation.title == "Half"
    tab.key(Qt.Key.Key_W)
    tab.key(Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    assert answer(tab).explanation.title == "The verdict"
    assert tab.window.why.card.theme.dark
    tab.key(Qt.Key.Key_W)
    assert tab.window.why.card is None
    tab.key(Qt.Key.Key_W)
    tab.key(Qt.Key.Key_BracketRight)
    assert tab.window.why.card is None


def test_a_concealed_answer_is_not_given_away(tab):
    tab.key(Qt.Key.Key_W)
    answer(tab)
    tab.page.conceal(True)
    assert tab.window.why.card is None
    tab.click(tab.page.strip.verdict)
    tab.key(Qt.Key.Key_W)
    assert tab.window.why.card is None
    assert tab.page.strip.questions() == {}
    assert tab.page.banner.isVisible()
    tab.page.conceal(False)
    assert not tab.page.banner.isVisible()


def spoken(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def test_a_screen_reader_gets_the_readouts_with_their_pins_the_verdict_and_the_message(tab):
    strip, report = tab.page.strip, tab.frame.report
    first = report.readouts[0]
    pins = [replace(report, readouts=(replace(first, text=t),)) for t in ("0.018 ± 0.001", "0.04")]
    strip.display(report, pins)
    assert spoken(strip.cells[0]) == f"{first.label}: {first.text} was 0.018, 0.04"
    assert strip.cells[1].was.text() == ""
    assert report.verdict.text in spoken(strip.verdict)
    assert spoken(strip.detail) == report.verdict.detail
    tab.page.banner.say("note", "Saved it.")
    assert "Saved it." in spoken(tab.page.banner.message)


def test_a_click_on_a_predicted_curve_opens_its_card(open_tab, qtbot):
    tab = open_tab(runs=20, step_size=0.1)
    plot = tab.view.excess
    plot.mouse._why_timer.setInterval(0)
    for curve, name in ((plot.small, "small_step"), (plot.theory, "theory")):
        tab.drag_plot(plot, (curve.data[0][-20], curve.data[1][-20]))
        answer(tab)
        assert tab.window.why.name == name
        tab.key(Qt.Key.Key_Escape)
    x, y = plot.theory.data[0][-20], plot.theory.data[1][-20]
    with qtbot.assertNotEmitted(tab.view.why_wanted, wait=20):
        tab.drag_plot(plot, (x, 30 * y))
        plot.conceal(True)
        tab.drag_plot(plot, (x, y))


def test_a_click_on_a_prediction_keeps_its_other_job(open_tab, qtbot):
    tab = open_tab(runs=20, sweep=True)
    plot = tab.view.law
    plot.mouse._why_timer.setInterval(0)
    eta, floor = (values[len(values) // 2] for values in plot.theory.data)
    with qtbot.assertNotEmitted(tab.view.why_wanted, wait=20):
        tab.drag_plot(plot, (eta, floor))
    assert tab.settings.step_size == pytest.approx(eta, rel=0.1)


def test_a_double_click_on_a_prediction_enlarges_its_plot_once(open_tab, qtbot):
    tab = open_tab(runs=20)
    plot = tab.view.excess
    on_the_curve = plot.canvas.pixel_of(plot.theory.data[0][-20], plot.theory.data[1][-20])
    where = plot.canvas.viewport().mapTo(tab.window, on_the_curve)
    qtbot.mouseDClick(tab.window.windowHandle(), Qt.MouseButton.LeftButton, pos=where)
    assert tab.view.enlarged is plot
    assert not plot.mouse._why_timer.isActive()
