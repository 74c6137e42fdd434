"""The race's check that floors are equal, between rules whose step sizes are solved exactly.

A wrong law is a step size that gives the second rule another floor than the first. Here a rejection
is "floors differ", or else a win for a rule whose exact curve reaches the finish line later.
"""

from dataclasses import replace

import numpy as np

from sgdviz.engine.report import Verdict
from sgdviz.errors import InputError
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.race.experiment import Race
from sgdviz.topics.race.report import TIE, UNFAIR, decide
from sgdviz.topics.race.settings import RaceSettings
from tests.benchmarks.calibration import Trial, log_uniform
from tests.benchmarks.calibration.lms import draw_problem

COUNT, LONGEST = 600, 2500


def draw_race(rng):
    """One that is refused, or that would take long, is drawn again."""
    while True:
        values = draw_problem(rng)
        lam, sd = np.array(values["eigenvalues"]), log_uniform(rng, 0.02, 30)
        values |= {
            "rules": rng.permutation(["lms", "nlms", "momentum"])[:2].tolist(),
            "noise_std": sd,
            "start": sd * rng.normal(size=len(lam)) / np.sqrt(lam),
            "target_excess": sd**2 * log_uniform(rng, 0.01, 0.2),
            "runs": round(log_uniform(rng, 20, 600)),
        }
        try:
            race = Race(RaceSettings().changed(values))
        except InputError:
            continue
        if race.end() <= LONGEST:
            return values, race


def exact_finish(race, entrant):
    excess = entrant.forecast.excess(np.arange(race.step))
    return int(np.argmax(excess <= 2 * race.settings.target_excess))


def trials(rng):
    values, race = draw_race(rng)
    race.advance(race.end())
    first, second = race._standings()
    finish = {one.name: exact_finish(race, one) for one in race.entrants()}

    def verdict(factor):
        averages = second.averages * factor
        scaled = replace(second, averages=averages, floor=Estimate.of(averages))
        winner, said = decide(race.settings, [first, scaled], race.step)
        if winner == UNFAIR:
            return said
        if factor == 1 and winner != TIE and finish[winner] > min(finish.values()):
            return Verdict("no", said.text, f"The exact finishing steps are {finish}.")
        return replace(said, mood="yes")  # a tie is a verdict too

    errors = [one.floor.stderr / one.floor.mean for one in (first, second)]
    yield Trial("equal floors, and the winner", True, values, values["runs"], max(errors), verdict)
