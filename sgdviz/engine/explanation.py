"""Where a prediction or a verdict comes from, as the "why" card shows it."""

from dataclasses import dataclass

VERDICT = "verdict"  # the name of the verdict's explanation; the others take their readout's name


@dataclass(frozen=True)
class Assumption:
    text: str  # a whole sentence, with any mathematics between dollar signs
    holds: bool  # for the present settings


@dataclass(frozen=True)
class Explanation:
    """`numbers` is the formula's right side with the present numbers put in, and gives `value`.

    It is plain arithmetic in LaTeX, so that a test can work it out: numbers from `latex_number`,
    + - \\times \\frac \\sqrt ^ and round brackets. A value that no short formula gives, such as an
    integral, has the last line of its arithmetic there, or nothing.
    """

    title: str
    formula: str  # LaTeX, with a newline between lines
    numbers: str = ""
    value: float | None = None
    derivation: tuple[str, ...] = ()  # up to five sentences, with mathematics between dollar signs
    assumptions: tuple[Assumption, ...] = ()
    is_part: bool = False  # the readout has several numbers, and `value` is only one of them


def latex_number(value: float, digits: int = 4) -> str:
    """A finite number in LaTeX, in brackets if it is negative or has a power of ten."""
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    if exponent:
        return rf"({mantissa} \times 10^{{{int(exponent)}}})"
    return f"({mantissa})" if value < 0 else mantissa
