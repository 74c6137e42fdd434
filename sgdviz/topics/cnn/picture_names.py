"""The names by which the `pictures` setting chooses what to enlarge."""

import re
from typing import NamedTuple

from sgdviz.errors import InputError, unknown

MOST_PICTURES = 4
# Each picture of the inspected stage: its name in settings, and its place in the pipeline.
INSPECTED = {
    "photo": "photo",
    "red": "channel0",
    "green": "channel1",
    "blue": "channel2",
    "red_kernel": "kernel0",
    "green_kernel": "kernel1",
    "blue_kernel": "kernel2",
    "red_filtered": "filtered0",
    "green_filtered": "filtered1",
    "blue_filtered": "filtered2",
    "sum": "sum",
    "activation": "activation",
    "pooled": "pooled",
}
_OF_THE_IMAGE = ("input", "evidence", "erased")
_OF_A_STAGE = re.compile(r"(kernels|filtered|sum|maps|pooled)_(\d{1,2})(?:_(\d{1,2}))?")


class NetworkPicture(NamedTuple):
    """`maps_2` is every map of stage 2, and `maps_2_5` is the fifth alone."""

    kind: str
    stage: int = 0
    map: int = 0  # 0 for all of the stage's

    @staticmethod
    def named(name: str) -> "NetworkPicture":
        if name in _OF_THE_IMAGE:
            return NetworkPicture(name)
        match = _OF_A_STAGE.fullmatch(name)
        if not match:
            raise InputError(
                f"There is no picture '{name:.30}' in Train. Use input, evidence or erased; or "
                "kernels, filtered, sum, maps or pooled with a stage, as in maps_2, and perhaps a "
                "map, as in maps_2_5.",
                "pictures",
            )
        return NetworkPicture(match[1], int(match[2]), int(match[3] or 0))

    def __str__(self) -> str:
        return "_".join(str(part) for part in self if part)


def check_pictures(names: tuple[str, ...], channels: tuple[int, ...] | None) -> None:
    """`channels` is None in Inspect."""
    if len(names) > MOST_PICTURES or len(set(names)) < len(names):
        raise InputError(f"pictures takes up to {MOST_PICTURES} different names.", "pictures")
    for name in names:
        if channels is None:
            if name not in INSPECTED:
                raise InputError(str(unknown("picture", name, INSPECTED)), "pictures")
        elif name not in _OF_THE_IMAGE:
            kind, stage, number = NetworkPicture.named(name)
            if kind == "filtered" and not number:
                raise InputError(f"{name} needs the number of a map, as in {name}_1.", "pictures")
            if not 1 <= stage <= len(channels) or number > channels[stage - 1]:
                raise InputError(f"There is no {name}: {describe_stages(channels)}.", "pictures")


def describe_stages(channels: tuple[int, ...]) -> str:
    return ", ".join(f"stage {s} has {count} maps" for s, count in enumerate(channels, start=1))
