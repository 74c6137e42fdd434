"""Naming runs that are compared, by the settings in which they differ."""

import re
from collections.abc import Sequence
from typing import Any

from sgdviz.engine.settings import Settings, Spec
from sgdviz.ui.controls import typed

_MOST_SETTINGS, _LONGEST_VALUE = 2, 18


def run_names(runs: Sequence[Settings]) -> list[str]:
    """Such as "η = 0.05", with the same settings for every run. Empty if none differs."""
    parts: list[list[str]] = [[] for _ in runs]
    for name, spec in runs[0].specs().items():
        values = [getattr(run, name) for run in runs]
        if spec.effect == "display" or all(value == values[0] for value in values):
            continue
        if any(parts) and _differ_only_in_length(values):  # an earlier setting has caused that
            continue
        texts = [_written(spec, value) for value in values]
        if len(set(texts)) == 1:  # they differ in something that is too long to write
            ages = ["new" if value == values[-1] else "old" for value in values]
            texts = [f"{age} {_subject(spec.label)}" for age in ages]
        for run, value, text, own in zip(runs, values, texts, parts, strict=True):
            says_nothing = bool(own) and _is_empty(value)
            if spec.applies(run) and not says_nothing:
                own.append(text)
    return [_shortened(own) for own in parts]


def _differ_only_in_length(values: Sequence[Any]) -> bool:
    if not all(isinstance(value, tuple) and value for value in values):
        return False
    longest = max(values, key=len)
    return all(value == longest[: len(value)] for value in values)


def _shortened(parts: list[str]) -> str:
    more = ["…"] if len(parts) > _MOST_SETTINGS else []
    return ", ".join(parts[:_MOST_SETTINGS] + more)


def _is_empty(value: object) -> bool:
    return value is None or value in ((), "")


def _written(spec: Spec, value: object) -> str:
    for label, choice in spec.choices.items():
        if choice == value:
            speaks_for_itself = label[:1].isalpha() or re.search("[a-z]{4}", label)
            return label if speaks_for_itself else f"{_subject(spec.label)} = {label}"
    subject = _subject(spec.label)
    if isinstance(value, bool):
        return f"{subject} {'on' if value else 'off'}"
    if _is_empty(value):
        return f"no {subject}"
    if isinstance(value, tuple) and (spec.bulk or spec.control == "none"):
        is_short = len(value) <= 3 and not isinstance(value[0], tuple)
        if not is_short:
            return f"{subject}: {len(value)}"
    elif spec.bulk:
        return f"own {subject}"
    text = f"{value:.4g}" if isinstance(value, float) else typed(value)
    if len(text) > _LONGEST_VALUE:
        text = text[: _LONGEST_VALUE - 1] + "…"
    return f"{subject} = {text}"


def _subject(label: str) -> str:
    """The symbol that ends a label, as in "Step size η", or else the label."""
    last = label.split()[-1]
    is_symbol = len(last) == 1 or (len(last) <= 3 and not last.isascii() and last[0].isalpha())
    if is_symbol:
        return last
    return label[0].lower() + label[1:] if label[1:2].islower() else label
