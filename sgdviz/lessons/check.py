"""Measuring a lesson's claims."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sgdviz import catalog
from sgdviz.data.formula import parse
from sgdviz.engine.report import number
from sgdviz.engine.result import Result
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Claim, Lesson


@dataclass(frozen=True)
class Finding:
    lesson: str
    page: int
    claim: str
    holds: bool
    measured: float | str | None
    detail: str


def named_values(result: Result) -> dict[str, Any]:
    """What a claim may mention. Nested names are joined by _, and lists count from 1."""
    names: dict[str, Any] = {}

    def add(name: str, value: Any) -> None:
        if isinstance(value, Mapping | list):
            for key, item in value.items() if isinstance(value, Mapping) else enumerate(value, 1):
                add(f"{name}_{key}", item)
        else:
            names[name.lower()] = value

    known = {"steps": result.step, "status": result.status, **result.settings, **result.summary}
    for name, value in known.items():
        add(name, value)
    return names


def _evaluate(formula: str | float, names: dict[str, Any]) -> float:
    if not isinstance(formula, str):
        return formula
    parsed = parse(formula, tuple(name for name in names if not isinstance(names[name], str)))
    for name in parsed.used:
        if names[name] is None:
            raise InputError(f"{name} has no value at step {names['steps']:,}.")
    return float(parsed(*(names[name] or 0 for name in parsed.variables)))


def _measure(claim: Claim, names: dict[str, Any]) -> tuple[bool, float | str | None, str]:
    if claim.equals is not None:
        found = names.get(claim.value.lower())
        holds = str(found).lower() == claim.equals.lower()
        return holds, found, f"{claim.value} is {found}; wanted {claim.equals}"
    value = _evaluate(claim.value, names)
    low, high = (None if b is None else _evaluate(b, names) for b in (claim.low, claim.high))
    wanted = [
        f"{w} {number(b, 4)}" for w, b in (("at least", low), ("at most", high)) if b is not None
    ]
    holds = (low is None or value >= low) and (high is None or value <= high)
    return holds, value, f"{claim.value} = {number(value, 4)}; wanted {' and '.join(wanted)}"


def check(lesson: Lesson, seed: int | None = None) -> Iterator[Finding]:
    """Run every claim. Claims about the same run share it."""
    results: list[tuple[Scene, dict[str, Any]]] = []
    for index, page in enumerate(lesson.pages, start=1):
        for claim in page.claims:
            reseed = (
                {"seed": seed} if seed is not None and "seed" in page.scene.settings.specs() else {}
            )
            try:
                scene = replace(page.scene.with_settings(claim.set | reseed), step=claim.steps)
                names = next((names for done, names in results if done == scene), None)
                if names is None:
                    run = catalog.start(scene, checkpoints=False)
                    run.run_to(claim.steps)
                    results.append((scene, names := named_values(Result.of(run))))
                outcome = _measure(claim, names)
            except InputError as error:
                outcome = (False, None, str(error))
            yield Finding(lesson.title, index, claim.says, *outcome)
