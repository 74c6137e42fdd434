"""Every topic is held to the same contract."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import sgdviz
from sgdviz import catalog
from sgdviz.engine.result import Result
from sgdviz.engine.scene import read_log, save_scene
from sgdviz.errors import InputError
from sgdviz.lessons.plans import edited, in_force

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"
STEPS = 40
# Live settings whose other values cannot be guessed from their declaration.
TYPED = {
    "weights": [[[[0.1] * 2] * 2, [[0.2] * 2] * 3, [[0.3] * 3] * 2]],
    "biases": [[[0.1] * 2, [0.2] * 3, [0.3] * 2]],
}

every_topic = pytest.mark.parametrize("topic", catalog.ENTRIES)


def same(one, other):
    assert (one.step, one.status, one.summary) == (other.step, other.status, other.summary)
    np.testing.assert_equal(one.tables, other.tables)


def other_values(settings, name):
    """Values that differ from the present one, the mildest first. Some may be refused."""
    spec, value = settings.specs()[name], getattr(settings, name)
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        low, high = spec.slider or (spec.low or 0, spec.high or 1)
        yield from (type(value)(near) for near in (value / 2, value + 1, (9 * low + high) / 10))
    yield from (*settings.options(name), *spec.choices.values())
    if isinstance(value, tuple) and value and isinstance(value[0], float):
        yield (value[0] + 0.25, *value[1:])
    yield from TYPED.get(name, ())


def live_change(scene, name):
    for value in other_values(scene.settings, name):
        try:
            changes = read_log(scene.settings, [{"step": 0, name: value}])
        except InputError:
            continue
        if changes[0][name] != getattr(scene.settings, name):
            return changes[0]
    return None


def mode_of(settings):
    """The choices that decide what is simulated. Every one that a preset makes is a mode."""
    return {
        (name, getattr(settings, name))
        for name, spec in settings.specs().items()
        if spec.effect == "restart" and settings.options(name) and spec.applies(settings)
    }


@cache
def contract_scenes(topic):
    """A scene for each mode. Between them they change every live setting, where it applies."""
    entry = catalog.entry(topic)
    specs = entry.topic.settings.specs()
    live = [name for name, spec in specs.items() if spec.effect == "live"]
    scenes, modes, changed = [], set(), set()
    for scene in entry.scenes:
        scene = replace(scene, changes={})
        if getattr(scene.settings, "runs", 0) > 30:
            scene = scene.with_settings({"runs": 30})
        wanted = [name for name in live if specs[name].applies(scene.settings)]
        new = [name for name in wanted if name not in changed and live_change(scene, name)]
        if mode_of(scene.settings) <= modes and not new and scenes:
            continue
        modes |= mode_of(scene.settings)
        for position, name in enumerate(new or wanted[:1]):
            change = live_change(
                replace(scene, settings=in_force(replace(scene, step=STEPS))), name
            )
            if change:
                scene = replace(scene, changes={**scene.changes, 3 + 2 * position: change})
                changed.add(name)
        scenes.append(scene)
    return scenes


def result_at(scene, step):
    run = catalog.start(scene)
    run.run_to(step)
    return Result.of(run)


def in_small_pieces(scene, step):
    run = catalog.start(scene)
    while not run.experiment.ready():
        run.study()
    run.aim(step)
    for chunk in np.random.default_rng(0).integers(1, 8, step):
        if run.travelling():
            run.pursue(int(chunk))
            run.frame()
    run.run_to(step)
    return run


@every_topic
def test_every_mode_replays_exactly_however_it_is_driven(topic, tmp_path):
    for scene in contract_scenes(topic):
        straight = result_at(scene, STEPS)
        run = in_small_pieces(scene, STEPS)
        same(Result.of(run), straight)
        run.run_to(4)
        same(Result.of(run), result_at(scene, 4))
        for step in (STEPS + 30, STEPS - 1, STEPS):
            run.run_to(step)
        same(Result.of(run), straight)
        save_scene(straight.scene, tmp_path / "scene.toml")
        same(sgdviz.run(tmp_path / "scene.toml"), straight)


@every_topic
def test_moving_a_control_gives_the_run_that_its_log_replays(topic):
    for scene in contract_scenes(topic):
        run = catalog.start(replace(scene, changes={}))
        planned = replace(scene, changes={})
        for step, change in scene.changes.items():
            run.run_to(step)
            planned = edited(replace(planned, step=run.step), change)
            run.edit(change)
        run.run_to(STEPS)
        assert run.scene().changes == planned.changes
        same(Result.of(run), result_at(run.scene(), STEPS))


@every_topic
def test_the_contract_scenes_change_every_live_setting(topic):
    """Those left to gestures have no other value to guess, and are tested by their own tab."""
    specs = catalog.entry(topic).topic.settings.specs()
    changed = {n for scene in contract_scenes(topic) for one in scene.changes.values() for n in one}
    live = {
        name for name, spec in specs.items() if spec.effect == "live" and spec.control != "none"
    }
    assert live - changed == set()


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

    path = min(FIXTURES.parent.glob(f"format*/{topic}.toml"))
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
