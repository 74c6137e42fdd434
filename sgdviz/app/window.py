"""The main window: the tabs, their players and the theme."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from sgdviz import catalog
from sgdviz.app.page import Ghost, Page
from sgdviz.app.player import Player
from sgdviz.app.tabs import TabBar
from sgdviz.app.worker import Worker
from sgdviz.engine.scene import Scene
from sgdviz.ui.style import dress
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column


class Window(QMainWindow):
    """Players last as long as the window. Pages are built on first sight, and anew for a theme."""

    rebuilt = Signal()
    switched = Signal()
    closing = Signal()

    def __init__(
        self,
        scene: Scene | None = None,
        size: tuple[int, int] = (1280, 720),
        *,
        dark: bool = False,
        presenting: bool = False,
        threaded: bool = True,
    ) -> None:
        super().__init__()
        self.setWindowTitle("sgdviz")
        self.setMinimumSize(min(960, size[0]), min(600, size[1]))
        self.worker = Worker(threaded)
        self.players: dict[str, Player] = {}
        self.pages: dict[str, Page] = {}
        self.ghosts: dict[str, Ghost] = {}
        self.waiting: dict[str, Scene] = {}  # what tabs not yet seen will open on
        self.dark, self.presenting = dark, presenting
        self.current = scene.topic if scene else catalog.FIRST
        if scene:
            self.waiting[scene.topic] = scene
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self.restyle)
        self.resize(*size)
        self._build(Theme.fitting(*size, dark, presenting))

    @property
    def page(self) -> Page:
        return self.pages[self.current]

    @property
    def player(self) -> Player:
        return self.players[self.current]

    def _build(self, theme: Theme) -> None:
        for page in self.pages.values():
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
        whole.setFocus()
        self.rebuilt.emit()

    def restyle(self) -> None:
        """Take up the theme that suits the window's size and mode."""
        theme = Theme.fitting(self.width(), self.height(), self.dark, self.presenting)
        if theme != self.theme:
            self._build(theme)

    def select(self, name: str) -> None:
        entry = catalog.ENTRIES[name]
        if name not in self.players:
            scene = self.waiting.pop(name, None) or entry.scene()
            self.players[name] = Player(self.worker, scene, entry.topic.presets[0].speed)
        if name not in self.pages:
            self.pages[name] = Page(self.theme, entry, self.players[name])
            self._stack.addWidget(self.pages[name])
            if name in self.ghosts:
                self.pages[name].haunt(self.ghosts[name])
        self.current = name
        self.centralWidget().setFocus()
        self._stack.setCurrentWidget(self.page)
        self.bar.mark(name)
        for other, player in self.players.items():
            player.set_active(other == name)
        self.switched.emit()

    def open_scene(self, scene: Scene) -> None:
        if scene.topic in self.players:
            self.players[scene.topic].load(scene)
        else:
            self.waiting[scene.topic] = scene
        self.select(scene.topic)
        self.page.form.forgive()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        self._resized.stop()
        for player in self.players.values():
            player.set_active(False)
        self.worker.close()
