"""The rule in force, and the reduction in decibels."""

from sgdviz.engine.explanation import Explanation, latex_number
from sgdviz.engine.report import NOTHING
from sgdviz.topics.signals.settings import SignalsSettings
from sgdviz.topics.signals.theory import Reduction

_STEPS = {
    "lms": r"2\eta\,e\,z",
    "nlms": r"\frac{\eta\,e\,z}{0.1 + z^\top z}",
    "sign": r"\eta\,\mathrm{sign}(e)\,z",
    "rls": r"\frac{e\,Pz}{\lambda + z^\top Pz}",
}


def equation(s: SignalsSettings) -> str:
    kept = r"(1 - \text{leakage})\,\theta" if s.leakage else r"\theta"
    return r"e = y - \theta^\top z" + "\n" + rf"\theta \leftarrow {kept} + {_STEPS[s.rule]}"


def in_decibels(reduction: Reduction | None) -> str:
    if reduction is None or reduction.db is None:
        return NOTHING
    return f"{reduction.db:.1f} dB".replace("-", "−")


def explain_reduction(title: str, reduction: Reduction | None, *sentences: str) -> Explanation:
    formula = r"10\,\log_{10}\frac{\text{power before}}{\text{power after}}"
    scale = "Power is the mean square. Each 10 dB is a factor of 10 in power."
    if reduction is None or reduction.db is None:
        return Explanation(title, formula, derivation=(*sentences, scale))
    ratio = rf"\frac{{{latex_number(reduction.before, 7)}}}{{{latex_number(reduction.after, 7)}}}"
    numbers = rf"\frac{{10}}{{\ln(10)}} \ln\left({ratio}\right)" if abs(reduction.db) > 0.01 else ""
    stretch = (
        f"The stretch is the last quarter of the run: steps {reduction.start:,} to "
        f"{reduction.stop:,}."
    )
    return Explanation(title, formula, numbers, reduction.db, (*sentences, stretch, scale))
