# /// script
# requires-python = ">=3.11"
# dependencies = ["fonttools==4.69.1", "pillow==13.0.0"]
# ///
"""Build sgdviz with a Python of its own. It runs on Debian or Ubuntu, on x86-64.

python start.py bundle linux        an archive, in dist/
python start.py bundle windows      an installer and a portable zip, in dist/
python start.py bundle pins         pin the newest wheels that pyproject.toml allows
python start.py bundle wine [...]   the tests on the Windows build; arguments go to pytest
python start.py bundle wine check   `sgdviz check` on the Windows build
"""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import contents
import licences
import wine
from PIL import Image
from tools import DIST, HERE, ROOT, WORK, conda, fresh, need, run

VERSION = runpy.run_path(str(ROOT / "sgdviz" / "version.py"))["__version__"]
ICON = ROOT / "assets" / "icon.png"
# Every X11 desktop has libxcb itself, and its graphics driver needs that very one.
X11 = (
    "xkbcommon xkbcommon-x11 xcb-cursor xcb-icccm xcb-image xcb-keysyms xcb-randr xcb-render "
    "xcb-render-util xcb-shape xcb-shm xcb-sync xcb-util xcb-xfixes xcb-xkb"
)


def build_linux() -> None:
    need("micromamba", "tar", "gzip")
    folder = contents.assemble("linux")
    x11 = conda("x11", "linux-64")
    qt = contents.site_packages(folder, "linux") / "PySide6" / "Qt" / "lib"
    for name in X11.split():  # Qt looks beside itself, so no other program is affected
        (library,) = (x11 / "lib").glob(f"lib{name}.so.?")
        shutil.copy(library, qt)
    licences.from_conda(x11, folder / "licences")
    shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
    shutil.copy(ICON, folder / "sgdviz.png")
    archive = DIST / f"sgdviz-{VERSION}-linux.tar.gz"
    run("tar", "--owner=0", "--group=0", "-czf", WORK / archive.name, "-C", folder.parent, "sgdviz")
    deliver(archive.name)


def windows_folder() -> Path:
    need("micromamba", "makensis")
    folder = contents.assemble("windows")
    Image.open(ICON).save(WORK / "sgdviz.ico")
    makensis("launcher.nsi", folder, folder / "sgdviz.exe")
    shutil.copy("/usr/share/doc/nsis/copyright", folder / "licences" / "NSIS.txt")
    for script in (HERE / "windows").glob("*.cmd"):
        target = folder / "bin" / script.name
        target.parent.mkdir(exist_ok=True)
        target.write_text(script.read_text(), newline="\r\n")
    return folder


def build_windows() -> None:
    need("micromamba", "makensis", "zip")
    folder = windows_folder()
    portable = WORK / f"sgdviz-{VERSION}-windows.zip"
    portable.unlink(missing_ok=True)
    run("zip", "-qrD9", portable, "sgdviz", cwd=folder.parent)
    deliver(portable.name)
    installer = WORK / f"sgdviz-{VERSION}-setup.exe"
    makensis("installer.nsi", folder, installer)
    deliver(installer.name)


def makensis(script: str, folder: Path, output: Path) -> None:
    names = {"VERSION": VERSION, "FOLDER": folder, "ICON": WORK / "sgdviz.ico", "OUTPUT": output}
    definitions = [f"-D{name}={value}" for name, value in names.items()]
    run("makensis", "-V2", *definitions, HERE / "windows" / script)


def deliver(name: str) -> None:
    """Only a whole file gets into dist/."""
    path = (WORK / name).replace(DIST / name)
    print(f"Wrote {path} ({path.stat().st_size / 1e6:.0f} MB)", flush=True)


def pin_wheels() -> None:
    draft = fresh(WORK / "pins") / "wheels.txt"
    run(
        *("uv", "pip", "compile", "--quiet", "--universal", "--no-header", "--no-annotate"),
        *("--python-version", contents.PYTHON, "--extra", "fast", "--extra", "test"),
        *(ROOT / "pyproject.toml", "--constraints", "limits.txt", "--output-file", draft),
        cwd=contents.WHEELS.parent,
    )
    shutil.copy(draft, contents.WHEELS)


def main(words: list[str]) -> int:
    if sys.platform != "linux":
        sys.exit("The bundles are built on Linux, the one for Windows too.")
    match words:
        case ["linux"]:
            build_linux()
        case ["windows"]:
            build_windows()
        case ["pins"]:
            pin_wheels()
        case ["wine", *arguments]:
            need("micromamba", "makensis", *wine.TOOLS)
            return wine.test(windows_folder(), arguments)
        case _:
            sys.exit(__doc__)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed: see its message above.")
    except KeyboardInterrupt:
        sys.exit(130)
