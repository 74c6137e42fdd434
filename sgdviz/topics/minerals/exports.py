"""The inspected network's results as files, in the data's own units."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from sgdviz.data.files import csv_text
from sgdviz.engine.history import Table
from sgdviz.engine.result import plain
from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.assays import Assays
from sgdviz.topics.minerals.boundary import boundary
from sgdviz.topics.minerals.coding import Coding
from sgdviz.topics.minerals.geotiff import geotiff
from sgdviz.topics.minerals.ground import TEST
from sgdviz.topics.minerals.training import Training

SIDE = 121


def _read(training: Training, run: int) -> tuple[Array, Array]:
    nodes = training.ground.grid(SIDE)
    return nodes, training.coding.read(training.one(run), nodes)


def contour(training: Training, run: int) -> list[Array]:
    margin = training.coding.margin(_read(training, run)[1])[0]
    return boundary(training.ground, training.coding, training.one(run), margin, halvings=12)


def grid(training: Training, run: int) -> Table:
    nodes, z = _read(training, run)
    coding = training.coding
    name = "grade" if coding.output == "grade" else "chance_rich"
    rich = (coding.margin(z)[0] > 0).astype(int)
    table = {"x": nodes[0], "y": nodes[1], name: coding.prediction(z)[0], "rich": rich}
    table["unsampled"] = unsampled(training, nodes)
    if coding.field:
        table["interpolated"] = np.ones(len(rich), int)
    return table


def unsampled(training: Training, places: Array) -> Array:
    """1 where a place is far from every sample, and else 0."""
    if not len(training.samples.grades):
        return np.ones(places.shape[1], int)
    return (training.samples.remoteness_at(places) > 1).astype(int)


def _answers(training: Training, run: int, inputs: Array) -> Table:
    coding = training.coding
    z = coding.read_inputs(training.one(run), inputs)
    name = "predicted_grade" if coding.output == "grade" else "score"
    return {name: coding.prediction(z)[0], "called_rich": (coding.margin(z)[0] > 0).astype(int)}


def _with_names(identifier: str, identifiers: Sequence[str], table: Table) -> str:
    if not identifier:
        return csv_text(table)
    heading = f"{identifier} (identifier)" if identifier in table else identifier
    return csv_text({heading: identifiers, **table})


def samples_csv(training: Training, run: int) -> str:
    """The samples in the survey's own order, and then any that were added."""
    samples = training.samples
    surveyed = samples.drawn + np.argsort(samples.order)
    which = np.concatenate([surveyed, np.arange(samples.drawn)])
    table = {
        "x": samples.places[0, which],
        "y": samples.places[1, which],
        "grade": samples.grades[which],
        "rich": samples.rich[which].astype(int),
        "held_out": (samples.part[which] == TEST).astype(int),
        "added": (which < samples.drawn).astype(int),
        **_answers(training, run, samples.inputs(training.coding, which)),
    }
    prospect = training.s.prospect()
    if prospect is None or not prospect.identifiers:
        return csv_text(table)
    names = [prospect.identifiers[row] for row in np.sort(samples.order).tolist()]
    return _with_names(prospect.identifier, names + [""] * samples.drawn, table)


def new_sites(training: Training, run: int, sites: Assays) -> Table:
    """Every row of the second file. One that lacks a needed value has NaN for its results."""
    coding = training.coding
    places = np.array([sites.values[name] for name in training.ground.names[:2]])
    if coding.field:
        inputs = coding.field.inputs(np.array([sites.values[name] for name in coding.names]))
    else:
        inputs = coding.inputs(places)
    known = np.isfinite(inputs).all(axis=0)
    table = {"x": places[0], "y": places[1]}
    for name, column in _answers(training, run, np.nan_to_num(inputs)).items():
        table[name] = np.where(known, column, np.nan)
    placed = np.isfinite(places).all(axis=0)
    table["unsampled"] = np.where(placed, unsampled(training, np.nan_to_num(places)), np.nan)
    return table


