"""The race's equation card and readouts."""

from collections.abc import Sequence

import numpy as np

from sgdviz.engine.report import NOTHING, Readout, number, percent
from sgdviz.topics.race.entrants import Entrant
from sgdviz.topics.race.judging import Standing, leaders, mismatch, stderr
from sgdviz.topics.race.settings import MOST_RULES, RaceSettings


def equation(s: RaceSettings) -> str:
    lines = [r"\theta \leftarrow \theta + \eta_k\,\psi_k(e)\,z"]
    if "nlms" in s.rules:
        lines.append(r"\text{NLMS: } \psi = e/(0.1 + z^{\top} z)")
    if "momentum" in s.rules:
        lines.append(r"\text{momentum adds } 0.9\,\Delta\theta")
    equal = r"\text{floor}_1 = \text{floor}_2" if s.match == "floor" else r"\eta_1 = \eta_2"
    return "\n".join([*lines, equal + r" = \cdots" * (len(s.rules) > 2)])


def readouts(standings: Sequence[Standing]) -> tuple[Readout, ...]:
    first, second = leaders(standings)[:2]
    lead, error = second.times[0] - first.times[0], stderr(second.times - first.times)
    gap = mismatch(standings)
    comparisons = [
        Readout(
            "Floors differ by",
            f"{number(1 + gap, 2)} times" if gap and gap > 1 else percent(gap, 0),
            "ink",
            "How far the highest measured floor is above the lowest. Up to 10 % is fair.",
        ),
        Readout(
            "Lead, in steps",
            NOTHING
            if np.isnan(lead)
            else f"{lead:,.0f}" + ("" if error is None else f" ± {error:,.0f}"),
            "ink",
            "The first rule's lead over the second, ± its standard error.",
        ),
    ]
    what = "speed near θ*" if len(standings) < MOST_RULES else "near θ*"  # for want of room
    if first.entrant.solved_by == "given":
        what = what.replace("near θ*", "if fair")
    speeds = [
        Readout(
            f"{one.label} {what}",
            NOTHING if one.speed is None else f"{number(one.speed, 2)}× LMS",
            "theory",
            "Its predicted speed close to θ*, at equal and small floors. For a plain ψ "
            "rule this is σ² E[ψ′(w)]² / E[ψ(w)²].",
        )
        for one in (standing.entrant for standing in standings)
        if one.name != "lms"
    ]
    return (*comparisons, *speeds)[:5]


def why_diverged(entrant: Entrant) -> str:
    text = f"The runs of {entrant.label} blew up at η = {number(entrant.step_size)}"
    if entrant.limit is None:
        return f"{text}. A ψ that falls, or grows faster than e does, can fail at any step size."
    return f"{text}. Its mean-square limit is {number(entrant.limit)}."
