"""What every dialog that imports a file does: it reads on a thread, and then edits its tab."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from sgdviz.data.sources import PASTED
from sgdviz.errors import InputError
from sgdviz.ui.dialogs import ask_path, dialog_parent
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View

TYPING = 300  # milliseconds of quiet before a typed value is tried

Deliver = Callable[[dict[str, Any]], None]  # takes the settings to change


def open_import(
    view: View,
    source: Path | str | None,
    title: str,
    kinds: str,
    make_dialog: Callable[[QWidget, Theme, Path | str, Deliver], QDialog],
) -> None:
    """Open a dialog on a file or on pasted text. With no source, first ask for a file."""
    window = view.window()
    kind = type(view)
    theme = view.theme

    def deliver(changes: dict[str, Any]) -> None:
        # The page is rebuilt if the window is resized meanwhile, so its view is found afresh.
        views = [window] if isinstance(window, kind) else window.findChildren(kind)
        if views:
            views[-1].edit(**changes)

    def open_dialog(chosen: Path | str) -> None:
        make_dialog(dialog_parent(window), theme, chosen, deliver).open()

    if source is None:
        ask_path(window, title, kinds, open_dialog)
    else:
        open_dialog(source)


class ReadingDialog(QDialog):
    """Every choice is tried on a thread of its own. Nothing changes until Import is pressed."""

    def __init__(self, parent: QWidget, theme: Theme, source: Path | str, deliver: Deliver) -> None:
        super().__init__(parent)
        self.theme = theme
        self.deliver = deliver
        self._reader = ThreadPoolExecutor(1, "sgdviz-reader")
        self._job: Future[Any] | None = None
        self._is_stale = False  # a choice has changed since the job began
        self._is_closed = False
        self._is_importing = False  # Import was pressed before the job ended
        self._poll = QTimer(self, interval=20)
        self._poll.timeout.connect(self._collect)
        self._typing = QTimer(self, singleShot=True, interval=TYPING)
        self._typing.timeout.connect(self._try)
        self.destroyed.connect(partial(_join, self._reader))
        self.setWindowTitle(f"Import {source.name if isinstance(source, Path) else PASTED}")

    def _make_job(self) -> Callable[[], Any]:
        """The reading that the controls now ask for. It must touch no widget."""
        raise NotImplementedError

    def _show(self, outcome: Any) -> None:
        """Show what a job returned."""
        raise NotImplementedError

    def _show_failure(self, error: InputError) -> None:
        raise NotImplementedError

    def _changes(self) -> dict[str, Any]:
        """The settings that import what is shown, or none if it cannot be imported."""
        raise NotImplementedError

    @property
    def busy(self) -> bool:
        return self._job is not None or self._typing.isActive()

    def _try_after_typing(self) -> None:
        self._typing.start()

    def _try(self) -> None:
        self._typing.stop()
        self._is_stale = self._job is not None
        if not self._is_stale:
            self._job = self._reader.submit(self._make_job())
            self._poll.start()
            self.setCursor(Qt.CursorShape.BusyCursor)

    def _collect(self) -> None:
        if self._job is None or not self._job.done():
            return
        job = self._job
        self._job = None
        self._poll.stop()
        self.unsetCursor()
        if self._is_closed:
            self._dispose()
        elif self._is_stale:
            self._try()
        elif error := job.exception():
            logging.getLogger("sgdviz").error("Reading failed", exc_info=error)
            self._is_importing = False
            self._show_failure(InputError(f"Reading failed ({type(error).__name__}: {error})."))
        else:
            self._show(job.result())
            if self._is_importing:
                self.accept()

    def accept(self) -> None:
        """Import what the controls say now, which may have to be worked out first."""
        self._is_importing = self.busy
        if self._typing.isActive():
            self._try()
        if not self.busy and (changes := self._changes()):
            self.deliver(changes)
            super().accept()

    def done(self, result: int) -> None:
        """Close at once. A reading in progress is left to finish, and then its thread is joined."""
        super().done(result)
        self._is_closed = True
        self._typing.stop()
        if self._job is None:
            self._dispose()

    def _dispose(self) -> None:
        _join(self._reader)
        self.deleteLater()


def _join(reader: ThreadPoolExecutor, *_: object) -> None:
    reader.shutdown(cancel_futures=True)
