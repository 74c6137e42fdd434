"""Finding the stage that leads from one screen to another."""

from dataclasses import replace

from sgdviz.engine.arrangement import PlotOptions
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.lessons.plans import StagePlan, in_force, next_plan, run_alone
from sgdviz.lessons.stages import Stage


def _same_run(planned: Scene, shown: Scene, opening: int) -> bool:
    step = opening if planned.step is None else planned.step
    return replace(run_alone(planned), step=step) == run_alone(shown)


def _moving_the_controls(last: StagePlan, shown: Scene, opening: int) -> Stage | None:
    """The simplest stage that gets there by setting, restarting and playing, if one does."""
    values = in_force(shown).differences(in_force(last.rest))
    if None in values.values():  # TOML cannot say it
        return None
    for restart in (False, True):
        for play in (None, shown.step):
            stage = Stage(restart=restart, set=values, play=play)
            try:
                if _same_run(next_plan(last, stage).rest, shown, opening):
                    return stage
            except InputError:
                continue
    return None


def _replacing_the_run(last: StagePlan, shown: Scene) -> Stage:
    """It plays on from where the last stage rested if the two runs agree so far."""
    rested = last.rest.step or 0
    past = {step: change for step, change in shown.changes.items() if step <= rested}
    agree = (shown.settings, past) == (last.rest.settings, last.rest.changes)
    start = rested if agree and rested <= (shown.step or 0) else 0
    return Stage(scene=replace(run_alone(shown), step=start), play=shown.step or None)


def record_stage(last: StagePlan, shown: Scene, opening: int) -> Stage:
    """`shown` has its pins and arrangement. `opening` is the step at which its tab opens."""
    stage = _moving_the_controls(last, shown, opening) or _replacing_the_run(last, shown)
    pins = shown.pins
    if pins[: len(last.pins)] == last.pins:
        pins = pins[len(last.pins) :]
    else:
        stage = replace(stage, unpin=True)
    if pins and _same_run(last.rest, pins[0], opening):
        stage = replace(stage, pin=True)
        pins = pins[1:]
    if pins:
        stage = replace(stage, scene=replace(stage.scene or last.rest, pins=pins))
    before, now = last.arrangement, shown.arrangement
    plots = {}
    for name in {**before.plots, **now.plots}:
        if before.plots.get(name, PlotOptions()) != now.plots.get(name, PlotOptions()):
            plots[name] = now.plots.get(name, PlotOptions())
    return replace(stage, plots=plots, panels=None if now.panels == before.panels else now.panels)
