"""Lists the public names of a copy of the source, for the fixture that locks a release.

    git archive COMMIT sgdviz | tar -x -C /tmp/release
    python -m tests.released_names /tmp/release > tests/fixtures/names/COMMIT.json

A module maps each of its names to null for a constant, to a list of arguments for a function, or
to a table of the same kind for a class. A class's own arguments stand under `()`.
"""

import ast
import inspect
import json
import sys
from importlib import import_module
from pathlib import Path


def arguments(function):
    """As written in a signature, with `=` after each optional one. None if there is no telling."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": ":"}
    return [
        marks.get(one.kind.name, "") + one.name + ("" if one.default is one.empty else "=")
        for one in parameters
    ]


def defined(body):
    """The public names that these statements define, each with its statement."""
    for statement in body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names = [statement.name]
        elif isinstance(statement, ast.Assign):
            parts = (part for target in statement.targets for part in ast.walk(target))
            names = [part.id for part in parts if isinstance(part, ast.Name)]
        elif isinstance(statement, ast.AnnAssign):
            names = [statement.target.id]
        else:
            names = []
        for name in names:
            if not name.startswith("_"):
                yield name, statement


def members(owner):
    """A class's attributes, with the fields that it only declares."""
    declared = (name for base in owner.__mro__ for name in inspect.get_annotations(base))
    return {*dir(owner), *declared}


def describe(owner, body):
    found = {}
    for name, statement in defined(body):
        value = getattr(owner, name, None)
        if isinstance(statement, ast.ClassDef):
            found[name] = describe(value, statement.body)
            if not hasattr(value, "model_fields"):  # settings are locked by name alone
                found[name]["()"] = arguments(value)
        elif isinstance(statement, ast.FunctionDef):
            found[name] = arguments(value)
        else:
            found[name] = None
    return found


def main(root):
    sys.path.insert(0, str(root))
    lines = []
    for path in sorted((root / "sgdviz").rglob("*.py")):
        name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if name != "sgdviz.__main__":
            module = import_module(name)
            assert Path(module.__file__) == path
            names = describe(module, ast.parse(path.read_bytes()).body)
            lines.append(f"{json.dumps(name)}: {json.dumps(names)}")
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
