"""What each action does to a run and its log."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine import checkpoints
from sgdviz.engine.history import History
from sgdviz.engine.result import Result
from sgdviz.engine.study import study


def start(changes=None, **settings):
    return catalog.start(api.compose("lms", {"runs": 4, **settings}, changes))


def replayed(run):
    again = catalog.start(run.scene())
    again.run_to(run.scene().step)
    return Result.of(again)


def test_going_back_and_playing_replays_the_log():
    run = start([{"step": 50, "step_size": 0.1}])
    run.run_to(100)
    run.run_to(20)
    assert run.settings.step_size == 0.02
    run.run_to(100)
    assert run.settings.step_size == 0.1
    assert run.frame().marks == (50,)


def test_a_live_change_after_going_back_drops_what_came_later():
    run = start([{"step": 50, "step_size": 0.1}])
    run.run_to(100)
    run.run_to(20)
    run.edit({"noise_std": 1})
    assert run.scene().changes == {20: {"noise_std": 1}}
    assert run.reached == 20


@pytest.mark.parametrize("action", [lambda run: run.reset(), lambda run: run.edit({"runs": 5})])
def test_a_restart_keeps_the_controls_and_the_seed_and_empties_the_log(action):
    run = start([{"step": 50, "step_size": 0.1}], seed=7)
    run.run_to(100)
    action(run)
    scene = run.scene()
    assert (scene.step, scene.changes, scene.settings.step_size, scene.settings.seed) == (
        0,
        {},
        0.1,
        7,
    )


def test_a_change_and_its_reversal_at_one_step_leave_no_trace():
    run = start()
    run.run_to(800)
    before = Result.of(run).summary
    run.edit({"step_size": 0.1})
    run.edit({"step_size": 0.02})
    assert run.scene().changes == {}
    assert Result.of(run).summary == before


def test_a_display_change_is_not_logged_and_survives_going_back():
    run = start()
    run.run_to(100)
    run.edit({"zoom": False})
    run.run_to(10)
    assert (run.settings.zoom, run.scene().changes, run.reached) == (False, {}, 100)


def test_a_refused_edit_changes_nothing():
    run = start()
    run.run_to(30)
    before = run.scene()
    with pytest.raises(ValueError, match="step_size"):
        run.edit({"noise_std": 1, "step_size": -1})
    assert run.scene() == before


def test_rewinding_goes_back_to_before_the_step_grew():
    run = start([{"step": at, "step_size": eta} for at, eta in ((40, 0.1), (60, 0.9), (62, 1.6))])
    run.run_to(5000)
    assert "mean-square limit" in run.diverged
    run.rewind_with_half_step()
    run.run_to(run.goal)
    assert (run.step, run.diverged) == (60, None)
    assert run.scene().changes == {40: {"step_size": 0.1}, 60: {"step_size": 0.8}}


def test_a_diverged_scene_diverges_again():
    run = start(step_size=3)
    run.run_to(1000)
    result = replayed(run)
    assert (result.status, result.step) == ("diverged", run.step)
    assert np.isfinite(result.tables["history"]["excess_mean"]).all()


ACTIONS = st.one_of(
    st.tuples(st.just("go"), st.integers(0, 300)),
    st.tuples(st.just("step_size"), st.sampled_from([0.02, 0.05, 2.0])),
    st.tuples(st.just("batch_size"), st.integers(1, 3)),
    st.tuples(st.just("zoom"), st.booleans()),
    st.tuples(st.just("undo"), st.integers(0, 20)),
)


@given(st.lists(ACTIONS, max_size=12))
def test_after_any_actions_the_scene_replays_the_screen(actions):
    run = start()
    scenes = [run.scene()]
    for name, value in actions:
        if name == "go":
            run.run_to(value)
        elif name == "undo":
            run.load(scenes[value % len(scenes)])
            run.run_to(run.goal)
        else:
            run.edit({name: value})
        scenes.append(run.scene())
    assert replayed(run).summary == Result.of(run).summary


def test_checkpoints_and_history_stay_bounded():
    run = start(runs=1)
    run.run_to(20_000)
    assert len(run._checkpoints._saved) <= checkpoints.MOST
    assert len(Result.of(run).tables["history"]["step"]) < 1300
    run.aim(12_345)
    assert 0 <= 12_345 - run.step <= 4 * 20_000 / checkpoints.MOST


def test_history_is_thinned_by_step_number_alone():
    history, step = History(64), 0
    while step <= 10**7:
        history.record(step, {"twice": 2 * step})
        step = history.next_due(step)
    table = history.table()
    assert len(table["step"]) < 64 + 32 * 24
    assert table["step"][:4].tolist() == [0, 1, 2, 3]
    assert (table["twice"] == 2 * table["step"]).all()
    assert np.diff(table["step"]).max() <= 10**7 / 32


def test_a_failed_study_never_looks_finished():
    def work():
        yield 1
        raise ValueError("no")

    for _ in range(2):
        with pytest.raises(ValueError, match="no"):
            study(work).finish()


def test_only_live_settings_change_mid_run():
    with pytest.raises(ValueError, match="runs cannot change mid-run"):
        sgdviz.run("lms", 10, [{"step": 5, "runs": 3}])
