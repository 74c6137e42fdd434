"""The running average's settings."""

from sgdviz.engine.settings import Settings, seed_setting, setting


class AverageSettings(Settings):
    step_size: float = setting(
        0.05,
        "Step size η",
        "The newest sample's weight.",
        effect="live",
        low=1e-3,
        high=1,
        log=True,
        is_step_size=True,
    )
    runs: int = setting(1000, "Runs", "Independent averages.", low=1, high=10_000, log=True)
    seed: int = seed_setting()
