"""The inspected network's results as files, in the data's own units."""

import json
from typing import Any

from sgdviz.data.files import csv_text
from sgdviz.engine.history import Table
from sgdviz.engine.result import plain
from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.boundary import boundary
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
    return {"x": nodes[0], "y": nodes[1], name: coding.prediction(z)[0], "rich": rich}


def grid_csv(training: Training, run: int) -> str:
    return csv_text(grid(training, run))


def contour_geojson(training: Training, run: int) -> str:
    ground = training.ground
    properties: dict[str, Any] = dict(zip(("x", "y", "value"), ground.names, strict=True))
    properties |= {"threshold": ground.threshold, "level": training.coding.level}
    features = [
        {
            "type": "Feature",
            "properties": properties,
            "geometry": {"type": "LineString", "coordinates": line},
        }
        for line in contour(training, run)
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
        "rich_if": {
            "sigmoid": "a > 0.5",
            "linear": "a > 0",
            "pair": "a[0] > a[1]",
            "grade": "grade.centre + grade.unit * a > threshold",
        }[coding.output],
        "threshold": coding.threshold,
    }
    if coding.output == "grade":
        scaling = coding.of_grades
        document["grade"] = {"centre": scaling.centre.item(), "unit": scaling.unit.item()}
    return _json(document)


def _json(document: dict[str, Any]) -> str:
    return json.dumps(plain(document), ensure_ascii=False, allow_nan=False) + "\n"
