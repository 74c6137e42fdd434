"""Taking the advice about the mouse out of a picture's words, for slides and figures."""

import re

_GESTURE = r"(?:drag|click|double-click|right-click|point at|hover|scroll)\b"
_IN_BRACKETS = re.compile(rf"\s*\({_GESTURE}[^)]*\)", re.IGNORECASE)
_AFTER_COLON = re.compile(rf":\s*{_GESTURE}.*$", re.IGNORECASE)
_SENTENCE = re.compile(rf"(?:^|(?<=\.)\s+){_GESTURE}.*?(?:\.(?=\s|$)|$)", re.IGNORECASE)


def without_hints(text: str) -> str:
    """Drops "(drag)", ": click one", and sentences such as "Click a number to change it."."""
    for hint in (_IN_BRACKETS, _AFTER_COLON, _SENTENCE):
        text = hint.sub("", text)
    return text.strip()
