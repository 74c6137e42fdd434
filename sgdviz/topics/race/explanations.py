"""The cards that say where the race's predicted speeds and its verdict come from."""

from collections.abc import Sequence
from dataclasses import replace

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import percent
from sgdviz.maths.gains import gains
from sgdviz.maths.rules import LMS
from sgdviz.maths.statistics import FEWEST_RUNS
from sgdviz.maths.tuning import rate_for_floor
from sgdviz.topics.race.report import (
    ERRORS,
    MATCH,
    Standing,
    decide,
    leaders,
    mismatch,
    speed_name,
    stderr,
    timed_against_lms,
)
from sgdviz.topics.race.settings import RaceSettings
from sgdviz.topics.race.theory import Entrant, centred_rule


def explanations(
    s: RaceSettings, standings: Sequence[Standing], step: int
) -> dict[str, Explanation]:
    cards = {speed_name(one): _speed(s, one) for one in timed_against_lms(standings)}
    return cards | {VERDICT: _verdict(s, standings, step)}


def _speed(s: RaceSettings, entrant: Entrant) -> Explanation:
    numbers = ""
    if entrant.rule.linear:
        formula = r"\frac{\text{rate} / \text{floor}}{\text{the same for LMS}}"
        own, lms = rate_for_floor(s.model(), entrant.rule), rate_for_floor(s.model(), LMS)
        if own and lms:
            numbers = rf"\frac{{{latex_number(own)}}}{{{latex_number(lms)}}}"
        derivation = [
            "The rate is the share of its error that the slowest weight loses in one step.",
            r"For small steps the rate and the floor are both in proportion to $\eta$, so their "
            "ratio belongs to the rule alone.",
        ]
        if entrant.name == "momentum":
            derivation.append(r"A heavy ball multiplies both by $1/(1-\beta)$, and gains nothing.")
    else:
        formula = r"\frac{\sigma^2\,E[\psi^\prime(w)]^2}{E[\psi(w)^2]}"
        if entrant.speed is not None:
            a, c = gains(centred_rule(entrant.rule, entrant.bias).psi, s.noise, s.noise_std)
            above = rf"{latex_number(s.noise_std)}^2 \times {latex_number(a)}^2"
            numbers = rf"\frac{{{above}}}{{{latex_number(c)}}}"
        derivation = [
            r"Near $\theta_*$ the error shrinks at a rate in proportion to "
            r"$\eta\,E[\psi^\prime(w)]$.",
            r"The floor is in proportion to $\eta\,E[\psi(w)^2] / E[\psi^\prime(w)]$.",
            r"Fixing the floor fixes $\eta$, and leaves a rate in proportion to "
            r"$E[\psi^\prime]^2 / E[\psi^2]$. For LMS that is $1/\sigma^2$.",
        ]
    start = float(s.model().lam @ s.first_error() ** 2)
    is_small = s.match == "floor" and s.target_excess <= s.noise_std**2 / 10
    assumptions = [Assumption("The floors are made equal, and are under a tenth of σ².", is_small)]
    if not entrant.rule.linear:
        is_near = start <= s.noise_std**2 / 4
        assumptions += [
            Assumption("The start is near θ*: its excess is under a quarter of σ².", is_near),
            Assumption(r"$E[\psi^\prime(w)] > 0$, and $E[\psi(w)^2]$ is finite.", bool(numbers)),
        ]
    return Explanation(
        f"{entrant.label}: its speed against LMS",
        formula,
        numbers,
        entrant.speed,
        tuple(derivation),
        tuple(assumptions),
    )


def _verdict(s: RaceSettings, standings: Sequence[Standing], step: int) -> Explanation:
    verdict = decide(s, standings, step)[1]
    gap = mismatch(standings)
    card = Explanation(
        verdict.text,
        r"\frac{\text{second time} - \text{first time}}{\text{standard error}}",
        derivation=(
            "A rule finishes when its mean excess cost first reaches twice the target floor.",
            f"The first wins if its lead is over {ERRORS} standard errors, plus whatever a "
            "slightly higher floor would have bought it. The error comes from timing random "
            "halves of the runs.",
            verdict.detail,
        ),
        assumptions=(
            Assumption(
                f"The measured floors are within {percent(MATCH, 0)} of each other.",
                gap is not None and gap <= MATCH,
            ),
            Assumption(f"There are at least {FEWEST_RUNS} runs.", s.runs >= FEWEST_RUNS),
        ),
    )
    first, second = leaders(standings)[:2]
    error = stderr(second.times - first.times)
    if first.steps is None or second.steps is None or not error:
        return card
    numbers = rf"\frac{{{second.steps} - {first.steps}}}{{{latex_number(error)}}}"
    return replace(card, numbers=numbers, value=(second.steps - first.steps) / error)
