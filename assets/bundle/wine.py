"""Running the tests on the Windows bundle under Wine 8.

Whatever makes up for a gap in Wine goes into Wine's own folder, and never into the bundle.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import contents
from tools import ROOT, WORK, conda, fresh, remove, run

TOOLS = ("wine", "xvfb-run", "x86_64-w64-mingw32-ld")
PREFIX = WORK / "wine"
_SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "LC_ALL": "C.UTF-8",
    "WINEDLLOVERRIDES": ";".join(
        [
            "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # no prompts, and no menu entries
            "wbemprox=",  # Python's `platform` asks it a question that makes Wine abort
            "ucrtbase,mscms=n,b",  # Wine's own lack functions that NumPy and Qt call
        ]
    ),
}


def test(bundle: Path, arguments: list[str]) -> int:
    _prepare(bundle)
    python = bundle / "runtime" / "python.exe"
    if arguments[:1] == ["check"]:
        return _under_wine(python, "-I", "-m", "sgdviz", *arguments)
    packages = contents.site_packages(bundle, "windows")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    contents.install_wheels("windows", packages, *project["optional-dependencies"]["test"])
    # Wine has no CopyFile2, which `shutil` uses only if it is there.
    (packages / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2\n")
    ignored = "qt_log_ignore=This plugin does not support|Failed to create a precise timer"
    # The tests run in a worker, so one that hangs or crashes fails alone and the rest go on.
    options = ["-n", "1", "-o", ignored]
    options += ["-o", "faulthandler_timeout=600", "-o", "faulthandler_exit_on_timeout=true"]
    return _under_wine(python, "-m", "pytest", "-q", *options, *arguments)


def _under_wine(*command: str | Path) -> int:
    """On a display of its own. Python under Wine can write only to a pipe, hence `cat`."""
    script = 'wine "$@" 2>&1 </dev/null | cat; exit "${PIPESTATUS[0]}"'
    whole = ["xvfb-run", "--auto-servernum", "bash", "-c", script, "wine", *map(str, command)]
    return subprocess.call(whole, env=os.environ | ENVIRONMENT, cwd=ROOT)


def _prepare(bundle: Path) -> None:
    if (PREFIX / "ready").exists():
        return
    print("Setting up Wine", flush=True)
    fresh(PREFIX)
    commands = [("wineboot", "--init"), ("winecfg", "-v", "win10")]
    substitutes = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\FontSubstitutes"
    for font in ("Segoe UI", "Tahoma", "MS Shell Dlg", "MS Shell Dlg 2"):
        commands.append(("reg", "add", substitutes, "/f", "/v", font, "/d", "DejaVu Sans"))
    for command in commands:
        if _under_wine(*command):
            sys.exit(f"Wine could not run {command[0]}.")
    for face in ("DejaVuSans", "DejaVuSans-Bold"):  # off screen, Qt takes the first family it finds
        shutil.copy(f"/usr/share/fonts/truetype/dejavu/{face}.ttf", _SYSTEM.parent / "Fonts")

    # Windows has ICU, and Qt calls it by names that have no version.
    icu = conda("wine", "win-64") / "Library" / "bin"
    (common,) = icu.glob("icuuc?*.dll")
    version = common.stem.removeprefix("icuuc")
    for library in (common, icu / f"icudt{version}.dll"):
        shutil.copy(library, _SYSTEM)
    qt = contents.site_packages(bundle, "windows") / "PySide6" / "Qt6Core.dll"
    names = {name.decode() for name in re.findall(rb"ucnv_\w+", qt.read_bytes())}
    _forward("icuuc", {name: f"{common.stem}.{name}_{version}" for name in names})
    # Wheels written in Rust take their random bytes from here.
    _forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    # Qt asks for the screen's colour profile. This function takes anything, and answers no.
    colour = "OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile"
    _forward("mscms", dict.fromkeys(colour.split(), "kernel32.IsDebuggerPresent"))
    (PREFIX / "ready").touch()


def _forward(library: str, functions: dict[str, str]) -> None:
    """Make a library with no code, which passes each call on to another."""
    definition = PREFIX / f"{library}.def"
    exports = [f"{name} = {target}" for name, target in functions.items()]
    definition.write_text("\n".join([f"LIBRARY {library}.dll", "EXPORTS", *exports, ""]))
    remove(_SYSTEM, f"{library}.dll")
    output = _SYSTEM / f"{library}.dll"
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "--output", output, definition)
