"""A figure's caption: the settings that matter, in the words of the controls."""

from pathlib import PurePath
from typing import Any

from sgdviz import catalog
from sgdviz.engine.scene import Scene
from sgdviz.engine.settings import Spec
from sgdviz.ui.controls import typed

_LONGEST_VALUE = 40
_MOST_CHANGES = 3


def caption_text(scene: Scene, step: int | None) -> str:
    """The main controls, whatever else is not at its default, and the changes up to the step."""
    settings = scene.settings
    specs = settings.specs()
    unusual = settings.differences(type(settings)())
    parts = []
    for name, spec in specs.items():
        is_main = spec.group is None and spec.control != "none"
        if _matters(spec) and spec.applies(settings) and (is_main or name in unusual):
            parts.append(_written(name, spec, getattr(settings, name)))
    title = catalog.ENTRIES[scene.topic].title
    opening = title if step is None else f"{title}, at step {step:,}"
    sentences = [f"{opening}.", f"{'; '.join(parts)}."]
    changes = [(at, values) for at, values in scene.changes.items() if step is None or at <= step]
    for at, values in changes[:_MOST_CHANGES]:
        changed = "; ".join(_written(name, specs[name], value) for name, value in values.items())
        sentences.append(f"From step {at:,}: {changed}.")
    if len(changes) > _MOST_CHANGES:
        sentences.append(f"There are {len(changes)} changes in all.")
    return " ".join(sentences)


def _matters(spec: Spec) -> bool:
    return spec.effect != "display" and not spec.bulk


def _written(name: str, spec: Spec, value: Any) -> str:
    if isinstance(value, bool):
        return f"{spec.label}: {'on' if value else 'off'}"
    if spec.control == "none" and isinstance(value, tuple) and len(typed(value)) > 20:
        return f"{spec.label}: set by hand"
    if isinstance(value, str):
        labels = [label for label, choice in spec.choices.items() if choice == value]
        is_word = value.replace("_", "").isalpha() and len(value) > 1
        text = labels[0] if labels and is_word else value
        if name == "data" and not labels:
            text = PurePath(value).name
        sign = ":"
    else:
        text = typed(value) or "none"
        sign = " ="
    if len(text) > _LONGEST_VALUE:
        text = text[: _LONGEST_VALUE - 1] + "…"
    written = f"{spec.label}{sign} {text}"
    return written.replace(" ", "\N{NO-BREAK SPACE}") if len(written) < 30 else written
