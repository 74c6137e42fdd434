"""Saving each tab's own scene as the user works, and setting aside whatever replaces it."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from threading import Lock

from PySide6.QtCore import QObject, QTimer

from sgdviz.app.memory import Memory, is_preset, made_by_hand
from sgdviz.app.window import Window
from sgdviz.app.worker import LOG
from sgdviz.engine.scene import Scene
from sgdviz.keys import key_name


def _same_work(one: Scene, other: Scene) -> bool:
    return one.settings == other.settings and one.changes == other.changes


def _loses_work(before: Scene, after: Scene) -> bool:
    """Whether a preset took over, a drawing was cleared, or other data was imported."""
    if is_preset(after):
        return True
    kept = made_by_hand(after)
    for name, value in made_by_hand(before).items():
        if name not in kept or (isinstance(value, str) and value != kept[name]):
            return True
    return False


class Autosave(QObject):
    """`borrowed` gives the user's own scene for each tab that a lesson is using just now."""

    def __init__(
        self,
        window: Window,
        memory: Memory,
        borrowed: Callable[[], Mapping[str, Scene]],
        interval: int,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._memory = memory
        self._borrowed = borrowed
        self._saved: dict[str, Scene] = {}  # as each tab opened, or was last saved
        self._latest: dict[str, Scene] = {}  # each tab's own scene at its last frame
        self._loading: dict[str, Scene] = {}  # opened, but not yet taken up by the player
        self._writes: deque[Callable[[], None]] = deque()
        self._one_writer = Lock()
        self._has_warned = False
        self._timer = QTimer(self, interval=interval)
        self._timer.timeout.connect(self._save)
        self._timer.start()
        window.switched.connect(self._watch_new_tabs)
        window.closing.connect(self._close)
        self._watch_new_tabs()

    def opened_with(self, scene: Scene) -> None:
        """A command line named this scene, so the tab's remembered one is not on screen."""
        own = self._memory.peek(scene.topic)
        if own is None:
            return
        if _same_work(own, scene):
            self._memory.recall(scene.topic)
            return
        self._set_aside(own)
        if made_by_hand(own) and not is_preset(own):
            message = "What you drew or imported in this tab last time is still kept."
            bring_back = partial(self._window.open_scene, own)
            self._window.page.banner.say("note", message, "Bring it back", bring_back)

    def opening(self, scene: Scene) -> None:
        """Call this just before a scene is opened in its tab."""
        topic = scene.topic
        borrowed = self._borrowed()
        if topic in borrowed and scene is not borrowed[topic]:
            return  # a lesson's page
        if topic not in borrowed:
            known = topic in self._window.players
            before = self._own_scene(topic) if known else self._memory.peek(topic)
            if before and not _same_work(before, scene):
                self._set_aside(before)
        self._loading[topic] = scene
        self._latest[topic] = scene

    def _set_aside(self, scene: Scene) -> None:
        self._writes.append(partial(self._memory.set_aside, scene))
        self._window.worker.submit(self._write, self._written)

    def _own_scene(self, topic: str) -> Scene:
        waiting = self._loading.get(topic) or self._borrowed().get(topic)
        return waiting or self._window.scene_of(topic)

    def _watch_new_tabs(self) -> None:
        for topic, player in self._window.players.items():
            if topic not in self._saved:
                self._saved[topic] = self._window.scene_of(topic)
                self._latest[topic] = player.scene
                player.framed.connect(partial(self._framed, topic))

    def _framed(self, topic: str) -> None:
        player = self._window.players[topic]
        if topic in self._borrowed() or not player.up_to_date:
            return
        self._loading.pop(topic, None)
        before, after = self._latest[topic], player.scene
        self._latest[topic] = after
        if before.settings is after.settings and before.changes is after.changes:
            return
        if not _same_work(before, after) and _loses_work(before, after):
            self._set_aside(before)

    def _queue_changed_tabs(self) -> None:
        """A tab that was merely opened leaves its remembered scene alone."""
        self._watch_new_tabs()
        for topic, player in self._window.players.items():
            scene, saved = self._own_scene(topic), self._saved[topic]
            looked_at = scene.arrangement != saved.arrangement or scene.pins != saved.pins
            if scene != saved and (player.used or looked_at):
                self._saved[topic] = scene
                edited = not _same_work(scene, saved)
                self._writes.append(partial(self._memory.keep, scene, edited))

    def _write(self) -> None:
        with self._one_writer:
            while self._writes:
                self._writes.popleft()()

    def _save(self) -> None:
        self._queue_changed_tabs()
        if self._writes or self._memory.problem:
            self._window.worker.submit(self._write, self._written)

    def _written(self, outcome: object) -> None:
        if isinstance(outcome, Exception):
            LOG.error("Autosave failed", exc_info=outcome)
        if self._memory.problem and not self._has_warned:
            self._has_warned = True  # once, so that it does not interrupt a lecture again
            advice = f"Your work is not being remembered, so save it with {key_name('Ctrl+S')}."
            self._window.page.banner.say("unsaved", f"{advice} {self._memory.problem}")

    def _close(self) -> None:
        self._timer.stop()
        self._queue_changed_tabs()
        self._write()
        if self._memory.problem and not self._has_warned:
            LOG.warning("Your work was not remembered. %s", self._memory.problem)
