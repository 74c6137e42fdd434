"""Every topic is held to the same contract."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sgdviz
from sgdviz import catalog
from sgdviz.engine.result import Result
from sgdviz.engine.scene import save_scene
from sgdviz.errors import InputError

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"
STEPS = 40

every_topic = pytest.mark.parametrize("topic", catalog.ENTRIES)


def same(one, other):
    assert (one.step, one.status, one.summary) == (other.step, other.status, other.summary)
    np.testing.assert_equal(one.tables, other.tables)


def with_live_change(topic):
    """The default scene, with its first live number halved part of the way through."""
    scene = catalog.entry(topic).scene()
    for name, spec in scene.settings.specs().items():
        value = getattr(scene.settings, name)
        if spec.effect == "live" and isinstance(value, float) and value:
            return replace(scene, changes={17: {name: value / 2}})
    return scene


def result_at(scene, step):
    run = catalog.start(scene)
    run.run_to(step)
    return Result.of(run)


@every_topic
def test_results_do_not_depend_on_chunks_or_snapshots(topic):
    scene = with_live_change(topic)
    run = catalog.start(scene)
    run.aim(STEPS)
    for chunk in np.random.default_rng(0).integers(1, 8, STEPS):
        while not run.experiment.ready():
            run.study()
        if run.travelling():
            run.pursue(int(chunk))
            run.frame()
    run.run_to(STEPS)
    same(Result.of(run), result_at(scene, STEPS))


@every_topic
def test_going_back_replays_exactly(topic):
    scene = with_live_change(topic)
    run = catalog.start(scene)
    for step in (70, 5, 39, 38, 70):
        run.run_to(step)
        same(Result.of(run), result_at(scene, step))


@every_topic
def test_a_saved_scene_replays_exactly(topic, tmp_path):
    result = result_at(with_live_change(topic), STEPS)
    save_scene(result.scene, tmp_path / "scene.toml")
    same(sgdviz.run(tmp_path / "scene.toml"), result)


@every_topic
def test_a_snapshot_owns_its_arrays(topic):
    from copy import deepcopy
    from dataclasses import asdict

    run = catalog.start(catalog.entry(topic).scene())
    run.run_to(3)
    picture = run.frame().picture
    before = deepcopy(asdict(picture))
    run.run_to(STEPS)
    np.testing.assert_equal(asdict(picture), before)


@every_topic
def test_the_released_scene_format_opens_whole(topic):
    import tomllib

    path = FIXTURES / f"{topic}.toml"
    saved, result = tomllib.loads(path.read_text("utf-8")), sgdviz.run(path)
    assert (result.step, result.status) == (saved["step"], "ok")
    opened = json.loads(json.dumps([result.scene.settings.values(), result.scene.entries()]))
    assert (saved["settings"] | saved.get("points", {})).items() <= opened[0].items()
    assert saved.get("changes", []) == opened[1]


@every_topic
def test_the_first_preset_is_the_defaults_and_all_presets_start(topic):
    entry = catalog.entry(topic)
    assert entry.scene().settings == entry.topic.settings()
    for preset in entry.topic.presets:
        run = catalog.start(entry.scene(preset))
        report = run.frame().report
        assert report.equation
        assert 1 <= len(report.readouts) <= 5


@every_topic
def test_at_most_six_controls_are_unfolded(topic):
    entry = catalog.entry(topic)
    for preset in entry.topic.presets:
        settings = entry.scene(preset).settings
        specs = [s for s in settings.specs().values() if s.group is None and s.control != "none"]
        assert sum(s.when is None or s.when(settings) for s in specs) <= 6


def extremes(model):
    for name, spec in model.specs().items():
        default = model.model_fields[name].default
        if type(default) in (int, float):
            yield from ((name, limit) for limit in (spec.low, spec.high) if limit is not None)
        elif type(default) is bool:
            yield name, not default
        yield from ((name, option) for option in model.options(name) if option != default)


@every_topic
def test_settings_at_their_limits_give_a_result_or_a_message(topic):
    entry = catalog.entry(topic)
    for name, value in extremes(entry.topic.settings):
        try:
            run = catalog.start(entry.scene().with_settings({name: value}))
            run.aim(3)
            for _ in range(3):
                run.study()
                if run.travelling():
                    run.pursue(1)
        except InputError as error:
            assert len(str(error)) > 20
            continue
        run.frame()
        result = Result.of(run)
        json.dumps([result.summary, result.settings], allow_nan=False)
        assert all(np.ndim(c) == 1 for table in result.tables.values() for c in table.values())


@every_topic
def test_values_past_the_limits_are_refused_by_name(topic):
    model = catalog.entry(topic).topic.settings
    for name, spec in model.specs().items():
        if type(model.model_fields[name].default) in (int, float) and spec.high is not None:
            for value in (spec.high * 2 + 1, float("nan"), True, "many", [1, 2]):
                with pytest.raises(ValueError, match=name):
                    model().changed({name: value})
