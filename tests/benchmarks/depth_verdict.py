"""The seconds from Play to Depth's first verdict, with Play pressed as the tab opens.

    python -m tests.benchmarks.depth_verdict [TIMES]

Each time is a new process, so it includes loading the compiled engine and tuning the step sizes.
One more comes first and is not counted, since it may have to compile the engine.
"""

import subprocess
import sys
from time import perf_counter

import sgdviz
from tests.benchmarks.window import close, prepare
from tests.walk import wait_until


def seconds_to_verdict():
    prepare()
    window = sgdviz.show("depth")
    window.setGeometry(0, 0, 1920, 1080)
    player = window.player
    wait_until(lambda: player.frame is not None)
    began = perf_counter()
    player.play()
    wait_until(lambda: player.frame.report.verdict.mood != "waiting", seconds=600)
    seconds = perf_counter() - began
    assert player.frame.step == player.frame.settings.training_steps
    close(window)
    return seconds


def main(times):
    once = [sys.executable, "-m", "tests.benchmarks.depth_verdict", "once"]
    _, *seconds = (float(subprocess.check_output(once)) for _ in range(times + 1))
    print(f"depth: first verdict {min(seconds):.1f} to {max(seconds):.1f} s after Play")


if __name__ == "__main__":
    if sys.argv[1:] == ["once"]:
        print(seconds_to_verdict())
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 3)
