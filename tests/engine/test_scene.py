"""Scene files, as saved and as typed."""

import os

import pytest

import sgdviz
from sgdviz.data.files import csv_text, replacing
from sgdviz.engine.scene import save_scene
from sgdviz.engine.script import as_python

TYPED = """topic = "lms"
step = 30
[settings]
runs = 5
rule = "sign"
[[changes]]
step = 10
noise_std = 1
"""


def opened(tmp_path, content):
    path = tmp_path / "scene.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return sgdviz.run(path)


@pytest.mark.parametrize(
    "content",
    [
        TYPED,
        TYPED.replace("\n", "\r\n"),
        TYPED.replace("\n", "\r"),
        "\ufeff# A title\n\n" + TYPED,
        TYPED.upper(),
        TYPED.replace("= 30", "= 3e1").replace("runs = 5", 'runs = "5"'),
    ],
)
def test_a_typed_scene_may_leave_settings_out(tmp_path, content):
    expected = sgdviz.run("lms", 30, [{"step": 10, "noise_std": 1}], runs=5, rule="sign")
    assert opened(tmp_path, content).summary == expected.summary


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("format = 3\n" + TYPED, "newer sgdviz"),
        ("", "must name its topic"),
        (TYPED[:40], "not a scene"),
        (TYPED.encode("utf-16"), "not UTF-8"),
        (TYPED.replace("runs", "rnus"), "Did you mean 'runs'"),
        (TYPED.replace("[settings]\n", ""), "Unknown entry 'runs'"),
        (TYPED.replace("step = 10\n", ""), "needs the step"),
        (TYPED.replace("step = 30", "step = -1"), "whole number"),
        (TYPED.replace("runs = 5", "runs = 5\nRuns = 6"), "twice"),
        (TYPED.replace("noise_std = 1", "noise_std = nan"), "noise_std"),
        ('topic = "lms"\nsettings = 3', "must be a table"),
        ('topic = "lms"\nchanges = [1]', "list of tables"),
        ("a = " + "[" * 5000, "not a scene"),
        ("a = " + "9" * 5000, "not a scene"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_scene_gets_its_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        opened(tmp_path, content)


def test_setting_a_value_on_a_scene_keeps_the_log(tmp_path):
    opened(tmp_path, TYPED)
    result = sgdviz.run(tmp_path / "scene.toml", noise_std=2, runs=3)
    assert (result.scene.settings.noise_std, result.settings["noise_std"], result.step) == (
        2,
        1,
        30,
    )


def test_a_failed_save_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    path = tmp_path / "scene.toml"
    path.write_text("old")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ValueError, match="No space left"):
        save_scene(sgdviz.run("lms", 1).scene, path)
    with pytest.raises(KeyboardInterrupt), replacing(path):
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_exported_text_never_becomes_a_spreadsheet_formula():
    text = csv_text({"=cmd()": [-1.5, float("nan")], "name": ["@x", " +1"]})
    assert text.splitlines() == ["'=cmd(),name", "-1.5,'@x", ",' +1"]


@pytest.mark.parametrize("topic", sgdviz.catalog.ENTRIES)
def test_copied_python_gives_every_preset_back(topic, monkeypatch):
    entry, calls = sgdviz.catalog.entry(topic), []

    class Recorded:
        summary = None

        def __init__(self, what, steps, changes=None, **settings):
            calls.append(sgdviz.api.compose(what, settings, changes))

    monkeypatch.setattr(sgdviz, "run", Recorded)
    for preset in entry.topic.presets:
        exec(as_python(entry.scene(preset)))
        assert calls.pop() == entry.scene(preset)
