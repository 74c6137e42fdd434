"""Clicks through a lesson in the presented window, as a lecturer with a clicker would.

    python -m tests.walk TOPIC_OR_FILE… [-o FOLDER] [--page N] [--size 1366x768] [--dark] [--quick]

It saves a picture of each stage at rest, and prints the stage's panels, the largest one's share of
the screen, the time to its first new picture, the time to rest, and anything that is wrong. With
`--quick` a second click finishes each stage. Exercises are pictured as they open. With no display
it runs off screen.
"""

import argparse
import gc
import os
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sgdviz import catalog
from sgdviz.app.shell import Shell
from sgdviz.app.system import application
from sgdviz.lessons.lesson import read_lesson
from sgdviz.ui.prose import Prose


@dataclass
class Seen:
    page: int
    stage: int
    panels: int
    share: float
    starts: float
    rests: float
    faults: list[str]


def wait_until(condition, seconds=120):
    deadline = perf_counter() + seconds
    while not condition():
        assert perf_counter() < deadline, "It never came to rest."
        loop = QEventLoop()
        QTimer.singleShot(4, loop.quit)
        loop.exec()


def faults_on_screen(window):
    screen = window.teacher.screen
    faults = [f"there is no {name.removeprefix('the ')}" for name in screen.unknown_names()]
    if overflow := screen.card.scroller.verticalScrollBar().maximum():
        faults.append(f"the card is {overflow} pixels too long")
    if screen.plan.stage.point and (screen.arrow is None or screen.arrow.tip() is None):
        faults.append("the arrow points at nothing in view")
    for prose in screen.card.content.findChildren(Prose):
        if any("$" in piece for piece in prose.pieces() if isinstance(piece, str)):
            faults.append(f"mathematics is not typeset in: {prose.text}")
    formula = screen.card.content.formula
    if formula.isVisible() and formula.size_drawn() < 0.85 * screen.card.theme.em:
        faults.append("the formula is drawn too small: break it into lines")
    if window.page.banner.isVisible() and not window.player.frame.diverged:
        faults.append(f"a message shows: {window.page.banner.message.text()}")
    return faults


def walk(window, pages, quick):
    """Yields what is seen as each stage of those pages of the open lesson comes to rest."""
    teacher = window.teacher
    for index in pages:
        for stage in range(len(teacher.lesson.pages[index].stages)):
            began = perf_counter()
            before = window.player.frame
            if stage == 0:
                teacher.turn_to(index)
            else:
                QTest.keyClick(window, Qt.Key.Key_PageDown)
            wait_until(lambda before=before: window.player.frame is not before)
            QApplication.processEvents()
            starts = perf_counter() - began
            if quick and teacher.performer.busy:
                QTest.keyClick(window, Qt.Key.Key_PageDown)
            wait_until(lambda: teacher.performer.at_rest)
            rests = perf_counter() - began
            assert (teacher.index, teacher.stage) == (index, stage)
            typeset = []
            window.worker.submit(bool, typeset.append)
            wait_until(typeset.__len__)
            for _ in range(3):
                QApplication.processEvents()
            shown = window.page.view.shown_panels
            largest = max(panel.width() * panel.height() for panel in shown)
            share = largest / (window.width() * window.height())
            faults = faults_on_screen(window)
            yield Seen(index + 1, stage + 1, len(shown), share, starts, rests, faults)


def present(window, path):
    """Presenter mode at the window's own size."""
    window.presenting = True
    window.restyle()
    window.teacher.open(read_lesson(path))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(catalog.ENTRIES))
    parser.add_argument("-o", "--output", type=Path)
    parser.add_argument("--page", type=int, action="append")
    parser.add_argument("--size", default="1366x768")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    os.environ["SGDVIZ_HOME"] = tempfile.mkdtemp()
    application(headless="DISPLAY" not in os.environ)
    gc.disable()
    sys.setswitchinterval(0.0005)
    window = Shell(size=tuple(map(int, arguments.size.split("x"))), dark=arguments.dark)
    window.show()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    seen = []
    for name in arguments.lessons:
        path = catalog.entry(name).lesson if name in catalog.ENTRIES else Path(name)
        present(window, path)
        pages = window.teacher.lesson.pages
        chosen = [number - 1 for number in arguments.page or range(1, len(pages) + 1)]

        def picture(label, stem=Path(name).stem):
            if arguments.output:
                arguments.output.mkdir(parents=True, exist_ok=True)
                window.grab().save(str(arguments.output / f"{stem}-{label}.png"))

        for one in walk(window, chosen, arguments.quick):
            seen.append(one)
            picture(f"{one.page:02}-{one.stage}")
            print(
                f"{name} {one.page}.{one.stage}: {one.panels} panel(s), {one.share:.0%}, starts "
                f"{one.starts:.2f} s, rests {one.rests:.1f} s",
                *one.faults,
                sep="\n    ! ",
                flush=True,
            )
        for index in chosen:
            if pages[index].exercise:
                window.presenting = False
                window.teacher.turn_to(index)
                wait_until(lambda: window.player.idle)
                QTest.qWait(300)
                picture(f"{index + 1:02}")
        gc.collect()
    if seen:
        later = [one.starts for one in seen if one.stage > 1] or [0]
        print(
            f"{len(seen)} stages; {sum(one.panels <= 2 for one in seen) / len(seen):.0%} with one "
            f"or two panels; median share {statistics.median(one.share for one in seen):.0%}; "
            f"start within a page: median {statistics.median(later):.2f} s, most {max(later):.2f} s"
            f"; rest: most {max(one.rests for one in seen):.1f} s"
        )
    window.close()


if __name__ == "__main__":
    main()