def new_sites_csv(training: Training, run: int, sites: Assays) -> str:
    table = new_sites(training, run, sites)
    for name in ("called_rich", "unsampled"):
        table[name] = np.array([None if np.isnan(flag) else int(flag) for flag in table[name]])
    return _with_names(sites.identifier, sites.identifiers, table)


def prediction_geotiff(training: Training, run: int, epsg: int) -> bytes:
    """The score or the grade, with no data on unsampled ground."""
    ground = training.ground
    nodes, z = _read(training, run)
    values = np.where(unsampled(training, nodes), np.nan, training.coding.prediction(z)[0])
    # Geographic systems have codes in the 4000s, and a few projected ones do too.
    small = bool((np.abs(training.samples.places).T <= (360, 90)).all())
    degrees = bool(ground.survey and ground.survey.degrees) or (4000 <= epsg < 5000 and small)
    return geotiff(values.reshape(SIDE, SIDE), ground.box, epsg, degrees)


def _pieces(training: Training, line: Array) -> Iterator[tuple[Array, bool]]:
    """A line cut where it enters or leaves unsampled ground, with whether each piece is on it."""
    far = unsampled(training, (line[:-1] + line[1:]).T / 2)
    cuts = [0, *(np.flatnonzero(np.diff(far)) + 1).tolist(), len(far)]
    for first, last in pairwise(cuts):
        yield line[first : last + 1], bool(far[first])


def grid_csv(training: Training, run: int) -> str:
    return csv_text(grid(training, run))


def contour_geojson(training: Training, run: int) -> str:
    ground = training.ground
    properties: dict[str, Any] = dict(zip(("x", "y", "value"), ground.names, strict=True))
    properties |= {"threshold": ground.threshold, "level": training.coding.level}
    properties["interpolated"] = training.coding.field is not None
    features = [
        {
            "type": "Feature",
            "properties": properties | {"unsampled": far},
            "geometry": {"type": "LineString", "coordinates": piece},
        }
        for line in contour(training, run)
        for piece, far in _pieces(training, line)
    ]
    return _json({"type": "FeatureCollection", "features": features})


def weights_json(training: Training, run: int) -> str:
    network = training.one(run)
    coding = training.coding
    document: dict[str, Any] = {
        "how": "Scale a place by (place - centre) / unit, form the inputs from it (sin_x1 is "
        "sin(2 pi x1)), then apply a = activation(W a + b) layer by layer.",
        "place": {
            "names": training.ground.names[:2],
            "centre": coding.of_places.centre[:, 0],
            "unit": coding.of_places.unit[:, 0],
        },
        "inputs": coding.names,
        "layers": [
            {"W": network.W[l][0], "b": network.b[l][0, :, 0], "activation": activation}
            for l, activation in enumerate(network.architecture.activations, start=2)
        ],
        "rich_if": _rich_if(coding),
        "threshold": coding.threshold,
    }
    if coding.output == "grade":
        scaling = coding.of_grades
        document["grade"] = {"centre": scaling.centre.item(), "unit": scaling.unit.item()}
    if field := coding.field:
        del document["place"]
        document["how"] = (
            "Replace each predictor that has a log_floor by log10(max(value, log_floor)), scale "
            "it by (value - centre) / unit, then apply a = activation(W a + b) layer by layer."
        )
        document["predictors"] = {
            "log_floor": field.logarithm.floors[:, 0],
            "centre": field.scaling.centre[:, 0],
            "unit": field.scaling.unit[:, 0],
        }
    return _json(document)


def _rich_if(coding: Coding) -> str:
    if coding.output == "grade":
        fitted = "grade.centre + grade.unit * a"
        return f"10^({fitted}) > threshold" if coding.grade_logarithm else f"{fitted} > threshold"
    if coding.output == "sigmoid":
        return f"a > {coding.cutoff:g}"
    lead = 2 * coding.cutoff - 1
    if coding.output == "linear":
        return f"a > {lead:g}"
    return f"a[0] - a[1] > {lead:g}" if lead else "a[0] > a[1]"


def _json(document: dict[str, Any]) -> str:
    return json.dumps(plain(document), ensure_ascii=False, allow_nan=False) + "\n"
