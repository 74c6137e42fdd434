"""Where each prediction and each verdict of the tab comes from."""

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import percent
from sgdviz.maths.fitting import errors, pieces, roughness_integral
from sgdviz.maths.targets import Curve
from sgdviz.topics.approx.report import question, report, withheld
from sgdviz.topics.approx.report.answers import MANY, NEARLY_ALL, TRAINING_END, UNSEEN
from sgdviz.topics.approx.state import State
from sgdviz.topics.approx.theory import widest_gap

_MSE = r"\mathrm{MSE} = \int (w - y)^2 f\,dx"
_LAWS = {
    ("step", "even"): r"\mathrm{MSE} \approx \frac{D^2 \int f\, {w'}^2}{12\,P^2}",
    ("step", "optimal"): r"\mathrm{MSE} \approx \frac{(\int (f\, {w'}^2)^{1/3})^3}{12\,P^2}",
    ("relu", "even"): r"\mathrm{MSE} \approx \frac{D^4 \int f\, {w''}^2}{720\,P^4}",
    ("relu", "optimal"): r"\mathrm{MSE} \approx \frac{(\int (f\, {w''}^2)^{1/5})^5}{720\,P^4}",
}
_PIECES = {
    "step": (
        "$L$ steps cut the domain into $P = L + 1$ pieces, and each takes the mean of $w$ there.",
        r"On a short piece of width $h$, $w$ is nearly straight, so a level leaves "
        r"${w'}^2 h^2 / 12$.",
    ),
    "relu": (
        "$L$ ReLUs cut the domain into $P = L$ pieces, and least squares fits a line on each.",
        r"On a short piece of width $h$, $w$ is nearly a parabola, so a line leaves "
        r"${w''}^2 h^4 / 720$.",
    ),
}
_SPACINGS = {
    (
        "step",
        "optimal",
    ): r"The mean under $f$ is least when the knots' density follows $(f\, {w'}^2)^{1/3}$.",
    (
        "relu",
        "optimal",
    ): r"The mean under $f$ is least when the knots' density follows $(f\, {w''}^2)^{1/5}$.",
}
_EVEN = "Even knots on a domain of width $D$ have $h = D / P$. The MSE is the mean under $f$."
_SEARCHES = {
    "step": (
        "Dynamic programming compares all choices of knots from a fine grid, and then refines the "
        "best."
    ),
    "relu": (
        "The knots descend from several starts. The result is a local optimum, and a better one "
        "may exist."
    ),
    "sigmoid": (
        "Sigmoids borrow the knots and levels that are best for steps, so other weights may do "
        "better."
    ),
}


def explanations(state: State) -> dict[str, Explanation]:
    makers = {
        "theory": _many_units,
        "steps_mse": _steps,
        "optimal_mse": _optimum,
        "units_needed": _units_needed,
        "indicators_theory": _indicators,
    }
    shown = report(state)
    found = {r.name: makers[r.name](state) for r in shown.readouts if r.name in makers}
    title = shown.verdict.text
    if withheld(state):
        found[VERDICT] = Explanation(title, _MSE, derivation=(shown.verdict.detail,))
    else:
        found[VERDICT] = _VERDICTS[question(state)](state, title)
    return found


def _quotient(
    title: str,
    formula: str,
    top: float,
    bottom: float | None,
    *steps: str,
    assumptions: tuple[Assumption, ...] = (),
) -> Explanation:
    if not bottom or not np.isfinite(top / bottom):
        return Explanation(title, formula, derivation=steps, assumptions=assumptions)
    numbers = rf"\frac{{{latex_number(top)}}}{{{latex_number(bottom)}}}"
    return Explanation(title, formula, numbers, top / bottom, steps, assumptions)


def _smooth(state: State, activation: str) -> Assumption:
    holds = (
        roughness_integral(state.target, activation, state.settings.method == "even") is not None
    )
    if activation == "relu":
        return Assumption("The target is a smooth curve, with a finite $w''$.", holds)
    return Assumption("The target is a smooth curve, with a finite $w'$.", holds)


def _limit_assumptions(state: State) -> tuple[Assumption, ...]:
    s = state.settings
    many = Assumption(f"There are many units: {MANY} or more, as a guide.", s.units >= MANY)
    return _smooth(state, s.activation), many


def _many_units(state: State) -> Explanation:
    s = state.settings
    key = s.activation, s.method
    numbers = ""
    if integral := roughness_integral(state.target, s.activation, s.method == "even"):
        P = pieces(s.activation, s.units)
        below = rf"720 \times {P}^4" if s.activation == "relu" else rf"12 \times {P}^2"
        numbers = rf"\frac{{{latex_number(integral)}}}{{{below}}}"
    steps = (*_PIECES[s.activation], _SPACINGS.get(key, _EVEN))
    return Explanation(
        "The MSE of many units", _LAWS[key], numbers, state.law, steps, _limit_assumptions(state)
    )


