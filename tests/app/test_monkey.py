import subprocess
import sys
from pathlib import Path


def test_a_short_monkey_run_finds_no_fault():
    done = subprocess.run(
        [sys.executable, "-m", "tests.monkey", "200", "1"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert "200 actions, 0 faults, threads left: []" in done.stdout, done.stderr
    assert done.returncode == 0
