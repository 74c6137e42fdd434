"""The window beside a bare one.

    python -m tests.benchmarks.window [launch|opening|frames|stalls|stages|clicks|screens] [TOPIC…]

Run it on a 1920×1080 screen, real or virtual. `screens` needs a second one.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from statistics import median
from time import perf_counter, process_time

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest

import sgdviz
from sgdviz import catalog
from sgdviz.app.preloader import Preloader
from sgdviz.app.system import application
from sgdviz.engine.scene import MOST_PINS
from sgdviz.errors import InputError
from sgdviz.ui.plot import Plot
from tests.walk import present, wait_until, walk

BARE = [sys.executable, "-m", "tests.benchmarks.bare"]
FIRST_PICTURE = """
import os
from sgdviz import cli
from sgdviz.app import system
application = system.application
def application_that_exits_at_the_first_picture():
    system.application = application
    app = application()
    from sgdviz.ui.canvas import Canvas
    paint = Canvas.paintEvent
    def painted(canvas, event):
        paint(canvas, event)
        if any(series.present() for series in canvas.series):
            os._exit(0)
    Canvas.paintEvent = painted
    return app
system.application = application_that_exits_at_the_first_picture
cli.main([])
"""
LARGEST = {
    "lms": {"eigenvalues": [1] * 32, "batch_size": 8, "step_size": 0.01},
    "finite": {"eigenvalues": [1] * 8},
    "minerals": {"hidden": [32] * 6},
}


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def open_window(topic, **settings):
    window = sgdviz.show(topic, **settings)
    window.setGeometry(0, 0, 1920, 1080)
    wait(1)
    while not window.player.idle:
        wait(0.1)
    return window


def close(window):
    window.close()
    window.deleteLater()
    wait(0.1)


def launch(topics):
    def seconds(command):
        began = perf_counter()
        subprocess.run(command, check=True)
        return perf_counter() - began

    ours = [sys.executable, "-c", FIRST_PICTURE]
    pairs = [(seconds(ours), seconds([*BARE, "launch"])) for _ in range(6)][1:]
    mine, bare = (median(column) for column in zip(*pairs, strict=True))
    print(f"launch: {mine:.2f} s against {bare:.2f} s, {mine / bare:.2f}x")


class Stall:
    """The longest gap between the ticks of a 5 ms timer."""

    def __init__(self):
        self._longest, self._last = 0.0, perf_counter()
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self):
        now = perf_counter()
        self._longest, self._last = max(self._longest, now - self._last), now

    def take(self):
        """The longest since this was last asked."""
        self._tick()
        longest, self._longest = self._longest, 0.0
        return longest

    def stop(self):
        self._timer.stop()
        return self.take()


def opening(topics):
    """The stall on a tab's first opening: a second after launch, and once its code is preloaded."""
    for when in ("a second after launch", "preloaded"):
        window, stalls = open_window(catalog.FIRST), {}
        window.findChild(Preloader).timer.stop()
        for topic in topics:
            if topic != catalog.FIRST:
                stall = Stall()
                QTest.mouseClick(window.bar.tabs[topic], Qt.MouseButton.LeftButton)
                wait(1.5)
                stalls[topic] = stall.stop()
        print(f"opening, {when}:", *(f"{name} {gap:.2f} s" for name, gap in stalls.items()))
        close(window)


class Paints(QObject):
    """Counts the window's repaints that show a new frame."""

    def __init__(self, window):
        super().__init__(window)
        self.count, self._frame = 0, None
        window.installEventFilter(self)

    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.UpdateRequest and window.player.frame is not self._frame:
            self.count, self._frame = self.count + 1, window.player.frame
        return False


def frame_rate(window, paints):
    player = window.player
    player.set_speed(max(player.speed, 60))  # so that every frame has a step to show
    player.play()
    wait(1)
    paints.count = 0
    wait(4)
    return paints.count / 4


def zoom_and_pin(window):
    """Every plot zoomed, and four pins of other seeds, each as far as the run has played."""
    scene, page = window.player.scene, window.page
    step = max(window.player.frame.reached, 1)
    seeds = range(1, MOST_PINS + 1)
    page.set_pins([replace(scene.with_settings({"seed": seed}), step=step) for seed in seeds])
    while not page.pins_ready:
        wait(0.1)
    for panel in page.view.panels:
        if isinstance(panel, Plot) and panel.canvas.has_axes:
            panel.mouse.zoom(1.5)
    window.player.reset()


def frames(topics):
    bare = float(subprocess.run(BARE, check=True, capture_output=True).stdout)
    print(f"bare window: {bare:.0f} frames/s")
    for topic in topics:
        window = open_window(topic)
        player, paints = window.player, Paints(window)
        player.changed.connect(lambda p=player: p.active and not p.playing and p.play())
        plain = frame_rate(window, paints)
        zoom_and_pin(window)
        pinned = frame_rate(window, paints)
        print(
            f"{topic}: {plain:.0f} frames/s, {plain / bare:.2f}x; "
            f"zoomed with four pins {pinned:.0f} frames/s, {pinned / bare:.2f}x",
            flush=True,
        )
        close(window)


