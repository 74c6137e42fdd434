"""A second file: sites that have not been drilled, for the trained network to score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.data.names import find_column
from sgdviz.data.table import read_table
from sgdviz.errors import InputError
from sgdviz.topics.minerals.assays import Assays, assays_in


def read_new_sites(path: Path, needed: Sequence[str], options: Mapping[str, Any]) -> Assays:
    """The survey's two coordinates and then its predictors, under the names that it gives them."""
    table = read_table(path)
    try:
        found = [table.names[find_column(table.names, name, "column")] for name in needed]
    except InputError as error:
        raise InputError(
            f"The new sites need the survey's own columns. In {path.name}: {error}", "new_sites"
        ) from None
    reading = {"predictors": found, "missing": options["missing"], "decimal": options["decimal"]}
    sites = assays_in(table, np.arange(len(table.rows)), found, reading)
    values = {name: sites.values[there] for name, there in zip(needed, found, strict=True)}
    notes = [f"Rows left out as {reason}: {count:,}." for reason, count in table.skipped.items()]
    return replace(sites, values=values, notes=(*sites.notes, *notes))
