"""Starting the application."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from sgdviz.app.window import Window
from sgdviz.engine.scene import Scene
from sgdviz.lessons.lesson import Lesson


def launch(opening: Scene | Lesson | None, path: Path | None, play: bool, present: bool) -> Window:
    app = QApplication(["sgdviz"])
    app.setStyle("Fusion")
    window = Window(opening if isinstance(opening, Scene) else None)
    window.show()
    if play:
        window.player.play()
    app.exec()
    return window
