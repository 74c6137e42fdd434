"""The share of images that each network gets right, step by step."""

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.topics.cnn.experiment.training import TrainingPicture
from sgdviz.topics.cnn.settings import CnnSettings
from sgdviz.ui.plot import Plot
from sgdviz.ui.records import recorded
from sgdviz.ui.theme import Theme

TrainingFrame = Frame[CnnSettings, TrainingPicture]


class Accuracy(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Accuracy", "step", "% right")
        self.guessing = self.curve("muted", "guessing", "medium", "dot")
        self.rival = self.curve("third", "dense rival", "medium", "dash")
        self.batches = self.curve("measured", "training", "medium")
        self.held_out = self.curve("second", "held out")
        self.now = self.points("second")
        self.rival.pinnable = self.batches.pinnable = self.now.pinnable = False

    def draw(self, frame: TrainingFrame) -> None:
        shown = slice(None) if frame.stepping else recorded(frame.picture.history["step"])
        history = {name: column[shown] for name, column in frame.picture.history.items()}
        curves = {
            self.batches: 100 * history["batch_accuracy"],
            self.rival: 100 * history["rival_test_accuracy"],
            self.held_out: 100 * history["test_accuracy"],
        }
        self.time_axis(frame)
        upper_half = frame.settings.data == "shapes" and np.nanmin([*curves.values()]) >= 40
        self.frame(y=(40, 102) if upper_half else (0, 103))
        only = self.canvas.options.only
        all_held_out = only is not None and "batches" not in only
        self.set_title("Accuracy on held-out images" if all_held_out else "Accuracy")
        self.held_out.label = "convolutional" if all_held_out else "held out"
        self.guessing.label = "best constant guess" if all_held_out else "guessing"
        self.guessing.set([0, frame.span], 100 * frame.picture.guessing)
        for curve, accuracy in curves.items():
            curve.set(history["step"], accuracy)
        self.now.set(history["step"][-1], curves[self.held_out][-1])
