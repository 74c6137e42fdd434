"""Released names keep working, and released scenes keep their numbers."""

import json
from pathlib import Path

import pytest

import sgdviz
from sgdviz import catalog

FIXTURES = Path(__file__).parent / "fixtures"
RELEASED = json.loads((FIXTURES / "released.json").read_text("utf-8"))

every_topic = pytest.mark.parametrize("topic", RELEASED)


@every_topic
def test_settings_keep_their_names_and_choices(topic):
    model = catalog.entry(topic).topic.settings
    for name, choices in RELEASED[topic]["settings"].items():
        assert set(choices) <= set(model.options(name)), name


@every_topic
def test_a_released_scene_gives_the_released_results(topic):
    result, released = sgdviz.run(FIXTURES / "format1" / f"{topic}.toml"), RELEASED[topic]
    assert set(released["summary"]) <= result.summary.keys()
    for table, columns in released["tables"].items():
        assert set(columns) <= result.tables[table].keys()
    numbers = {name: result.summary[name] for name in released["numbers"]}
    # Another processor rounds differently, and the convolution tab trains in single precision.
    assert numbers == pytest.approx(released["numbers"], rel=1e-4, abs=1e-9)


@every_topic
def test_a_result_names_settings_that_repeat_it(topic):
    result = sgdviz.run(topic, steps=1)
    assert sgdviz.run(topic, steps=1, **result.settings).summary == result.summary
