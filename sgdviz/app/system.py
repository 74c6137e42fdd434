"""Getting a Qt application, or saying what this computer lacks for one. It imports Qt late."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

from sgdviz.errors import InputError

INSTALL = (
    "sudo apt-get install libgl1 libegl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libfreetype6 "
    "libx11-6 libxkbcommon0 fonts-dejavu-core"
)
INSTALL_X11 = (
    "sudo apt-get install libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 "
    "libxcb-render-util0 libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 "
    "libxcb-xfixes0 libxcb-xkb1 libxcb1 libx11-xcb1 libxkbcommon-x11-0"
)
NO_DISPLAY = (
    "Start sgdviz from a desktop, or connect with `ssh -X`. These need no display:\n"
    "  sgdviz run lms\n  sgdviz export lms -o lms.png"
)

_made: list[Any] = []


def _lacking(what: object, command: str) -> InputError:
    if sys.platform != "linux":
        command = f"{sys.executable} -m pip install --force-reinstall PySide6-Essentials"
        return InputError(f"Qt cannot start: {what}. To mend it, run:\n  {command}")
    return InputError(f"Qt cannot start: {what}. On Debian or Ubuntu, run:\n  {command}")


def made_here(app: Any) -> bool:
    return app in _made


def configure(app: Any) -> None:
    """The same look and keys on every system."""
    from PySide6.QtCore import Qt

    app.setStyle("Fusion")
    # By default, Tab on macOS passes over buttons, menus and folds.
    app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
    app.setDesktopFileName("sgdviz")
    if sys.platform == "win32":  # or else the taskbar shows Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("sgdviz")


def application(headless: bool = False) -> Any:
    """The `QApplication` that exists already, or a new one."""
    try:
        from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
        from PySide6.QtGui import QFontDatabase
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise _lacking(error, INSTALL) from None
    if existing := QApplication.instance():
        return existing
    linux = sys.platform == "linux"
    environment = os.environ
    # Elsewhere the system's own platform is always there, and has the fonts that offscreen lacks.
    platform = "offscreen" if headless and linux else environment.get("QT_QPA_PLATFORM", "")
    if linux and platform in ("", "xcb") and not environment.get("WAYLAND_DISPLAY"):
        if not environment.get("DISPLAY"):
            raise InputError(f"There is no display to open a window on. {NO_DISPLAY}")
        plugin = Path(
            QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so"
        )
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            raise _lacking(error, INSTALL_X11) from None
    warnings: list[str] = []

    def instead_of_aborting(kind: QtMsgType, context: object, message: str) -> None:
        warnings.append(message.strip().splitlines()[0])
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"sgdviz: Qt cannot open a window: {warnings[0]}\n{NO_DISPLAY}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(2)

    previous = qInstallMessageHandler(instead_of_aborting)
    app = QApplication(["sgdviz", *(["-platform", platform] if platform else [])])
    qInstallMessageHandler(previous)
    configure(app)
    _made.append(app)
    if not QFontDatabase.families():
        raise _lacking("no font is installed", "sudo apt-get install fonts-dejavu-core")
    return app
