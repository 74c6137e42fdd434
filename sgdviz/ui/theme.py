"""Colours, type sizes and line weights. Pages are rebuilt when the theme changes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QFont, QGuiApplication

from sgdviz.maths.arrays import Array

# Role: (light, dark). Up to `fourth`, the hues are Okabe and Ito's, which colour-blind viewers can
# tell apart. Whatever uses more must differ by label or place as well.
_COLOURS = {
    "paper": ("#ffffff", "#14181f"),
    "panel": ("#f4f5f7", "#1c222b"),
    "line": ("#d9dde3", "#343d4a"),
    "guide": ("#c3c9d2", "#485364"),
    "muted": ("#576275", "#a2adbd"),
    "ink": ("#1b2230", "#eef1f5"),
    "truth": ("#1b2230", "#eef1f5"),
    "measured": ("#0072b2", "#56b4e9"),
    "theory": ("#d55e00", "#ff8f45"),
    "second": ("#00855f", "#35c99f"),
    "third": ("#a8508a", "#e59ac6"),
    "fourth": ("#a87400", "#f0c34a"),
    "fifth": ("#0a93a8", "#7fe3ee"),
    "sixth": ("#5b43b8", "#a99bff"),
    "ghost": ("#8791a1", "#8791a1"),
    "dark_ghost": ("#555d6b", "#c9cfd9"),
    "pale_ghost": ("#bcc2cc", "#596273"),
    "warm_ghost": ("#94887a", "#a39684"),
    "rich": ("#d55e00", "#ff9a57"),
    "poor": ("#0072b2", "#6cc0f0"),
    "rich_area": ("#f2bd8e", "#74401a"),
    "poor_area": ("#9dc8e4", "#174a6b"),
    "yes": ("#00714f", "#5fdcb2"),
    "no": ("#b3261e", "#ff958c"),
    "caution": ("#855800", "#f0c34a"),
    "waiting": ("#576275", "#a2adbd"),
}
ROLES = tuple(_COLOURS)
SERIES = ("measured", "second", "third", "fourth")  # for measurements that are compared
MEASURED = (*SERIES, "fifth", "sixth")
PINS = ("ghost", "dark_ghost", "pale_ghost", "warm_ghost")  # for pinned runs, the oldest first


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    em: int = 14  # the body text's height in pixels; every other size follows it
    presenting: bool = False

    @staticmethod
    def fitting(
        width: int, height: int, dark: bool, presenting: bool, large: bool = False
    ) -> "Theme":
        """`large` is for a lesson's stages, which show little and must reach the back row."""
        if presenting and large:
            return Theme(dark, max(14, int(min(width / 62, height / 35))), True)
        if presenting:
            return Theme(dark, max(14, int(min(width / 80, height / 45))), True)
        return Theme(dark, int(np.clip(min(width / 91, height / 50), 13, 18)))

    def px(self, ems: float) -> int:
        return round(ems * self.em)

    def stroke(self, width: float) -> float:
        """A line's width in pixels, given its width beside 14-pixel text."""
        return width * (self.em / 14) ** 0.7 * (1.2 if self.presenting else 1)

    def hex(self, role: str) -> str:
        return _COLOURS[role][self.dark]

    def colour(self, role: str, opacity: float = 1.0) -> QColor:
        colour = QColor(self.hex(role))
        colour.setAlphaF(opacity)
        return colour

    def tint(self, role: str, share: float = 0.12) -> str:
        """The paper with a little of a colour mixed in."""
        return _tint(self, role, share)

    def ramp(self, *roles: str) -> Array:
        """256 RGB colours that pass through the roles in turn."""
        stops = np.array([(c.red(), c.green(), c.blue()) for c in map(self.colour, roles)])
        at, where = np.linspace(0, 1, 256), np.linspace(0, 1, len(roles))
        return np.stack([np.interp(at, where, c) for c in stops.T], axis=1).round().astype(np.uint8)

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        """Sizes below 0.86 would be too small for the back of a room."""
        font = QFont(QGuiApplication.font())
        font.setPixelSize(self.px(size))
        font.setBold(bold)
        return font


@lru_cache(maxsize=256)
def _tint(theme: Theme, role: str, share: float) -> str:
    return QColor(*theme.ramp("paper", role)[round(255 * share)].tolist()).name()
