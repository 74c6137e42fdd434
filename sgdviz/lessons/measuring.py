"""Holding claims against the results of their runs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sgdviz.data.formula import parse
from sgdviz.engine.jobs import Job
from sgdviz.engine.report import number
from sgdviz.engine.result import Result
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.lessons.claims import Claim
from sgdviz.lessons.plans import run_alone
from sgdviz.lessons.replay import replay

Outcome = tuple[bool, float | str | None, str]  # whether it holds, the value, and that in words

_NUMBER = re.compile(r"(?P<digits>-?\d+(\.\d+)?)(×10(?P<power>[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?")


def named_values(result: Result) -> dict[str, Any]:
    """What a claim may mention. Nested names are joined by _, and lists count from 1."""
    names: dict[str, Any] = {}

    def add(name: str, value: Any) -> None:
        if isinstance(value, Mapping):
            for key, item in value.items():
                add(f"{name}_{key}", item)
        elif isinstance(value, list):
            for position, item in enumerate(value, start=1):
                add(f"{name}_{position}", item)
        else:
            names[name.lower()] = value

    known = {"steps": result.step, "status": result.status, **result.settings, **result.summary}
    for name, value in known.items():
        add(name, value)
    return names


def number_shown(text: str) -> float | None:
    """The first number in a readout's text."""
    found = _NUMBER.search(text.replace("−", "-").replace(",", ""))
    if found is None:
        return None
    power = (found["power"] or "⁰").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    return float(f"{found['digits']}e{power}")


def evaluate(formula: str | float, names: dict[str, Any]) -> float:
    if not isinstance(formula, str):
        return formula
    parsed = parse(formula, tuple(name for name in names if not isinstance(names[name], str)))
    for name in parsed.used:
        if names[name] is None:
            raise InputError(f"{name} has no value at step {names['steps']:,}.")
    return float(parsed(*(names[name] or 0 for name in parsed.variables)))


def _compare(claim: Claim, names: dict[str, Any]) -> Outcome:
    if claim.equals is not None:
        found = names.get(claim.value.lower())
        holds = str(found).lower() == claim.equals.lower()
        return holds, found, f"{claim.value} is {found}; wanted {claim.equals}"
    value = evaluate(claim.value, names)
    holds = True
    wanted = []
    if claim.low is not None:
        low = evaluate(claim.low, names)
        holds = holds and value >= low
        wanted.append(f"at least {number(low, 4)}")
    if claim.high is not None:
        high = evaluate(claim.high, names)
        holds = holds and value <= high
        wanted.append(f"at most {number(high, 4)}")
    return holds, value, f"{claim.value} = {number(value, 4)}; wanted {' and '.join(wanted)}"


class Measurer:
    """Claims about the same run share it. `seed` replaces every scene's own."""

    def __init__(self, seed: int | None = None) -> None:
        self._seed = seed
        self._known: list[tuple[Scene, bool, dict[str, Any]]] = []

    def scene_for(self, claim: Claim, scene: Scene) -> Scene:
        values = dict(claim.set)
        if self._seed is not None and "seed" in scene.settings.specs():
            values["seed"] = self._seed
        scene = run_alone(scene).with_settings(values)
        return scene if claim.steps is None else replace(scene, step=claim.steps)

    def names(self, scene: Scene, to_the_end: bool) -> Job[dict[str, Any]]:
        to_the_end = to_the_end and scene.step is None
        for known, went_to_the_end, names in self._known:
            if (known, went_to_the_end) == (scene, to_the_end):
                return names
        run = yield from replay(scene, to_the_end)
        names = named_values(Result.of(run))
        with np.errstate(all="ignore"):
            for readout in run.experiment.report().readouts:
                names[f"shown_{readout.name}"] = number_shown(readout.text)
        self._known.append((scene, to_the_end, names))
        return names

    def on_page(self, claim: Claim, scene: Scene) -> Job[Outcome]:
        """At the claim's own step, or else at the natural end."""
        try:
            names = yield from self.names(self.scene_for(claim, replace(scene, step=None)), True)
            return _compare(claim, names)
        except InputError as error:
            return False, None, str(error)

    def on_stage(self, claim: Claim, rest: Scene, pins: Sequence[Scene]) -> Job[Outcome]:
        """Where the stage rests. The results of its pins are named `pin1_…`, `pin2_…`."""
        try:
            names = dict((yield from self.names(self.scene_for(claim, rest), False)))
            formulas = f"{claim.value} {claim.low} {claim.high}".lower()
            for position, pin in enumerate(pins, start=1):
                if f"pin{position}_" in formulas:
                    pinned = yield from self.names(self.scene_for(Claim("", ""), pin), False)
                    names |= {f"pin{position}_{name}": value for name, value in pinned.items()}
            return _compare(claim, names)
        except InputError as error:
            return False, None, str(error)
