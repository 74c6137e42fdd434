"""Pictures, animations and slides, as tasks that never leave half a file."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice
from PySide6.QtGui import QImage, QPainter, QPdfWriter

from sgdviz import catalog
from sgdviz.app.caption import caption_text
from sgdviz.app.lesson_slides import draw_lesson
from sgdviz.app.slide import SLIDE, Size, Slide
from sgdviz.app.tasks import Step, Task, on_the_worker
from sgdviz.data.files import replacing, write_bytes
from sgdviz.engine.jobs import Job, travel
from sgdviz.engine.run import Frame, Run
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Lesson
from sgdviz.ui.theme import ROLES, Theme

GIF_FRAMES, GIF_DELAY, GIF_HOLD = 60, 80, 2000  # delays in ms, which GIF keeps in tens
MOST_GIF_PIXELS = 1920 * 1200


@dataclass(frozen=True)
class Look:
    size: Size = SLIDE
    dark: bool = False
    plot: int | None = None
    ghost: Frame[Any, Any] | None = None  # a pin for a scene that has none
    pin_frames: tuple[Frame[Any, Any], ...] = ()  # of the scene's pins, to save replaying them
    caption: bool = False
    dpi: int | None = None  # for paper

    def slide(self, scene: Scene) -> Slide:
        slide = Slide(scene, self.size, self.dark, self.plot, dpi=self.dpi)
        if scene.pins:
            slide.page.set_pins(scene.pins, self.pin_frames)
        else:
            slide.page.haunt(self.ghost)
        return slide

    def still(self, scene: Scene, frame: Frame[Any, Any]) -> Slide:
        """A slide with the frame drawn on it."""
        slide = self.slide(scene)
        if self.caption:
            slide.set_caption(caption_text(scene, frame.step))
        slide.draw(frame)
        return slide


def reach(
    run: Run, step: int | None, progress: float, span: int | None = None
) -> Generator[Step, None, Frame[Any, Any]]:
    """Take a run to a step, or its natural end, in slices, and return its frame."""

    def job() -> Job[Frame[Any, Any]]:
        run.aim(run.end() if step is None else step)
        yield from travel(run, to_the_end=step is None)
        return run.frame(span)

    return on_the_worker(job(), progress)


@contextmanager
def saving(path: Path) -> Iterator[QIODevice]:
    """Memory for Qt to write to, which goes to the file if all goes well."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    yield buffer
    write_bytes(path, bytes(buffer.data().data()))


def picture(scene: Scene, frame: Frame[Any, Any], look: Look) -> QImage:
    with look.still(scene, frame) as slide:
        return slide.image()


def png(scene: Scene, frame: Frame[Any, Any], look: Look, path: Path) -> Task:
    image = picture(scene, frame, look)

    def save() -> None:
        with replacing(path) as draft:
            dpi = (look.dpi, look.dpi) if look.dpi else None
            _pixels(image).save(draft, "PNG", dpi=dpi)

    yield 0.5, save


def pdf(scene: Scene, frame: Frame[Any, Any], look: Look, path: Path) -> Task:
    yield 0.0, None
    with look.still(scene, frame) as slide, saving(path) as device:
        writer = slide.pdf(device)
        with QPainter(writer) as painter:
            slide.paint(painter)


def _pixels(image: QImage) -> Any:
    from PIL import Image

    size = (image.width(), image.height())
    return Image.frombytes(
        "RGB", size, bytes(image.constBits()), "raw", "BGRX", image.bytesPerLine()
    )


def _palette(theme: Theme, final: Any) -> Any:
    """One palette for all frames: the theme's own shades, and the last picture's other colours."""
    from PIL import Image

    shades = np.unique(
        np.concatenate([theme.ramp("paper", r)[[255, 170, 90, 31]] for r in ROLES]), axis=0
    )
    others = final.reduce(2).quantize(256 - len(shades), Image.Quantize.FASTOCTREE).getpalette()
    palette = Image.new("P", (1, 1))
    palette.putpalette([*shades.ravel().tolist(), *others][:768])
    return palette


def gif(scene: Scene, frame: Frame[Any, Any], look: Look, path: Path) -> Task:
    """The run from step 0 to the frame's step, slower at the start, where more happens."""
    from PIL import Image

    if look.size[0] * look.size[1] > MOST_GIF_PIXELS:
        raise InputError("A GIF can be at most 1920x1200 pixels.")
    run = catalog.start(scene)
    images = []
    if frame.step < GIF_FRAMES:
        steps = np.arange(frame.step + 1)
    else:
        steps = np.unique((frame.step * np.linspace(0, 1, GIF_FRAMES) ** 1.6).round()).astype(int)
    with look.slide(scene) as slide:
        slide.show_step(frame.step)
        if look.caption:
            slide.set_caption(caption_text(scene, None))
        slide.draw(frame)
        palette = _palette(slide.theme, _pixels(slide.image()))
        for index, step in enumerate(steps.tolist()):
            shown = frame
            if step != frame.step:
                shown = yield from reach(run, step, index / len(steps), frame.span)
            slide.draw(shown)
            images.append(
                _pixels(slide.image()).quantize(palette=palette, dither=Image.Dither.NONE)
            )

    def save() -> None:
        delay = min(GIF_DELAY * GIF_FRAMES // len(images), 500) // 10 * 10
        delays = [delay for _ in images]
        delays[-1] = GIF_HOLD
        with replacing(path) as draft:
            images[0].save(
                draft,
                "GIF",
                save_all=True,
                append_images=images[1:],
                duration=delays,
                loop=0,
                optimize=False,
            )

    yield 0.99, save


def slides(lesson: Lesson, look: Look, path: Path) -> Task:
    """One PDF of the slides that `draw_lesson` makes."""
    with saving(path) as device, ExitStack() as stack:
        writer: QPdfWriter | None = None
        painter = QPainter()

        def add(slide: Slide) -> None:
            nonlocal writer
            if writer is None:
                writer = slide.pdf(device)
                writer.setTitle(lesson.title)
                painter.begin(writer)
                stack.callback(painter.end)
            else:
                writer.newPage()
            slide.paint(painter)

        yield from draw_lesson(lesson, look.size, look.dark, add)


PICTURES = {".png": png, ".pdf": pdf, ".gif": gif}
