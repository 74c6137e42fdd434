"""The Signals tab, through clicks and drags."""

import miniaudio
import numpy as np
import soundfile
from PySide6.QtGui import QFontMetrics

from sgdviz.topics.signals import playback
from sgdviz.topics.signals.view.importer import SignalsDialog


def test_dragging_a_ring_changes_the_unknown_filter_mid_run(open_tab):
    tab = open_tab("signals", steps=300, runs=20)
    before = tab.settings.unknown_filter()
    tab.drag_plot(tab.view.taps, (3, before[3]), (3.8, 0), (5, -0.4))
    after = tab.settings.unknown_filter()
    assert list(tab.player.scene.changes) == [300]
    assert np.flatnonzero(after != before).tolist() == [3]
    assert abs(after[3] + 0.4) < 0.02
    tab.run_to(1200)
    assert abs(tab.frame.picture.weights[3] + 0.4) < 0.06


def test_a_task_brings_its_own_filter_and_zooming_shows_single_samples(open_tab):
    tab = open_tab("signals", runs=20)
    tab.choose("task", "Cancel hum")
    assert (tab.settings.taps, tab.settings.rule) == (2, "lms")
    assert "hum was added" in tab.view.credit.text()
    tab.choose("task", "Cancel echo")
    tab.run_to(40_000)
    plot = tab.view.signals
    for _ in range(8):
        tab.wheel(plot.canvas.viewport(), plot.canvas.pixel_of(1.5, 0), 4)
    times = plot.thick["error"].data[0]
    np.testing.assert_allclose(np.diff(times), 1 / 16_000)
    for button, panel in (("response", tab.view.response), ("spectra", tab.view.spectra)):
        tab.click(tab.view.switch.buttons[button])
        assert panel.isVisible()
        assert len(panel.series()) == 2


def test_hearing_plays_through_the_library_and_says_when_there_is_no_device(open_tab, monkeypatch):
    tab = open_tab("signals", steps=2000, task="hum")
    listening = tab.view.listening
    monkeypatch.setattr(playback, "_backends", lambda: [miniaudio.Backend.NULL])
    tab.click(listening.after)
    assert listening.after.text() == "Stop"
    assert "8 times too fast" in tab.view.credit.text()
    tab.click(listening.after)
    assert listening.after.text() == "Hear after"
    monkeypatch.setattr(playback, "_backends", lambda: [miniaudio.Backend.WEBAUDIO])
    tab.click(listening.before)
    assert "no sound device" in tab.view.credit.text()
    tab.run_to(2100)
    assert tab.frame.step == 2100


def test_a_missing_device_is_reported_without_a_click_until_one_plays(open_tab, monkeypatch):
    monkeypatch.setattr(playback, "_backends", lambda: [miniaudio.Backend.WEBAUDIO])
    playback.look_for_device.cache_clear()
    tab = open_tab("signals", steps=2000, task="hum")
    tab.until(lambda: "No sound device" in tab.view.credit.text())
    assert "hum was added" in tab.view.credit.text()
    monkeypatch.setattr(playback, "_backends", lambda: [miniaudio.Backend.NULL])
    for _ in ("play", "stop"):
        tab.click(tab.view.listening.after)
    assert "sound device" not in tab.view.credit.text()
    assert playback.look_for_device().result()


def test_the_response_shows_the_power_of_a_correlated_input(open_tab):
    tab = open_tab("signals", runs=20, correlation=0.9, filter_plot="response")
    cycles, level = tab.view.response.input_power.data
    lags = np.arange(-300, 301)
    power = np.cos(2 * np.pi * np.outer(cycles, lags)) @ 0.9 ** np.abs(lags)
    np.testing.assert_allclose(level, 10 * np.log10(power), atol=1e-6)


def test_a_sound_file_goes_to_this_tab_and_its_channels_are_chosen(open_tab, tmp_path):
    path = tmp_path / "three.wav"
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, (2000, 3)) * [1, 0, 1]
    soundfile.write(path, samples, 8000)
    tab = open_tab("lms")
    tab.window.documents.open_data(path)
    assert tab.window.current == "signals"
    dialog = tab.window.findChild(SignalsDialog)
    tab.until(lambda: not dialog.busy)
    assert "Channel 2 of three.wav is silent" in dialog.message.text()
    assert not dialog.button.isEnabled()
    tab.pick(dialog.desired, "Channel 3")
    tab.until(lambda: not dialog.busy)
    tab.click(dialog.button)
    assert (tab.settings.task, tab.settings.input, tab.settings.desired) == ("own", "1", "3")
    tab.preset("Hum on an ECG")
    assert tab.settings.task == "hum"
    tab.preset("Your own signals")
    assert tab.frame.picture.length == 2000


def test_one_pasted_column_is_predicted(open_tab):
    tab = open_tab("signals", task="hum")
    tab.view.open_data("year\tlevel\n" + "".join(f"{1900 + n}\t{n % 7}\n" for n in range(90)))
    dialog = tab.window.findChild(SignalsDialog)
    tab.until(lambda: not dialog.busy)
    assert "90 samples. The filter will predict" in dialog.message.text()
    tab.click(dialog.button)
    assert (tab.settings.input, tab.settings.desired) == ("", "level")
    assert tab.frame.picture.predicts


def test_every_tab_fits_a_narrow_window(open_tab):
    bar = open_tab("signals", size=(1024, 768), runs=20).window.bar
    assert bar.width() == 1024
    for tab in bar.tabs.values():
        assert tab.geometry().right() < bar.menu.x()
        assert QFontMetrics(tab.font()).horizontalAdvance(tab.text()) < tab.width()
