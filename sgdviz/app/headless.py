"""`sgdviz export`: the window's exports, with no display."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sgdviz import catalog
from sgdviz.app.system import application
from sgdviz.data.files import check_destination, write_either
from sgdviz.engine.result import Result
from sgdviz.engine.run import Run
from sgdviz.engine.scene import Scene
from sgdviz.engine.script import curves_csv, table_csv
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Lesson

KINDS = (".png", ".pdf", ".gif", ".csv")


_Progress = Callable[[int, int], None] | None


def export(
    subject: Scene | Lesson,
    path: Path,
    size: tuple[int, int],
    progress: _Progress = None,
    *,
    dark: bool = False,
    plot: int | None = None,
    part: str | None = None,
    table: str | None = None,
    caption: bool = False,
    dpi: int | None = None,
) -> None:
    """`plot` counts the tab's plots from 1. `part` names one of the topic's own files."""
    kind = path.suffix.lower()
    if isinstance(subject, Lesson) and kind != ".pdf":
        raise InputError("A lesson exports only to .pdf.")
    if table is not None and (kind != ".csv" or part is not None):
        raise InputError("--table writes a .csv file, and does not go with --part.")
    if isinstance(subject, Scene) and (part is not None or kind not in KINDS):
        part = _own_file(subject, path, part)
    inputs = subject.settings.values() if isinstance(subject, Scene) else {}
    check_destination(path, inputs.values())
    if isinstance(subject, Scene) and (part or kind == ".csv"):
        write_either(path, _text(subject, part, table, progress))
        return

    application(headless=True)
    from sgdviz.app import export as tasks
    from sgdviz.app.slide import check_size

    check_size(size)
    look = tasks.Look(size, dark, None if plot is None else plot - 1, caption=caption, dpi=dpi)
    if isinstance(subject, Lesson):
        task = tasks.slides(subject, look, path)
    else:
        run = _finished(subject, progress)
        pin_frames = tuple(_finished(pin, progress).frame() for pin in subject.pins)
        scene = replace(run.scene(), arrangement=subject.arrangement, pins=subject.pins)
        task = tasks.PICTURES[kind](scene, run.frame(), replace(look, pin_frames=pin_frames), path)
    for done, work in task:
        if progress:
            progress(round(100 * done), 100)
        if work:
            work()


def _own_file(scene: Scene, path: Path, part: str | None) -> str:
    """The topic's file that is named, or else the path's namesake, or the first of its kind."""
    files = catalog.start(scene).experiment.files()
    if part:
        fitting = [name for name in files if name == part]
    else:
        fitting = [name for name in files if Path(name).suffix == path.suffix.lower()]
    if not fitting:
        own = f" This topic also has --part {', '.join(files)}." if files else ""
        raise InputError(f"Cannot export {part or path.name}: use {', '.join(KINDS)}.{own}")
    return path.name if path.name in fitting else fitting[0]


def _finished(scene: Scene, progress: _Progress) -> Run:
    run = catalog.start(scene)
    run.run_to(scene.step, progress)
    return run


def _text(scene: Scene, part: str | None, table: str | None, progress: _Progress) -> str | bytes:
    run = _finished(scene, progress)
    if part:
        return run.experiment.files()[part]()
    tables = Result.of(run).tables
    return curves_csv(tables) if table is None else table_csv(tables, table)