def _steps(state: State) -> Explanation:
    assert state.staircase
    return Explanation(
        "The MSE of the steps that these sigmoids tend to",
        r"g(A(x - d)) \to u(x - d)" + "\n" + _MSE,
        value=errors(state.target, state.staircase).mse,
        derivation=(
            r"A sigmoid does most of its rising within $4 / A$ of its knot $d = B / A$.",
            "As $A$ grows and the knots stay, each sigmoid becomes the unit step $u$.",
            "The sum is then a staircase with the same knots and levels. This is its MSE.",
        ),
    )


def _optimum(state: State) -> Explanation:
    activation = state.settings.activation
    levels = (
        "For given knots $d$, the best level $b$ of a piece is the mean of $w$ there, under $f$."
    )
    if activation == "relu":
        levels = "For given knots $d$, least squares gives the best heights $b$ at the knots."
    return Explanation(
        "The MSE of the construction",
        r"\min_{b,\, d} \int (w - y)^2 f\,dx",
        value=state.optimum_mse,
        derivation=(
            "The construction knows $w$ everywhere, and has as many units as this network.",
            levels,
            _SEARCHES[activation],
        ),
        assumptions=(Assumption("The search for the knots has ended.", not state.searching),),
    )


def _tube_assumptions(state: State) -> tuple[Assumption, ...]:
    s = state.settings
    gap = widest_gap(state.target, s.activation)
    text = r"The target has no jump above $2\varepsilon$ that these units cannot follow."
    if not isinstance(state.target, Curve):
        text = r"No two points at one $x$ are more than $2\varepsilon$ apart."
    return (Assumption(text, gap is None or gap.height <= 2 * s.tolerance),)


def _units_needed(state: State) -> Explanation:
    search = "The count is found by bisection over the widths, each with optimal knots."
    if state.settings.method == "even":
        search = "The count is found by trying each width in turn, with even knots."
    return Explanation(
        "The units that this construction needs",
        r"\max_x |w(x) - y(x)| \le \varepsilon",
        value=state.need.units if state.need else None,
        derivation=(
            "Cybenko's theorem says that some width is enough. It does not say which.",
            search,
            "The levels give the least MSE, not the least worst error, so another network may "
            "need fewer units.",
        ),
        assumptions=_tube_assumptions(state),
    )


def _indicators(state: State) -> Explanation:
    t = state.target
    limit = state.sawtooth_limit
    numbers = rf"\frac{{{latex_number(t.variance + t.mean**2)}}}{{4}}"
    return Explanation(
        "The MSE that indicators leave",
        r"\mathrm{MSE} \to \frac{\int w^2 f}{4}",
        "" if limit is None else numbers,
        limit,
        (
            "An indicator cuts each ReLU off, so on its piece the output is a ramp that starts at "
            "0.",
            "On a short piece $w$ is nearly constant. The best ramp rises to $1.5\\,w$.",
            "That leaves a mean square of $w^2 / 4$, however short the piece is.",
        ),
        (Assumption("The target is a curve, not a table of points.", limit is not None),),
    )


def _theory_verdict(state: State, title: str) -> Explanation:
    mse = state.errors.mse
    if mse <= state.target.negligible:
        steps = ("The MSE is no larger than the rounding error in $w$ itself.", UNSEEN)
        return Explanation(title, _MSE, derivation=steps)
    if state.law is None:
        return _quotient(
            title,
            r"\text{share left} = \frac{\mathrm{MSE}}{\mathrm{Var}\, w}",
            mse,
            state.target.variance,
            "The many-unit theory does not apply, so there is no prediction to judge.",
            "The best constant would leave the whole variance of $w$. The network leaves this "
            "share of it.",
            assumptions=_limit_assumptions(state)[:1],
        )
    return _quotient(
        title,
        r"\frac{\text{measured MSE}}{\text{many-unit theory}}",
        mse,
        state.law,
        "The MSE is an integral over the network's own output. Nothing in it is random.",
        "The theory is a limit, so the two are said to agree if they are within 10 %.",
        f"With fewer than {MANY} units, a wider gap is only a caution.",
        assumptions=_limit_assumptions(state),
    )


def _sharpness_verdict(state: State, title: str) -> Explanation:
    assert state.staircase
    return _quotient(
        title,
        r"\frac{\text{MSE of the sigmoids}}{\text{MSE of their steps}}",
        state.errors.mse,
        errors(state.target, state.staircase).mse,
        "Sigmoids count as steps when the two MSEs are within 10 %.",
        "That can happen by chance, so the mean square between the two curves must also be under "
        "a tenth of the steps' MSE.",
    )


