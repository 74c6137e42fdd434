"""The mineral map's equation, readouts and verdict."""

from math import sqrt

import numpy as np

from sgdviz.engine.report import Readout, Verdict, judge, number, percent
from sgdviz.maths.scores import Confusion
from sgdviz.topics.minerals.floor_meter import BLOCK, FloorMeter
from sgdviz.topics.minerals.ground import TRAIN
from sgdviz.topics.minerals.samples import MOST_WATCHED
from sgdviz.topics.minerals.scoring import Score, flattened_by_penalty
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.stopping import REASONS
from sgdviz.topics.minerals.theory import why_no_law
from sgdviz.topics.minerals.training import Training

CLEAR = 2.33  # standard errors: luck does better once in a hundred times
OVERFIT = 0.12  # a gap in accuracy that is worth a warning

_RULES = {
    "sgd": r"\rho \leftarrow \rho - \eta\,\text{∇}_\rho C_i(\rho)",
    "gd": r"\rho \leftarrow \rho - \eta\,\tfrac{1}{N} \Sigma_i \text{∇}_\rho C_i(\rho)",
    "momentum": r"v \leftarrow 0.9\,v + \text{∇}_\rho C_i(\rho)"
    "\n"
    r"\rho \leftarrow \rho - \eta\,v",
    "adam": r"\rho \leftarrow \rho - \eta\,\hat{m} / (\sqrt{\hat{v}} + \varepsilon)",
    "lm": r"\rho \leftarrow \rho - (J^\top J + \mu I)^{-1} \text{∇}_\rho C",
}


def equation(s: MineralsSettings) -> str:
    rule = _RULES[s.optimizer]
    if s.batch_size > 1 and s.optimizer != "gd":
        rule = rule.replace(r"\text{∇}_\rho C_i(\rho)", r"\mathrm{mean}\,\text{∇}_\rho C_i(\rho)")
    squared = s.loss == "squared"
    cost = r"\tfrac{1}{2} \|f - y\|^2" if squared else r"\text{−}y \ln f - (1 - y) \ln (1 - f)"
    l1 = r"+ \lambda_1 \Sigma |W|" if s.l1 else ""
    l2 = r"+ \tfrac{1}{2} \lambda_2 \Sigma W^2" if s.l2 else ""
    return "\n".join(filter(None, [rule, f"C_i = {cost}", f"{l1} {l2}".strip()]))


def readouts(training: Training, train: Score, test: Score) -> tuple[Readout, ...]:
    architecture = training.network.architecture
    held = test.confusion.points > 0
    chief, which = (test, "held-out") if held else (train, "training")
    size = Readout(
        "Parameters",
        f"{architecture.parameters:,}",
        "ink",
        f"{architecture.weights:,} weights and {architecture.biases:,} biases.",
    )

    def scored(label: str, text: str, score: Score, help: str) -> Readout:
        """In the colour of its points' cost curve."""
        role = "second" if score is test else "measured"
        if score.partial:
            text = f"≈ {text}"
            help += f" Taken on a random {MOST_WATCHED:,} of them."
        return Readout(label, text, role, help)

    parts = [("Training", train)]
    if held:
        parts.insert(0, ("Held-out", test))
    if training.coding.output == "grade":
        error = "The root-mean-square error, in the grade's own units, on the {} points."
        explained = 1 - (chief.rmse / chief.baseline_rmse) ** 2 if chief.baseline_rmse else None
        baseline = f"The {which} error of always answering with the mean training grade."
        return (
            *(
                scored(f"{name} error", number(score.rmse), score, error.format(name.lower()))
                for name, score in parts
            ),
            Readout("Always the mean", number(chief.baseline_rmse), "muted", baseline),
            scored("Variance explained", percent(explained), chief, f"R², on the {which} points."),
            size,
        )
    rich = training.samples.mostly_rich
    share = "The share of {} points that are called right."
    return (
        *(
            scored(
                f"{name} accuracy",
                percent(score.confusion.accuracy),
                score,
                share.format(name.lower()),
            )
            for name, score in parts
        ),
        Readout(
            _always(rich).capitalize(),
            percent(chief.confusion.always(rich)),
            "muted",
            f"The {which} accuracy of always naming the commoner class. Its balanced accuracy is "
            "50 %.",
        ),
        scored(
            "Balanced accuracy",
            percent(chief.confusion.balanced_accuracy),
            chief,
            f"The mean of the accuracies on rich and on poor ground, over the {which} points.",
        ),
        size,
    )


def _always(rich: bool) -> str:
    return "always “rich”" if rich else "always “poor”"


def floor_readouts(meter: FloorMeter) -> tuple[Readout, ...]:
    return (
        Readout(
            "Measured floor",
            number(meter.measured.mean if meter.measured else None),
            help=f"The mean cost over the last {BLOCK:,} steps, less that of the mean weights.",
        ),
        Readout(
            "Small-step theory",
            number(meter.theory),
            "theory",
            "η tr Σ / 4b, where Σ is the covariance of one point's gradient, and b the batch size.",
        ),
    )


def near_best(costs: np.ndarray) -> int:
    """How many restarts have a cost within twice the lowest, or within 0.001 of it."""
    return int((costs <= max(2 * costs.min(), costs.min() + 1e-3)).sum())


