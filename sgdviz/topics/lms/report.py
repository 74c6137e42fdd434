"""What the LMS tab says: its equation, its readouts and its verdict."""

from dataclasses import dataclass

from sgdviz.engine.averaging import wait_for_average
from sgdviz.engine.report import Limit, Readout, Verdict, judge, number, percent, plus_minus
from sgdviz.maths import stability
from sgdviz.maths.gains import SMALLEST_VARIANCE
from sgdviz.maths.rules import LMS
from sgdviz.maths.statistics import Estimate
from sgdviz.problems.linear import NO_LIMIT_KNOWN
from sgdviz.topics.lms.settings import LmsSettings
from sgdviz.topics.lms.theory import Theory

SHORTEST_AVERAGE = 50

_TERMS = {
    "lms": (r"2\eta", r"e\,z"),
    "sign": (r"\eta", r"\mathrm{sign}(e)\,z"),
    "huber": (r"\eta", r"\mathrm{clip}(e)\,z"),
    "nlms": (r"\eta", r"\frac{e\,z}{0.1 + z^{\top} z}"),
    "momentum": ("2", r"e\,z"),
    "custom": (r"\eta", r"\psi(e)\,z"),
}


def equation(settings: LmsSettings) -> str:
    factor, term = _TERMS[settings.rule]
    mean = r"\cdot\tfrac{1}{b}{\textstyle\sum}\," if settings.batch_size > 1 else r"\,"
    lines = [rf"\theta \leftarrow \theta + {factor}{mean}{term}"]
    if settings.rule == "momentum":
        lines = [
            rf"v \leftarrow \beta\,v + {factor}{mean}{term}",
            r"\theta \leftarrow \theta + \eta\,v",
        ]
    return "\n".join([*lines, r"e = y - \theta^{\top} z"])


@dataclass(frozen=True)
class Measurements:
    floor: Estimate | None
    coverage: float | None  # the share of the runs inside the predicted ellipse
    excess: float  # the runs' mean at this step
    radius: float  # the distance from θ* that holds 95 % of them


