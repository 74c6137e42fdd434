"""A scene as a Pillow image, drawn by `sgdviz export` in a process of its own.

A process has one Qt application, on one platform. One made here, for no display, would leave the
caller unable to open a window afterwards.
"""

import os
import re
import subprocess
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from sgdviz.engine.scene import Scene, save_scene
from sgdviz.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image


def _is_whole(value: object) -> bool:
    return hasattr(value, "__index__") and not isinstance(value, bool)


def _options(plot: int | None, size: Sequence[int] | str, dark: bool, caption: bool) -> list[str]:
    if not isinstance(size, str):
        if not (hasattr(size, "__len__") and len(size) == 2 and all(map(_is_whole, size))):
            raise InputError(f"size must be a width and a height in pixels, not {size!r:.40}.")
        size = f"{size[0]}x{size[1]}"
    options = [f"--size={size}"]
    if plot is not None:
        if not _is_whole(plot) or plot < 1:
            raise InputError(f"plot must be a plot's number, counted from 1, not {plot!r:.40}.")
        options.append(f"--plot={plot}")
    if dark:
        options.append("--dark")
    if caption:
        options.append("--caption")
    return options


def draw_scene(
    scene: Scene, plot: int | None, size: Sequence[int] | str, dark: bool, caption: bool
) -> "Image":
    from PIL import Image

    options = _options(plot, size, dark, caption)
    # The other process must find the same packages as this one, and no others in its folder.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"}
    with TemporaryDirectory(prefix="sgdviz-") as folder:
        source, target = Path(folder, "scene.toml"), Path(folder, "picture.png")
        save_scene(scene, source)
        command = [sys.executable, "-P", "-m", "sgdviz", "export", str(source), "-o", str(target)]
        done = subprocess.run(
            [*command, *options],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        said = done.stderr.strip()
        if done.returncode == 2:
            raise InputError(said.rpartition("sgdviz: ")[2])
        if done.returncode:
            raise RuntimeError(f"The picture could not be drawn. {said}")
        if missing := re.search("There is no plot.*", said):
            warnings.warn(missing.group(), stacklevel=3)
        with Image.open(target) as image:
            return image.copy()
