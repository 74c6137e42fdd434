"""Step sizes that fall with time."""

from math import cos, pi


def share_of_step(schedule: str, t: int, decay: float, duration: int) -> float:
    """The share of η that the step from t to t + 1 uses. `decay` is τ, and `duration` is T."""
    if schedule == "inverse":
        return 1 / (1 + t / decay)
    if schedule == "cosine":
        return (1 + cos(pi * min(t / duration, 1))) / 2
    if schedule == "steps":
        return 0.5 ** (t // decay)
    return 1.0
