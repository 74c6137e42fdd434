"""The pictures of a construction: its output, its layers, and what it gets for its parameters."""

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.topics.depth.construction import Built
from sgdviz.topics.depth.settings import DepthSettings
from sgdviz.ui.geometry import joined
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

BuiltFrame = Frame[DepthSettings, Built]
X = np.linspace(0, 1, 101)
MOST_FOLDS = 6  # more teeth than these make would run together, so the plots close in on x = 0
MOST_ARCHES = 8  # of the error of x², which has the same arch in every piece


def in_view(folds: int) -> float:
    """The largest x shown."""
    return 0.5 ** max(folds - MOST_FOLDS, 0)


def layers_in_words(layers: int) -> str:
    return f"{layers} layer{'s' * (layers != 1)}"


class Teeth(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Output", "x", "y")
        self.before = self.curve("ghost", "one layer fewer", "thin", opacity=0.6)
        # A long curve is given a thin pen. Four quarters each keep a bold one.
        self.quarters = [self.curve("measured", "this network") for _ in range(4)]

    def draw(self, frame: BuiltFrame) -> None:
        built, right = frame.picture, in_view(frame.step)
        zoom = f", its first 1/{round(1 / right)}" if right < 1 else ""
        title = f"Output of {layers_in_words(frame.step)} of two ReLUs{zoom}"
        self.set_title(title if frame.step else "Before any fold: y = x")
        self.frame((0, right), (-0.04, 1.04))
        self.before.set(*(built.before if built.before and frame.step <= 5 else ()))
        x, y = (values[: 2**MOST_FOLDS + 1] for values in built.deep)
        for i, quarter in enumerate(self.quarters):
            part = slice(i * (len(x) - 1) // 4, (i + 1) * (len(x) - 1) // 4 + 1)
            quarter.set(x[part], y[part])


class Rival(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "One wide layer, same parameters", "x", "y")
        self.wanted = self.curve("ghost", weight="thin", opacity=0.5)
        self.shallow = self.curve("second", weight="medium")
        self.note = self.text("second", (0, 0.5), boxed=True)

    def draw(self, frame: BuiltFrame) -> None:
        (x, y), pieces = frame.picture.deep, len(frame.picture.shallow[0]) - 1
        right = in_view(frame.step)
        self.frame((0, right), (-0.04, 1.04))
        self.wanted.set(x, y)
        self.shallow.set(*frame.picture.shallow)
        if pieces < len(x) - 1:
            self.note.show(x[pieces] + 0.01 * right, 0.5, f"out of units\nafter {pieces} pieces")
        else:
            self.note.clear()


class Parabola(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Output", "x", "y")
        self.teeth = self.curve("third", "tents taken away", "medium")
        self.earlier = self.curve("ghost", "fewer layers", "thin")
        self.deep = self.curve("measured", "network")
        self.curve("truth", "x²", "medium", "dot").set(X, X**2)
        self.frame((0, 1), (0, 1))

    def draw(self, frame: BuiltFrame) -> None:
        built = frame.picture
        x, y = built.deep
        title = f"x² from {layers_in_words(frame.step)} of three ReLUs"
        self.set_title(title if frame.step else "Before any tent is taken away: y = x")
        self.teeth.set(*joined([np.column_stack(tooth) for tooth in built.teeth[:5]]))
        # Each layer halves the pieces, so every earlier output passes through corners of this one.
        strides = [2 ** (frame.step - layers) for layers in range(min(frame.step, 4))]
        self.earlier.set(*joined([np.column_stack([x, y])[::stride] for stride in strides]))
        self.deep.set(x, y)


class Gap(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Error", "x", "y − x²")
        self.gap = self.curve("measured", "network", "medium")
        self.law = self.curve("theory", "exact theory", "medium")

    def draw(self, frame: BuiltFrame) -> None:
        (x, y), law = frame.picture.deep, frame.picture.growth["max_error_theory"][frame.step]
        right = min(MOST_ARCHES / (len(x) - 1), 1)
        at = np.linspace(0, right, 257)
        self.set_title(f"Error in the first {MOST_ARCHES} pieces" if right < 1 else "Error")
        self.frame((0, right), (0, 1.25 * law))
        self.ticks(1, [(0, "0"), (law, f"1/{round(1 / law):,}")])
        self.gap.set(at, np.interp(at, x, y) - at**2)
        self.law.set([0, 1], law)


class Growth(Plot):
    """Points for the layers built so far, on the laws for all of them."""

    def __init__(self, theme: Theme, title: str, y_label: str, law: str) -> None:
        super().__init__(theme, title, "parameters", y_label, log_y=True)
        self.law = self.curve("theory", law, "medium")
        self.bound = self.curve("theory", "one layer, at most", "medium", "dot")
        self.shallow = self.points("second", "one layer", "s", 0.65)
        self.deep = self.points("measured", "deep", size=0.75)

    def draw(self, frame: BuiltFrame) -> None:
        growth, built = frame.picture.growth, slice(frame.step + 1)
        name = "pieces" if frame.settings.mode == "fold" else "max_error"
        parameters, law, shallow = (
            growth[n] for n in ("parameters", f"{name}_theory", f"shallow_{name}")
        )
        low, high = min(*law, *shallow) / 1.6, max(*law, *shallow) * 1.6
        self.frame((0, 1.08 * parameters[-1]), (low, high))
        self.law.set(parameters, law)
        self.bound.set(*((parameters, growth["shallow_pieces_most"]) if name == "pieces" else ()))
        self.shallow.set(growth["shallow_parameters"][built], shallow[built])
        self.deep.set(parameters[built], growth[name][built])
