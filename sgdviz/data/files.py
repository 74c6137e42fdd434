"""Reading within a size limit, and writing so that a file is either whole or untouched."""

import csv
import io
import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

BACKSLASHES = (
    "Between double quotes a backslash starts a code, so put a Windows path in single quotes, "
    "as in 'C:\\teaching\\bores.csv', or write it with forward slashes"
)
_AS_TYPED = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"})


def _check_backslashes(path: str) -> None:
    """Refuse a path in which TOML has read `\\t` or `\\b` as a control character."""
    as_typed = path.translate(_AS_TYPED)
    if as_typed != path and not os.path.lexists(path):
        raise InputError(f"Cannot read {as_typed:.200}. {BACKSLASHES}.")


def read_bytes(path: Path, megabytes: int) -> bytes:
    _check_backslashes(str(path))
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is not a file.")
        if status.st_size > megabytes * 10**6:
            raise InputError(f"{path.name} is larger than the limit of {megabytes} MB.")
        return path.read_bytes()
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise _cannot("read", path, error) from None


def _cannot(verb: str, path: Path, cause: Exception | str) -> InputError:
    name = str(path) if len(str(path)) <= 200 else f"{path!s:.60}…"
    return InputError(f"Cannot {verb} {name}: {getattr(cause, 'strerror', None) or cause}.")


def _permissions(path: Path) -> int | None:
    """Those of the file that is about to be replaced, or None if there is none."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise _cannot("write", path, error) from None
    if not stat.S_ISREG(mode):
        raise _cannot("write", path, "it must be a file in a folder that exists")
    if not os.access(path, os.W_OK):
        raise _cannot("write", path, "the file is read-only")
    return stat.S_IMODE(mode)


def check_destination(path: Path, inputs: Iterable[object] = ()) -> None:
    """Refuse, before any long work, a file that cannot be written or that is one of the inputs."""
    if _permissions(path) is None and not path.resolve().parent.is_dir():
        raise _cannot("write", path, "it must be a file in a folder that exists")
    for source in inputs:
        if isinstance(source, str | Path) and _same_file(path, source):
            raise InputError(f"{path.name} is an input of this run, so it is not overwritten.")


def _same_file(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(Path(other).expanduser())
    except (OSError, ValueError, RuntimeError):
        return False


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file to write, which takes the place of `path` only if all goes well."""
    permissions = _permissions(path)
    target = path.resolve()
    draft = target.parent / f".{os.urandom(6).hex()}{path.suffix:.20}"
    try:
        draft.touch(0o666 if permissions is None else 0o600)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if permissions is not None:
            with suppress(OSError):  # a memory stick's format may have no permissions
                draft.chmod(permissions)
        draft.replace(target)
    except OSError as error:
        raise _cannot("write", path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_either(path: Path, content: str | bytes) -> None:
    if isinstance(content, bytes):
        write_bytes(path, content)
    else:
        write_text(path, content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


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
