"""Where each prediction and each verdict of the tab comes from."""

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import number
from sgdviz.topics.depth.comparison import FEWEST_SEEDS, LEAST_RATIO, LEVEL
from sgdviz.topics.depth.report import construction, contest
from sgdviz.topics.depth.report.construction import Facts
from sgdviz.topics.depth.report.contest import ContestState

_CORNERS = "The corners are followed through the layers from the weights, so no grid can miss one."


def explain_construction(mode: str, facts: Facts) -> dict[str, Explanation]:
    title = construction.report(mode, facts).verdict.text
    return _folds(facts, title) if mode == "fold" else _square(facts, title)


def _folds(facts: Facts, title: str) -> dict[str, Explanation]:
    return {
        "pieces_theory": Explanation(
            "The pieces made by k folds",
            r"\text{pieces} = 2^k",
            f"2^{{{facts['layers']}}}",
            facts["pieces_theory"],
            (
                "The tent $T$ rises from 0 to 1 and falls back while its input goes from 0 to 1.",
                "Each piece of a layer's output sweeps the whole way between 0 and 1.",
                "So the next tent turns each piece into two, which again sweep the whole way.",
            ),
        ),
        "shallow_pieces_most": Explanation(
            "The most pieces of one hidden layer",
            r"\text{pieces} \le L + 1 = \frac{\text{parameters} - 1}{3} + 1",
            rf"\frac{{{facts['parameters']} - 1}}{{3}} + 1" if facts["layers"] else "",
            facts["shallow_pieces_most"],
            (
                "Each unit costs an $A$, a $B$ and a $C$. One more parameter is the constant "
                "$C_0$.",
                "A ReLU in the first layer bends only at its knot $B / A$.",
                "So $L$ units make at most $L$ corners, and $L + 1$ pieces.",
            ),
        ),
        VERDICT: Explanation(
            title,
            r"\text{pieces counted} - 2^k",
            f"{facts['pieces']} - {facts['pieces_theory']}",
            facts["pieces"] - facts["pieces_theory"],
            (_CORNERS, "The law is exact, so it holds only if this difference is 0."),
        ),
    }


def _square(facts: Facts, title: str) -> dict[str, Explanation]:
    error = facts["max_error"]
    law = facts["max_error_theory"]
    return {
        "max_error_theory": Explanation(
            "The largest error after m layers",
            r"\max |y - x^2| = \frac{1}{4^{m + 1}}",
            rf"\frac{{1}}{{4^{{{facts['layers']} + 1}}}}",
            law,
            (
                "After $m$ layers, $y$ joins points of $x^2$ that are $h = 1 / 2^m$ apart.",
                "A chord of $x^2$ is furthest from it in the middle, by $h^2 / 4$.",
                "The next layer takes away tents of just that height, which halves $h$.",
            ),
        ),
        VERDICT: Explanation(
            title,
            r"\frac{\text{largest error}}{\text{exact theory}}",
            rf"\frac{{{latex_number(error)}}}{{{latex_number(law)}}}",
            error / law,
            (_CORNERS, "The law is exact, so it holds only if this is 1 to nine digits."),
        ),
    }


def explain_contest(state: ContestState) -> dict[str, Explanation]:
    title = contest.verdict(state).text
    if state.settings.activation == "linear":
        return {"line_mse": _best_line(state), VERDICT: _straight(title)}
    found = {VERDICT: _comparison(state, title)}
    if state.exact_parameters:
        found["exact_parameters"] = _exact_fit(state.exact_parameters)
    return found


def _best_line(state: ContestState) -> Explanation:
    return Explanation(
        "The least error of linear layers",
        r"\min_{W,\, b}\ \text{mean of}\ (w - Wx - b)^2",
        value=state.line_error,
        derivation=(
            r"With $\sigma(z) = z$, any stack of layers multiplies out to one line $Wx + b$.",
            "Least squares on the held-out points gives the best such line, and this is its MSE.",
        ),
    )


def _straight(title: str) -> Explanation:
    return Explanation(
        title,
        contest.LINEAR,
        derivation=(
            "Two linear layers equal one, so by repeating this any number of them do.",
            "Each run's weights are multiplied out in this way into one $W$ and one $b$.",
            "The verdict holds if that line is the run's own output, to nine digits.",
        ),
    )


def _exact_fit(parameters: int) -> Explanation:
    return Explanation(
        "The size of a network that fits exactly",
        r"\text{parameters} = 6k + 1",
        rf"6 \times {(parameters - 1) // 6} + 1",
        parameters,
        (
            "The target is the tent applied $k$ times, and a layer of two ReLUs makes one tent.",
            "The first layer has 4 parameters, each later one has 6, and the output has 3.",
            "These weights exist. Nothing says that training will find them.",
        ),
    )


def _comparison(state: ContestState, title: str) -> Explanation:
    s = state.settings
    pair = state.comparison
    now = f" It is now {number(pair.p, 2)}." if pair else ""
    numbers = ""
    if pair and min(state.medians.values()) > 1e-12 * state.variance:
        shallow = latex_number(state.medians[pair.shallow])
        deep = latex_number(state.medians[pair.deep])
        numbers = rf"\frac{{{shallow}}}{{{deep}}}"
    return Explanation(
        title,
        r"\frac{\text{median MSE, best shallow depth}}{\text{median MSE, best deep one}}",
        numbers,
        pair.ratio if pair else None,
        (
            f"A side wins only if the medians differ by a factor of {LEAST_RATIO:g} or more.",
            f"A rank test of the runs must also give $p$ below {LEVEL:g}, after allowing for the "
            f"choice of the pair.{now}",
            "The result holds for this target, budget and way of training. It is not a theorem.",
        ),
        (
            Assumption("Every depth has the same budget of parameters.", s.equal == "parameters"),
            Assumption("Every depth has its own tuned step size.", s.tune),
            Assumption(
                f"Training has ended, with {FEWEST_SEEDS} or more runs at each depth.", state.judged
            ),
        ),
    )
