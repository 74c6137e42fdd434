"""The real series that come with the app."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sgdviz.maths.arrays import Array


@dataclass(frozen=True)
class Bundled:
    name: str
    x_label: str
    y_label: str
    credit: str

    def points(self) -> tuple[Array, Array]:
        path = Path(__file__).parent / "bundled" / f"{self.name}.csv"
        x, y = np.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
        return x, y


BUNDLED = {
    series.name: series
    for series in (
        Bundled(
            "nile",
            "year",
            "flow (10⁸ m³)",
            "Nile at Aswan, 1871–1970: Cobb (1978), from statsmodels. Public domain.",
        ),
        Bundled(
            "sunspots",
            "year",
            "sunspot number",
            "Sunspots, 1700–2008: National Geophysical Data Center, from statsmodels. "
            "Public domain.",
        ),
    )
}
CREDITS = "\n".join(series.credit for series in BUNDLED.values())
