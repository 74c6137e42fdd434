"""A run as text for other programs: its curves as CSV, and the Python that repeats it."""

from sgdviz.data.files import csv_text
from sgdviz.engine.history import Table
from sgdviz.engine.result import plain
from sgdviz.engine.scene import Scene
from sgdviz.errors import unknown


def curves_csv(tables: dict[str, Table]) -> str:
    """All tables side by side. Columns of any but the first are named `table.column`."""
    return csv_text(
        {
            f"{title}.{name}" if index else name: column
            for index, (title, table) in enumerate(tables.items())
            for name, column in table.items()
        }
    )


def table_csv(tables: dict[str, Table], name: str) -> str:
    """One table alone, with its columns under their own names."""
    by_name = {title.lower(): table for title, table in tables.items()}
    if name.lower() not in by_name:
        raise unknown("table", name, tables)
    return csv_text(by_name[name.lower()])


def as_python(scene: Scene) -> str:
    defaults = type(scene.settings)()
    values = scene.settings.differences(defaults)
    # A setting can move others along with it, and those must be named to stay as they are.
    while moved := scene.settings.differences(defaults.changed(values)).keys() - values.keys():
        values |= {name: getattr(scene.settings, name) for name in sorted(moved)}
    arguments = {"steps": scene.step, **values}
    if scene.changes:
        arguments["changes"] = scene.entries()
    lines = "".join(f"    {name}={plain(value)!r},\n" for name, value in arguments.items())
    call = f"sgdviz.run(\n    {scene.topic!r},\n{lines})"
    return f"import sgdviz\n\nresult = {call}\nprint(result.summary)\n"
