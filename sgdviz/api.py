"""sgdviz from Python: `run` with no window, or `show` in one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from sgdviz import catalog
from sgdviz.app.quick_start import without_collecting
from sgdviz.engine.result import Result
from sgdviz.engine.scene import Scene, read_log, read_step
from sgdviz.engine.threads import Blas
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Lesson, read_file

__all__ = ["Result", "run", "show"]

What = str | PathLike[str]
Changes = Sequence[Mapping[str, Any]]


def compose(what: What, settings: Mapping[str, Any], changes: Changes | None = None) -> Scene:
    scene = catalog.find_scene(what).with_settings(settings)
    if changes is None:
        return scene
    added = Scene(scene.topic, scene.settings, read_log(scene.settings, changes))
    return replace(scene, changes=read_log(scene.settings, scene.entries() + added.entries()))


def run_scene(
    scene: Scene, steps: int | None, progress: Callable[[int, int], None] | None = None
) -> Result:
    steps = scene.step if steps is None else read_step(steps, "steps")
    with Blas().one_thread():
        active = catalog.start(scene, checkpoints=False)
        active.run_to(steps, progress)
        result = Result.of(active)
    looked_at = replace(result.scene, arrangement=scene.arrangement, pins=scene.pins)
    return replace(result, scene=looked_at)


def run(
    what: What, /, steps: int | None = None, changes: Changes | None = None, **settings: Any
) -> Result:
    """Run a topic or a scene file with no window.

    It runs to step `steps`, or else to the scene's saved step or the topic's natural end.
    `changes` are live changes, such as `[{"step": 1000, "step_size": 0.01}]`. Any other keyword
    replaces a setting's initial value. Bad input raises `ValueError`; divergence is a result.
    """
    return run_scene(compose(what, settings, changes), steps)


def show(
    what: What | None = None,
    /,
    steps: int | None = None,
    changes: Changes | None = None,
    *,
    play: bool = False,
    present: bool = False,
    **settings: Any,
) -> Any:
    """Open the window on a topic, a scene file or a lesson file, and return the window.

    This waits until the window closes, unless a `QApplication` exists already, as it does after
    IPython's `%gui qt`.
    """
    path = None if what is None else catalog.file_named(what)
    opening = read_file(path) if path else None
    asked = bool(settings or changes or steps is not None)
    if isinstance(opening, Lesson):
        if asked:
            raise InputError("A lesson's pages have their own settings, so none can be set here.")
    elif what is not None or asked:
        opening = compose(catalog.FIRST if what is None else what, settings, changes)
        if steps is not None:
            opening = replace(opening, step=read_step(steps, "steps"))
        catalog.start(opening)  # so that bad input is refused before a window appears

    from sgdviz.app.system import application

    with without_collecting():
        application()
        from sgdviz.app.launch import launch

    built_in = path in (catalog.LAB, *catalog.exercises())
    return launch(opening, None if built_in else path, play, present)
