"""The readouts and the verdict for each question that the settings can ask."""

import numpy as np

from sgdviz.engine.report import CLOSE, Readout, Verdict, number, percent
from sgdviz.maths.fitting import errors
from sgdviz.maths.singularities import GRID
from sgdviz.maths.targets import Points
from sgdviz.topics.approx.settings import MOST_UNITS
from sgdviz.topics.approx.state import State
from sgdviz.topics.approx.widths import Need, slopes

TRAINING_END = 5000
MANY = 50  # with fewer units, a gap is no evidence against a many-unit theory
NEARLY_ALL = 0.99  # of the target's variance: a neuron that explains this much fits it
UNSEEN = f"Detail narrower than 1/{GRID:,} of the domain can be missed."

Answer = tuple[tuple[Readout, ...], Verdict]


def mse_in_words(state: State, mse: float | None) -> str:
    return number(0 if mse is not None and mse <= state.target.negligible else mse)


def mse_ratio(state: State, mse: float, other: float) -> float:
    """Errors that are only rounding count as equal."""
    least = state.target.negligible + 1e-300
    return max(mse, least) / max(other, least)


def _gap(ratio: float) -> str:
    if ratio >= 2:
        return f"{number(ratio, 2)} times"
    share = abs(ratio - 1)
    return f"{percent(share, int(share < CLOSE))} {'above' if ratio > 1 else 'below'}"


def _limit(state: State) -> str:
    """What a claim about every x rests on. Points and sketches hide nothing between samples."""
    return UNSEEN if state.settings.data == "formula" else ""


def about_theory(state: State) -> Answer:
    s = state.settings
    mse = state.errors.mse
    power, factor, derivative = ("⁴", 16, "w″") if s.activation == "relu" else ("²", 4, "w′")
    help = f"The MSE that a smooth target tends to as the units L grow. It falls as 1/L{power}."
    readouts = (Readout("Many-unit theory", number(state.law), "theory", help, name="theory"),)
    if mse <= state.target.negligible:
        return (), Verdict(
            "yes", "An exact fit", f"Only rounding error is left. {_limit(state)}".strip()
        )
    if s.data != "formula" and state.law is None:
        return _explained(state)
    if state.law is None:
        return readouts, _no_theory(state, derivative)
    ratio = mse / state.law
    text = f"{_gap(ratio)} many-unit theory"
    if abs(ratio - 1) <= CLOSE:
        detail = (
            f"With many units the MSE falls as 1/L{power}: twice the units divide it by {factor}."
        )
        return readouts, Verdict("yes", text, detail)
    if s.units < MANY:
        detail = "The theory is a limit for many units. Add more, and watch the gap."
        return readouts, Verdict("caution", text, detail)
    detail = "The theory is a limit for many units, and is still far off for this target."
    return readouts, Verdict("no", text, detail)


def _no_theory(state: State, derivative: str) -> Verdict:
    t = state.target
    if t.rounding > 1e-6 * np.sqrt(t.variance) and not len(t.features.corners):
        detail = (
            f"It needs {derivative}, which rounding hides beside a constant as large as "
            f"{number(t.mean)}."
        )
        return Verdict("caution", "No theory at this size", detail)
    detail = f"It needs {derivative} to be finite, and w has a jump, a corner or too fine a detail."
    return Verdict("caution", "Too rough for the theory", detail)


def _explained(state: State) -> Answer:
    t = state.target
    mse = state.errors.mse
    left = mse / t.variance if mse <= t.variance * (1 + 1e-9) else np.nan
    share = percent(abs(1 - left), 1 if left > 1e-3 else 3)
    explained = Readout(
        "Variance explained", share, help="1 − MSE / the variance of w.", name="explained"
    )
    detail = "The many-unit theory needs a smoother target."
    if isinstance(t, Points):
        detail = "The errors are measured on the points that were fitted, so noise is fitted too."
    return (explained,), Verdict("waiting", f"{share} of variance explained", detail)


def about_sharpness(state: State) -> Answer:
    assert state.staircase
    limit = errors(state.target, state.staircase).mse
    help = "The MSE of steps with the same knots and levels, which the sigmoids tend to."
    readouts = (
        Readout("MSE as A → ∞", mse_in_words(state, limit), "theory", help, name="steps_mse"),
    )
    ratio = mse_ratio(state, state.errors.mse, limit)
    text = f"MSE {_gap(ratio)} its steps"
    # Blurred sigmoids can have their steps' MSE by chance, so the curves must be close too.
    q = state.target.quadrature(state.network.knots)
    apart = q.mass @ (state.network(q.x) - state.staircase(q.x)) ** 2
    if abs(ratio - 1) <= CLOSE and apart <= CLOSE * limit + state.target.negligible:
        return readouts, Verdict("yes", text, "Sigmoids this sharp are as good as steps.")
    effect = "which helps here" if ratio < 1 else "and blur the target"
    detail = (
        f"The sigmoids round the stairs off, {effect}. Raise the sharpness to get the steps back."
    )
    return readouts, Verdict("caution", "Not yet steps", detail)


