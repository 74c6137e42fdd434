"""The menus and the keys, built from the commands that the parts of the app have offered."""

from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from sgdviz import catalog, keys
from sgdviz.app import about
from sgdviz.app.commands import Section
from sgdviz.app.documents import Documents
from sgdviz.app.exporter import Exporter
from sgdviz.app.window import Window
from sgdviz.ui.dialogs import dialog_parent

# macOS moves these two to the application's menu. Without a role, Qt would guess from the text.
_ROLES = {"About sgdviz": QAction.MenuRole.AboutRole, "Quit": QAction.MenuRole.QuitRole}


class Menus(QObject):
    """`documents` and `exporter` are by default the window's own, as a `Shell` has them."""

    def __init__(
        self, w: Window, documents: Documents | None = None, exporter: Exporter | None = None
    ) -> None:
        super().__init__(w)
        self.window = w
        self._documents: Documents = documents or vars(w)["documents"]
        self._exporter: Exporter = exporter or vars(w)["exporter"]
        self.actions: dict[str, QAction] = {}
        w.offer("Keys", "Menu", self.show_main, "F10")
        w.offer("Keys", "Export menu", self.show_export, "Ctrl+E")
        w.offer("Help", "Shortcuts", self._show_shortcuts, "?", "F1")
        w.offer("Help", "About sgdviz", partial(about.show_about, w))
        w.offer("Help", "Quit", w.close, "Ctrl+Q")

        self.main = QMenu(w)
        self._fill(self.main, "File")
        self.recent = self.main.addMenu("Open recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.replaced = self.main.addMenu("Recover earlier work")
        self.replaced.aboutToShow.connect(self._list_replaced)
        self.export = self.main.addMenu("Export")
        self.export.aboutToShow.connect(lambda: self._exporter.fill(self.export))
        self.main.addSeparator()
        self._fill(self.main, "Edit")
        self.main.addSeparator()
        self._fill(self.main.addMenu("Run"), "Run")
        self._fill(self.main.addMenu("Plots"), "Plots")
        lesson = self.main.addMenu("Lesson")
        self._fill(lesson, "Lesson")
        lesson.addSeparator()
        self._fill(lesson, "Author")
        self._fill(self.main.addMenu("View"), "View")
        self.main.addSeparator()
        self._fill(None, "Keys")
        self._fill(self.main, "Help")
        if keys.ON_MAC:
            self._fill_menu_bar()
        w.rebuilt.connect(self._connect_bar)
        self._connect_bar()

    def _fill_menu_bar(self) -> None:
        """The same commands again, in the bar that macOS shows at the top of the screen."""
        bar = self.window.menuBar()
        for title in ("File", "Edit", "Run", "Plots", "Lesson", "View", "Help"):
            menu = bar.addMenu(title)
            menu.addActions(self._actions_in(title))
            if title == "File":
                menu.addSeparator()
                for submenu in (self.recent, self.replaced, self.export):
                    menu.addMenu(submenu)
            if title == "Lesson":
                menu.addSeparator()
                menu.addActions(self._actions_in("Author"))

    def _actions_in(self, section: str) -> list[QAction]:
        commands = self.window.commands
        return [self.actions[command.text] for command in commands if command.section == section]

    def _fill(self, menu: QMenu | None, section: Section) -> None:
        for command in self.window.commands:
            if command.section != section:
                continue
            action = self.actions[command.text] = QAction(command.text, self)
            here = [key for usual in command.keys for key in keys.keys_for(usual)]
            action.setShortcuts([QKeySequence(key) for key in here])
            action.setMenuRole(_ROLES.get(command.text, QAction.MenuRole.NoRole))
            action.triggered.connect(lambda _=False, run=command.run: self.window.attempt(run))
            self.window.addAction(action)
            if menu:
                menu.addAction(action)

    def _connect_bar(self) -> None:
        bar = self.window.bar
        bar.lesson.clicked.connect(self.actions["Open or leave the lesson"].trigger)
        bar.present.clicked.connect(self.actions["Presenter mode"].trigger)
        bar.export.clicked.connect(self.show_export)
        bar.menu.clicked.connect(self.show_main)

    def show_main(self) -> None:
        self._drop(self.main, self.window.bar)

    def show_export(self) -> None:
        self._exporter.fill(self.export)  # so that its width is known
        self._drop(self.export, self.window.bar)

    def _show_shortcuts(self) -> None:
        about.show_shortcuts(self.window, list(self.actions.values()))

    def _drop(self, menu: QMenu, bar: QWidget) -> None:
        over = dialog_parent(self.window)
        top = bar.height() if bar.isVisible() and over is self.window else 0
        corner = QPoint(over.width() - menu.sizeHint().width() - 4, top)
        menu.popup(over.mapToGlobal(corner))

    def _list_replaced(self) -> None:
        """A menu for each tab that has scenes set aside."""
        self.replaced.clear()
        for old in self.replaced.findChildren(QMenu):
            old.deleteLater()
        tabs: dict[str, QMenu] = {}
        for scene in self._documents.memory.replaced():
            if scene.topic not in tabs:
                tabs[scene.topic] = self.replaced.addMenu(catalog.ENTRIES[scene.topic].title)
            what = "Your own data" if scene.has_data else "Settings"
            recover = partial(self._documents.recover, scene.path)
            text = f"{what}, replaced {scene.when:%d %b at %H:%M:%S}"
            tabs[scene.topic].addAction(text, partial(self.window.attempt, recover))
        if not tabs:
            self.replaced.addAction("Nothing has been replaced").setEnabled(False)

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = self._documents.memory.recent
        for path in paths:
            self.recent.addAction(str(path).replace("&", "&&"), partial(self._documents.open, path))
        if not paths:
            self.recent.addAction("Nothing yet").setEnabled(False)
