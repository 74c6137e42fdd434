"""A network and an optimiser that suit a real survey, for the import dialog to offer."""

from typing import Any

from sgdviz.problems.survey import Survey

_SMALL = 200  # samples


def suggest_start(survey: Survey) -> tuple[str, dict[str, Any]]:
    """The offer in words, and its settings. A small survey gets fewer units and a penalty."""
    small = len(survey.x) < _SMALL
    changes = {
        "task": "class",
        "hidden": (6,) if small else (8, 8),
        "activation": "tanh",
        "output": "sigmoid",
        "scaling": "standard",
        "optimizer": "adam",
        "step_size": 0.01,
        "batch_size": 32,
        "loss": "cross_entropy",
        "l1": 0.0,
        "l2": 0.003 if small else 0.0,
    }
    layers = "6 tanh units and an L2 penalty" if small else "two layers of 8 tanh units"
    return f"Use a network that suits this survey: {layers}, trained by Adam", changes
