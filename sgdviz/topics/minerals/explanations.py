"""The cards that say where the verdict and the predicted floor come from."""

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import Verdict, explain_verdict, number, percent
from sgdviz.topics.minerals.floor_meter import BLOCK, FloorMeter
from sgdviz.topics.minerals.ground import TRAIN
from sgdviz.topics.minerals.report import CLEAR, needed_gain, needed_gap
from sgdviz.topics.minerals.scoring import Score, flattened_by_penalty
from sgdviz.topics.minerals.training import Training


def explain(
    training: Training, run: int, train: Score, test: Score, verdict: Verdict
) -> dict[str, Explanation]:
    cards = {VERDICT: _verdict_card(training, run, train, test, verdict)}
    if training.meter:
        cards["theory"] = _floor_card(training, training.meter)
    return cards


def _verdict_card(
    training: Training, run: int, train: Score, test: Score, verdict: Verdict
) -> Explanation:
    if training.points and training.step and flattened_by_penalty(training, run):
        return _penalty_card(verdict)
    if meter := training.meter:
        assumptions = _floor_assumptions(training, meter)
        return explain_verdict(verdict, meter.measured, meter.theory, "small-step", assumptions)
    if training.s.runs > 1:
        return _restarts_card(training, verdict)
    if training.s.task == "grade":
        return _grade_card(training, test, verdict)
    if not test.confusion.points:
        return _fit_card(train, verdict)
    return _classes_card(training, train, test, verdict)


def _floor_assumptions(training: Training, meter: FloorMeter) -> tuple[Assumption, ...]:
    s = training.s
    return (
        Assumption("The optimiser is plain SGD.", s.optimizer == "sgd"),
        Assumption("No L1 penalty puts corners in the cost.", not s.l1),
        Assumption("No restart has stopped.", training.stopping.none_stopped),
        Assumption(
            f"The weights have had {BLOCK:,} steps to settle, and {BLOCK:,} more were measured.",
            meter.measured is not None,
        ),
    )


def _floor_card(training: Training, meter: FloorMeter) -> Explanation:
    s = training.s
    numbers = ""
    if meter.theory is not None:
        top = rf"{latex_number(s.step_size)} \times {latex_number(meter.gradient_noise)}"
        numbers = rf"\frac{{{top}}}{{4 \times {s.batch_size}}}"
    return Explanation(
        "The noise floor of SGD, for a small step",
        r"\text{floor} \approx \frac{\eta\,\mathrm{tr}\,\Sigma}{4b}",
        numbers,
        meter.theory,
        (
            r"Near a minimum the cost is a bowl with Hessian $H$. One point's gradient has the "
            r"covariance $\Sigma$, so the mean of a batch of $b$ has $\Sigma / b$.",
            r"The covariance $K$ of the weights settles where the bowl's pull balances that "
            r"noise: $HK + KH = \eta \Sigma / b$, if $\eta$ is small.",
            r"The cost then lies $\tfrac{1}{2} \mathrm{tr}\,HK$ above the minimum, and the trace "
            "of the balance gives the formula.",
            r"Here $\mathrm{tr}\,\Sigma$ is worked out from the training points, at the weights "
            "of the last block of steps.",
        ),
        _floor_assumptions(training, meter),
    )


def _penalty_card(verdict: Verdict) -> Explanation:
    return Explanation(
        verdict.text,
        r"C + \lambda_1 \Sigma |W| + \tfrac{1}{2} \lambda_2 \Sigma W^2",
        derivation=(
            r"Training lowers the cost $C$ plus the penalty. A weight grows only while it saves "
            "more cost than it adds penalty.",
            "Here the output varies by less than a tenth of the targets' range, and in one layer "
            "all the weights are near zero.",
            "Doubling the first layer's weights would add more to the penalty than it would "
            "change the cost. So it is the penalty that keeps them small.",
        ),
    )


