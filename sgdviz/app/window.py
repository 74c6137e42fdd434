"""The main window: the tabs, their players and the theme."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from sgdviz import catalog
from sgdviz.app.commands import MenuCommand, Section
from sgdviz.app.page import Page, Pose
from sgdviz.app.pinned_runs import MaybeFrame
from sgdviz.app.player import Player
from sgdviz.app.plot_commands import PlotCommands
from sgdviz.app.tabs import TabBar
from sgdviz.app.worker import LOG, Worker
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import MOST_PINS, Scene
from sgdviz.errors import InputError
from sgdviz.ui.style import dress
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column


class Window(QMainWindow):
    """Players last as long as the window. Pages are built on first sight, and anew for a theme."""

    rebuilt = Signal()
    switched = Signal()
    closing = Signal()
    plot_export_menu = Signal(object, int)  # an empty menu to fill, for that one of `view.panels`

    def __init__(
        self,
        scene: Scene | None = None,
        size: tuple[int, int] = (1280, 720),
        *,
        dark: bool = False,
        presenting: bool = False,
        threaded: bool = True,
        recall: Callable[[str], Scene | None] = lambda topic: None,
    ) -> None:
        super().__init__()
        self.setWindowTitle("sgdviz")
        self.setMinimumSize(min(900, size[0]), min(480, size[1]))
        self.worker = Worker(threaded)
        self.commands: list[MenuCommand] = []
        self.players: dict[str, Player] = {}
        self.pages: dict[str, Page] = {}
        self.ghosts: dict[str, Frame[Any, Any] | None] = {}
        self._poses: dict[str, Pose] = {}
        self._recall = recall
        self._waiting: dict[str, Scene] = {}  # what tabs not yet seen will open on
        self._unread: dict[str, InputError] = {}  # why a tab could not recall its scene
        self.dark, self.presenting = dark, presenting
        self.large_type = False  # while presenting, as a lesson's stages want
        self.current = scene.topic if scene else catalog.FIRST
        if scene:
            self._waiting[scene.topic] = scene
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self.restyle)
        self._offer_run_commands()
        self._offer_view_commands()
        self._plot_commands = PlotCommands(self, lambda: self.page)
        self._plot_commands.offer_keys(self.offer)
        self._plot_commands.export_menu_wanted.connect(self.plot_export_menu)
        self.resize(*size)
        self._build(Theme.fitting(*size, dark, presenting))

    @property
    def page(self) -> Page:
        return self.pages[self.current]

    @property
    def player(self) -> Player:
        return self.players[self.current]

    def offer(self, section: Section, text: str, run: Callable[[], object], *keys: str) -> None:
        """Add a command, before the menus are built."""
        self.commands.append(MenuCommand(section, text, run, keys))

    def attempt(self, command: Callable[[], object]) -> None:
        try:
            command()
        except Exception as error:
            self.complain(error)

    def _offer_run_commands(self) -> None:
        self.offer("Edit", "Undo", lambda: self.player.undo(), "Ctrl+Z")
        self.offer("Edit", "Redo", lambda: self.player.redo(), "Ctrl+Shift+Z", "Ctrl+Y")
        self.offer("Run", "Play or pause", lambda: self.player.toggle(), "Space")
        self.offer("Run", "Run to a step", lambda: self.page.transport.ask_step(), "G")
        self.offer("Run", "Faster", lambda: self.page.transport.change_speed(1), "+", "=")
        self.offer("Run", "Slower", lambda: self.page.transport.change_speed(-1), "-")
        self.offer("Run", "Reset", lambda: self.player.reset(), "R")
        self.offer("Run", "New seed", lambda: self.page.transport.seed.click(), "N")

    def _offer_view_commands(self) -> None:
        self.offer("Plots", "Pin this run", self.pin, "P")
        self.offer("Plots", "Remove the newest pin", lambda: self.page.remove_pin(-1), "Shift+P")
        self.offer("Plots", "Remove all pins", lambda: self.page.set_pins(()), "Ctrl+Shift+P")
        self.offer("Plots", "Enlarge the next plot", lambda: self.page.view.enlarge_next(), "E")
        self.offer("View", "Next tab", lambda: self._turn(1), "Ctrl+Tab", "]")
        self.offer("View", "Previous tab", lambda: self._turn(-1), "Ctrl+Shift+Tab", "[")

    def _turn(self, direction: int) -> None:
        names = list(catalog.ENTRIES)
        self.select(names[(names.index(self.current) + direction) % len(names)])

    def pin(self) -> None:
        """Add a pin, or take the newest one back if the run has not changed since."""
        scenes = self.page.pin_scenes
        if scenes and scenes[-1] == self.player.scene:
            self.page.remove_pin(-1)
            self.page.banner.withdraw("note")
            return
        self.page.add_pin()
        if len(scenes) == MOST_PINS:
            self.page.banner.say("note", "Pinned. Four runs are kept, so the oldest has gone.")
        elif not scenes:
            advice = "Pinned in grey. Reset, change one thing and play. Shift+P removes a pin."
            self.page.banner.say("note", advice)

    def toggle_ghost(self) -> None:
        """Pin the run if nothing is pinned, and otherwise remove every pin."""
        if self.page.pin_scenes:
            self.page.set_pins(())
        else:
            self.pin()

    def _note_newest_pin(self, name: str) -> None:
        self.ghosts[name] = self.pages[name].ghost

    def _build(self, theme: Theme) -> None:
        for name, page in self.pages.items():
            self._poses[name] = page.pose()
            page.detach()
        self.theme, self.pages = theme, {}
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        dress(self, theme)
        self.bar, self._stack = TabBar(theme), QStackedWidget()
        self.bar.chosen.connect(self.select)
        whole = QWidget()
        whole.setLayout(column(self.bar, self._stack, gap=0))
        whole.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCentralWidget(whole)
        self.select(self.current)
        self.rebuilt.emit()

    def restyle(self) -> None:
        """Take up the theme that suits the window's size and mode."""
        theme = Theme.fitting(
            self.width(), self.height(), self.dark, self.presenting, self.large_type
        )
        if theme != self.theme:
            self._build(theme)

    def build_page(self, name: str) -> None:
        """Make a tab's player and page, unless it has them, without turning to it."""
        entry = catalog.ENTRIES[name]
        if name not in self.players:
            try:
                scene = self._waiting.pop(name, None) or self._recall(name) or entry.scene()
            except InputError as error:
                scene, self._unread[name] = entry.scene(), error
            self.players[name] = Player(self.worker, scene, entry.topic.presets[0].speed)
            self._suit_speed(scene)
            self._poses[name] = Pose(arrangement=scene.arrangement, pins=scene.pins)
        if name not in self.pages:
            self.pages[name] = Page(self.theme, entry, self.players[name])
            self._stack.addWidget(self.pages[name])
            self.pages[name].pins_changed.connect(partial(self._note_newest_pin, name))
            self.pages[name].view.menu_wanted.connect(self._plot_commands.open_menu)
            self.pages[name].view.pin_menu_wanted.connect(self._plot_commands.open_pin_menu)
            self.pages[name].take(self._poses.pop(name, Pose()))

    def select(self, name: str) -> None:
        self.build_page(name)
        self.current = name
        self.drop_focus()
        self._stack.setCurrentWidget(self.page)
        self.bar.mark(name)
        for other, player in self.players.items():
            player.set_active(other == name)
        if problem := self._unread.pop(name, None):
            self.complain(problem)
        self.switched.emit()

    def _suit_speed(self, scene: Scene) -> None:
        """A scene that is one of the presets plays at that preset's speed."""
        entry = catalog.ENTRIES[scene.topic]
        for index in entry.presets_like(scene)[:1]:
            self.players[scene.topic].set_speed(entry.topic.presets[index].speed)

    def drop_focus(self) -> None:
        """Take the focus off any control, so that the keys are the window's."""
        if whole := self.centralWidget():
            whole.setFocus()

    def complain(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            LOG.error("A command failed", exc_info=error)
            error = InputError(f"That did not work ({type(error).__name__}: {error}).")
        self.page.banner.say("refused", str(error))

    def open_scene(self, scene: Scene, pin_frames: Sequence[MaybeFrame] | None = None) -> None:
        """Its arrangement and its pins replace those that the tab had."""
        if scene.topic in self.players:
            self.players[scene.topic].load(scene)
            self._suit_speed(scene)
        else:
            self._waiting[scene.topic] = scene
        self.select(scene.topic)
        with self.page.view.drawing_once():
            self.page.view.set_arrangement(scene.arrangement)
            self.page.set_pins(scene.pins, pin_frames)
        self.page.form.forgive()

    def scene_of(self, name: str) -> Scene:
        """Any opened tab's scene, with its arrangement and pins."""
        pose = self.pages[name].pose() if name in self.pages else self._poses[name]
        return replace(self.players[name].scene, arrangement=pose.arrangement, pins=pose.pins)

    def restyle_soon(self) -> None:
        """Once the window's size has settled."""
        self._resized.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle_soon()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        self._resized.stop()
        for player in self.players.values():
            player.set_active(False)
        self.worker.close()
