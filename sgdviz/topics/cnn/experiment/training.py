"""The whole network as it learns, beside a dense rival of about its size."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Report
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import ConvNet, Design, cost, decisions
from sgdviz.maths.convolution import turned
from sgdviz.problems.training import Picks
from sgdviz.topics.cnn.evidence import Evidence, find_evidence
from sgdviz.topics.cnn.forward_pass import (
    ForwardPass,
    MapParts,
    field_on_input,
    follow_image,
    map_parts,
)
from sgdviz.topics.cnn.images import (
    HELD_OUT,
    drawn_digit,
    drawn_mnist_digit,
    scramble,
    split,
)
from sgdviz.topics.cnn.learner import LARGEST, HeldOutResult, Learner, rival_of
from sgdviz.topics.cnn.picture_names import NetworkPicture
from sgdviz.topics.cnn.report import training_explanations, training_report
from sgdviz.topics.cnn.settings import CnnSettings

ENDS = {"digits": 800, "shapes": 300, "mnist": 400}
SPEEDS = {"digits": 60, "shapes": 30, "mnist": 40}  # steps a second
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
    parts: MapParts | None = None  # of the chosen map
    evidence: Evidence | None = None  # only while it is shown: it takes hundreds of passes
    enlarged_terms: dict[NetworkPicture, Array] = field(default_factory=dict)  # filtered channels


class Training(Experiment[CnnSettings, TrainingPicture]):
    def __init__(self, settings: CnnSettings) -> None:
        super().__init__(settings)
        seed = settings.seed
        self.design = settings.design()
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
            if self.rival is not None:
                self.rival, _ = self.rival.stepped(batch, s.optimizer, s.step_size)
            self.network = network
            self.step = t + 1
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

    def _image(self) -> tuple[Array, int | None]:
        """The image that is followed, as a batch of one, and its label."""
        s = self.settings
        if not s.drawing:
            return self.held_out.x[..., [s.example - 1]], int(self.held_out.labels[s.example - 1])
        image = drawn_mnist_digit(s.drawing) if s.data == "mnist" else drawn_digit(s.drawing)
        return scramble(image, s.seed) if s.scramble else image, None

    def _kernels(self) -> list[Array]:
        kernels = ConvNet(self.design, self.network.theta.copy()).K.values()
        return [K if self.settings.half_turn else turned(K) for K in kernels]

    def _mistakes(self) -> Mistakes:
        result = self._test()
        wrong = np.flatnonzero(~result.right)
        first = wrong[:MISTAKES_SHOWN]
        shown = self.held_out.take(first)
        images = shown.x.transpose(3, 1, 2, 0)
        return Mistakes(len(wrong), first + 1, images, shown.labels, result.answers[first])

    def snapshot(self, span: int) -> TrainingPicture:
        s = self.settings
        network = ConvNet(self.design, self.network.theta)
        image, label = self._image()
        passed = follow_image(network, image, label)
        evidence = None
        if s.show == "evidence" or {"evidence", "erased"} & set(s.pictures):
            evidence = find_evidence(self.network, image, passed.answer)
        return TrainingPicture(
            design=self.design,
            kernels=self._kernels(),
            journey=passed,
            mistakes=self._mistakes(),
            history=self._history(),
            guessing=float(self.commonest.mean()),
            parts=map_parts(network, passed, *s.chosen_map),
            evidence=evidence,
            enlarged_terms={
                picture: map_parts(network, passed, picture.stage, picture.map).filtered
                for picture in map(NetworkPicture.named, s.pictures)
                if picture.kind == "filtered"
            },
        )

    def report(self) -> Report:
        finished = self.step >= self.end()
        return training_report(self.design, self._test(), self.commonest, finished)

    def explanations(self) -> dict[str, Explanation]:
        return training_explanations(self.design, self._test(), self.commonest)

    def _field(self) -> list[int] | None:
        """The rows and the columns of the input that the chosen pixel sees."""
        s = self.settings
        spans = [
            field_on_input(index - 1, s.chosen_map[0], self.design.w, self.design.side)
            for index in s.pixel
        ]
        return [last - first + 1 for first, last in spans] or None

    def summary(self) -> dict[str, Any]:
        result = self._test()
        image, label = self._image()
        passed = follow_image(ConvNet(self.design, self.network.theta), image, label)
        evidence = find_evidence(self.network, image, passed.answer)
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
            "shapes": [maps.shape for maps in passed.pooled],
            "outputs": passed.outputs,
            "answer": passed.label_names[passed.answer],
            "label": label,
            "confidence": passed.confidence,
            "erased_confidence": evidence.erased_confidence,
            "receptive_field": self._field(),
            "verdict": self.report().verdict.text,
        }

    def tables(self) -> dict[str, Table]:
        weights = []
        for s, K in enumerate(self._kernels(), start=1):
            places = np.indices(K.shape).reshape(4, -1) + 1
            weights.append(np.vstack([np.full(K.size, s), places, K.ravel()]))
        *numbers, values = np.hstack(weights)
        names = ("stage", "map", "channel", "row", "column")
        kernels = {name: column.astype(int) for name, column in zip(names, numbers, strict=True)}
        return {
            "history": self._history(),
            "held_out": {
                "image": np.arange(1, HELD_OUT + 1),
                "label": self.held_out.labels.copy(),
                "answer": self._test().answers.copy(),
            },
            "kernels": kernels | {"weight": values},
        }
