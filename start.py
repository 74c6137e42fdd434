"""Set up a private environment in .venv, and then open the app or run the checks.

    python start.py [ARGUMENTS]   the same as `sgdviz [ARGUMENTS]`
    python start.py test [...]    the tests, which need no display
    python start.py lint          ruff, mypy and import-linter
    python start.py bundle ...    `windows` or `linux`: a bundle that needs no Python, in dist/

It needs only Python and pip, and installs again only when pyproject.toml has changed.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
BIN = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
COMPILE = (
    "from sgdviz.problems import compiled, filters; "
    "compiled.LOADER.study.finish(); filters.LOADER.study.finish()"
)


def fingerprint() -> str:
    return hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()


def is_installed(extras: str) -> bool:
    stamp = HOME / f"installed-{extras}"
    return stamp.exists() and stamp.read_text() == fingerprint()


def install(extras: str) -> bool:
    print(f"Installing sgdviz[{extras}] into {HOME}", file=sys.stderr, flush=True)
    if not any(BIN.glob("pip*")):
        venv.create(HOME, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip.append("--prefer-binary")  # the newest Numba has no wheel for Intel Macs
    if subprocess.call(
        [*pip, "--editable", f".[{extras}]".removesuffix("[]")], cwd=ROOT, stdout=sys.stderr
    ):
        return False
    if "fast" in extras:
        print("Compiling the fast engine", file=sys.stderr, flush=True)
        subprocess.call([PYTHON, "-c", COMPILE])
    (HOME / f"installed-{extras}").write_text(fingerprint())
    return True


def set_up(extras: list[str]) -> None:
    """Numba can lag behind a new Python, and everything works without it."""
    with_numba, without = ",".join(["fast", *extras]), ",".join(extras)
    if is_installed(with_numba) or is_installed(without) or install(with_numba):
        return
    if not install(without):
        sys.exit("The installation failed: see pip's message above.")
    print(f"Going on without the fast engine. To try again, delete {HOME}", file=sys.stderr)


def bundle(arguments: list[str]) -> int:
    if not shutil.which("uv"):
        sys.exit("This needs uv. To install it, run:\n  pipx install uv")
    script = ROOT / "assets" / "bundle" / "bundle.py"
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(["uv", "run", "--quiet", "--script", str(script), *arguments])


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sgdviz needs Python 3.11 or newer.")
    task, folder = arguments[:1], ROOT
    if task == ["bundle"]:
        return bundle(arguments[1:])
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
    set_up(extras)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child to handle
    return next(filter(None, (subprocess.call(command, cwd=folder) for command in commands)), 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