def verdict(training: Training, run: int, train: Score, test: Score, end: int) -> Verdict:
    s = training.s
    fit = train.confusion
    if not fit.points:
        return Verdict("waiting", "No points to train on", "Click or drag on the map to add some.")
    if s.task == "class" and not (fit.rich and fit.poor):
        every, other = ("rich", "poor") if fit.rich else ("poor", "rich")
        if np.ptp(1 * training.samples.rich[training.samples.members[TRAIN]]) == 0:
            remedy = f"Add a {other} point."
            return Verdict(
                "caution",
                f"Every training point is {every}",
                f"There is no boundary to find. {remedy}",
            )
    if not training.step:
        survey = training.ground.survey
        detail = "These weights are random. Press Play."
        if survey:
            detail = f"{len(survey.x):,} points, {survey.rich.sum():,} rich. {survey.account()}"
        return Verdict("waiting", "Not trained yet", detail)
    if flattened_by_penalty(training, run):
        return _flattened(training, run)
    if training.meter:
        return _floor(training.meter, why_no_law(s, training.stopping.none_stopped))
    reason = training.stopped(run)
    finished = reason is not None or training.step >= end
    if s.runs > 1:
        found = _restarts(training, finished)
    elif s.task == "grade":
        found = _grade(test, finished)
    else:
        found = _classes(train, test, training.samples.mostly_rich, finished)
    return Verdict(found.mood, found.text, f"Stopped: {REASONS[reason]}.") if reason else found


def _flattened(training: Training, run: int) -> Verdict:
    s = training.s
    if s.l1 and s.l2:
        text = "The penalties flatten the network"
    else:
        text = f"The {'L1' if s.l1 else 'L2'} penalty flattens the network"
    if zeros := training.zero_weights(run):
        weights = f"{zeros:,} of {training.network.architecture.weights:,} weights are zero"
    else:
        weights = "The weights are held near zero"
    detail = f"{weights}, so the output is nearly the same everywhere. Use a smaller penalty."
    return Verdict("no", text, detail)


def _floor(meter: FloorMeter, obstacle: str | None) -> Verdict:
    if obstacle:
        return Verdict("caution", "No prediction of the floor", obstacle)
    if meter.measured is None or meter.theory is None:
        due = f"The first measurement comes at step {meter.since + 2 * BLOCK:,}."
        return Verdict("waiting", "Settling", due)
    return judge(meter.measured, meter.theory, "small-step")


def _restarts(training: Training, finished: bool) -> Verdict:
    costs = training.cost(TRAIN)
    good = near_best(costs)
    runs = len(costs)
    spread = f"Training costs run from {number(costs.min(), 2)} to {number(costs.max(), 2)}."
    if good == runs:
        detail = f"{spread} That does not prove that there is nothing lower."
        return Verdict(
            "yes" if finished else "waiting",
            f"All {runs} restarts end alike" if finished else f"All {runs} restarts are level",
            detail,
        )
    detail = f"{spread} “Near” is within twice the lowest."
    return Verdict(
        "caution" if finished else "waiting", f"{good} of {runs} are near the best", detail
    )


def _needed_gain(sites: int) -> float:
    """The standard errors that luck exceeds once in a hundred times: Student's t point."""
    from scipy.special import stdtrit

    return float(stdtrit(sites - 1, 0.99))


def _grade(test: Score, finished: bool) -> Verdict:
    sites = test.independent.points
    if sites < 2:
        return Verdict(
            "caution", "Too few points held out", "So nothing says how well it predicts."
        )
    side = "below" if test.gain > 0 else "above"
    detail = (
        f"The held-out squared error is {abs(test.gain):.1f} standard errors {side} the baseline's."
    )
    if test.gain > _needed_gain(sites):
        return Verdict("yes", "Beats the baseline", detail)
    return _not_better(finished, detail)


def _not_better(finished: bool, detail: str) -> Verdict:
    if finished:
        return Verdict("no", "Not clearly above baseline", detail)
    return Verdict("waiting", "Not above baseline yet", detail)


def _needed_gap(fit: Confusion, held: Confusion) -> float:
    """The fall in accuracy, from training to held-out points, that counts as overfitting."""
    share = (fit.right + held.right) / (fit.points + held.points)
    return max(OVERFIT, CLEAR * sqrt(share * (1 - share) * (1 / fit.points + 1 / held.points)))


def _classes(train: Score, test: Score, mostly_rich: bool, finished: bool) -> Verdict:
    if not test.confusion.points:
        fit = train.confusion
        detail = "Nothing is held out, so this says nothing about new ground."
        if fit.right == fit.points:
            return Verdict("yes", f"Fits all {fit.points:,} points", detail)
        text = f"Fits {fit.right:,} of {fit.points:,} points"
        return Verdict("no" if finished else "waiting", text, detail)
    fit = train.independent
    held = test.independent
    needed = 0.5 + CLEAR * held.luck
    if not needed < 1:
        places = "sites" if test.of_sites else "points"
        counts = f"{held.rich} rich and {held.poor} poor {places} cannot tell skill from luck."
        return Verdict("caution", "Too few points held out", counts)
    counted = f", counting each of {held.points:,} sites once" if test.of_sites else ""
    detail = (
        f"Balanced accuracy is {percent(held.balanced_accuracy, 0)}{counted}. "
        f"A blind guess scores 50 %, and seldom over {percent(needed, 0)}."
    )
    if held.balanced_accuracy <= needed:
        return _not_better(finished, detail)
    gap = fit.accuracy - held.accuracy
    if gap > _needed_gap(fit, held):
        detail = f"It beats the baseline, but scores {100 * gap:.0f} points less on new ground."
        return Verdict("caution", "Overfits", detail)
    if held.accuracy <= held.always(mostly_rich):
        detail = (
            f"It gets {percent(held.accuracy, 0)} of the held-out points right, and "
            f"{_always(mostly_rich)} would get {percent(held.always(mostly_rich), 0)}. "
            "Only its balanced accuracy is better."
        )
        return Verdict("caution", f"No better than {_always(mostly_rich)}", detail)
    return Verdict("yes", "Beats the baseline", detail)