def _restarts_card(training: Training, verdict: Verdict) -> Explanation:
    lowest = float(training.cost(TRAIN).min())
    numbers = ""
    if np.isfinite(lowest):
        numbers = rf"\max(2 \times {latex_number(lowest)}, {latex_number(lowest)} + 0.001)"
    return Explanation(
        verdict.text,
        r"C \le \max(2\,C_{\mathrm{best}},\; C_{\mathrm{best}} + 0.001)",
        numbers,
        max(2 * lowest, lowest + 1e-3) if numbers else None,
        (
            "The restarts share their points, and differ only in their starts and batches.",
            r"A restart is near the best if its training cost $C$ is within this limit.",
            "A convex cost would bring them all to one level. Even when they agree, a lower "
            "valley may exist that none has found.",
        ),
    )


def _held_out_assumptions(training: Training, test: Score) -> tuple[Assumption, ...]:
    return (
        Assumption("Some points are held out from training.", test.confusion.points > 1),
        Assumption(
            "The sites are independent. In a real survey neighbours are alike, so the score "
            "flatters the network on a new district.",
            training.ground.survey is None,
        ),
    )


def _grade_card(training: Training, test: Score, verdict: Verdict) -> Explanation:
    sites = test.independent.points
    derivation = [
        r"At each of the $n$ held-out sites, $d$ is the squared error of always answering with "
        r"the mean training grade, less the network's. Their spread is $s_d$."
    ]
    if sites > 1:
        derivation.append(
            f"The network beats that baseline if this ratio passes {number(needed_gain(sites))}, "
            f"which luck does once in a hundred times with {sites:,} sites."
        )
    return Explanation(
        verdict.text,
        r"\frac{\mathrm{mean}\,d}{s_d / \sqrt{n}}",
        value=test.gain if sites > 1 else None,
        derivation=tuple(derivation),
        assumptions=_held_out_assumptions(training, test),
    )


def _fit_card(train: Score, verdict: Verdict) -> Explanation:
    fit = train.confusion
    return Explanation(
        verdict.text,
        r"\text{accuracy} = \frac{\text{points on the right side}}{\text{training points}}",
        rf"\frac{{{fit.right}}}{{{fit.points}}}" if fit.points else "",
        fit.accuracy if fit.points else None,
        (
            r"A point is called rich where the output $f$ is above the cutoff.",
            "A large network can fit any labels, so only held-out points can show skill.",
        ),
        (Assumption("Some points are held out from training.", False),),
    )


def _classes_card(training: Training, train: Score, test: Score, verdict: Verdict) -> Explanation:
    held = test.independent
    derivation = [
        "Balanced accuracy is the mean of the shares of rich and of poor held-out sites that the "
        "network gets right. A guess that ignores the place scores 50 % on average."
    ]
    numbers = ""
    if held.rich and held.poor:
        shares = rf"\frac{{{held.found}}}{{{held.rich}}} + \frac{{{held.cleared}}}{{{held.poor}}}"
        numbers = rf"\frac{{1}}{{2}} \times ({shares})"
        derivation += [
            r"Such a guess has a standard deviation of at most "
            r"$\tfrac{1}{4} \sqrt{1/n_{\mathrm{rich}} + 1/n_{\mathrm{poor}}}$. "
            f"The network must beat 50 % by {CLEAR} of those, which takes "
            f"{percent(0.5 + CLEAR * held.luck, 0)}, and must beat always giving one answer.",
            "It overfits if its held-out accuracy is more than "
            f"{100 * needed_gap(train.independent, held):.0f} points below its training accuracy."
            if train.independent.points
            else "There are no training points.",
        ]
    return Explanation(
        verdict.text,
        r"\frac{1}{2} \left(\frac{\text{found}}{n_{\mathrm{rich}}} + "
        r"\frac{\text{ruled out}}{n_{\mathrm{poor}}}\right)",
        numbers,
        held.balanced_accuracy if numbers else None,
        tuple(derivation),
        _held_out_assumptions(training, test),
    )
