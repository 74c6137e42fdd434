"""Set up a private environment in .venv, and then open the app or run the checks.

    python start.py [ARGUMENTS]   the same as `sgdviz [ARGUMENTS]`
    python start.py test [...]    the tests, which need no display
    python start.py lint          ruff, mypy and import-linter

It needs only Python and pip, and installs again only when pyproject.toml has changed.
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
BIN = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
COMPILE = "from sgdviz.problems.compiled import LOADER; LOADER.study.finish()"


def install(extras: str) -> bool:
    stamp = HOME / f"installed-{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return True
    print(f"Installing sgdviz[{extras}] into {HOME}", file=sys.stderr, flush=True)
    if not any(BIN.glob("pip*")):
        venv.create(HOME, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call(
        [*pip, "--editable", f".[{extras}]".removesuffix("[]")], cwd=ROOT, stdout=sys.stderr
    ):
        return False
    if "fast" in extras:
        print("Compiling the fast engine", file=sys.stderr, flush=True)
        subprocess.call([PYTHON, "-c", COMPILE])
    stamp.write_text(wanted)
    return True


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sgdviz needs Python 3.11 or newer.")
    task, folder = arguments[:1], ROOT
    if task == ["test"]:
        extras = ["test"]
        commands = [
            [PYTHON, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses=4", *arguments[1:]]
        ]
    elif task == ["lint"]:
        extras = ["lint"]
        tools = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
        commands = [[str(BIN / tool), *options] for tool, *options in tools]
    else:
        extras, folder = [], Path.cwd()
        commands = [[PYTHON, "-m", "sgdviz", *arguments]]
    # Numba can lag behind a new Python, and everything works without it.
    if not any(install(",".join(wanted)) for wanted in (["fast", *extras], extras)):
        sys.exit("The installation failed: see pip's message above.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child to handle
    return next(filter(None, (subprocess.call(command, cwd=folder) for command in commands)), 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
