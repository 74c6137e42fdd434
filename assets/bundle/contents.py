"""What both bundles hold: Python, the wheels that pyproject.toml asks for, and their licences."""

import re
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

import licences
from tools import HERE, ROOT, WORK, conda, fresh, remove, run

PYTHON = "3.12"
WHEELS = HERE / "pins" / "wheels.txt"
_WHEEL_PLATFORMS = {"linux": "x86_64-manylinux_2_34", "windows": "x86_64-pc-windows-msvc"}
_UNUSED_IN_PYTHON = (
    "conda-meta include libs share man ssl etc compiler_compat Tools Scripts x86_64-conda* "
    "Library/include Library/lib Library/share Library/ssl Library/bin/*.exe Library/bin/api-ms-* "
    "Library/bin/ucrtbase.dll Library/bin/vc* Library/bin/msvcp* lib/*.a lib/libpython* "
    "lib/pkgconfig lib/cmake lib/python*/config-* **/*.pdb **/__pycache__ **/test **/idlelib "
    "**/tkinter **/turtledemo **/ensurepip **/lib2to3 **/pydoc_data **/_test*.pyd **/_test*.so "
    "**/_ssl.* **/_hashlib.* **/_sqlite3.* **/_tkinter.*"
)
_UNUSED_IN_WHEELS = (
    "bin .lock */**/tests pyqtgraph/examples PIL/_avif* pillow.libs/libavif* numpy/_core/include "
    "**/*.pyi **/*.pyx **/*.pxd **/*.lib **/*.a"
)
# sgdviz does not import these, so they are not worth their bytecode.
_NOT_COMPILED = r"scipy/(stats|signal|interpolate|integrate|io|ndimage|cluster)/|numba/cuda/"
_UNUSED_IN_QT = (
    "qml translations metatypes include typesystems glue doc libexec scripts resources *.exe "
    "opengl32sw.dll *pyside6qml* assistant designer linguist lrelease lupdate qml* svgtoqml "
    "plugins/*/*qpdf* plugins/*/*virtualkeyboard* plugins/platforms/*eglfs* plugins/*/*vnc* "
    "plugins/*/qdirect2d* plugins/*/*qtiff* plugins/*/*qwebp* plugins/*/*qicns* plugins/*/*qtga* "
    "plugins/*/*qwbmp*"
)
_QT_MODULES = (
    "Core Gui Widgets Svg OpenGL OpenGLWidgets Test DBus XcbQpa WaylandClient WlShellIntegration"
)
_QT_PLUGINS = (
    "iconengines imageformats platforms platforminputcontexts platformthemes styles "
    "wayland-decoration-client wayland-shell-integration"
)


def site_packages(folder: Path, system: str) -> Path:
    library = "Lib" if system == "windows" else f"lib/python{PYTHON}"
    return folder / "runtime" / library / "site-packages"


def assemble(system: str) -> Path:
    print(f"Gathering Python and the wheels for {system}", flush=True)
    folder = fresh(WORK / system) / "sgdviz"
    for_linux = conda("python-linux", "linux-64")
    python = for_linux / "bin" / f"python{PYTHON}"
    source = for_linux if system == "linux" else conda("python-windows", "win-64")
    runtime = folder / "runtime"
    shutil.copytree(source, runtime, symlinks=True)
    remove(runtime, *_UNUSED_IN_PYTHON.split(), "bin")
    if system == "linux":
        (runtime / "bin").mkdir()
        shutil.copy(python, runtime / "bin" / "python")
    else:
        remove(runtime, "lib")  # micromamba adds pip here, which Windows would merge with Lib

    packages = fresh(site_packages(folder, system))
    install_wheels(system, packages, f"{ROOT}[fast]")
    _require_pins(packages)
    remove(packages, *_UNUSED_IN_WHEELS.split(), "*.dist-info/direct_url.json")
    _trim_qt(packages / "PySide6")
    licences.gather(source, packages, folder / "licences")
    remove(packages, "*.dist-info/sboms")
    # A read-only folder cannot keep bytecode, and a zip does not keep the times that it checks.
    run(
        python,
        *("-m", "compileall", "-qq", "-f", "--invalidation-mode", "unchecked-hash"),
        *("-x", _NOT_COMPILED, "-s", str(folder), str(packages.parent)),
    )
    return folder


def install_wheels(system: str, target: Path, *wanted: str) -> None:
    python = WORK / "conda" / "python-linux" / "files" / "bin" / f"python{PYTHON}"
    run(
        *("uv", "pip", "install", "--quiet", "--link-mode", "copy", "--python", str(python)),
        *("--python-platform", _WHEEL_PLATFORMS[system], "--constraints", WHEELS.name),
        *("--refresh-package", "sgdviz", "--target", str(target), *wanted),
        cwd=WHEELS.parent,  # uv would split a path of constraints at its spaces
    )


def _require_pins(packages: Path) -> None:
    pinned = {line.partition("==")[0] for line in WHEELS.read_text().splitlines()}
    found = {re.sub("[_.]", "-", one.name.lower()) for one in distributions(path=[str(packages)])}
    if loose := sorted(found - pinned - {"sgdviz"}):
        sys.exit(f"No version is pinned for {', '.join(loose)}. Run: python start.py bundle pins")


def _trim_qt(pyside: Path) -> None:
    """Most of Qt is for Qt Quick and for its own tools."""
    qt = pyside / "Qt" if (pyside / "Qt").is_dir() else pyside
    for folder in {pyside, qt}:
        remove(folder, *_UNUSED_IN_QT.split())
    for plugins in list((qt / "plugins").iterdir()):
        if plugins.name not in _QT_PLUGINS.split():
            shutil.rmtree(plugins)
    for path in [*pyside.iterdir(), *qt.glob("lib/*")]:
        module = re.match(r"(?:lib)?Qt6?(\w+)\.", path.name)
        if module and module[1] not in _QT_MODULES.split():
            path.unlink()
