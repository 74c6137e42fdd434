"""Naming the columns of a table that is lined up with spaces, by what stands above each."""

import re
from collections.abc import Sequence
from itertools import pairwise

_CELL = re.compile(r"\S+")
_PHRASE = re.compile(r"\S+(?: \S+)*")  # words with single spaces between them


def names_by_position(header: str, body: Sequence[str], width: int) -> list[str] | None:
    """Each column's name, or "" if it has none. None unless each phrase is over just one column."""
    spans = _column_spans(body, width)
    phrases = list(_PHRASE.finditer(header.expandtabs()))
    if spans is None or len(phrases) < 2:
        return None
    names = ["" for _ in spans]
    for phrase in phrases:
        under = [
            at
            for at, (start, end) in enumerate(spans)
            if start < phrase.end() and phrase.start() < end
        ]
        if len(under) != 1 or names[under[0]]:
            return None
        names[under[0]] = phrase.group()
    return names


def _column_spans(body: Sequence[str], width: int) -> list[tuple[int, int]] | None:
    rows = [list(_CELL.finditer(line.expandtabs())) for line in body]
    spans = [
        (min(cell.start() for cell in cells), max(cell.end() for cell in cells))
        for cells in zip(*(row for row in rows if len(row) == width), strict=True)
    ]
    overlapping = any(end >= start for (_, end), (start, _) in pairwise(spans))
    return None if overlapping or not spans else spans
