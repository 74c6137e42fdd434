"""Where errors go when there is no console: to a file, and to a dialog. It imports Qt late."""

import ctypes
import faulthandler
import os
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from platformdirs import user_state_path

from sgdviz.errors import InputError
from sgdviz.version import __version__

_MOST_BYTES = 10**6  # past this, the next launch begins a new log


def state_folder() -> Path:
    return Path(os.environ.get("SGDVIZ_HOME") or user_state_path("sgdviz", appauthor=False))


def log_path() -> Path:
    return state_folder() / "log.txt"


def lacks_console() -> bool:
    """Windows gives `pythonw` no streams. On Linux, the menu entry sets the variable."""
    return sys.stderr is None or bool(os.environ.get("SGDVIZ_NO_CONSOLE"))


def print_to_log() -> None:
    """Send to the log all that a console would have shown. A full disk must not stop the app."""
    path = log_path()
    with suppress(OSError):  # another window may have it open
        if path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_name("log-before.txt"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        log = path.open("a", buffering=1, encoding="utf-8", errors="replace")
        print(f"sgdviz {__version__} began at {datetime.now():%Y-%m-%d %H:%M:%S}", file=log)
    except OSError:
        log = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stdout = sys.stderr = log
    sys.excepthook = _tell_once
    if sys.platform != "win32":  # there it also reports exceptions that the system handles
        faulthandler.enable(log)


def unexpected(error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}"
    return f"Something went wrong ({cause:.300}).\n\nThe details are in {log_path()}"


def _tell_once(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
    """An error may recur at every frame, so later ones are only logged."""
    sys.excepthook = sys.__excepthook__
    traceback.print_exception(error)
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    if app := QApplication.instance():
        QTimer.singleShot(0, app, lambda: show_error(unexpected(error)))


def show_error(message: str) -> None:
    """Wait until it has been read. Windows' own dialog works even if Qt is what has failed."""
    if sys.platform == "win32":
        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, message, "sgdviz", error_icon)
    else:
        with suppress(InputError):  # where Qt cannot start, there is only the log
            _show_with_qt(message)


def _show_with_qt(message: str) -> None:
    from sgdviz.app.system import application

    application()
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    box = QMessageBox(QMessageBox.Icon.Critical, "sgdviz", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
