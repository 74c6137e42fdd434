"""What the race says: who won, if it was fair and the lead is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.report import NOTHING, Readout, Verdict, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.problems.linear import NO_LIMIT_KNOWN
from sgdviz.topics.race.settings import MOST_RULES, RaceSettings
from sgdviz.topics.race.theory import Entrant

TIE, UNFAIR = "tie", "not fair yet"
MATCH = 0.10  # the highest floor may be this much above the lowest
SHARP = 0.04  # and each must be measured to this share of itself
ERRORS = 3  # the standard errors that a lead has to exceed
SHORTEST_AVERAGE = 100
_MANY_PAIRS = 0.5  # further standard errors, as the widest of up to six gaps is tested


@dataclass(frozen=True)
class Standing:
    """`times` holds the step at which all the runs' mean reached the line, and then the same for
    each of several random halves of the runs. The halves scatter about the whole by its standard
    error. Every rule has the same halves, so the error of a difference allows for shared samples.
    """

    entrant: Entrant
    floor: Estimate | None
    times: Array  # NaN until reached
    averages: Array | None = None  # each run's own floor

    @property
    def steps(self) -> int | None:
        return None if np.isnan(self.times[0]) else int(self.times[0])


def stderr(times: Array) -> float | None:
    gaps = times[1:] - times[0]
    return float(np.sqrt((gaps**2).mean())) if len(gaps) and np.isfinite(gaps).all() else None


def mismatch(standings: Sequence[Standing]) -> float | None:
    """How far the highest measured floor is above the lowest, as a share."""
    floors = [one.floor.mean for one in standings if one.floor and one.floor.mean > 0]
    return max(floors) / min(floors) - 1 if len(floors) == len(standings) else None


def leaders(standings: Sequence[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda one: np.inf if one.steps is None else one.steps)


def decide(s: RaceSettings, standings: Sequence[Standing], step: int) -> tuple[str, Verdict]:
    """The winner's name, `tie` or `not fair yet`, with the reason."""
    if objection := _objection(s, standings, step):
        return UNFAIR, objection
    first, second = leaders(standings)[:2]
    error = stderr(second.times - first.times)
    if first.steps is None or second.steps is None or error is None:
        detail = "The floors match, but two rules have yet to get clearly below the finish line."
        if second.floor and second.floor.mean > 2 * s.target_excess:
            detail = (
                "The floors match, but lie above the finish line. Raise the target, or lower η."
            )
        return UNFAIR, Verdict("waiting", "Not fair yet: no finishers", detail)
    if second.steps == 0:
        return TIE, Verdict("caution", "Tie", "The start is already past the finish line.")
    # A floor that is 1 % higher buys about 1 % of speed, so that much of a lead does not count.
    assert first.floor and second.floor
    bought = max(first.floor.mean / second.floor.mean - 1, 0) * first.steps
    lead, needed = second.steps - first.steps, ERRORS * max(error, 0.5) + bought
    names = first.entrant.label, second.entrant.label
    if lead <= needed:
        detail = (
            f"The floors match, but {names[0]} leads {names[1]} by only {lead:,} steps. It takes "
            f"over {needed:,.0f} to rule out chance."
        )
        if lead == 0:
            detail = "The floors match, and the two finish at the same step."
        return TIE, Verdict("caution", f"Tie: {names[0]} and {names[1]}", detail)
    detail = (
        f"The floors match, and it finishes {lead:,} ± {error:,.0f} steps ahead of {names[1]}: "
        f"{second.steps / first.steps:.2f} times as fast."
    )
    return first.entrant.name, Verdict("yes", f"{names[0]} wins", detail)


def _floors_differ(low: Standing, high: Standing) -> bool:
    """Whether their gap is more than chance. The rules share samples, so runs are paired."""
    if low.averages is None or high.averages is None:
        return False
    ratio = float(high.averages.mean() / low.averages.mean())
    paired = Estimate.of(high.averages / high.averages.mean() - low.averages / low.averages.mean())
    return np.log(ratio) > (paired.allowance() + _MANY_PAIRS) * (paired.stderr or 0)


