"""A made-up gold district, 40 km by 30 km, whose samples have five predictors each.

Gold follows arsenic, the nearness of a fault and, less strongly, magnetism. Zinc and elevation
have nothing to do with it. The ground is always the same, and the seed chooses the samples.
"""

from functools import lru_cache

import numpy as np

from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.problems.survey import Survey
from sgdviz.topics.minerals.assays import Assays

DISTRICT = "district"
PREDICTORS = ("arsenic", "fault", "magnetism", "zinc", "elevation")
_RICH_ABOVE = 20.0  # ppb of gold
_WAVES = 24


def _patchy_field(places: Array, name: str, wavelength: float) -> Array:
    """A sum of waves in random directions, with mean 0 and variance 1."""
    direction, phase = generator(0, name).uniform(0, 2 * np.pi, (2, _WAVES, 1))
    along = np.cos(direction) * places[0] + np.sin(direction) * places[1]
    return np.sqrt(2 / _WAVES) * np.cos(2 * np.pi * along / wavelength + phase).sum(axis=0)


@lru_cache(maxsize=4)
def district(seed: int, samples: int) -> tuple[Survey, Assays]:
    rng = generator(seed, "survey")
    places = rng.random((2, samples)) * [[40.0], [30.0]]

    def measured(name: str, wavelength: float) -> Array:
        return _patchy_field(places, name, wavelength) + 0.2 * rng.standard_normal(samples)

    arsenic = measured("arsenic", 11)
    magnetism = measured("magnetism", 14)
    fault = 1.5 * np.abs(_patchy_field(places, "fault", 18))
    richness = arsenic - 0.9 * fault + 0.4 * magnetism + 0.45 * rng.standard_normal(samples)
    gold = _RICH_ABOVE * np.exp(richness + 0.1)
    values = {
        "arsenic": 12 * np.exp(arsenic),
        "fault": fault,
        "magnetism": 150 * magnetism,
        "zinc": 70 * np.exp(0.5 * measured("zinc", 9)),
        "elevation": 600 + 90 * _patchy_field(places, "elevation", 25),
    }
    names = {"x": "km east", "y": "km north", "value": "gold"}
    rich = gold > _RICH_ABOVE
    survey = Survey(places[0], places[1], names, {}, (), gold, rich, _RICH_ABOVE, True, False)
    identifiers = tuple(f"S{number}" for number in range(1, samples + 1))
    return survey, Assays((*PREDICTORS, "gold"), PREDICTORS, values, "sample", identifiers)
