"""Costs to begin from. Each brings a domain, a start, a step size and a duration that suit it."""

from typing import Any

_NOISE = "(x1 θ1 + x2 θ2)"


def _example(
    cost: str, domain: Any, start: tuple[float, ...], step_size: float, duration: int
) -> dict[str, Any]:
    return {
        "cost": cost,
        "domain": domain,
        "start": start,
        "step_size": step_size,
        "duration": duration,
    }


GALLERY = {
    "Double well": _example("(θ^2 - 1)^2/4 + 0.1θ + 2xθ", (-2.5, 2.5), (1.0,), 0.05, 2000),
    "Deep and noisy, shallow and quiet": _example(
        "(θ^2 - 1)^2/4 + 0.05θ + x(2θ - 0.4θ^2)", (-2.5, 2.5), (-1.0,), 0.05, 2000
    ),
    "Parabola": _example("(θ - x)^2/2", (-2.5, 2.5), (1.0,), 0.1, 1000),
    "Bowl": _example(f"(θ1^2 + 2θ2^2)/2 + {_NOISE}", (-2.0, 2.0), (-1.0, 0.6), 0.1, 2000),
    "Long valley": _example(
        f"(θ1^2 + 40θ2^2)/2 + 0.2{_NOISE}", ((-5.0, 2.0), (-2.5, 2.5)), (-4.0, 1.0), 0.01, 150
    ),
    "Saddle": _example(
        f"(θ1^2 - 1)^2/4 + θ2^2/2 + 0.5{_NOISE}", ((-1.8, 1.8), (-1.2, 1.6)), (0.0, 1.2), 0.05, 300
    ),
    "Plateau": _example(
        f"1 - (1 + {_NOISE}/4) exp(-(θ1^2 + θ2^2)/2)",
        ((-4.5, 3.0), (-2.5, 3.0)),
        (-3.0, 2.0),
        0.05,
        300,
    ),
    "Rosenbrock": _example(
        f"(1 - θ1)^2 + 100(θ2 - θ1^2)^2 + 0.3{_NOISE}",
        ((-2.0, 2.0), (-1.0, 3.0)),
        (-1.2, 1.0),
        0.001,
        2000,
    ),
    "Himmelblau": _example(
        f"(θ1^2 + θ2 - 11)^2 + (θ1 + θ2^2 - 7)^2 + 60{_NOISE}",
        (-5.5, 5.5),
        (-0.27, -0.92),
        0.0005,
        1000,
    ),
}
