"""Every released module, function, class, method and constant still takes what it took."""

import json
import pickle
import re
from importlib import import_module
from pathlib import Path

import pytest

from sgdviz import moved
from tests.released_names import arguments, members

ROOT = Path(__file__).parents[1]
RELEASES = sorted((ROOT / "tests" / "fixtures" / "names").glob("*.json"))


def accepts(now, released):
    """Whether every call that suited the released arguments suits the present ones."""
    positional = [one.rstrip("=") for one in released if one[0] not in ":*"]
    if [one.rstrip("=") for one in now[: len(positional)]] != positional:
        return False
    was_optional = {one.strip(":="): one.endswith("=") for one in released}
    is_optional = {one.strip(":="): one.endswith("=") for one in now}
    for name, optional in was_optional.items():
        if name not in is_optional or (optional and not is_optional[name]):
            return False
    added = is_optional.keys() - was_optional.keys()
    return all(is_optional[name] or name.startswith("*") for name in added)


def breaks(owner, released, place):
    for name, before in released.items():
        if name == "()":
            value = owner
        elif hasattr(owner, name) or (isinstance(owner, type) and name in members(owner)):
            value = getattr(owner, name, None)
        else:
            yield f"{place}.{name} is gone"
            continue
        if isinstance(before, dict):
            yield from breaks(value, before, f"{place}.{name}")
        elif before is not None and not accepts(arguments(value) or [], before):
            yield f"{place}.{name} took {before}, and takes {arguments(value)}"


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_released_names_still_work(release):
    found = []
    for module, names in json.loads(release.read_text("utf-8")).items():
        try:
            found += breaks(import_module(module), names, module)
        except ImportError as error:
            found.append(f"{module} does not import: {error}")
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("now", "works"),
    [
        (["a", "b=", ":c="], True),
        (["a", "b=", "new=", ":c="], True),
        (["a=", "b=", "c="], True),
        (["a", "new=", "b=", ":c="], False),
        (["a", "b", ":c="], False),
        (["a", "b=", ":c=", ":new"], False),
        (["first", "b=", ":c="], False),
        (["a", ":b=", ":c="], False),
        (["a", "b="], False),
    ],
)
def test_only_new_optional_arguments_pass(now, works):
    assert accepts(now, ["a", "b=", ":c="]) == works


def test_a_moved_module_is_the_same_module_under_both_names():
    for old, new in moved.MODULES.items():
        module = import_module(f"sgdviz.{old}")
        assert module is import_module(f"sgdviz.{new}")
        assert module.__spec__.name == f"sgdviz.{new}"
        assert not (ROOT / "sgdviz" / f"{old.replace('.', '/')}.py").exists()


def test_a_renamed_thing_is_the_same_thing_and_still_unpickles():
    for old, new in moved.NAMES.items():
        old_module, old_name = old.split(":")
        new_module, new_name = new.split(":")
        thing = getattr(import_module(f"sgdviz.{new_module}"), new_name)
        assert pickle.loads(f"csgdviz.{old_module}\n{old_name}\n.".encode()) is thing


def test_the_source_uses_only_the_present_paths():
    source = "\n".join(path.read_text("utf-8") for path in (ROOT / "sgdviz").rglob("*.py"))
    imported = set(re.findall(r"(?:from|import) sgdviz\.([\w.]+)", source))
    assert not imported & moved.MODULES.keys()
