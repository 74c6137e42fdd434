import gc
import subprocess
import sys
import weakref

import pytest
from PySide6.QtCore import QObject

from sgdviz import catalog
from sgdviz.app.preloader import Preloader
from sgdviz.app.quick_start import without_collecting


class Knot:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize("enabled", [True, False])
def test_the_collector_is_left_as_it_was_and_garbage_is_still_found_later(enabled):
    before = gc.isenabled()
    (gc.enable if enabled else gc.disable)()
    try:
        with without_collecting():
            assert not gc.isenabled()
            knot = weakref.ref(Knot())
        assert gc.isenabled() == enabled
    finally:
        (gc.enable if before else gc.disable)()
    gc.collect()
    assert knot() is None


def test_the_command_line_keeps_the_plain_import():
    program = (
        "import builtins; plain = builtins.__import__\n"
        "from sgdviz.app.quick_start import load_qt_without_its_import_hook\n"
        "load_qt_without_its_import_hook()\n"
        "import PySide6.QtWidgets\n"
        "print(builtins.__import__ is plain)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "True", done.stderr


def test_tabs_are_preloaded_only_while_the_window_is_still(qtbot, monkeypatch):
    asked, looks, still = [], [], False
    monkeypatch.setattr(catalog.Entry, "view", property(lambda entry: asked.append(entry) or entry))

    def is_still():
        looks.append(still)
        return still

    holder = QObject()
    preloader = Preloader(holder, is_still)
    preloader.timer.setInterval(0)
    qtbot.waitUntil(lambda: len(looks) > 10)
    assert not asked
    still = True
    qtbot.waitUntil(lambda: not preloader.timer.isActive(), timeout=60_000)
    assert set(asked) == set(catalog.ENTRIES.values())
