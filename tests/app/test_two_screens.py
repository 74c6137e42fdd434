import subprocess
import sys
from pathlib import Path


def test_a_talk_on_two_screens(tmp_path):
    command = [sys.executable, "-m", "tests.app.two_screens", str(tmp_path)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "The talk went well."), done.stderr
    assert "Traceback" not in done.stderr
