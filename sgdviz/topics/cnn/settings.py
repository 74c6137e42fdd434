"""The convolution tab's settings."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from sgdviz.data import images
from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.maths.convnet import Design
from sgdviz.topics.cnn.filters import FILTERS, KERNELS, VERTICAL, Kernel
from sgdviz.topics.cnn.images import HELD_OUT, MOST_TRAINING, TASKS, Strokes

IMAGES, TRAINING, EACH = "Images", "Training", "Each kernel"
COLOURS = ("red", "green", "blue")
SHOWS = {"One image": "maps", "All kernels": "kernels"}
MOST_MULTIPLICATIONS = 600_000  # for one image
MOST_DRAWN = 600  # points in a drawing


def training(settings: "CnnSettings") -> bool:
    return settings.mode == "train"


def inspecting(settings: "CnnSettings") -> bool:
    return settings.mode == "inspect"


def _kernel(colour: str) -> Any:
    return setting(
        VERTICAL,
        f"{colour.title()} kernel",
        f"The 3×3 kernel of the {colour} channel, as a list of rows. Or click one of its numbers.",
        effect="display",
        low=-1000,
        high=1000,
        choices=KERNELS,
        group=EACH,
        when=inspecting,
    )


class CnnSettings(Settings):
    mode: Literal["train", "inspect"] = setting(
        "train",
        "Mode",
        "Train the whole network, or follow a photograph through one stage.",
        choices={"Train": "train", "Inspect": "inspect"},
    )
    data: Literal["digits", "shapes"] = setting(
        "digits",
        "Data",
        "Real 8×8 digits with ten outputs, or generated 16×16 colour images with one: is there a "
        "red ring?",
        choices={"Digits": "digits", "RGB shapes": "shapes"},
        when=training,
    )
    channels: tuple[int, ...] = setting(
        TASKS["digits"].channels,
        "Channels by stage",
        "The maps that each stage makes. Each stage halves the side, so three take the digits to "
        "1×1 and four the shapes. With fewer, the linear layer reads every pixel that is left.",
        low=1,
        high=64,
        when=training,
    )
    kernel: int = setting(
        3,
        "Kernel side w",
        "The trained kernels are w×w. It is odd, so that a kernel has a centre.",
        low=1,
        high=7,
        choices={f"{w} × {w}": w for w in (1, 3, 5, 7)},
        control="menu",
        when=training,
    )
    resolution: int = setting(
        images.SIDE,
        "Image side N",
        "The photograph is reduced to N×N pixels: 16, 32, 64 or 128.",
        choices={f"{side} pixels": side for side in (16, 32, 64, images.SIDE)},
        control="menu",
        when=inspecting,
    )
    filters: Literal["vertical", "horizontal", "outline", "blur", "sharpen", "redness", "own"] = (
        setting(
            "vertical",
            "Kernels",
            "Sets all three kernels at once.",
            effect="display",
            choices={f.label: name for name, f in FILTERS.items()} | {"Your own": "own"},
            when=inspecting,
        )
    )
    bias: float = setting(
        0.0,
        "Bias b",
        "Added to the sum of the three filtered channels.",
        effect="display",
        low=-1000,
        high=1000,
        slider=(-3, 3),
        when=inspecting,
    )
    activation: Literal["relu", "tanh", "sigmoid", "linear"] = setting(
        "relu",
        "Activation",
        "The g that is applied to every pixel of the sum.",
        choices={"ReLU": "relu", "tanh": "tanh", "Sigmoid": "sigmoid", "None": "linear"},
    )
    pooling: Literal["max", "mean"] = setting(
        "max",
        "Pooling",
        "What takes the place of each 2×2 block.",
        choices={"Max": "max", "Mean": "mean"},
    )
    samples: int = setting(
        MOST_TRAINING,
        "Training images",
        f"The images to learn from. Another {HELD_OUT} are always held out.",
        low=10,
        high=MOST_TRAINING,
        log=True,
        group=IMAGES,
        when=training,
    )
    scramble: bool = setting(
        False,
        "Scramble the pixels",
        "Moves the pixels of every image in the same random way, so that neighbours are strangers.",
        group=IMAGES,
        when=training,
    )
    optimizer: Literal["adam", "momentum", "sgd"] = setting(
        "adam",
        "Optimiser",
        "Plain SGD wants a step size some twenty times Adam's.",
        choices={"Adam": "adam", "Momentum": "momentum", "SGD": "sgd"},
        group=TRAINING,
        when=training,
    )
    step_size: float = setting(
        0.005,
        "Step size η",
        "A step follows the mean gradient of the cross-entropy over its batch.",
        effect="live",
        low=1e-6,
        high=100,
        slider=(1e-4, 1),
        log=True,
        group=TRAINING,
        when=training,
        is_step_size=True,
    )
    batch_size: int = setting(
        32,
        "Batch size",
        "The images in each step, drawn with replacement.",
        effect="live",
        low=1,
        high=128,
        log=True,
        group=TRAINING,
        when=training,
    )
    red: Kernel = _kernel("red")
    green: Kernel = _kernel("green")
    blue: Kernel = _kernel("blue")
    show: Literal["maps", "kernels"] = setting(
        "maps",
        "Show",
        "One image's way through the network, or every kernel of every stage.",
        effect="display",
        choices=SHOWS,
        when=training,
        control="none",
    )
    example: int = setting(
        2,
        "Image shown",
        "The held-out image that is followed through the network. Click it for the next.",
        effect="display",
        low=1,
        high=HELD_OUT,
        control="none",
    )
    seed: int = seed_setting()
    drawing: Strokes = setting(
        (),
        "Drawing",
        "A digit to classify: strokes of [x, y] points from 0 to 1, with y downwards.",
        effect="display",
        low=0,
        high=1,
        control="none",
        bulk=True,
    )
    photo: str = setting(
        "",
        "Photograph",
        "The path of a picture to inspect. A scene keeps a small copy. Empty is the bundled cat.",
        control="none",
        bulk=True,
    )

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        following: dict[str, Any] = {}
        for name, task in TASKS.items():
            if changes.get("data") == name != self.data:
                following |= {"channels": task.channels, "drawing": ()}
        for name, named in FILTERS.items():
            if changes.get("filters") == name:
                following |= dict(zip(COLOURS, named.kernels, strict=True))
        if any(colour in changes for colour in COLOURS):
            kernels = tuple((self.values() | following | changes)[colour] for colour in COLOURS)
            matches = (name for name, named in FILTERS.items() if named.kernels == kernels)
            following["filters"] = next(matches, "own")
        if "example" in changes:
            following["drawing"] = ()
        if changes.get("photo"):
            following["mode"] = "inspect"
        return following

    @field_validator("photo")
    @classmethod
    def _pack(cls, text: str) -> str:
        if text.startswith(images.PACKED):
            images.photo(text)
            return text
        return text and images.pack_photo(Path(text).expanduser())

    @model_validator(mode="after")
    def _check(self) -> Self:
        side = TASKS[self.data].side
        stages = side.bit_length() - 1
        if not 1 <= len(self.channels) <= stages:
            raise InputError(
                f"channels needs 1 to {stages} numbers: {stages} stages take the {side}×{side} "
                f"{self.data} down to 1×1.",
                "channels",
            )
        if self.kernel % 2 == 0:
            raise InputError("kernel must be odd, so that it has a centre.", "kernel")
        if (work := self.design().multiplications) > MOST_MULTIPLICATIONS:
            raise InputError(
                f"This network needs {work:,} multiplications an image, and the limit is "
                f"{MOST_MULTIPLICATIONS:,}. Use fewer channels or a smaller kernel."
            )
        if self.resolution not in self.specs()["resolution"].choices.values():
            raise InputError("resolution must be 16, 32, 64 or 128.", "resolution")
        for colour in COLOURS:
            if [len(row) for row in getattr(self, colour)] != [3, 3, 3]:
                raise InputError(f"{colour} must be three rows of three numbers.", colour)
        if not all(self.drawing):
            raise InputError("Every stroke of the drawing needs at least one point.", "drawing")
        if sum(map(len, self.drawing)) > MOST_DRAWN:
            raise InputError(f"The drawing is full at {MOST_DRAWN} points. Clear it.", "drawing")
        if self.drawing and self.data != "digits":
            raise InputError("A drawing can be classified only when data is digits.", "drawing")
        return self

    def design(self) -> Design:
        task = TASKS[self.data]
        channels = (task.colours, *self.channels)
        return Design(task.side, channels, self.kernel, task.outputs, self.activation, self.pooling)