def _neuron_verdict(state: State, title: str) -> Explanation:
    A, B = float(state.whole.A[0]), float(state.whole.B[0])
    steps = (
        "The neuron passes $Ax - B$ through $g$, which switches where its input is 0.",
        "That place is the knot. With $A$ held still, $B$ moves in proportion to it.",
        f"It counts as a fit once it explains {percent(NEARLY_ALL, 0)} of the target's variance.",
    )
    numbers = rf"\frac{{{latex_number(B)}}}{{{latex_number(A)}}}"
    return Explanation(title, r"\text{knot} = \frac{B}{A}", numbers, B / A, steps)


def _score_verdict(state: State, title: str) -> Explanation:
    return _quotient(
        title,
        r"\text{score} = \frac{\text{MSE of the construction}}{\text{your MSE}}",
        state.optimum_mse or 0.0,
        state.errors.mse,
        "Both networks have the same number of units. A score of 0.9 or more counts as a match.",
        _SEARCHES[state.settings.activation],
    )


def _reduction_verdict(state: State, title: str) -> Explanation:
    test = "The output is worked out from each table, and the two are compared on every piece."
    if state.settings.activation == "relu":
        steps = (
            "A ReLU is 0 left of its knot, and a line of slope $A_i$ right of it.",
            "So each unit adds $A_i C_i$ to the slope, and $y$ is a broken line.",
            test,
        )
        return Explanation(title, r"d_i = B_i / A_i, \quad b_i = y(d_i)", derivation=steps)
    steps = (
        "As $g({-z}) = 1 - g(z)$, a unit with $A_i$ below 0 can be turned round.",
        r"Its weight becomes $\hat{C}_i = -C_i$, and $C_i$ joins the constant $\hat{C}_0$.",
        test,
    )
    return Explanation(
        title, r"d_i = B_i / A_i" + "\n" + r"b_i = \hat{C}_0 + \dots + \hat{C}_i", derivation=steps
    )


def _tube_verdict(state: State, title: str) -> Explanation:
    where = "The error is measured at every point."
    if isinstance(state.target, Curve):
        where = f"The error is sought on a grid, and beside every knot and sharp feature. {UNSEEN}"
    return _quotient(
        title,
        r"\frac{\max_x |w(x) - y(x)|}{\varepsilon}",
        state.errors.worst,
        state.settings.tolerance,
        "The network is inside the tube if this is 1 or less. The density plays no part.",
        where,
        "Nothing is promised beyond the domain.",
        assumptions=_tube_assumptions(state),
    )


def _slopes_verdict(state: State, title: str) -> Explanation:
    return Explanation(
        title,
        r"\text{steps: } \mathrm{MSE} \propto P^{-2}"
        + "\n"
        + r"\text{ReLUs: } \mathrm{MSE} \propto P^{-4}",
        derivation=(
            "On a piece of width $h$, a level misses by about $h$ and a line by about $h^2$.",
            "The MSE squares that, and with $P$ pieces $h$ falls as $1 / P$.",
            "The slopes are fitted on log axes from 32 to 100 units, and agree if both are within "
            "10 %.",
        ),
        assumptions=(_smooth(state, "relu"),),
    )


def _indicators_verdict(state: State, title: str) -> Explanation:
    assert state.sawtooth
    return _quotient(
        title,
        r"\frac{\text{MSE with indicators}}{\text{MSE of the network}}",
        errors(state.target, state.sawtooth).mse,
        state.errors.mse,
        "Both have the same knots, and the best weights for them.",
        "The indicators are said to fail if their MSE is more than 10 % larger.",
    )


def _training_verdict(state: State, title: str) -> Explanation:
    assert state.progress
    return _quotient(
        title,
        r"\frac{\text{median MSE of the runs}}{\text{MSE of the construction}}",
        float(np.median(state.progress.mse)),
        state.progress.rival_mse,
        "Both are measured on the same samples of $x$.",
        "Training has matched the construction once this is 1.1 or less.",
        f"It is said to have failed only after {TRAINING_END:,} steps.",
        assumptions=(
            Assumption(
                "The activation has a slope, so that a gradient reaches $A$ and $B$.",
                state.settings.activation != "step",
            ),
        ),
    )


_VERDICTS = {
    "indicators": _indicators_verdict,
    "tube": _tube_verdict,
    "training": _training_verdict,
    "slopes": _slopes_verdict,
    "reduction": _reduction_verdict,
    "neuron": _neuron_verdict,
    "score": _score_verdict,
    "sharpness": _sharpness_verdict,
    "theory": _theory_verdict,
}
