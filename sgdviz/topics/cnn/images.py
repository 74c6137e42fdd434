"""What the network is shown: real digits, generated shapes, and a digit drawn with the mouse."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.data.images import digits
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array

HELD_OUT, MOST_TRAINING = 450, 1347  # together, all the digits

Strokes = tuple[tuple[tuple[float, float], ...], ...]


@dataclass(frozen=True)
class Task:
    side: int
    colours: int
    labels: tuple[str, ...]
    outputs: int
    channels: tuple[int, ...]  # stages that take it down to 1×1


TASKS = {
    "digits": Task(8, 1, tuple("0123456789"), 10, (8, 16, 32)),
    "shapes": Task(16, 3, ("no", "yes"), 1, (6, 8, 12, 16)),
}


@dataclass(frozen=True, eq=False)
class Images(Shared):
    x: Array  # (colours, rows, columns, images), from 0 to 1
    labels: Array

    def take(self, which: Array | slice) -> "Images":
        return Images(np.ascontiguousarray(self.x[..., which]), self.labels[which])


def shapes(seed: int, count: int) -> Images:
    """A ring, a cross or a disc in red, green or blue, anywhere on a speckled ground.

    The label is 1 for a red ring, and half the images have one. Most of the rest are red or are
    rings, so neither colour nor shape alone gives the answer.
    """
    rng, side = generator(seed, "shapes"), TASKS["shapes"].side
    labels = rng.integers(2, size=count)
    # Shape 0 is the ring, and colour 0 is red.
    others = np.array([(0, 1), (0, 2), (1, 0), (2, 0), (1, 0), (2, 0), (1, 1), (2, 2)])
    shape, colour = (others[rng.integers(len(others), size=count)] * (1 - labels[:, None])).T
    draws = rng.random((4, count), np.float32)
    radius, angle = 3 + 1.5 * draws[0], np.pi * draws[1]
    centre = radius + (side - 2 * radius) * draws[2:]
    pixel = np.arange(side, dtype=np.float32) + 0.5
    y, x = pixel[:, None, None] - centre[0], pixel[:, None] - centre[1]
    r = np.sqrt(x * x + y * y)
    arms = np.minimum(
        np.abs(x * np.cos(angle) + y * np.sin(angle)), np.abs(y * np.cos(angle) - x * np.sin(angle))
    )
    # How far each pixel is outside each shape.
    ring, cross = np.abs(r - radius + 0.8) - 0.8, np.maximum(arms - 0.9, r - radius)
    cover = np.clip(
        0.5 - np.select([shape == 0, shape == 1], [ring, cross], r - 0.8 * radius), 0, 1
    )
    paint = rng.uniform(0.05, 0.35, (3, count)) + 0.65 * (np.arange(3)[:, None] == colour)
    ground = 0.25 * rng.random((3, side, side, count), np.float32)
    return Images(ground + cover * (paint.astype(np.float32)[:, None, None] - ground), labels)


def scramble(x: Array, seed: int) -> Array:
    """Moves the pixels of every image in the same random way."""
    colours, rows, columns, count = x.shape
    order = generator(seed, "scramble").permutation(rows * columns)
    return x.reshape(colours, -1, count)[:, order].reshape(x.shape)


@lru_cache(maxsize=4)
def split(data: str, seed: int, scrambled: bool) -> tuple[Images, Images]:
    """The images to train on, and those held out."""
    if data == "shapes":
        whole = shapes(seed, HELD_OUT + MOST_TRAINING)
    else:
        ink, labels = digits()
        order = generator(seed, "split").permutation(len(labels))
        whole = Images(ink[None].astype(np.float32), labels).take(order)
    if scrambled:
        whole = Images(scramble(whole.x, seed), whole.labels)
    return whole.take(slice(HELD_OUT, None)), whole.take(slice(HELD_OUT))


@lru_cache(maxsize=4)
def drawn_digit(strokes: Strokes) -> Array:
    """Strokes of (x, y), with y downwards, as one image like the bundled digits.

    Those fill the height of a 32×32 bitmap, whose 4×4 blocks are then averaged. So the drawing is
    centred, scaled to that height, narrowed if it is wider than they are, and inked as thickly.
    """
    bitmap, pen, widest = 32, 3.0, 14.0
    starts = np.concatenate(strokes)
    ends = np.concatenate([(*stroke[1:], stroke[-1]) for stroke in strokes])
    low, high = starts.min(axis=0), starts.max(axis=0)
    width, height = np.maximum(high - low, 1e-6)
    scale = (bitmap - 2 * pen + 1) / max(height, width / 2)
    stretch = np.array([min(scale, widest / width), scale])
    starts, ends = (((p - (low + high) / 2) * stretch) @ [1, 1j] for p in (starts, ends))
    centres = np.arange(bitmap) - (bitmap - 1) / 2
    offset, along = (centres + 1j * centres[:, None])[..., None] - starts, ends - starts
    nearest = np.clip((offset * along.conj()).real / (np.abs(along) ** 2 + 1e-12), 0, 1)
    inked = np.abs(offset - nearest * along).min(axis=-1) <= pen
    return inked.reshape(1, 8, 4, 8, 4, 1).mean(axis=(2, 4), dtype=np.float32)
