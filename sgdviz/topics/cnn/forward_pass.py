"""One image on its way through the network."""

from dataclasses import dataclass

from sgdviz.maths.arrays import Array


@dataclass(frozen=True)
class ForwardPass:
    """One image's way through the network. The lists have an entry for each stage."""

    image: Array  # (rows, columns, colours)
    label: int | None  # a drawing has none
    maps: list[Array]  # (channels, rows, columns)
    pooled: list[Array]
    outputs: Array
    answer: int
