"""What the names of columns and of classes mean, and finding a column by its name."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from sgdviz.data.cells import Cell, fold
from sgdviz.errors import InputError

_AXES = {  # in order of preference: a map in metres needs no correction
    ("x", "metres"): r"east(?:ing)?s?|utm ?e|rechtswert",
    ("y", "metres"): r"north(?:ing)?s?|utm ?n|hochwert",
    ("x", "plain"): r"x|x ?1|x(?:loc|coord|pos|utm)\w*|(?:utm|coord|pos)x",
    ("y", "plain"): r"y|x ?2|y(?:loc|coord|pos|utm)\w*|(?:utm|coord|pos)y",
    ("x", "degrees"): r"(?:decimal)?(?:lon|long|lng|longitude?)",
    ("y", "degrees"): r"(?:decimal)?(?:lat|latitude?)",
}
KINDS = ("metres", "plain", "degrees")
_CONCENTRATION = r"pp[mb]|mgkg|mg|pct"  # Y in ppm is yttrium
_VALUE = r"values?|grade|labels?|class|target|rich|ore|category|result|outcome"
_TIME = r"time|dates?|datetime|timestamp|datum|years?|yr|yyyy(?:mm(?:dd)?)?|months?|days?|hours?"
_COUNTER = r"id|fid|objectid|index|no|nr|number|sample|site|station|row|unnamed"

RICH_WORDS = {"rich", "ore", "yes", "y", "true", "t", "high", "positive", "pos", "hit", "present"}
RICH_WORDS |= {"mineralised", "mineralized", "deposit", "success", "good", "wahr", "vrai", "ja"}
POOR_WORDS = {"poor", "waste", "no", "n", "false", "f", "low", "negative", "neg", "miss", "absent"}
POOR_WORDS |= {"barren", "background", "dry", "failure", "bad", "falsch", "faux", "nein"}


def _has(pattern: str, name: str) -> bool:
    spaced = re.sub(r"[\W_]+", " ", fold(name))
    return re.search(rf"\b(?:{pattern})\b", spaced) is not None


def coordinate(name: str) -> tuple[str, str] | None:
    """The axis that a column's name suggests, and one of `KINDS`."""
    if len(name) > 40 or _has(_CONCENTRATION, name):
        return None
    found = [key for key, pattern in _AXES.items() if _has(pattern, name)]
    return max(found, key=lambda key: key[1] == "degrees", default=None)


def axis_of(name: str) -> str | None:
    found = coordinate(name)
    return found[0] if found else None


def is_value(name: str) -> bool:
    return _has(_VALUE, name)


def is_time(name: str) -> bool:
    """A capital T is more often a temperature, and a t after another word is a tonne."""
    if re.match(r"t\b|t_", name):
        return True
    return _has(_TIME, name)


def is_counter(name: str) -> bool:
    return _has(_COUNTER, name) and not _has(_CONCENTRATION, name)


def label_word(cell: Cell) -> str:
    """The form in which a class's words are compared: `Barren.` is `barren`."""
    word = fold(cell)
    return word.rstrip(".,;: ") or word


def listed(names: Sequence[str], most: int = 100) -> str:
    quoted = [f"'{name}'" for name in names[:most]]
    if len(names) > most:
        quoted.append("…")
    return ", ".join(quoted)


def find_column(names: Sequence[str], wanted: str, setting: str) -> int:
    """The column of that name in any letter case, with or without its unit, or of that number."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]+", "", fold(name))

    def without_unit(name: str) -> str:
        return letters(re.split(r"[(\[]", name)[0])

    def first_word(name: str) -> str:
        return letters(name.partition(" ")[0])

    def as_written(name: str) -> str:
        return re.sub(r" \(column \d+\)$", "", name)

    for form, word in (
        (as_written, wanted),
        (fold, fold(wanted)),
        (letters, letters(wanted)),
        (without_unit, letters(wanted)),
        (first_word, letters(wanted) if not wanted.isdecimal() else ""),
    ):
        found = [at for at, name in enumerate(names) if word and form(name) == word]
        if len(found) == 1:
            return found[0]
        if found:
            alike = listed([names[at] for at in found])
            raise InputError(f"{setting} = '{wanted}' could be any of {alike}.", setting)
    counted = re.fullmatch(r"(?:column ?)?(\d{1,4})", fold(wanted))
    if counted and 1 <= int(counted[1]) <= len(names):
        return int(counted[1]) - 1
    close = get_close_matches(wanted[:80], names, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    raise InputError(
        f"There is no column '{wanted:.80}' for {setting}.{hint} The columns are {listed(names)}.",
        setting,
    )
