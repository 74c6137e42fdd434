"""Numbers and matrices as people type them."""

import pytest

from sgdviz import catalog
from sgdviz.errors import InputError


def typed(topic, name, text):
    model = catalog.entry(topic).topic.settings
    return model.read_typed(name, text)


@pytest.mark.parametrize(
    ("topic", "name", "text", "readings"),
    [
        ("lms", "eigenvalues", "1,5 2,5", "1.5 2.5 or 1, 5, 2, 5"),
        ("lms", "eigenvalues", "1,5", "1.5 or 1, 5"),
        ("lms", "eigenvalues", "1,5; 2,5", "1.5; 2.5 or"),
        ("lms", "eigenvalues", "[1,5, 2,5]", "1.5, 2.5] or"),
        ("roots", "gain", "[0,15 0,2; 0,25 0,3]", "0.15 0.2; 0.25 0.3] or"),
        ("lms", "runs", "1.000", "1000 or 1"),
        ("lms", "runs", "2,000", "2000 or 2"),
        ("lms", "noise_std", "1,250", "1250 or 1.25"),
        ("minerals", "hidden", "4, 1.000", "1000 or 1"),
    ],
)
def test_a_number_with_two_readings_is_refused_with_both(topic, name, text, readings):
    with pytest.raises(InputError, match=readings):
        typed(topic, name, text)


@pytest.mark.parametrize(
    ("topic", "name", "text", "value"),
    [
        ("lms", "step_size", "0,05", 0.05),
        ("lms", "step_size", "0,125", 0.125),
        ("lms", "noise_std", "1.125", 1.125),
        ("lms", "runs", "1 000", 1000),
        ("minerals", "planned_steps", "1,000,000", 10**6),
        ("minerals", "planned_steps", "1.000.000", 10**6),
        ("minerals", "hidden", "4,4", [4, 4]),
        ("approx", "domain", "0,2", [0, 2]),
        ("lms", "eigenvalues", "1,2,3", [1, 2, 3]),
        ("lms", "eigenvalues", "1,0.5", [1, 0.5]),
        ("lms", "eigenvalues", "1, 5", [1, 5]),
        ("lms", "eigenvalues", "[1,5]", [1, 5]),
        ("lms", "eigenvalues", "[1 .5]", [1, 0.5]),
        ("lms", "eigenvalues", "[1; 0.5]", [1, 0.5]),
        ("lms", "eigenvalues", "[1 0.5]'", [1, 0.5]),
        ("roots", "gain", "[0.15 0.2; 0.25 0.3]", [[0.15, 0.2], [0.25, 0.3]]),
        ("roots", "gain", "[1,2;3,−4]", [[1, 2], [3, -4]]),
        ("roots", "gain", "[1 2; 3 4]'", [[1, 3], [2, 4]]),
        ("roots", "gain", "[[1 2] [3 4]]", [[1, 2], [3, 4]]),
        ("roots", "gain", "newton", "newton"),
        ("backprop", "weights", "{[1 2; 3 4], [5 6]}", [[[1, 2], [3, 4]], [[5, 6]]]),
        ("approx", "function", "max(1,5)", "max(1,5)"),
    ],
)
def test_a_number_with_one_reading_is_taken(topic, name, text, value):
    assert typed(topic, name, text) == value


@pytest.mark.parametrize(
    ("text", "cause"), [("[1 2; 3 4]", "One row or one column"), ("[1 2", "Cannot read")]
)
def test_a_matrix_is_not_flattened_into_a_list(text, cause):
    with pytest.raises(InputError, match=cause):
        typed("lms", "eigenvalues", text)


def test_the_command_line_stays_toml():
    model = catalog.entry("lms").topic.settings
    assert model.read("eigenvalues", "1,5") == [1, 5]
    assert model.read("runs", "1.000") == 1