class TheoryReport(Theory):
    """The theory, with what it says of a measurement."""

    def readouts(self, settings: LmsSettings, found: Measurements) -> tuple[Readout, ...]:
        readouts = [
            Readout(
                "Measured floor",
                plus_minus(found.floor),
                help="The mean excess over runs and over the steps since the transient died, "
                "± its standard error, which comes from the spread of the runs' own averages.",
                name="measured",
            ),
            Readout(
                "Exact theory" if self.rule.linear else "Approximate theory",
                "∞" if self.unstable else number(self.floor.value),
                "theory",
                self.floor.reason or "The predicted floor of the excess cost.",
                name="theory",
            ),
            Readout(
                "Small-step theory",
                number(self.small_step.value),
                "theory",
                self.small_step.reason or "The lecture's floor, in proportion to η.",
                name="small_step",
            ),
            self._cloud_readout(settings, found),
        ]
        if settings.show_cost:
            cost = number(settings.noise_std**2 + found.excess)
            help = "σ² plus the runs' mean excess, at this step."
            readouts.append(Readout("Cost g now", cost, help=help, name="cost"))
        return tuple(readouts)

    def _cloud_readout(self, settings: LmsSettings, found: Measurements) -> Readout:
        if settings.show_radius:
            help = "The distance from θ* within which 95 % of the runs lie, at this step."
            return Readout("Radius holding 95 %", number(found.radius, 2), help=help, name="radius")
        if settings.plot == "samples":
            help = "The runs' mean excess cost, at this step."
            return Readout("Mean excess now", number(found.excess, 2), help=help, name="now")
        shape = "ellipse" if len(self.model.eigenvalues) > 1 else "band"
        return Readout(
            f"Inside 95 % {shape}",
            percent(found.coverage),
            help=f"The share of runs now inside. The {shape} assumes a Gaussian cloud.",
            name="coverage",
        )

    def limits(self) -> dict[str, Limit]:
        if self.limit is None:
            return {}
        return {"step_size": Limit(self.limit, f"mean-square limit {number(self.limit)}")}

    def verdict(self, step: int, measured: Estimate | None, against: str) -> Verdict:
        if objection := self.objection(step, against):
            return objection
        assert measured is not None
        expected, spread, kind = self.expectation(step, against)
        return judge(measured.supposing(expected, spread), expected, kind)

    def kind_judged(self, against: str) -> str:
        if against == "small_step":
            return "small-step"
        return "exact" if self.rule.linear else "approximate"

    def expectation(self, step: int, against: str) -> tuple[float, float, str]:
        """With no objection: the prediction to judge, one run's spread if known, and its kind."""
        kind = self.kind_judged(against)
        if kind == "exact":
            return *self.expected_average(step), kind
        prediction = self.small_step if kind == "small-step" else self.floor
        assert prediction.value is not None
        return prediction.value, 0.0, kind

    def objection(self, step: int, against: str) -> Verdict | None:
        """Why there is no verdict at this step, if there is none."""
        if self.unstable:
            return self._unstable()
        if self.floor.value is None:
            return Verdict("caution", "No floor is predicted", self.floor.reason)
        if self.floor.value < SMALLEST_VARIANCE:
            return self._no_floor()
        if not stability.error_bars_hold(self.model, self.rule, self.settings.step_size):
            trusted = stability.error_bar_limit(self.model, self.rule)
            effect = "make" if self.rule == LMS else "may make"
            return Verdict(
                "caution",
                "No verdict: error bars fail",
                f"Above η = {number(trusted)} rare bursts {effect} the fourth moment infinite, so "
                "the standard error cannot be trusted.",
            )
        if self.settled is None and self.loses_track:
            detail = "The approximate formula cannot follow the runs from here down to their floor."
            return Verdict("caution", "No verdict: the transient is unknown", detail)
        if waiting := wait_for_average(step, self.settled, SHORTEST_AVERAGE):
            return waiting
        if against == "small_step" and self.small_step.value is None:
            return Verdict("caution", "The small-step law does not apply", self.small_step.reason)
        return None

    def _no_floor(self) -> Verdict:
        if self.settings.noise_std == self.settings.drift == 0:
            return Verdict(
                "caution", "No noise, so no floor", "The excess keeps falling towards 0."
            )
        detail = f"The floor, or a term in its formula, is below {number(SMALLEST_VARIANCE, 1)}."
        return Verdict("caution", "Too small to compute", detail)

    def _unstable(self) -> Verdict:
        typical = self.typical_limit()
        if typical is not None and self.settings.step_size >= typical:
            detail = f"Above η ≈ {number(typical, 2)} even a typical run grows without bound."
            return Verdict("caution", "Unstable: runs blow up", detail)
        return Verdict(
            "caution",
            "No verdict: infinite mean cost",
            f"Above η = {number(self.limit)} runs {'' if typical else 'may '}look tame but have "
            "rare huge bursts, so any average of them is too low.",
        )

    def why_diverged(self) -> str:
        eta = self.settings.step_size
        if self.limit is None:
            return f"The runs blew up at η = {number(eta)}. {NO_LIMIT_KNOWN}"
        if not self.unstable:
            return f"The runs had already blown up when η was set to {number(eta)}."
        crossed = [f"the mean-square limit ({number(self.limit)})"]
        if (typical := self.typical_limit()) and eta >= typical:
            crossed.append(f"the limit for typical runs (about {number(typical, 2)})")
        if eta >= (mean := stability.limit_for_the_mean(self.model, self.rule)):
            crossed.append(f"the limit for the mean ({number(mean)})")
        listed = crossed[-1]
        if len(crossed) > 1:
            listed = f"{', '.join(crossed[:-1])} and {listed}"
        return f"The runs blew up: η = {number(eta)} is past {listed}."
