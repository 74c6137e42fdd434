"""A claim: a statement about a run that `sgdviz check` can measure."""

from dataclasses import dataclass, field, fields
from typing import Any

from sgdviz.engine.scene import Scene, lower_keys, toml_lines
from sgdviz.errors import InputError
from sgdviz.lessons.entries import read_list, read_optional_step, read_text


@dataclass(frozen=True)
class Claim:
    """`value` is a formula in the summary's names, and must meet every bound that is given."""

    says: str
    value: str
    low: str | float | None = None
    high: str | float | None = None
    equals: str | None = None  # for a result in words
    steps: int | None = None  # by default where its stage rests, or else the topic's natural end
    set: dict[str, Any] = field(default_factory=dict)  # initial values to replace first


def read_claim(table: Any, scene: Scene, bounded: bool = True) -> Claim:
    table = lower_keys(table, [f.name for f in fields(Claim)], "A claim")
    has_bound = any(name in table for name in ("low", "high", "equals"))
    if "value" not in table or (bounded and not has_bound):
        raise InputError("A claim needs a value, and one of low, high or equals.")
    for name in ("low", "high"):
        if name in table and type(table[name]) not in (str, int, float):
            raise InputError("A claim's low and high must be numbers, or formulas in quotes.")
    replaced = lower_keys(table.get("set", {}), what="set")
    scene.with_settings(replaced)
    return Claim(
        says=read_text(table, "says", read_text(table, "value")),
        value=read_text(table, "value"),
        low=table.get("low"),
        high=table.get("high"),
        equals=read_text(table, "equals") if "equals" in table else None,
        steps=read_optional_step(table, "steps"),
        set=replaced,
    )


def read_claims(table: dict[str, Any], name: str, scene: Scene) -> tuple[Claim, ...]:
    return tuple(read_claim(claim, scene) for claim in read_list(table, name))


def dotted_lines(name: str, values: dict[str, Any]) -> list[str]:
    """A small table as `name.key = value` lines."""
    return [f"{name}.{line}" for line in toml_lines(values)]


def claim_lines(claim: Claim, heading: str) -> list[str]:
    own = toml_lines({**vars(claim), "set": None})
    return ["", heading, *own, *dotted_lines("set", claim.set)]
