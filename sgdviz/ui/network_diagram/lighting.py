"""The base of the views in which one hidden unit is lit in every panel at once."""

from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class LightingView(View):
    """Pointing at a unit lights it, and a click keeps it lit, as the setting `lit_unit`.

    Units are counted from 1, and 0 means none.
    """

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._pointed_unit = 0

    def _point_at(self, unit: int) -> None:
        if unit != self._pointed_unit:
            self._pointed_unit = unit
            self.redraw()

    def _keep_lit(self, unit: int) -> None:
        """Choosing the same unit again puts it out."""
        self.edit(lit_unit=lambda settings: 0 if settings.lit_unit == unit else unit)
