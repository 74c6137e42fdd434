"""The keys that a Mac uses in place of the usual ones, and how to name a key in a sentence.

Keys are written as Qt writes them. To Qt on a Mac, Ctrl is ⌘ and Meta is Control.
"""

import sys

ON_MAC = sys.platform == "darwin"
# The system takes ⌘Tab, ⌘M means Minimise, and a laptop has F5 and PageDown only with Fn.
# Those two stay as second choices, because a clicker sends them.
_MAC_KEYS = {
    "Ctrl+Tab": ["Meta+Tab"],
    "Ctrl+Shift+Tab": ["Meta+Shift+Tab"],
    "Ctrl+M": ["Ctrl+Shift+M"],
    "F5": ["Ctrl+Shift+Return", "F5"],
    "F10": ["Ctrl+K", "F10"],
    "Shift+F10": ["Ctrl+Shift+K", "Shift+F10"],
    "PgDown": ["Ctrl+Right", "PgDown"],
    "PgUp": ["Ctrl+Left", "PgUp"],
}
_MAC_MODIFIERS = {"Meta": "⌃", "Shift": "⇧", "Ctrl": "⌘"}  # in the order of Apple's menus
_MAC_NAMES = {"Left": "←", "Right": "→"}
_NAMES = {"PgDown": "PageDown", "PgUp": "PageUp"}


def keys_for(key: str) -> list[str]:
    """The keys that do the work of `key` on this computer. The first is the one to advertise."""
    if ON_MAC:
        return _MAC_KEYS.get(key, [key])
    return [key]


def key_name(key: str) -> str:
    """What a tooltip or a message calls `key` on this computer."""
    if not ON_MAC:
        return _NAMES.get(key, key)
    *held, last = keys_for(key)[0].split("+")
    symbols = [symbol for modifier, symbol in _MAC_MODIFIERS.items() if modifier in held]
    return "".join(symbols) + _MAC_NAMES.get(last, last)
