"""What the network is shown: real digits, generated shapes, and a digit drawn with the mouse."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.data.images import digits, mnist
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array

HELD_OUT = 450
MOST_TRAINING = 1347  # the rest of the 8×8 digits

Strokes = tuple[tuple[tuple[float, float], ...], ...]


@dataclass(frozen=True)
class Task:
    side: int
    colours: int
    labels: tuple[str, ...]
    outputs: int
    channels: tuple[int, ...]  # of each stage, by default
    samples: int = MOST_TRAINING  # the most that there are to train on

    @property
    def stages(self) -> int:
        """How many halvings take an image down to 1×1."""
        return self.side.bit_length() - 1


TASKS = {
    "digits": Task(8, 1, tuple("0123456789"), 10, (8, 16, 32)),
    "shapes": Task(16, 3, ("no", "yes"), 1, (6, 8, 12, 16)),
    "mnist": Task(32, 1, tuple("0123456789"), 10, (6, 12, 16), 5000 - HELD_OUT),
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
    rng = generator(seed, "shapes")
    side = TASKS["shapes"].side
    labels = rng.integers(2, size=count)
    # Shape 0 is the ring, and colour 0 is red.
    others = np.array([(0, 1), (0, 2), (1, 0), (2, 0), (1, 0), (2, 0), (1, 1), (2, 2)])
    shape, colour = (others[rng.integers(len(others), size=count)] * (1 - labels[:, None])).T
    draws = rng.random((4, count), np.float32)
    radius = 3 + 1.5 * draws[0]
    angle = np.pi * draws[1]
    centre = radius + (side - 2 * radius) * draws[2:]
    pixel = np.arange(side, dtype=np.float32) + 0.5
    y, x = pixel[:, None, None] - centre[0], pixel[:, None] - centre[1]
    r = np.sqrt(x * x + y * y)
    arms = np.minimum(
        np.abs(x * np.cos(angle) + y * np.sin(angle)), np.abs(y * np.cos(angle) - x * np.sin(angle))
    )
    # How far each pixel is outside each shape.
    ring = np.abs(r - radius + 0.8) - 0.8
    cross = np.maximum(arms - 0.9, r - radius)
    disc = r - 0.8 * radius
    cover = np.clip(0.5 - np.choose(shape, [ring, cross, disc]), 0, 1)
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
        ink, labels = mnist() if data == "mnist" else digits()
        margin = (TASKS[data].side - len(ink)) // 2  # MNIST's 28 cannot be halved five times
        ink = np.pad(ink, ((margin, margin), (margin, margin), (0, 0)))
        order = generator(seed, "split").permutation(len(labels))
        whole = Images(ink[None].astype(np.float32), labels).take(order)
    if scrambled:
        whole = Images(scramble(whole.x, seed), whole.labels)
    return whole.take(slice(HELD_OUT, None)), whole.take(slice(HELD_OUT))


def _segments(strokes: Strokes) -> tuple[Array, Array]:
    """The starts and the ends (segments, 2) of a drawing's lines, about the drawing's centre."""
    starts = np.concatenate(strokes)
    ends = np.concatenate([(*stroke[1:], stroke[-1]) for stroke in strokes])
    centre = (starts.min(axis=0) + starts.max(axis=0)) / 2
    return starts - centre, ends - centre


def _distances(starts: Array, ends: Array) -> Array:
    """From each pixel of a 32×32 bitmap to the nearest segment. The origin is at its centre."""
    centres = np.arange(32) - 15.5
    pixels = np.stack(np.meshgrid(centres, centres), axis=-1)
    offset = pixels[:, :, None] - starts
    along = ends - starts
    share = (offset * along).sum(axis=-1) / ((along**2).sum(axis=-1) + 1e-12)
    from_nearest = offset - share.clip(0, 1)[..., None] * along
    return np.linalg.norm(from_nearest, axis=-1).min(axis=-1)


@lru_cache(maxsize=4)
def drawn_digit(strokes: Strokes) -> Array:
    """Strokes of (x, y), with y downwards, as one image like the 8×8 digits.

    Those fill the height of a 32×32 bitmap, whose 4×4 blocks are then averaged. So the drawing is
    centred, scaled to that height, narrowed if it is wider than they are, and inked as thickly.
    """
    pen = 3.0
    widest = 14.0
    starts, ends = _segments(strokes)
    width, height = np.maximum(np.ptp(starts, axis=0), 1e-6)
    scale = (33 - 2 * pen) / max(height, width / 2)
    stretch = np.array([min(scale, widest / width), scale])
    inked = _distances(starts * stretch, ends * stretch) <= pen
    return inked.reshape(1, 8, 4, 8, 4, 1).mean(axis=(2, 4), dtype=np.float32)


@lru_cache(maxsize=4)
def drawn_mnist_digit(strokes: Strokes) -> Array:
    """The same, like MNIST: it fits a square of 20 pixels, and its centre of mass is central."""
    pen = 1.3
    starts, ends = _segments(strokes)
    scale = (20 - 2 * pen) / max(np.ptp(starts, axis=0).max(), 1e-6)
    ink = np.clip(pen + 0.5 - _distances(starts * scale, ends * scale), 0, 1)
    rows, columns = np.indices(ink.shape)
    shift = [round(16 - np.average(index, weights=ink)) for index in (rows, columns)]
    ink = np.roll(ink, np.clip(shift, -5, 5), axis=(0, 1))
    return ink[None, ..., None].astype(np.float32)
