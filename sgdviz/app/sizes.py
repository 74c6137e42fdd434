"""The named sizes of an exported picture. It imports no Qt, so the command line can read them."""

import re
from dataclasses import dataclass

from sgdviz.errors import InputError

PRINT_DPI = 300


@dataclass(frozen=True)
class PictureSize:
    pixels: tuple[int, int]
    label: str = ""
    dpi: int | None = None  # for paper, where the size of type is fixed in points


SIZES = {
    "slide": PictureSize((1920, 1080), "A slide, 16:9"),
    "column": PictureSize((1020, 840), "A paper's column, 8.6 cm wide", PRINT_DPI),
    "page": PictureSize((2100, 1140), "Both columns of a paper, 17.8 cm wide", PRINT_DPI),
}


def read_size(text: str) -> PictureSize:
    tidy = text.strip().lower()
    if tidy in SIZES:
        return SIZES[tidy]
    sides = re.fullmatch(r"(\d{1,6})\s*[x×]\s*(\d{1,6})", tidy)
    if not sides:
        names = ", ".join(SIZES)
        raise InputError(f"--size must be like 1920x1080, or one of {names}, not '{text:.40}'.")
    return PictureSize((int(sides[1]), int(sides[2])))
