"""Naming runs that are compared, by the settings in which they differ."""

from collections.abc import Sequence

from sgdviz.engine.settings import Settings, Spec
from sgdviz.ui.controls import typed

_MOST_SETTINGS, _LONGEST_VALUE = 2, 18


def run_names(runs: Sequence[Settings]) -> list[str]:
    """Such as "η = 0.05", with the same settings for every run. Empty if none differs."""
    differing = []
    for name, spec in runs[0].specs().items():
        values = [getattr(run, name) for run in runs]
        same = all(value == values[0] for value in values)
        if not same and spec.effect != "display" and any(map(spec.applies, runs)):
            differing.append((name, spec))
    names = []
    for run in runs:
        parts = [
            _written(spec, getattr(run, name)) for name, spec in differing if spec.applies(run)
        ]
        more = ["…"] if len(parts) > _MOST_SETTINGS else []
        names.append(", ".join(parts[:_MOST_SETTINGS] + more))
    return names


def _written(spec: Spec, value: object) -> str:
    for label, choice in spec.choices.items():
        if choice == value:
            return label if label[:1].isalpha() else f"{_subject(spec.label)} = {label}"
    subject = _subject(spec.label)
    if isinstance(value, bool):
        return f"{subject} {'on' if value else 'off'}"
    if value is None or value in ((), ""):
        return f"no {subject}"
    if spec.bulk or (spec.control == "none" and isinstance(value, tuple)):
        return f"{subject}: {len(value)}" if isinstance(value, tuple) else f"own {subject}"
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