def _objection(s: RaceSettings, standings: Sequence[Standing], step: int) -> Verdict | None:
    def unfair(why: str, detail: str) -> Verdict:
        return Verdict("caution", f"Not fair yet: {why}", detail)

    entrants = [one.entrant for one in standings]
    for entrant in entrants:
        if entrant.solved_by == "none":
            return unfair(
                f"{entrant.label} is biased",
                f"E[ψ(w)] ≠ 0, so small steps put its intercept at {number(entrant.bias)}. That "
                f"alone costs {number(entrant.bias**2)}, too much for this target.",
            )
        if entrant.wild:
            detail = f"{entrant.label} grows too fast for this noise: E[ψ(w)²] is infinite."
            return unfair("no floor", detail)
        if entrant.settled is None:
            if entrant.floor:
                return unfair(
                    "too slow", f"{entrant.label} is not predicted to settle in 10⁹ steps."
                )
            return unfair("no floor", f"{entrant.label} is not predicted to settle at this η.")
        if not entrant.bars_hold:
            detail = (
                f"{entrant.label}'s step is so large that rare bursts spoil its standard error."
            )
            return unfair("error bars fail", detail)
    if s.runs < FEWEST_RUNS:
        return unfair("too few runs", f"Error bars need {FEWEST_RUNS} runs or more.")
    begins = max(entrant.settled or 0 for entrant in entrants)
    gap = mismatch(standings)
    if gap is None or step < begins + SHORTEST_AVERAGE:
        text = "Press Play" if step == 0 else "Not fair yet: floors unmeasured"
        return Verdict(
            "waiting", text, f"The last rule to settle is measured from step {begins:,}."
        )
    floors = [one.floor for one in standings if one.floor]
    blur = max((floor.stderr or 0) / floor.mean for floor in floors)
    lowest, *_, highest = (standings[i] for i in np.argsort([floor.mean for floor in floors]))
    if gap > MATCH + 2 * ERRORS * blur or (gap > MATCH and _floors_differ(lowest, highest)):
        low, high = lowest.entrant.label, highest.entrant.label
        detail = f"{high} settles {number(1 + gap, 2)} times as high as {low}."
        advice = " Give every rule the same floor." if s.match == "step" else ""
        return Verdict("no", "Not fair yet: floors differ", detail + advice)
    if gap > MATCH or blur > SHARP:
        detail = (
            f"The floors are {percent(gap, 0)} apart, each known to {percent(blur)}. A verdict "
            f"needs {percent(MATCH, 0)} and {percent(SHARP, 0)}: play on, or add runs."
        )
        return Verdict("waiting", "Not fair yet: floors unsure", detail)
    return None


def equation(s: RaceSettings) -> str:
    lines = [r"\theta \leftarrow \theta + \eta_k\,\psi_k(e)\,z"]
    if "nlms" in s.rules:
        lines.append(r"\text{NLMS: } \psi = e/(0.1 + z^{\top} z)")
    if "momentum" in s.rules:
        lines.append(r"\text{momentum adds } \beta\,\Delta\theta")
    equal = r"\text{floor}_1 = \text{floor}_2" if s.match == "floor" else r"\eta_1 = \eta_2"
    if len(s.rules) > 2:
        equal += r" = \cdots"
    return "\n".join([*lines, equal])


def timed_against_lms(standings: Sequence[Standing]) -> list[Entrant]:
    """The rules whose predicted speed is read out. There is room for three."""
    return [one.entrant for one in standings if one.entrant.name != "lms"][:3]


def speed_name(entrant: Entrant) -> str:
    return f"speed_{entrant.name}"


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
            name="mismatch",
        ),
        Readout(
            "Lead, in steps",
            NOTHING
            if np.isnan(lead)
            else f"{lead:,.0f}" + ("" if error is None else f" ± {error:,.0f}"),
            "ink",
            "The first rule's lead over the second, ± its standard error.",
            name="lead",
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
            name=speed_name(one),
        )
        for one in timed_against_lms(standings)
    ]
    return (*comparisons, *speeds)


def why_diverged(entrant: Entrant) -> str:
    text = f"The runs of {entrant.label} blew up at η = {number(entrant.step_size)}"
    if entrant.limit is None:
        return f"{text}. {NO_LIMIT_KNOWN}"
    return f"{text}. Its mean-square limit is {number(entrant.limit)}."
