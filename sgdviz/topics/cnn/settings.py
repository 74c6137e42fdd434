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
from sgdviz.topics.cnn.picture_names import check_pictures, describe_stages

IMAGES = "Images"
TRAINING = "Training"
EACH = "Each kernel"
_SHOW = "Show"
COLOURS = ("red", "green", "blue")
SHOWS = {
    "One image": "maps",
    "One map": "map",
    "Which pixels": "evidence",
    "All kernels": "kernels",
}
MOST_MULTIPLICATIONS = 600_000  # for one image
_MOST_FOR_MNIST = 2_000_000
MOST_DRAWN = 600  # points in a drawing


def training(settings: "CnnSettings") -> bool:
    return settings.mode == "train"


def inspecting(settings: "CnnSettings") -> bool:
    return settings.mode == "inspect"


def _kernel(colour: str) -> Any:
    return setting(
        VERTICAL,
        f"{colour.title()} kernel",
        f"The 3×3 or 5×5 kernel of the {colour} channel, as a list of rows. Or click one of its "
        "numbers.",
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
    data: Literal["digits", "shapes", "mnist"] = setting(
        "digits",
        "Data",
        "Real digits with ten outputs, either 8×8 or MNIST's padded to 32×32; or generated 16×16 "
        "colour images with one output: is there a red ring?",
        choices={"Digits": "digits", "MNIST digits": "mnist", "RGB shapes": "shapes"},
        when=training,
    )
    channels: tuple[int, ...] = setting(
        TASKS["digits"].channels,
        "Channels by stage",
        "The maps that each stage makes. Each stage halves the side, so three take the digits to "
        "1×1, four the shapes and five MNIST. With fewer, the linear layer reads every pixel that "
        "is left.",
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
    filters: Literal[
        "vertical",
        "horizontal",
        "outline",
        "blur",
        "sharpen",
        "redness",
        "own",
        "vertical_5",
        "horizontal_5",
        "blur_5",
        "spots_5",
    ] = setting(
        "vertical",
        "Kernels",
        "Sets all three kernels at once.",
        effect="display",
        choices={f.label: name for name, f in FILTERS.items()} | {"Your own": "own"},
        when=inspecting,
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
        f"The images to learn from: up to {MOST_TRAINING:,}, or {TASKS['mnist'].samples:,} of "
        f"MNIST. Another {HELD_OUT} are always held out.",
        low=10,
        high=TASKS["mnist"].samples,
        slider=(10, MOST_TRAINING),
        log=True,
        group=IMAGES,
        when=training,
    )
    scramble: bool = setting(
        False,
        "Scrambling",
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
    show: Literal["maps", "kernels", "map", "evidence"] = setting(
        "maps",
        "Show",
        "One image's way through the network; with it, how one map was made, or which pixels "
        "drove the answer; or every kernel of every stage.",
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
        when=lambda s: training(s) and bool(s.drawing),
        control="none",
        bulk=True,
    )
    photo: str = setting(
        "",
        "Photograph",
        "The path of a picture to inspect. A scene keeps a small copy. Empty is the bundled cat.",
        when=lambda s: inspecting(s) and bool(s.photo),
        control="none",
        bulk=True,
    )
    half_turn: bool = setting(
        True,
        "Turn kernels half a turn",
        "Convolution turns a kernel before laying it on the picture. Network libraries lay it on "
        "as it is written. In Train this changes only which way up the kernels are shown.",
        effect="display",
        group=_SHOW,
    )
    chosen_map: tuple[int, int] = setting(
        (1, 1),
        "Map shown",
        "The stage and the number of the map whose making is shown. Or click a map.",
        effect="display",
        low=1,
        high=64,
        control="none",
    )
    pixel: tuple[int, ...] = setting(
        (),
        "Pixel shown",
        "A row and a column, from 1. In Inspect its arithmetic is shown when the window is at "
        "rest. In Train it is a pixel of the chosen map, and what it sees is marked. Or click one.",
        effect="display",
        low=1,
        high=images.SIDE,
        control="none",
    )
    pictures: tuple[str, ...] = setting(
        (),
        "Enlarged pictures",
        "Up to four pictures to show alone, such as photo and sum in Inspect, or input and maps_1 "
        "in Train. Or double-click one.",
        effect="display",
        control="none",
    )

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        following: dict[str, Any] = {}
        for name, task in TASKS.items():
            if changes.get("data") == name != self.data:
                following |= {"channels": task.channels, "drawing": ()}
                if "mnist" in (name, self.data):
                    following["samples"] = task.samples
        for name, named in FILTERS.items():
            if changes.get("filters") == name:
                following |= dict(zip(COLOURS, named.kernels, strict=True))
        if any(colour in changes for colour in COLOURS):
            kernels = tuple((self.values() | following | changes)[colour] for colour in COLOURS)
            matches = (name for name, named in FILTERS.items() if named.kernels == kernels)
            following["filters"] = next(matches, "own")
        if "example" in changes:
            following["drawing"] = ()
        if changes.get("photo") and "drawing" not in changes:  # `own_data` leaves the mode alone
            following["mode"] = "inspect"
        if "chosen_map" in changes:
            following["pixel"] = ()
        coming = self.values() | following | changes
        if any(coming[name] != getattr(self, name) for name in ("mode", "data", "channels")):
            following |= {"chosen_map": (1, 1), "pixel": (), "pictures": ()}
        if coming["resolution"] != self.resolution:
            following["pixel"] = ()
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
        task = TASKS[self.data]
        side = task.side
        stages = task.stages
        if not 1 <= len(self.channels) <= stages:
            raise InputError(
                f"channels needs 1 to {stages} numbers: {stages} stages take the {side}×{side} "
                f"{self.data} down to 1×1.",
                "channels",
            )
        if self.kernel % 2 == 0:
            raise InputError("kernel must be odd, so that it has a centre.", "kernel")
        if self.samples > task.samples:
            raise InputError(
                f"samples must be between 10 and {task.samples:,} when data is {self.data}.",
                "samples",
            )
        most = _MOST_FOR_MNIST if self.data == "mnist" else MOST_MULTIPLICATIONS
        if (work := self.design().multiplications) > most:
            raise InputError(
                f"This network needs {work:,} multiplications an image, and the limit is "
                f"{most:,}. Use fewer channels or a smaller kernel."
            )
        if self.resolution not in self.specs()["resolution"].choices.values():
            raise InputError("resolution must be 16, 32, 64 or 128.", "resolution")
        for colour in COLOURS:
            if [len(row) for row in getattr(self, colour)] not in ([3] * 3, [5] * 5):
                raise InputError(
                    f"{colour} must be three rows of three numbers, or five rows of five.", colour
                )
        if not all(self.drawing):
            raise InputError("Every stroke of the drawing needs at least one point.", "drawing")
        if sum(map(len, self.drawing)) > MOST_DRAWN:
            raise InputError(f"The drawing is full at {MOST_DRAWN} points. Clear it.", "drawing")
        if self.drawing and self.data == "shapes":
            raise InputError(
                "A drawing can be classified only when data is digits or mnist.", "drawing"
            )
        self._check_what_is_shown()
        return self

    def _check_what_is_shown(self) -> None:
        check_pictures(self.pictures, self.channels if training(self) else None)
        s, number = self.chosen_map
        if s > len(self.channels) or number > self.channels[s - 1]:
            raise InputError(
                f"There is no map {number} in stage {s}: {describe_stages(self.channels)}.",
                "chosen_map",
            )
        side = TASKS[self.data].side >> (s - 1) if training(self) else self.resolution
        if self.pixel and (len(self.pixel) != 2 or max(self.pixel) > side):
            raise InputError(f"pixel must be a row and a column, each from 1 to {side}.", "pixel")

    def own_data(self) -> dict[str, Any]:
        return {"photo": self.photo, "drawing": self.drawing} if self.photo or self.drawing else {}

    def design(self) -> Design:
        task = TASKS[self.data]
        channels = (task.colours, *self.channels)
        return Design(task.side, channels, self.kernel, task.outputs, self.activation, self.pooling)
