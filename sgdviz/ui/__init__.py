"""Widgets and plots that every tab draws with."""

import PySide6.QtWidgets  # noqa: F401  (pyqtgraph uses whichever Qt binding is loaded first)
