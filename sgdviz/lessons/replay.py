"""Replaying scenes, a little at a time, for pins, slides and claims."""

from collections.abc import Sequence
from typing import Any

from sgdviz import catalog
from sgdviz.engine.jobs import Job, travel
from sgdviz.engine.run import Frame, Run
from sgdviz.engine.scene import Scene


def replay(scene: Scene, to_the_end: bool) -> Job[Run]:
    """A scene with no step goes to its natural end, or else to the step where its tab opens."""
    run = catalog.start(scene, checkpoints=False)
    yield from travel(run, to_the_end and scene.step is None)
    return run


def frame_of(scene: Scene, to_the_end: bool) -> Job[Frame[Any, Any]]:
    run = yield from replay(scene, to_the_end)
    return run.frame()


class StageFrames:
    """The frames of one page's runs. Later stages pin earlier ones, so each is made only once."""

    def __init__(self) -> None:
        self._known: list[tuple[Scene, int | None, Frame[Any, Any]]] = []

    def keep(self, scene: Scene, span: int | None, frame: Frame[Any, Any]) -> None:
        if self._find(scene, span) is None:
            self._known.append((scene, span, frame))

    def _find(self, scene: Scene, span: int | None) -> Frame[Any, Any] | None:
        for known_scene, known_span, frame in self._known:
            if known_scene == scene and known_span == span:
                return frame
        return None

    def ready(self, scenes: Sequence[Scene], span: int | None) -> list[Frame[Any, Any]]:
        """The frames of those scenes that need no replay."""
        return [frame for scene in scenes if (frame := self._find(scene, span))]

    def make(self, scenes: Sequence[Scene], span: int | None) -> Job[list[Frame[Any, Any]]]:
        for scene in scenes:
            if self._find(scene, span) is None:
                run = yield from replay(scene, to_the_end=False)
                self.keep(scene, span, run.frame(run.time_span(span)))
        return self.ready(scenes, span)
