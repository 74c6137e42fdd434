"""`sgdviz export`: the window's exports, with no display."""

from collections.abc import Callable
from pathlib import Path

from sgdviz import catalog
from sgdviz.app.system import application
from sgdviz.data.files import check_destination, write_text
from sgdviz.engine.result import Result
from sgdviz.engine.scene import Scene
from sgdviz.engine.script import curves_csv
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Lesson

KINDS = (".png", ".pdf", ".gif", ".csv")


def export(
    subject: Scene | Lesson,
    path: Path,
    size: tuple[int, int],
    progress: Callable[[int, int], None] | None = None,
    *,
    dark: bool = False,
    plot: int | None = None,
    part: str | None = None,
) -> None:
    """`plot` counts the tab's plots from 1. `part` names one of the topic's own files."""
    kind = path.suffix.lower()
    if isinstance(subject, Lesson):
        if kind != ".pdf":
            raise InputError("A lesson exports only to .pdf.")
    elif part is not None or kind not in KINDS:
        files = catalog.start(subject).experiment.files()
        fitting = [
            name for name in files if name == part or (not part and name.endswith(kind or "/"))
        ]
        if len(fitting) != 1:
            own = f" This topic also has --part {', '.join(files)}." if files else ""
            raise InputError(f"Cannot export {part or path.name}: use {', '.join(KINDS)}.{own}")
        part = fitting[0]
    check_destination(
        path, subject.settings.values().values() if isinstance(subject, Scene) else ()
    )
    if isinstance(subject, Scene) and (part or kind == ".csv"):
        run = catalog.start(subject)
        run.run_to(subject.step, progress)
        write_text(
            path, run.experiment.files()[part]() if part else curves_csv(Result.of(run).tables)
        )
        return

    application(headless=True)
    from sgdviz.app import export as tasks
    from sgdviz.app.slide import check_size

    check_size(size)
    look = tasks.Look(size, dark, None if plot is None else plot - 1)
    if isinstance(subject, Lesson):
        task = tasks.slides(subject, look, path)
    else:
        run = catalog.start(subject)
        run.run_to(subject.step, progress)
        task = tasks.PICTURES[kind](run.scene(), run.frame(), look, path)
    for done, work in task:
        if progress:
            progress(round(100 * done), 100)
        if work:
            work()
