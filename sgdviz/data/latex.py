"""Finding mathematics in a paragraph, and refusing what would take too long to typeset."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from sgdviz.errors import InputError

# A price such as $5 or $6 is not mathematics: the signs must hug what they enclose.
# Doubled signs need not.
MATHS = (
    r"\$(?:(?P<doubled>\$)\s{0,9}|(?!\s))(?P<maths>[^$\n]{1,200}?)"
    r"(?(doubled)\s{0,9}\$\$|(?<!\s)\$(?!\d))"
)
MOST_CHARACTERS = 1000  # in one line of a formula
MOST_LEVELS = 7  # of roots, fractions, scripts and brackets inside one another
MOST_SYMBOLS = 1500  # in a formula or a paragraph; a symbol counts double for each level

_MACRO = re.compile(r"\\(def|newcommand|newenvironment|DeclareMathOperator)\b")
_ROWS = {"mrow", "msqrt", "mtd", "mstyle", "menclose", "mpadded", "mphantom"}


def maths_in(text: str) -> list[str]:
    """What stands between dollar signs."""
    return [match["maths"] for match in re.finditer(MATHS, text)]


def check_prose(text: str) -> None:
    """Like `check_maths`, for all the mathematics in a paragraph."""
    check_maths("\n".join(dict.fromkeys(maths_in(text))))


def check_maths(latex: str) -> None:
    """Refuse lines of LaTeX that would take seconds to typeset. What is merely wrong passes."""
    symbols = 0
    for line in latex.splitlines():
        symbols += _symbols(line)
        if symbols > MOST_SYMBOLS:
            raise InputError(
                f"A formula or paragraph can have at most {MOST_SYMBOLS:,} mathematical symbols, "
                f"and each counts double for every level of nesting: {line:.40}…"
            )


@lru_cache(maxsize=2048)
def _symbols(line: str) -> int:
    from ziamath.zmath import tex2mml

    if len(line) > MOST_CHARACTERS:
        raise InputError(
            f"A line of mathematics can have at most {MOST_CHARACTERS:,} characters, "
            f"not {len(line):,}."
        )
    if macro := _MACRO.search(line):
        raise InputError(f"Mathematics cannot define commands with {macro.group()}.")
    try:
        levels = _levels(fromstring(tex2mml(line)), -1)  # the whole line is a row too
    except RecursionError:
        levels = [MOST_LEVELS + 1]
    except Exception:  # the converter's errors have no common class
        return len(line)
    if max(levels) > MOST_LEVELS:
        raise InputError(
            f"Mathematics can be nested at most {MOST_LEVELS} levels deep, counting roots, "
            f"fractions, powers and brackets: {line:.40}…"
        )
    return sum(2 ** max(level, 0) for level in levels)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _levels(element: Element, level: int) -> list[int]:
    """How deep each symbol lies. The typesetter lays every row out twice, so time doubles."""
    if len(element) == 0:
        return [level]
    wraps_a_row = _tag(element) != "mrow" and len(element) == 1 and _tag(element[0]) == "mrow"
    if _tag(element) in _ROWS and not wraps_a_row:
        level += 1
    return [found for child in element for found in _levels(child, level)]
