"""Reading within a size limit, and writing so that a file is either whole or untouched."""

import csv
import io
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array


def read_bytes(path: Path, megabytes: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file.")
        if path.stat().st_size > megabytes * 10**6:
            raise InputError(f"{path.name} is larger than the limit of {megabytes} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file to write, which takes the place of `path` only if all goes well."""
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(6)}{path.suffix}"
    try:
        draft.touch()
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode(errors="replace"))


def csv_text(columns: Mapping[str, Sequence[Any] | Array]) -> str:
    """Columns as CSV. Text that a spreadsheet would take for a formula gets a leading quote."""

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
        return "" if value is None or not np.isfinite(value) else value

    out = io.StringIO()
    rows = [list(columns), *zip_longest(*columns.values())]
    csv.writer(out).writerows([cell(value) for value in row] for row in rows)
    return out.getvalue()
