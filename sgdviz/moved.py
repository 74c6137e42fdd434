"""Released modules and names that have moved, and the import finder that keeps them reachable.

Nothing in sgdviz itself uses an old path.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# A released path under `sgdviz.`, and where it is now. `module:name` is one name in a module.
_MOVED = {
    "data.sources:Sheet": "data.sources:Worksheet",
    "ui.strips:Working": "ui.strips:StepInNumbers",
}

MODULES = {old: new for old, new in _MOVED.items() if ":" not in old}
NAMES = {old: new for old, new in _MOVED.items() if ":" in old}


def _old_names() -> dict[str, dict[str, str]]:
    """For each of today's modules, the attributes that it has lost, and where each one went."""
    lost: dict[str, dict[str, str]] = {}
    for old, new in _MOVED.items():
        module, _, name = old.rpartition(":" if old in NAMES else ".")
        lost.setdefault(f"sgdviz.{MODULES.get(module, module)}", {})[name] = new
    return lost


_LOST = _old_names()


def _find_attribute(module: str, name: str) -> Any:
    if name not in _LOST[module]:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    path, _, attribute = _LOST[module][name].partition(":")
    found = import_module(f"sgdviz.{path}")
    return getattr(found, attribute) if attribute else found


class _MovedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        # An import returns whatever stands in sys.modules once the module has run.
        new = MODULES[module.__name__.removeprefix("sgdviz.")]
        sys.modules[module.__name__] = import_module(f"sgdviz.{new}")


class _ModuleWithOldNames(Loader):
    """Loads a module as usual, and gives it a `__getattr__` for the names that it has lost."""

    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__spec__.loader = module.__loader__ = self._usual
        self._usual.exec_module(module)
        vars(module)["__getattr__"] = partial(_find_attribute, module.__name__)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.startswith("sgdviz.") and name.removeprefix("sgdviz.") in MODULES:
            return ModuleSpec(name, _MovedModule())
        spec = PathFinder.find_spec(name, path) if name in _LOST else None
        if spec is not None:
            spec.loader = _ModuleWithOldNames(spec.loader)
        return spec


sys.meta_path.insert(0, _Finder())
