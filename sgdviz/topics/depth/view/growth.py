"""What a construction gets for its parameters, beside one wide layer."""

from sgdviz.topics.depth.view.shared import BuiltFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Growth(Plot):
    """Points for the layers built so far, on the laws for all of them."""

    def __init__(self, theme: Theme, title: str, y_label: str, law: str) -> None:
        super().__init__(theme, title, "parameters", y_label, log_y=True)
        self.deep_line = self.curve("measured", weight="thin")
        self.law = self.curve("theory", law, "medium")
        self.bound = self.curve("theory", "one layer, at most", "medium", "dot")
        self.shallow_line = self.curve("second", weight="thin")
        self.shallow = self.points("second", "one layer", "s", 0.65)
        self.deep = self.points("measured", "deep", size=0.75)
        self.deep_line.follows = self.deep
        self.shallow_line.follows = self.shallow

    def draw(self, frame: BuiltFrame) -> None:
        growth = frame.picture.growth
        built = slice(frame.step + 1)
        name = "pieces" if frame.settings.mode == "fold" else "max_error"
        parameters = growth["parameters"]
        law = growth[f"{name}_theory"]
        shallow = growth[f"shallow_{name}"]
        low, high = min(*law, *shallow) / 1.6, max(*law, *shallow) * 1.6
        self.frame((0, 1.08 * parameters[-1]), (low, high))
        self.law.set(parameters, law)
        if name == "pieces":
            self.bound.set(parameters, growth["shallow_pieces_most"])
        self.shallow.set(growth["shallow_parameters"][built], shallow[built])
        self.shallow_line.set(*self.shallow.data)
        self.deep.set(parameters[built], growth[name][built])
        self.deep_line.set(*self.deep.data)
