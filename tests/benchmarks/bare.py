"""The baseline: a bare pyqtgraph window that redraws one curve of 2,000 points every 16 ms.

With `launch`, it exits at its first picture. Otherwise it prints its frames a second.
"""

import os
import sys
from time import perf_counter

import numpy as np
from PySide6.QtCore import Qt, QTimer

import pyqtgraph as pg  # isort: skip

paints = []


class Bare(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        paints.append(perf_counter())
        if "launch" in sys.argv:
            os._exit(0)


if __name__ == "__main__":
    app, rng = pg.mkQApp(), np.random.default_rng(0)
    window = Bare()
    window.setRange(xRange=(0, 2000), yRange=(-100, 100))
    curve = window.plot(np.zeros(2000))
    timer = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: curve.setData(rng.standard_normal(2000).cumsum()))
    timer.start()
    window.resize(1920, 1080)
    window.show()
    QTimer.singleShot(4000, app.quit)
    app.exec()
    print((len(paints) - 21) / (paints[-1] - paints[20]))
