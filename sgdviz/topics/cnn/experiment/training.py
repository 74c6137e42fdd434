"""The whole network as it learns, beside a dense rival of about its size."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Report
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import ConvNet, Design, cost, decisions, probabilities
from sgdviz.problems.training import Picks
from sgdviz.topics.cnn.forward_pass import ForwardPass
from sgdviz.topics.cnn.images import HELD_OUT, TASKS, drawn_digit, scramble, split
from sgdviz.topics.cnn.learner import LARGEST, HeldOutResult, Learner, rival_of
from sgdviz.topics.cnn.report import training_report
from sgdviz.topics.cnn.settings import CnnSettings

ENDS = {"digits": 800, "shapes": 300}
SPEEDS = {"digits": 60, "shapes": 30}  # steps a second
TESTED_EVERY = 10  # steps between the rows of the history, until it is thinned
MISTAKES_SHOWN = 48


@dataclass(frozen=True)
class Mistakes:
    count: int
    numbers: Array  # of the first few among the held-out images, from 1
    images: Array  # (images, rows, columns, colours)
    labels: Array
    answers: Array


@dataclass(frozen=True)
class TrainingPicture:
    design: Design
    kernels: list[Array]
    journey: ForwardPass
    mistakes: Mistakes
    history: Table
    guessing: float


class Training(Experiment[CnnSettings, TrainingPicture]):
    def __init__(self, settings: CnnSettings) -> None:
        super().__init__(settings)
        seed, self.design = settings.seed, settings.design()
        self.taught, self.held_out = split(settings.data, seed, settings.scramble)
        self.network = Learner.untrained(self.design, generator(seed, "kernels"))
        self.rival: Learner | None
        self.rival = Learner.untrained(rival_of(self.design), generator(seed, "rival"))
        self.picks = Picks(seed, (0,))
        # No constant answer does better on the held-out images than their commonest label.
        self.commonest = self.held_out.labels == np.bincount(self.held_out.labels).argmax()
        self.seen = self.seen_right = 0  # in the batches since the last row of the history
        self._latest: HeldOutResult | None = None
        self.history = History(rows=64)  # it counts in tests, not in steps
        self._record()

    def advance(self, steps: int) -> None:
        s = self.settings
        for t in range(self.step, self.step + steps):
            batch = self.taught.take(self.picks.take(t, 1, s.batch_size, s.samples)[0, 0])
            network, scores = self.network.stepped(batch, s.optimizer, s.step_size)
            if network is None:
                raise Diverged(
                    f"A weight would pass {LARGEST:,}: the step size {s.step_size:g} is too large "
                    "for this network."
                )
            self.rival = self.rival and self.rival.stepped(batch, s.optimizer, s.step_size)[0]
            self.network, self.step = network, t + 1
            self.seen += s.batch_size
            self.seen_right += int((decisions(scores) == batch.labels).sum())
            if self.step % TESTED_EVERY == 0 and self.history.due(self.step // TESTED_EVERY):
                self._record()

    def end(self) -> int:
        return ENDS[self.settings.data]

    def pace(self) -> float:
        return SPEEDS[self.settings.data]

    def _test(self) -> HeldOutResult:
        if self._latest is None or self._latest.step != self.step:
            x, labels = self.held_out.x, self.held_out.labels
            scores = self.network.scores(x)
            rival = None if self.rival is None else decisions(self.rival.scores(x)) == labels
            answers = decisions(scores)
            self._latest = HeldOutResult(
                self.step, cost(scores, labels), answers, answers == labels, rival
            )
        return self._latest

    def _row(self) -> dict[str, Any]:
        result = self._test()
        return {
            "test_accuracy": result.right.mean(),
            "test_cost": result.cost,
            "batch_accuracy": self.seen_right / self.seen if self.seen else np.nan,
            "rival_test_accuracy": result.rival_accuracy,
            "guessing_accuracy": self.commonest.mean(),
        }

    def _record(self) -> None:
        self.history.record(self.step // TESTED_EVERY, self._row())
        self.seen = self.seen_right = 0

    def _history(self) -> Table:
        table = self.history.table()
        table["step"] *= TESTED_EVERY
        if table["step"][-1] == self.step:
            return table
        now = {"step": self.step, **self._row()}
        return {name: np.append(column, now[name]) for name, column in table.items()}

    def _forward_pass(self) -> ForwardPass:
        s, label = self.settings, None
        if s.drawing:
            image = drawn_digit(s.drawing)
            image = scramble(image, s.seed) if s.scramble else image
        else:
            image, label = (
                self.held_out.x[..., [s.example - 1]],
                self.held_out.labels[s.example - 1],
            )
        a, x, scores = ConvNet(self.design, self.network.theta).forward(image)
        return ForwardPass(
            image[..., 0].transpose(1, 2, 0).copy(),
            None if label is None else int(label),
            [a[stage][..., 0] for stage in a],
            [x[stage][..., 0] for stage in a],
            probabilities(scores)[:, 0],
            int(decisions(scores)[0]),
        )

    def _kernels(self) -> list[Array]:
        return list(ConvNet(self.design, self.network.theta.copy()).K.values())

    def snapshot(self, span: int) -> TrainingPicture:
        result = self._test()
        wrong = np.flatnonzero(~result.right)
        first = wrong[:MISTAKES_SHOWN]
        shown = self.held_out.take(first)
        mistakes = Mistakes(
            len(wrong),
            first + 1,
            shown.x.transpose(3, 1, 2, 0),
            shown.labels,
            result.answers[first],
        )
        return TrainingPicture(
            self.design,
            self._kernels(),
            self._forward_pass(),
            mistakes,
            self._history(),
            float(self.commonest.mean()),
        )

    def report(self) -> Report:
        finished = self.step >= self.end()
        return training_report(self.design, self._test(), self.commonest, finished)

    def summary(self) -> dict[str, Any]:
        result, journey = self._test(), self._forward_pass()
        taught = self.taught.take(slice(self.settings.samples))
        return {
            "parameters": self.design.parameters,
            "test_accuracy": result.right.mean(),
            "train_accuracy": (decisions(self.network.scores(taught.x)) == taught.labels).mean(),
            "test_cost": result.cost,
            "mistakes": (~result.right).sum(),
            "guessing_accuracy": self.commonest.mean(),
            "stage_parameters": self.design.stage_parameters,
            "full_parameters": self.design.full_parameters,
            "rival_parameters": rival_of(self.design).parameters,
            "rival_test_accuracy": result.rival_accuracy,
            "shapes": [maps.shape for maps in journey.pooled],
            "outputs": journey.outputs,
            "answer": TASKS[self.settings.data].labels[journey.answer],
            "verdict": self.report().verdict.text,
        }

    def tables(self) -> dict[str, Table]:
        weights = np.vstack(
            [
                np.column_stack(
                    [np.full(K.size, s), *np.indices(K.shape).reshape(4, -1) + 1, K.flat]
                )
                for s, K in enumerate(self._kernels(), start=1)
            ]
        ).T
        places = ("stage", "map", "channel", "row", "column")
        return {
            "history": self._history(),
            "held_out": {
                "image": np.arange(1, HELD_OUT + 1),
                "label": self.held_out.labels.copy(),
                "answer": self._test().answers.copy(),
            },
            "kernels": dict(zip(places, weights[:5].astype(int), strict=True))
            | {"weight": weights[5]},
        }
