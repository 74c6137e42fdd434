"""What is predicted: the noise floor of plain SGD, or the reason why there is no prediction."""

import numpy as np

from sgdviz.maths.objective import noise_floor
from sgdviz.topics.minerals.settings import MineralsSettings


def why_no_law(settings: MineralsSettings, all_moving: bool = True) -> str | None:
    if settings.optimizer != "sgd":
        return "The small-step theory is for plain SGD."
    if settings.l1:
        return "The L1 penalty puts corners in the cost, and the theory needs a smooth bowl."
    if not all_moving:
        return "A restart has stopped, and its weights no longer jitter."
    return None


def predicted_floor(settings: MineralsSettings, gradient_noise: float) -> float:
    """η tr Σ / 4b, given tr Σ. This is a small-step law."""
    return float(noise_floor(settings.step_size, settings.batch_size, np.array(gradient_noise)))
