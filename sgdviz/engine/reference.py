"""A topic's settings, described for people and for programs."""

import json
from typing import Any

from sgdviz.engine.result import plain
from sgdviz.engine.settings import Settings


def describe(model: type[Settings]) -> dict[str, dict[str, Any]]:
    return {
        name: plain(
            {
                "default": model.model_fields[name].default,
                "minimum": spec.low,
                "maximum": spec.high,
                "choices": model.options(name) or None,
                "effect": spec.effect,
                "label": spec.label,
                "help": spec.help,
            }
        )
        for name, spec in model.specs().items()
    }


def default_text(described: dict[str, Any]) -> str:
    return json.dumps(described["default"], ensure_ascii=False).replace("null", "not set")


def limits_text(described: dict[str, Any]) -> str:
    if described["choices"]:
        return ", ".join(map(str, described["choices"]))
    if described["minimum"] is None or described["maximum"] is None:
        return ""
    return f"{described['minimum']:,.7g} to {described['maximum']:,.7g}"
