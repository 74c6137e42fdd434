"""The mineral map's equation, readouts and verdict."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from sgdviz.engine.report import NOTHING, Readout, Verdict, judge, number, percent
from sgdviz.maths.scores import Confusion
from sgdviz.maths.validation import NEIGHBOURS, Ranking
from sgdviz.topics.minerals.cost_surface import Surface
from sgdviz.topics.minerals.floor_meter import BLOCK, FloorMeter
from sgdviz.topics.minerals.full_gradient import Descent
from sgdviz.topics.minerals.ground import TRAIN
from sgdviz.topics.minerals.ranking import Rankings
from sgdviz.topics.minerals.samples import MOST_WATCHED
from sgdviz.topics.minerals.scoring import Score, flattened_by_penalty, wrong_label_pull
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


def _size_readout(training: Training, run: int) -> Readout:
    architecture = training.network.architecture
    counts = f"{architecture.weights:,} weights and {architecture.biases:,} biases."
    if training.s.l1:
        text = f"{training.zero_weights(run):,} of {architecture.weights:,}"
        help = f"The weights that are exactly zero. The network has {counts}"
        return Readout("Zero weights", text, "ink", help, name="zero_weights")
    return Readout("Parameters", f"{architecture.parameters:,}", "ink", counts, name="parameters")


def _share_explained(score: Score) -> str:
    if not score.baseline_rmse:
        return NOTHING
    ratio = score.rmse / score.baseline_rmse
    return "under −100 %" if ratio > sqrt(2) else percent(1 - ratio**2)


def readouts(training: Training, train: Score, test: Score, run: int = 0) -> tuple[Readout, ...]:
    """The scores, and last the size of the network."""
    held = test.confusion.points > 0
    chief = test if held else train
    which = "held-out" if held else "training"

    def scored(name: str, label: str, text: str, score: Score, help: str) -> Readout:
        """In the colour of its points' cost curve."""
        role = "second" if score is test else "measured"
        if score.partial:
            text = f"≈ {text}"
            help += f" Taken on a random {MOST_WATCHED:,} of them."
        return Readout(label, text, role, help, name=name)

    parts = [("train", "Training", train)]
    if held:
        parts.insert(0, ("test", "Held-out", test))
    found = []
    if training.coding.output == "grade":
        error = "log error" if training.coding.grade_logarithm else "error"
        what = "the grade's log₁₀" if training.coding.grade_logarithm else "the grade"
        for name, label, score in parts:
            help = f"The root-mean-square error of {what}, on the {label.lower()} points."
            text = number(score.rmse)
            found.append(scored(f"{name}_error", f"{label} {error}", text, score, help))
        help = f"The {which} error of always answering with the mean training grade."
        text = number(chief.baseline_rmse)
        found.append(Readout("Always the mean", text, "muted", help, name="baseline"))
        help = f"R², on the {which} points."
        text = _share_explained(chief)
        found.append(scored("explained", "Variance explained", text, chief, help))
    else:
        for name, label, score in parts:
            help = f"The share of {label.lower()} points that the network gets right."
            text = percent(score.confusion.accuracy)
            found.append(scored(f"{name}_accuracy", f"{label} accuracy", text, score, help))
        rich = training.samples.mostly_rich
        help = f"The {which} accuracy of always naming the commoner class."
        text = percent(chief.confusion.always(rich))
        found.append(Readout(_always(rich).capitalize(), text, "muted", help, name="baseline"))
        help = f"The mean of the accuracies on rich and on poor ground, over the {which} points."
        text = percent(chief.confusion.balanced_accuracy)
        found.append(scored("balanced_accuracy", "Balanced accuracy", text, chief, help))
    return (*found, _size_readout(training, run))


def _descent_readouts(training: Training, run: int, descent: Descent | None) -> list[Readout]:
    cost = steps = NOTHING
    if descent:
        cost = number(descent.costs[descent.row_at(training.evaluations)])
        steps = f"{training.evaluations // training.points:,}"
    return [
        Readout(
            f"{optimiser_name(training.s)} cost",
            number(training.cost(TRAIN)[run]),
            help="The mean training cost of the run on screen.",
            name="cost",
        ),
        Readout(
            "Full-gradient cost",
            cost,
            "second",
            "The mean training cost of the full gradient, for the same number of gradients.",
            name="descent_cost",
        ),
        Readout(
            "Full-gradient steps",
            steps,
            "second",
            "The steps that it can pay for. Each takes a gradient at every training point.",
            secret=True,
            name="descent_steps",
        ),
    ]


def _barrier_readouts(surface: Surface) -> list[Readout]:
    ends = peak = NOTHING
    if surface.line_costs is not None:
        ends = f"{number(surface.line_costs[0], 2)}, {number(surface.line_costs[-1], 2)}"
        peak = number(surface.line_costs.max(), 2)
    return [
        Readout("Cost at the two ends", ends, help="Where the two restarts end.", name="end_costs"),
        Readout(
            "Highest between them",
            peak,
            help="On the straight line between them. A convex cost could not pass the higher end.",
            name="barrier_peak",
        ),
    ]


