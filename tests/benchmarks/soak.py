"""Memory over a long run and a long lecture: `python -m tests.benchmarks.soak long|MINUTES`.

It reads the resident size from /proc, so it needs Linux.
"""

import sys
from itertools import cycle
from pathlib import Path
from time import perf_counter

from sgdviz import catalog
from tests.benchmarks.window import close, open_window, prepare, wait


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def long_run():
    window = open_window("minerals", batch_size=1)
    player, sizes = window.player, []
    for step in (10**6, 10**7):
        player.go_to(step)
        while not player.idle:
            wait(0.1)
        sizes.append(megabytes())
    print(f"{sizes[0]:.0f} MB at 10⁶ steps, {sizes[1]:.0f} MB at {player.frame.step:,}")
    for step in (1_234_567, 8_765_432, 4_321_000):
        before, began = player.frame, perf_counter()
        player.go_to(step)
        while player.frame is before:
            wait(0.002)
        first = perf_counter() - began
        while not player.idle:
            wait(0.002)
        print(
            f"scrub to {step:,}: a picture in {first:.2f} s, all in {perf_counter() - began:.2f} s"
        )
    close(window)


def lecture(minutes):
    window, began, sizes = open_window("lms"), perf_counter(), []
    for turn, topic in enumerate(cycle(catalog.ENTRIES), start=1):
        window.select(topic)
        window.player.set_speed(float("inf"))
        window.player.play()
        wait(10)
        if turn % len(catalog.ENTRIES) == 0:
            sizes.append(megabytes())
            print(f"{(perf_counter() - began) / 60:.1f} min: {sizes[-1]:.0f} MB", flush=True)
            if perf_counter() - began > 60 * minutes:
                break
    print(f"growth after the first round: {100 * (max(sizes) / sizes[0] - 1):.1f} %")
    close(window)


if __name__ == "__main__":
    app = prepare()
    long_run() if sys.argv[1] == "long" else lecture(float(sys.argv[1]))