def score(state: State) -> float | None:
    """The optimum's MSE as a share of this network's."""
    best = state.optimum_mse
    return None if best is None else mse_ratio(state, best, state.errors.mse)


def about_score(state: State) -> Answer:
    share = score(state) or 0.0
    activation = state.settings.activation
    in_words = percent(share, 0) if share < 2 else f"{number(share, 2)}×"
    name, knots, why_beaten = {
        "step": ("Optimal", "With optimal knots.", "Its search tries only a grid of places."),
        "relu": ("Optimised", "With optimised knots.", "Its search finds a local optimum."),
        "sigmoid": (
            "Constructed",
            "With the knots and levels that are optimal for steps.",
            "Its knots were placed for steps.",
        ),
    }[activation]
    readouts = (
        Readout(
            f"{name} MSE",
            mse_in_words(state, state.optimum_mse),
            "theory",
            knots,
            name="optimal_mse",
        ),
        Readout("Your score", in_words, help=f"The {name.lower()} MSE over yours.", name="score"),
    )
    rival = "the optimum" if activation == "step" else "the construction"
    if share > 1.005:
        return readouts, Verdict("yes", "You beat the construction", why_beaten)
    if share >= 0.995:
        return readouts, Verdict("yes", f"You found {rival}")
    if share >= 1 - CLOSE:
        return readouts, Verdict("yes", f"Within 10 % of {rival}")
    where = "bends most" if activation == "relu" else "is steepest"
    detail = f"Knots do most good where w {where} and the density f is large."
    return readouts, Verdict("no", f"{_gap(1 / max(share, 1e-99))} {rival}", detail)


def about_neuron(state: State) -> Answer:
    """One hand-built unit, drawn as a network, is there to show how A and B place its knot."""
    A, B = float(state.whole.A[0]), float(state.whole.B[0])
    knot = number(B / A)
    help = "The x at which Ax − B = 0."
    readouts = (Readout("Knot B/A", knot, help=help, name="knot"),)
    fact = f"Ax − B is 0 at x = B/A = {number(B)} / {number(A)} = {knot}."
    most = (1 - NEARLY_ALL) * state.target.variance + state.target.negligible
    if state.errors.mse <= most:
        return readouts, Verdict("yes", "One neuron fits the target", fact)
    detail = f"{fact} Moving the knot changes B."
    return readouts, Verdict("waiting", f"The knot is at x = {knot}", detail)


def about_reduction(state: State) -> Answer:
    whole = state.whole
    turned = int((whole.A < 0).sum())
    readouts = about_score(state)[0] if state.optimum else ()
    size = np.abs(whole.C * (whole.A * state.target.width if whole.activation == "relu" else 1))
    if state.reduction_gap > 1e-6 * (abs(whole.C0) + size.sum()):
        detail = f"They are up to {number(state.reduction_gap)} apart."
        return readouts, Verdict("no", "The two tables differ", detail)
    detail = "Ĉᵢ = sign(Aᵢ) Cᵢ, and Ĉ₀ is C₀ plus every Cᵢ whose Aᵢ is negative."
    if whole.activation == "relu":
        detail = "At its knot, each ReLU changes the slope by AᵢCᵢ."
    elif turned:
        detail = f"{turned} of {len(whole.A)} units turned round. {detail}"
    return readouts, Verdict("yes", "Two tables, one function", detail)


def _count(need: Need | None) -> str:
    if need is None:
        return "…"
    if need.impossible:
        return "none can"
    return str(need.units) if need.units else f"over {MOST_UNITS}"


def about_tube(state: State) -> Answer:
    s = state.settings
    need = state.need
    knots = "even" if s.method == "even" else "optimal"
    help = f"The fewest units found that stay inside the tube, with {knots} knots."
    readouts = (Readout("Units needed", _count(need), "theory", help, name="units_needed"),)
    if need is None:
        return readouts, Verdict("waiting", "Counting the units…")
    if need.impossible:
        return readouts, Verdict("no", "No width is enough", need.reason)
    units = "1 unit" if need.units == 1 else f"{need.units} units"
    detail = (
        need.reason or f"With {knots} knots it takes {units} to stay within ε = {s.tolerance:g}."
    )
    if state.errors.worst > s.tolerance:
        return readouts, Verdict("no", "Leaves the tube", detail)
    detail = f"{detail} {_limit(state)}".strip()
    if s.zoom_out and (state.worst_outside or 0) > s.tolerance:
        return readouts, Verdict("yes", "Within ε on the domain only", detail)
    return readouts, Verdict("yes", "Inside the tube", detail)


