"""Where an axis puts its ticks, and what it writes at them."""

from math import ceil, floor, log10

from sgdviz.engine.report import superscript

Ticks = list[tuple[float, str]]


def linear_ticks(low: float, high: float, most: int, whole: bool = False) -> Ticks:
    rough = (high - low) / max(most, 2)
    unit = 10.0 ** floor(log10(rough))
    step = max(next(m * unit for m in (1, 2, 5, 10) if m * unit >= rough * 0.999), whole)
    values = [k * step for k in range(ceil(low / step - 1e-6), floor(high / step + 1e-6) + 1)]
    return [(value, _written(value, step, max(abs(low), abs(high)))) for value in values]


def _written(value: float, step: float, largest: float) -> str:
    if value == 0:
        return "0"
    if largest >= 1e9 or largest < 1e-4:
        text = f"{value:.4g}"
    elif step >= 1e5 and largest >= 1e6:
        text = f"{value / 1e6:g}M"
    elif step >= 1e3 and largest >= 2e4:
        text = f"{value / 1e3:,g}k"
    else:
        text = f"{value:,.{max(-floor(log10(step) + 1e-9), 0)}f}"
    return text.replace("-", "−")


def log_ticks(low: float, high: float, most: int) -> Ticks:
    """For an axis that holds logarithms to base 10."""
    decades = range(floor(low), ceil(high) + 1)
    if low >= -4.01 and high <= 5.01:
        for multiples in ((1, 2, 5), (1, 3), (1,)):
            values = [m * 10.0**d for d in decades for m in multiples]
            ticks = [(log10(v), f"{v:,g}") for v in values if low - 1e-9 <= log10(v) <= high + 1e-9]
            if 2 <= len(ticks) <= most and (high - low <= 2.5 or multiples == (1,)):
                return ticks
    if high - low < 1:
        return [(log10(v), text) for v, text in linear_ticks(10**low, 10**high, most)]
    stride = ceil((high - low) / max(most, 2))
    inside = [d for d in decades if d % stride == 0 and low - 1e-9 <= d <= high + 1e-9]
    return [(d, f"10{superscript(d)}" if d else "1") for d in inside]