def largest(topic):
    """Every whole-number size at its limit, as far as the limits allow together."""
    scene = catalog.entry(topic).scene().with_settings(LARGEST.get(topic, {}))
    for name, spec in scene.settings.specs().items():
        if type(getattr(scene.settings, name)) is int and spec.control == "auto" and spec.high:
            try:
                scene = scene.with_settings({name: int((spec.slider or [spec.high])[-1])})
            except InputError:
                continue
    return scene.settings.differences(type(scene.settings)())


def stalls(topics):
    """While playing, dragging, scrubbing, diverging."""
    for topic in topics:
        gaps = {}
        for size, settings in (("default", {}), ("largest", largest(topic))):
            window = sgdviz.show(topic, **settings)
            window.setGeometry(0, 0, 1920, 1080)
            wait(3)
            stall = Stall()
            window.player.set_speed(float("inf"))
            window.player.play()
            wait(2)
            controls = window.page.form.controls
            first = controls.get("step_size") or next(
                c for c in controls.values() if hasattr(c, "slider")
            )
            for slider in (window.page.transport.timeline, first.slider):
                for notch in range(41):
                    slider.moved.emit(notch / 40)
                    wait(0.03)
                window.player.play()
            wait(1.5)
            gaps[size] = stall.stop()
            close(window)
        print(
            f"{topic}: longest stall",
            *(f"{1000 * gap:.0f} ms ({size})" for size, gap in gaps.items()),
            flush=True,
        )
    window = open_window("lms")
    wait_until(lambda: not window.findChild(Preloader).timer.isActive())
    began = process_time()
    wait(5)
    print(f"paused: {100 * (process_time() - began) / 5:.2f} % of a core")
    close(window)


def stages(topics, quick=False):
    """From each click to the first new picture, and to rest, and the longest stall meanwhile."""
    for topic in topics:
        window = open_window(topic)
        window.activateWindow()  # or it gets no keys where there is no window manager
        wait_until(window.isActiveWindow)
        present(window, catalog.entry(topic).lesson)
        wait(1)
        seen, blocks, stall = [], [], Stall()
        for one in walk(window, range(len(window.teacher.lesson.pages)), quick):
            seen.append(one)
            wait(0.6)  # the speaker says a word, and the next stage is prepared
            blocks.append(stall.take())
        stall.stop()
        within = [one.starts for one in seen if one.stage > 1]
        turns = [one.starts for one in seen if one.stage == 1]
        print(
            f"{topic}: {len(seen)} stages, {sum(one.panels <= 2 for one in seen)} with one or two "
            f"panels, median share {median(one.share for one in seen):.0%}; start median "
            f"{median(within):.2f} s, most {max(within):.2f} s; page turn median "
            f"{median(turns):.2f} s, most {max(turns):.2f} s; "
            f"stall median {median(blocks):.2f} s, most {max(blocks):.2f} s; "
            f"rest most {max(one.rests for one in seen):.1f} s",
            flush=True,
        )
        close(window)


def clicks(topics):
    """The same, with each stage finished by a second click."""
    stages(topics, quick=True)


def longest_play(lesson):
    """The page and the stage."""
    places = [(at, n) for at, page in enumerate(lesson.pages) for n in range(len(page.stages))]
    return max(places, key=lambda place: lesson.pages[place[0]].stages[place[1]].play or 0)


def screens(topics):
    """The projector's frame rate beside the console, on the stage that plays furthest."""
    if len(application().screens()) < 2:
        print("screens: there is only one")
        return
    bare = float(subprocess.run(BARE, check=True, capture_output=True).stdout)
    for topic in topics:
        window = open_window(topic)
        window.teacher.open_built_in(topic)
        window.set_presenting(True)
        wait(1)
        window.teacher.turn_to(*longest_play(window.teacher.lesson))
        wait_until(lambda window=window: window.teacher.performer.at_rest)
        player = window.player
        player.reset()
        player.changed.connect(lambda p=player: p.active and not p.playing and p.play())
        rate = frame_rate(window, Paints(window))
        print(f"{topic}: {rate:.0f} frames/s on two screens, {rate / bare:.2f}x", flush=True)
        close(window)


def prepare():
    """An application that `sgdviz.show` will not wait on, and no remembered state."""
    from PySide6.QtWidgets import QApplication

    os.environ["SGDVIZ_HOME"] = tempfile.mkdtemp()
    QApplication([]).setStyle("Fusion")
    return application()


if __name__ == "__main__":
    prepare().setQuitOnLastWindowClosed(False)
    for part in (launch, opening, frames, stalls, stages, clicks, screens):
        if sys.argv[1:2] in ([], [part.__name__]):
            part(sys.argv[2:] or list(catalog.ENTRIES))
