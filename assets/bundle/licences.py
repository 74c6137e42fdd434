"""A bundle's `licences` folder: a text for every package, and for what is built into each."""

import json
import re
import shutil
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path

from fontTools.ttLib import TTFont
from tools import HERE, ROOT, conda

_IS_LICENCE = re.compile("licen[cs]|copying|notice|legal code", re.IGNORECASE)
_IS_LIST_OF_PARTS = re.compile(r"\.(cdx|cyclonedx)\.json$")
_SHORTEST_TEXT = 400  # bytes; a shorter file only points to a licence
_FROM_DEBIAN = {
    "Apache-2.0": "Apache-2.0",
    "CC0-1.0": "CC0-1.0",
    "GPL-2.0": "GPL-2",
    "GPL-3.0": "GPL-3",
    "LGPL-2.1": "LGPL-2.1",
    "LGPL-3.0": "LGPL-3",
}
# Qt's other modules are not in the bundle. Its test library is, but not what tests Qt itself.
_QT_PART = re.compile(r"(Core|DBus|Gui|Test|Xcb\w+|Q?Wayland\w+)_Attribution_(?!catch2)")


def gather(python: Path, packages: Path, licences: Path) -> None:
    """For a conda environment with Python, and a folder of installed wheels."""
    standard, inside = licences / "standard", licences / "inside-packages"
    shutil.copytree(HERE / "texts", standard)
    (standard / "README.txt").replace(licences / "README.txt")
    for name, file in _FROM_DEBIAN.items():
        shutil.copy(f"/usr/share/common-licenses/{file}", standard / f"{name}.txt")
    manual = (ROOT / "docs" / "install.md").read_text("utf-8")
    (licences / "data.txt").write_text(manual[manual.index("## Bundled data") :], "utf-8")

    from_conda(python, licences)
    lender = conda("licences", "linux-64")
    from_conda(lender, inside)
    (parts,) = lender.glob("lib/qt6/sbom/qtbase-*.spdx")
    (inside / "Qt.txt").write_text(_credit_qt(parts.read_text("utf-8"), standard), "utf-8")
    for wheel in distributions(path=[str(packages)]):
        target = licences / f"{wheel.name}-{wheel.version}"
        _from_wheel(wheel, packages, target)
        if wheel.name in ("PySide6_Essentials", "shiboken6"):  # they have only the commercial one
            shutil.copy(standard / "LGPL-3.0.txt", target / "LICENSE")
        if wheel.name == "latex2mathml":
            shutil.copy(next(inside.glob("latex2mathml-*/LICENSE")), target)
        _require_text(target)


def from_conda(environment: Path, licences: Path) -> None:
    for record in (environment / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text("utf-8"))
        if package["name"] == "pip":  # it is left out
            continue
        target = licences / f"{package['name']}-{package['version']}"
        target.mkdir(parents=True, exist_ok=True)
        (target / "ABOUT.txt").write_text(f"From conda-forge. Licence: {package['license']}\n")
        source = Path(package["extracted_package_dir"])
        if (source / "info" / "licenses").is_dir():
            shutil.copytree(source / "info" / "licenses", target, dirs_exist_ok=True)
        for path in source.glob("share/doc/*/LICEN*"):
            shutil.copy(path, target)
        _require_text(target)


def _from_wheel(wheel: Distribution, packages: Path, target: Path) -> None:
    target.mkdir()
    fields = [(key, wheel.metadata.get_all(key, [])) for key in dict.fromkeys(wheel.metadata)]
    wanted = ("License", "Author", "Project-")
    about = [f"{key}: {one}" for key, values in fields if key.startswith(wanted) for one in values]
    (target / "ABOUT.txt").write_text("\n".join([*about, ""]), "utf-8")
    for file in wheel.files or []:
        path = packages / file
        if not path.is_file() or path.suffix in (".py", ".pyc") or "Qt-Commercial" in path.name:
            continue
        if _IS_LICENCE.search(str(file)) or _IS_LIST_OF_PARTS.search(path.name):
            name = "-".join(file.parts[1:] or file.parts).removeprefix("licenses-")
            shutil.copy(path, target / name)
        elif path.suffix == ".ttf":  # a font has its copyright and its licence inside
            names = TTFont(path)["name"]
            text = f"{names.getDebugName(0)}\n\n{names.getDebugName(13)}\n"
            (target / f"{path.stem}.txt").write_text(text, "utf-8")


def _require_text(folder: Path) -> None:
    texts = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".json"]
    if not any(p.name != "ABOUT.txt" and p.stat().st_size >= _SHORTEST_TEXT for p in texts):
        sys.exit(f"{folder.name} has no licence text. Supply one in assets/bundle/licences.py.")


def _credit_qt(spdx: str, standard: Path) -> str:
    """From Qt's own bill of materials, which also spells out the licences that are not standard."""
    special = dict(re.findall(r"LicenseID: (\S+)\s+ExtractedText: <text>(.*?)</text>", spdx, re.S))
    credits = ["What Qt takes from others. Standard licences are in the folder 'standard'."]
    for part in filter(_QT_PART.match, spdx.split("\nPackageName: ")):
        name = re.findall(r"^ +Name: (.*)", part, re.M)[0]
        licence = re.findall("PackageLicenseConcluded: (.*)", part)[0]
        owners = re.findall("PackageCopyrightText: <text>(.*?)</text>", part, re.S)[0]
        lines = [name, owners, f"Licence: {licence}"]
        for one in re.split(" AND | OR ", licence.partition(" WITH ")[0]):
            if one in special:
                lines.append(special[one].strip())
            elif not (standard / f"{re.sub('-only|-or-later', '', one)}.txt").exists():
                sys.exit(f"Qt's {name} is under {one}. Add that text to assets/bundle/texts.")
        credits.append("\n".join(lines))
    if len(credits) == 1:
        sys.exit("Qt's bill of materials has changed its form: see assets/bundle/licences.py.")
    return "\n\n".join(credits) + "\n"