def chart_readouts(
    training: Training, s: MineralsSettings, surface: Surface | None, descent: Descent | None
) -> Sequence[Readout]:
    """Up to three that go first, since they belong to what is being studied."""
    run = s.selected - 1
    if surface and s.runs > 1:
        return _barrier_readouts(surface)
    if s.show_descent:
        return _descent_readouts(training, run, descent)
    if training.meter:
        return floor_readouts(training.meter)
    if s.chart == "restarts" and s.runs > 1:
        costs = training.cost(TRAIN)
        help = "The mean training cost, over all the restarts."
        return [
            Readout("Lowest cost", number(costs.min(), 2), help=help, name="lowest_cost"),
            Readout("Highest cost", number(costs.max(), 2), help=help, name="highest_cost"),
        ]
    if training.samples.wrong.any():
        help = "The size of the output's δ at the wrong labels. Their gradients scale with it."
        pull = number(wrong_label_pull(training, run), 2)
        return [Readout("Wrong label's pull |δ|", pull, "ink", help, name="wrong_label_pull")]
    return []


def ranking_readouts(s: MineralsSettings, rankings: Rankings) -> list[Readout]:
    def area(ranking: Ranking | None) -> str:
        return f"{ranking.area:.3f}" if ranking and ranking.has_both_classes else NOTHING

    help = "The chance that a rich held-out sample outscores a poor one. A guess has 0.5."
    found = [Readout("ROC area", area(rankings.network), help=help, name="auc")]
    help = f"Of a vote among the {NEIGHBOURS} training samples with the nearest inputs."
    text = area(rankings.neighbours)
    found.append(Readout("Neighbours' area", text, "second", help, name="baseline_auc"))
    if s.split == "blocks":
        help = "Of the same network and step, with samples held out at random in place of blocks."
        text = area(rankings.random_split)
        found.append(Readout("Random split's area", text, "third", help, name="random_split_auc"))
    return found


def optimiser_name(s: MineralsSettings) -> str:
    labels = {value: label for label, value in s.specs()["optimizer"].choices.items()}
    return labels[s.optimizer]


def _always(rich: bool) -> str:
    return "always “rich”" if rich else "always “poor”"


def floor_readouts(meter: FloorMeter) -> tuple[Readout, ...]:
    return (
        Readout(
            "Measured floor",
            number(meter.measured.mean if meter.measured else None),
            help=f"The mean cost over the last {BLOCK:,} steps, less that of the mean weights.",
            name="measured",
        ),
        Readout(
            "Small-step theory",
            number(meter.theory),
            "theory",
            "η tr Σ / 4b, where Σ is the covariance of one point's gradient, and b the batch size.",
            name="theory",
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
        return floor_verdict(training.meter, why_no_law(s, training.stopping.none_stopped))
    reason = training.stopped(run)
    finished = reason is not None or training.step >= end
    if s.runs > 1:
        found = _restarts(training, finished)
    elif s.task == "grade":
        found = _grade(test, finished)
    else:
        found = _classes(train, test, training.samples.mostly_rich, finished)
    if reason:
        return Verdict(found.mood, found.text, f"Stopped: {REASONS[reason]}.")
    blocks = training.ground.held_blocks.shape[1]
    if blocks and s.runs == 1 and found.mood == "yes":
        held = "one block" if blocks == 1 else f"{blocks:,} blocks"
        return Verdict(found.mood, found.text, f"{found.detail} That rests on {held}.")
    return found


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


def floor_verdict(meter: FloorMeter, obstacle: str | None) -> Verdict:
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
        every = "Both restarts" if runs == 2 else f"All {runs} restarts"
        if finished:
            return Verdict("yes", f"{every} end at similar costs", detail)
        return Verdict("waiting", f"{every} are level", detail)
    detail = f"{spread} “Near” is within twice the lowest."
    return Verdict(
        "caution" if finished else "waiting", f"{good} of {runs} are near the best", detail
    )


def needed_gain(sites: int) -> float:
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
    if test.gain > needed_gain(sites):
        return Verdict("yes", "Beats the baseline", detail)
    return _not_better(finished, detail)


def _not_better(finished: bool, detail: str) -> Verdict:
    if finished:
        return Verdict("no", "Not clearly above baseline", detail)
    return Verdict("waiting", "Not above baseline yet", detail)


def needed_gap(fit: Confusion, held: Confusion) -> float:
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
    if gap > needed_gap(fit, held):
        detail = f"It beats the baseline, but scores {100 * gap:.0f} points less when held out."
        return Verdict("caution", "Overfits", detail)
    if held.accuracy <= held.always(mostly_rich):
        detail = (
            f"It gets {percent(held.accuracy, 0)} of the held-out points right, and "
            f"{_always(mostly_rich)} would get {percent(held.always(mostly_rich), 0)}. "
            "Only its balanced accuracy is better."
        )
        return Verdict("caution", f"No better than {_always(mostly_rich)}", detail)
    return Verdict("yes", "Beats the baseline", detail)
