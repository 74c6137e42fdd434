"""One adaptive filter, beside padasip and real time: `python -m tests.benchmarks.signals`."""

import tempfile
from pathlib import Path
from time import process_time

import numpy as np
import padasip
import soundfile

import sgdviz
from sgdviz import api
from sgdviz.problems import compiled

TAPS, OURS, THEIRS = 32, 2_880_000, 100_000


def seconds(work):
    """Of processor time, at the best of three."""
    times = []
    for _ in range(3):
        began = process_time()
        work()
        times.append(process_time() - began)
    return min(times)


def main():
    rng = np.random.default_rng(0)
    x = 0.1 * rng.standard_normal(OURS)
    y = np.convolve(x, rng.standard_normal(TAPS) / TAPS)[:OURS]
    z = padasip.input_from_history(x[: THEIRS + TAPS - 1], TAPS)
    theirs = THEIRS / seconds(lambda: padasip.filters.FilterLMS(TAPS, mu=0.01).run(y[:THEIRS], z))
    print(f"padasip, {TAPS}-tap LMS: {theirs:,.0f} samples/s")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "minute.wav")
        soundfile.write(path, np.c_[x, y], 48_000)
        lms = {"taps": TAPS, "rule": "lms", "step_size": 0.005}
        scenes = {
            "a generated input": api.compose("signals", lms | {"runs": 1}),
            "a recording": api.compose("signals", lms | {"data": path}),
        }
    for name, scene in scenes.items() if compiled.installed() else ():
        ours = OURS / seconds(lambda scene=scene: api.run_scene(scene, OURS))
        print(f"compiled, on {name}: {ours:,.0f} samples/s, {ours / theirs:.0f}x")
    echo = seconds(lambda: sgdviz.run("signals", task="echo", compute="numpy"))
    print(f"NumPy, 256-tap NLMS on the echo: {10 / echo:.0f}x real time")


if __name__ == "__main__":
    main()
