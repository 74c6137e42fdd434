import gc
import logging
import os
import threading

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if "WINDIR" in os.environ:  # on Windows, the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SGDVIZ_HOME", str(tmp_path / "state"))


@pytest.fixture
def open_tab(qtbot, qapp, caplog):
    """Opens the real window on a topic. Fails on a logged error or a thread left running."""
    from PySide6.QtCore import QEvent

    from tests.driver import Driver

    qapp.setStyle("Fusion")
    drivers = []

    def open_(what="lms", **options):
        drivers.append(Driver(qtbot, what, **options))
        return drivers[-1]

    gc.disable()  # as in the app: Qt objects must never be collected on the worker
    yield open_
    for driver in drivers:
        driver.window.close()
        driver.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    assert not [t for t in threading.enumerate() if t.name.startswith("sgdviz-worker")]
    assert not [r.exc_text for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
