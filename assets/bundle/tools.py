"""The programs that build a bundle, and the folders that they work in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DIST = ROOT / "dist"
WORK = DIST / "work"

_DEBIAN_PACKAGES = {
    "makensis": "nsis",
    "wine": "wine wine64",
    "xvfb-run": "xvfb xauth",
    "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64",
}


def need(*programs: str) -> None:
    """Before any long work, say how to install each program that is missing."""
    lines = []
    for program in programs:
        if shutil.which(program):
            continue
        if program == "micromamba":
            command = '"${SHELL}" <(curl -L https://micro.mamba.pm/install.sh)'
        else:
            command = f"sudo apt-get install {_DEBIAN_PACKAGES.get(program, program)}"
        lines.append(f"This needs {program}. To install it, run:\n  {command}")
    if lines:
        sys.exit("\n".join(lines))


def run(*command: str | Path, **options: Any) -> None:
    subprocess.run(command, check=True, **options)


def fresh(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def remove(folder: Path, *patterns: str) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def conda(pins: str, platform: str) -> Path:
    """A new folder with exactly the packages that a file in pins/ lists."""
    folder = fresh(WORK / "conda" / pins) / "files"
    run(
        *("micromamba", "create", "--yes", "--no-deps", "--no-pyc"),
        *("--override-channels", "--channel", "conda-forge", "--platform", platform),
        *("--prefix", folder, "--file", HERE / "pins" / f"{pins}.txt"),
        env=os.environ | {"CONDA_OVERRIDE_WIN": "10"},
        stdout=subprocess.DEVNULL,  # its --quiet would hide the errors too
    )
    return folder