def about_slopes(state: State) -> Answer:
    table = state.sweep
    method = "even" if state.settings.method == "even" else "optimal"
    done = table is not None and not np.isnan(table[f"relu_{method}"][-1])
    found = slopes(state.target, table) if table is not None and done else {}
    help = f"Of log MSE against log pieces, from 32 to 100 units, with {method} knots."
    measured = {kind: found.get(f"{kind}_{method}") for kind in ("step", "relu")}
    readouts = (
        Readout("Slope for steps", number(measured["step"]), "measured", help, name="step_slope"),
        Readout("Slope for ReLUs", number(measured["relu"]), "second", help, name="relu_slope"),
    )
    if table is None or not done:
        return readouts, Verdict("waiting", "Building wider networks…")
    if isinstance(state.target, Points):
        detail = "Slopes of −2 and −4 are for a smooth curve. Enough units pass through any points."
        return readouts, Verdict("caution", "No theory for points", detail)
    if None in measured.values():
        which = "ReLUs" if measured["relu"] is None else "steps"
        detail = f"With enough {which}, only rounding error is left."
        return readouts, Verdict("caution", "An exact fit has no slope", detail)
    if all(abs((measured[k] or 0) / law - 1) <= CLOSE for k, law in (("step", -2), ("relu", -4))):
        detail = "Twice the pieces divide the MSE by 4 for steps, and by 16 for ReLUs."
        return readouts, Verdict("yes", "The slopes are −2 and −4", detail)
    smooth = not np.isnan(table[f"relu_{method}_theory"]).any()
    why = "100 units are too few to reach them here" if smooth else "this target is not smooth"
    return readouts, Verdict(
        "no", "The slopes are not −2 and −4", f"Those are limits for a smooth w, and {why}."
    )


def about_indicators(state: State) -> Answer:
    assert state.sawtooth
    mse = errors(state.target, state.sawtooth).mse
    limit = state.sawtooth_limit
    help = "¼ ∫ w² f, where the indicators' MSE goes as the units grow. Points have no such limit."
    readouts = (
        Readout(
            "Indicators' MSE",
            mse_in_words(state, mse),
            "third",
            "The MSE of its best slopes bⱼ.",
            name="indicators_mse",
        ),
        Readout("Many-unit theory", number(limit), "theory", help, name="indicators_theory"),
    )
    if mse_ratio(state, mse, state.errors.mse) <= 1 + CLOSE:
        detail = "Here the network's own MSE is no more than 10 % smaller."
        return readouts, Verdict("caution", "Indicators do no harm here", detail)
    detail = "They pull the output back to 0 at every knot"
    if limit is not None:
        detail += ". More units cannot mend that: the MSE tends to ¼ ∫ w² f"
    return readouts, Verdict("no", "With indicators it fails", f"{detail}.")


def matching_runs(state: State) -> int:
    """How many trained runs are about as good as the construction, or better."""
    assert state.progress
    best = state.progress.rival_mse
    return sum(mse_ratio(state, mse, best) <= 1 + CLOSE for mse in state.progress.mse)


def about_training(state: State) -> Answer:
    assert state.progress
    s = state.settings
    median = float(np.median(state.progress.mse))
    ratio = mse_ratio(state, median, state.progress.rival_mse)
    readouts = (
        Readout(
            "Constructed MSE",
            mse_in_words(state, state.optimum_mse),
            "theory",
            "With optimal knots.",
            name="optimal_mse",
        ),
        Readout(
            "Median MSE",
            mse_in_words(state, median),
            help="Over all the trained runs.",
            name="median_mse",
        ),
    )
    if s.activation == "step":
        detail = "A step is flat, so A and B get no gradient: heights learn, but knots never move."
        return readouts, Verdict("no", "Steps cannot be trained", detail)
    count = (
        f"{matching_runs(state)} of {s.runs} runs are within 10 % of the construction, or better."
    )
    # Runs that start from the construction have nothing to find, and can only keep it.
    question, success, failure = (
        ("It exists. Will SGD find it?", "Training has found it", "Training has not found it")
        if s.start == "random"
        else ("Will SGD stay there?", "Training stays there", "Training drifts away from it")
    )
    if state.step and ratio <= 1 + CLOSE:
        text = "Training does better" if ratio < 1 - CLOSE else success
        return readouts, Verdict("yes", text, count)
    if state.step < TRAINING_END:
        return readouts, Verdict("waiting", question, count)
    detail = f"The median MSE is {_gap(ratio)} the construction's. {count}"
    return readouts, Verdict("no", failure, detail)
