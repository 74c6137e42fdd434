"""What the tab says of a network that is written down."""

from typing import NotRequired, TypedDict

from sgdviz.engine.report import Readout, Report, Verdict, number

TENT = r"T(x) = 2\,\mathrm{relu}(x) - 4\,\mathrm{relu}(x - 0.5)"
EQUATIONS = {
    "fold": TENT + "\n" + r"T_k(x) = T(T_{k-1}(x))",
    "square": r"x^2 \approx x - \sum_{s=1}^{m} \frac{T_s(x)}{4^s}",
}


class Facts(TypedDict):
    """Of a construction and its one-layer rival, under their names in the summary."""

    layers: int
    parameters: int
    pieces: int
    pieces_theory: int
    shallow_units: int
    shallow_parameters: int
    shallow_pieces: int
    shallow_pieces_most: int
    shallow_parameters_needed: int
    max_error: NotRequired[float]
    max_error_theory: NotRequired[float]
    shallow_max_error: NotRequired[float]


def report(mode: str, facts: Facts) -> Report:
    readouts, verdict = _about_folds(facts) if mode == "fold" else _about_square(facts)
    if not facts["layers"]:
        detail = "The output is x. Press Play to add them."
        verdict = Verdict("waiting", "No hidden layer yet", detail)
    about = "Every weight and bias of the full layers, zeros included."
    size = Readout("Parameters", f"{facts['parameters']:,}", "ink", about, name="parameters")
    return Report(EQUATIONS[mode], (*readouts, size), verdict)


def _about_folds(facts: Facts) -> tuple[list[Readout], Verdict]:
    readouts = [
        Readout(
            "Pieces counted",
            f"{facts['pieces']:,}",
            help="Found from the network's weights.",
            name="pieces",
        ),
        Readout(
            "Exact theory",
            f"{facts['pieces_theory']:,}",
            "theory",
            "2ᵏ, for k layers.",
            name="pieces_theory",
        ),
        Readout(
            "One layer, at most",
            f"{facts['shallow_pieces_most']:,}",
            "theory",
            "With the same parameters, one hidden layer has L units and at most L + 1 pieces. The "
            "one drawn has L, as it spends a unit on its first slope.",
            name="shallow_pieces_most",
        ),
    ]
    if facts["pieces"] != facts["pieces_theory"]:
        return readouts, Verdict("no", "The count is not 2ᵏ")
    detail = (
        f"One hidden layer needs at least {facts['shallow_parameters_needed']:,} parameters for "
        f"{facts['pieces']:,} pieces. Folding takes {facts['parameters']}."
    )
    return readouts, Verdict("yes", "Exactly 2ᵏ pieces", detail)


def _about_square(facts: Facts) -> tuple[list[Readout], Verdict]:
    error = facts["max_error"]
    law = facts["max_error_theory"]
    rival = facts["shallow_max_error"]
    readouts = [
        Readout(
            "Largest error",
            number(error),
            help="Found from the network's weights.",
            name="max_error",
        ),
        Readout(
            "Exact theory",
            number(law),
            "theory",
            "2 to the power −2m − 2, for m layers.",
            name="max_error_theory",
        ),
        Readout(
            "One layer's error",
            number(rival),
            "second",
            "One hidden layer with the same parameters, joining evenly spaced points of x².",
            name="shallow_max_error",
        ),
    ]
    if abs(error - law) > 1e-9 * law:
        return readouts, Verdict("no", "Disagrees with exact theory")
    side = "larger" if rival > error else "smaller"
    times = number(max(rival / error, error / rival), 2)
    detail = f"With the same parameters, one hidden layer's error is {times} times {side}."
    return readouts, Verdict("yes", "Each layer quarters the error", detail)
