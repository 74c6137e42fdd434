"""Kernels with names, for the stage that is inspected."""

from dataclasses import dataclass

Kernel = tuple[tuple[float, ...], ...]

NOTHING: Kernel = ((0, 0, 0), (0, 0, 0), (0, 0, 0))
KEEP: Kernel = ((0, 0, 0), (0, 1, 0), (0, 0, 0))
NEGATE: Kernel = ((0, 0, 0), (0, -1, 0), (0, 0, 0))
BLUR: Kernel = ((1 / 9,) * 3,) * 3
SHARPEN: Kernel = ((0, -1, 0), (-1, 5, -1), (0, -1, 0))
VERTICAL: Kernel = ((1, 0, -1), (2, 0, -2), (1, 0, -1))
HORIZONTAL: Kernel = ((1, 2, 1), (0, 0, 0), (-1, -2, -1))
OUTLINE: Kernel = ((-1, -1, -1), (-1, 8, -1), (-1, -1, -1))


def _outer(column: tuple[int, ...], row: tuple[int, ...], divisor: int = 1) -> Kernel:
    return tuple(tuple(a * b / divisor for b in row) for a in column)


_VERTICAL_5 = _outer((1, 1, 1, 1, 1), (1, 1, 0, -1, -1))
_HORIZONTAL_5 = _outer((1, 1, 0, -1, -1), (1, 1, 1, 1, 1))
_BLUR_5 = _outer((1, 1, 1, 1, 1), (1, 1, 1, 1, 1), 25)
_SPOT_5: Kernel = (
    (0, 0, -1, 0, 0),
    (0, -1, -2, -1, 0),
    (-1, -2, 16, -2, -1),
    (0, -1, -2, -1, 0),
    (0, 0, -1, 0, 0),
)

KERNELS = {
    "Vertical edges": VERTICAL,
    "Horizontal edges": HORIZONTAL,
    "Outline": OUTLINE,
    "Blur": BLUR,
    "Sharpen": SHARPEN,
    "Keep": KEEP,
    "Negate": NEGATE,
    "Nothing": NOTHING,
    "Vertical, 5×5": _VERTICAL_5,
    "Horizontal, 5×5": _HORIZONTAL_5,
    "Blur, 5×5": _BLUR_5,
    "Spots, 5×5": _SPOT_5,
}


@dataclass(frozen=True)
class Filter:
    """A kernel for each of R, G and B."""

    label: str
    kernels: tuple[Kernel, Kernel, Kernel]


FILTERS = {
    "vertical": Filter("Vertical edges", (VERTICAL, VERTICAL, VERTICAL)),
    "horizontal": Filter("Horizontal edges", (HORIZONTAL, HORIZONTAL, HORIZONTAL)),
    "outline": Filter("Outline", (OUTLINE, OUTLINE, OUTLINE)),
    "blur": Filter("Blur", (BLUR, BLUR, BLUR)),
    "sharpen": Filter("Sharpen", (SHARPEN, SHARPEN, SHARPEN)),
    "redness": Filter("Red minus green", (KEEP, NEGATE, NOTHING)),
    "vertical_5": Filter("Vertical, 5×5", (_VERTICAL_5, _VERTICAL_5, _VERTICAL_5)),
    "horizontal_5": Filter("Horizontal, 5×5", (_HORIZONTAL_5, _HORIZONTAL_5, _HORIZONTAL_5)),
    "blur_5": Filter("Blur, 5×5", (_BLUR_5, _BLUR_5, _BLUR_5)),
    "spots_5": Filter("Spots, 5×5", (_SPOT_5, _SPOT_5, _SPOT_5)),
}
