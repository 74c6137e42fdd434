"""A survey together with the predictors that the network is to learn from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.problems.survey import Survey
from sgdviz.topics.minerals.assays import Assays


@dataclass(frozen=True, eq=False)
class Prospect(Survey):
    predictor_names: tuple[str, ...] = ()
    predictors: Array = field(default_factory=lambda: np.empty((0, 0)))  # (predictors, samples)
    identifier: str = ""
    identifiers: tuple[str, ...] = ()


def _check_names(names: tuple[str, ...], survey: Survey, assays: Assays) -> None:
    for name in names:
        if name == survey.names["value"]:
            raise InputError(
                f"{name} is what the network must predict, so it cannot be a predictor too.",
                "predictors",
            )
        if names.count(name) > 1:
            raise InputError(f"predictors names {name} twice.", "predictors")
        if name not in assays.values:
            raise InputError(f"{name} was not kept. Open the survey's file again.", "predictors")


def with_predictors(survey: Survey, assays: Assays, wanted: tuple[str, ...]) -> Prospect:
    """A sample that lacks any of the predictors is skipped, and counted."""
    names = assays.resolve(wanted)
    _check_names(names, survey, assays)
    used = np.ones(len(survey.x), bool) if survey.used is None else survey.used
    lengths = {len(assays.values[name]) for name in names} | {len(assays.identifiers) or len(used)}
    if lengths != {len(used)}:
        raise InputError("The survey's saved columns differ in length. Open its file again.")
    predictors = np.reshape([assays.values[name] for name in names], (len(names), len(used)))
    predictors = predictors[:, used]
    kept = np.ones(len(survey.x), bool)
    skipped = dict(survey.skipped)
    for name, column in zip(names, predictors, strict=True):
        if lacking := int((kept & np.isnan(column)).sum()):
            skipped[f"{name} has no usable value"] = lacking
        kept &= ~np.isnan(column)
    if survey.rich[kept].all() or not survey.rich[kept].any():
        raise InputError(
            f"Only {kept.sum():,} samples have all these predictors, and they are not of both "
            "classes. Leave out a predictor with many gaps.",
            "predictors",
        )
    rows = np.flatnonzero(used)[kept].tolist() if assays.identifiers else []
    thinned = {name: getattr(survey, name)[kept] for name in ("x", "y", "grade", "rich")}
    notes = (*survey.notes, *assays.notes) if names else survey.notes
    inherited: dict[str, Any] = vars(survey) | thinned | {"skipped": skipped, "notes": notes}
    return Prospect(
        **inherited,
        predictor_names=names,
        predictors=predictors[:, kept],
        identifier=assays.identifier,
        identifiers=tuple(assays.identifiers[row] for row in rows),
    )
