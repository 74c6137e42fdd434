"""Every topic has the same shape."""

import ast
from collections import Counter
from pathlib import Path

import pytest

from sgdviz import catalog

SOURCE = Path(catalog.__file__).parent
PARTS = ("topic", "settings", "experiment", "report")
QT = ("PySide6", "pyqtgraph", "sgdviz.ui")

every_topic = pytest.mark.parametrize("topic", catalog.ENTRIES)


def has_part(folder, name):
    return (folder / f"{name}.py").exists() or (folder / name / "__init__.py").exists()


def nodes(path):
    return ast.walk(ast.parse(path.read_bytes()))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@every_topic
def test_a_topic_has_its_parts(topic):
    entry = catalog.entry(topic)
    folder = entry.lesson.parent
    assert [name for name in PARTS if not has_part(folder, name)] == []
    assert (folder / "view" / "__init__.py").exists()
    assert entry.lesson.exists()
    assert entry.exercises.exists()


@every_topic
def test_a_topic_that_predicts_has_a_theory(topic):
    entry = catalog.entry(topic)
    readouts = catalog.start(entry.scene()).frame().report.readouts
    predicts = any(readout.role == "theory" for readout in readouts)
    assert has_part(entry.lesson.parent, "theory") or not predicts


@every_topic
def test_only_the_view_folder_uses_qt(topic):
    folder = catalog.entry(topic).lesson.parent
    for path in folder.rglob("*.py"):
        if "view" not in path.relative_to(folder).parts:
            drawn = (*QT, f"sgdviz.topics.{topic}.view")
            assert not [name for name in imports(path) if name.startswith(drawn)], path


def test_a_word_that_once_meant_several_things_names_at_most_one_class():
    classes = Counter(
        node.name
        for path in SOURCE.rglob("*.py")
        for node in nodes(path)
        if isinstance(node, ast.ClassDef)
    )
    assert classes["Stage"] == 1
    assert [word for word in ("Course", "Sheet", "Working", "Plane") if classes[word]] == []
