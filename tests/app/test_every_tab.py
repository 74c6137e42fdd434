"""Every tab, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent

from sgdviz import api, catalog
from sgdviz.engine.result import Result
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme

every_topic = pytest.mark.parametrize("topic", catalog.ENTRIES)


def drawn(view):
    return [
        (plot.title, [(series.label, series.data) for series in plot.series()])
        for plot in view.panels
        if plot in view.plots()
    ]


@every_topic
def test_a_long_lived_view_draws_what_a_fresh_one_does(topic, open_tab):
    tab, entry = open_tab(topic), catalog.entry(topic)
    assert not tab.player.playing
    assert any(series for _, series in drawn(tab.view)) or not tab.view.plots()
    for preset in entry.topic.presets[::-1]:
        run = catalog.start(entry.scene(preset))
        if run.experiment.ready():
            run.aim(2)
            run.pursue(2)
        frame, fresh = run.frame(), entry.view(tab.window.theme)
        tab.view.present(frame)
        tab.view.grab()
        fresh.present(frame)
        for (title, old), (new_title, new) in zip(drawn(tab.view), drawn(fresh), strict=True):
            assert title == new_title
            np.testing.assert_equal(*([s for s in both if s[0]] for both in (old, new)))
        fresh.deleteLater()


@every_topic
def test_the_window_and_the_command_line_give_the_same_numbers(topic, open_tab):
    tab = open_tab(topic)
    tab.run_to(0)
    tab.pick(tab.page.transport.speed, "300 steps/s")
    tab.click(tab.page.transport.play)
    tab.until(lambda: tab.frame.step >= 25 or not tab.player.playing)
    tab.player.pause()
    tab.wait()
    answers = []
    tab.player.ask(Result.of, answers.append)
    tab.until(lambda: answers)
    assert answers[0].step == tab.frame.step > 0
    assert answers[0].summary == api.run(topic, steps=tab.frame.step).summary


@every_topic
def test_a_discarded_view_leaves_no_plot_behind(topic, qapp):
    def plots():
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return sum(isinstance(widget, Panel) for widget in qapp.allWidgets())

    before, view = plots(), catalog.entry(topic).view(Theme())
    view.adopt()
    view.deleteLater()
    assert plots() <= before
