"""What theory expects from the last change onwards, and how far it can be trusted."""

from functools import cached_property

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.engine.shared import Shared
from sgdviz.maths import stability
from sgdviz.maths.arrays import Array
from sgdviz.maths.forecast import HORIZON, Moments, forecast
from sgdviz.maths.linear import exact_squares, floor, small_step_floor
from sgdviz.maths.rules import LMS
from sgdviz.maths.scatter import floor_spread
from sgdviz.topics.lms.settings import LmsSettings


class Theory(Shared):
    def __init__(self, settings: LmsSettings, since: int, start: Moments, exact_past: bool) -> None:
        model = settings.model()
        rule = settings.update_rule()
        eta = settings.step_size
        self.settings = settings
        self.since = since
        self.model = model
        self.rule = rule
        self.forecast = forecast(model, rule, eta, start)
        self.floor = floor(model, rule, eta)
        self.small_step = small_step_floor(model, rule, eta)
        self.exact_curve = rule.linear and exact_past
        self.limit = stability.step_limit(model, rule)
        self.unstable = rule.linear and self.floor.value is None
        settling = self.forecast.settling_time() if self.forecast and self.floor.value else None
        self.settled = None if settling is None else since + settling

    def moments(self, steps: Array | int) -> Moments:
        """NaN where there is no forecast."""
        if self.forecast is None:
            return Moments.at_point(np.full((*np.shape(steps), len(self.model.lam)), np.nan))
        return self.forecast.after(steps - self.since)

    def table(self, steps: Array) -> Table:
        """What is expected at those steps, in the user's coordinates. Past the limit, no band."""
        moments, axes = self.moments(steps), self.settings.axes()
        variance = moments.variance() @ (axes**2).T
        if len(axes) > 1:
            variance = variance + 2 * moments.covariance()[..., None] * axes[:, 0] * axes[:, 1]
        if self.unstable:
            variance = np.full_like(variance, np.nan)
        return {
            "step": steps,
            "excess_theory": moments.square @ self.model.lam,
            "excess_small_step": np.full(len(steps), self.small_step.value or np.nan),
            "noise_std": np.full(len(steps), self.settings.noise_std),
            "placed": np.tile(self.settings.target, (len(steps), 1)),
            "error_theory": moments.mean @ axes.T,
            "sd_theory": np.sqrt(np.maximum(variance, 0)),
        }

    @cached_property
    def loses_track(self) -> bool:
        """Whether an approximate forecast gives out before it has reached its floor."""
        return not np.isfinite(self.moments(self.since + HORIZON - 1).square).all()

    @cached_property
    def squares_at_floor(self) -> Array:
        """For an exact rule below its limit: each E[uᵢ²], along the eigenvectors."""
        squares = exact_squares(self.model, self.rule, self.settings.step_size)
        assert squares is not None
        return squares

    def expected_average(self, step: int) -> tuple[float, float]:
        """For an exact rule that has settled: the mean and the standard deviation of one run's
        excess, averaged up to that step. Enough runs could detect even the last trace of the
        transient, so it is allowed for."""
        assert self.settled is not None
        window = np.linspace(self.settled + 1, step, 200).round()
        mean = float((self.moments(window).square @ self.model.lam).mean())
        eta = self.settings.step_size
        share = floor_spread(self.model, self.rule, eta, self.squares_at_floor, step - self.settled)
        return mean, share * mean

    def typical_limit(self) -> float | None:
        """Known for plain LMS only."""
        if self.rule != LMS:
            return None
        return stability.typical_limit(self.model.eigenvalues, self.model.batch)

    def explodes(self) -> bool:
        """Whether the runs are sure to blow up within moments."""
        typical = self.typical_limit() if self.unstable else None
        return typical is not None and self.settings.step_size > 1.4 * typical
