"""Where the landscape tab's predictions and its verdict come from."""

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import explain_verdict, percent
from sgdviz.maths.statistics import FEWEST_RUNS
from sgdviz.topics.landscape import theory
from sgdviz.topics.landscape.picture import Density, Moment
from sgdviz.topics.landscape.report import compares_shares, total_variance
from sgdviz.topics.landscape.report import verdict as judging
from sgdviz.topics.landscape.settings import LandscapeSettings
from sgdviz.topics.landscape.terrain import Minimum, letter

_BOWL = (
    r"Near a minimum, $g$ is a bowl with Hessian $H$. The gradient of one sample has covariance "
    r"$S$ there, and that of a batch has $S/b$."
)
_BY_AXIS = r"The variance is a sum over the bowl's axes, each with its curvature $\lambda$."


def explanations(s: LandscapeSettings, now: Moment) -> dict[str, Explanation]:
    cards = {}
    if now.density and compares_shares(now):
        cards["share_theory"] = _share(now, now.density)
    if now.basins and now.is_random:
        cards["theory"] = _scatter(s, now)
    return cards | {VERDICT: _verdict(s, now)}


def _density_assumptions(density: Density) -> tuple[Assumption, ...]:
    exact = "The law of one step is known exactly. If not, a Gaussian or a coarse sum stands in."
    return (
        Assumption(exact, density.is_exact),
        Assumption("The density is several cells of its grid wide.", density.is_resolved),
    )


def _share(now: Moment, density: Density) -> Explanation:
    return Explanation(
        f"The predicted share in basin {letter(now.deepest())}",
        r"p_{t+1}(\theta') = \int p_t(\theta)\; P(\theta \to \theta')\; d\theta",
        "",
        now.basins[now.deepest()].share_theory,
        (
            r"A step takes $\theta$ to $\theta' = \theta - \eta\,h'(x, \theta)$. That depends only "
            r"on $\theta$ and a fresh $x$, so SGD is a Markov chain.",
            r"Its density $p_t$ is pushed through each step on a grid, and summed over the basin. "
            "No run is used.",
            r"To cross a barrier of height $\Delta g$ takes a time that grows as "
            r"$\exp(2b\,\Delta g / (\eta S))$, where $S$ is the variance of $h'$. So a small step "
            "traps a run, and a quiet well holds it longer than a noisy one.",
        ),
        _density_assumptions(density),
    )


def _law(s: LandscapeSettings, minimum: Minimum, t: int) -> tuple[str, list[str], str]:
    """The formula for one axis, each axis's term in numbers, and the reason for the formula."""
    curvatures, axes = np.linalg.eigh(minimum.hessian)
    noises = np.diag(axes.T @ minimum.noise @ axes)
    pairs = [(latex_number(a, 5), latex_number(b)) for a, b in zip(curvatures, noises, strict=True)]
    b, beta = s.batch_size, latex_number(s.beta, 6)
    if s.average:
        terms = [rf"\frac{{{S}}}{{{b} \times {lam}^2 \times {t}}}" for lam, S in pairs]
        why = (
            r"Over $t$ steps, $H$ times the mean error equals the mean gradient noise, whatever "
            r"$\eta$ is. So the average is as good as the best fit to all $bt$ samples."
        )
        return r"\frac{S}{b\,\lambda^2\,t}", terms, why
    if s.optimizer in theory.WITH_VELOCITY and s.schedule in ("constant", "steps"):
        why = r"There $\theta$ and $v$ obey a linear recursion, and this is its steady variance."
        if s.optimizer == "nesterov":
            return (
                r"C_{\theta\theta}, \;\; C = A C A^{\top} + B S B^{\top} / b",
                [],
                why,
            )
        eta = latex_number(s.step_at(t), 6)
        terms = [
            rf"\frac{{{eta} \times {S} \times {latex_number(1 + s.beta, 6)}}}{{{b} (1 - {beta}) "
            rf"\times {lam}\,({latex_number(2 + 2 * s.beta, 6)} - {eta} \times {lam})}}"
            for lam, S in pairs
        ]
        bottom = r"b\,(1 - \beta)\,\lambda\,(2 + 2\beta - \eta\lambda)"
        return rf"\frac{{\eta S (1 + \beta)}}{{{bottom}}}", terms, why
    step = s.step_at(t) * theory.speed_up(s)
    eta = latex_number(step)
    if s.schedule in ("constant", "steps"):
        terms = [rf"\frac{{{eta} \times {S}}}{{2 \times {b} \times {lam}}}" for lam, S in pairs]
        why = (
            r"Each step adds $\eta^2 S/b$ to the covariance $C$, and the bowl takes "
            r"$\eta\,(HC + CH)$ away. The two balance."
        )
        return r"\frac{\eta S}{2 b \lambda}", terms, why
    lag = latex_number(theory.cooling(s, t) / step, 6)
    terms = [rf"\frac{{{eta} \times {S}}}{{{b}\,(2 \times {lam} - {lag})}}" for lam, S in pairs]
    why = (
        r"The step falls by a share $r$ each time, and the cloud lags behind. For steps $c/t$, "
        r"$r/\eta_t = 1/c$, and $c = 1/\lambda$ gives the batch law $S/(b\lambda^2 t)$."
    )
    if s.optimizer in theory.WITH_VELOCITY:
        why += r" With momentum, $\eta_t$ stands for $\eta_t/(1 - \beta)$."
    return r"\frac{\eta_t S}{b\,(2\lambda - r/\eta_t)}", terms, why


def _scatter_assumptions(now: Moment) -> tuple[Assumption, ...]:
    basin, minimum = now.basins[now.fullest()], now.terrain.minima[now.fullest()]
    settled = basin.has_settled and judging.has_gathered(basin, minimum.theta)
    return (Assumption("The runs have gathered round the minimum, and settled.", settled),)


def _scatter(s: LandscapeSettings, now: Moment) -> Explanation:
    fullest = now.fullest()
    scatter, minimum = now.basins[fullest].scatter, now.terrain.minima[fullest]
    if scatter.covariance is None:
        balance = r"H C + C H = \eta S / b"
        needs = "This is the balance for plain SGD with a small step. It does not apply now."
        return Explanation("No prediction here", balance, derivation=(needs, scatter.reason))
    formula, terms, why = _law(s, minimum, now.step)
    small = s.step_at(now.step) * np.linalg.eigvalsh(minimum.hessian)[-1] <= 0.2
    fails = "It fails where runs spread beyond the bowl, or cross a barrier."
    assumptions = _scatter_assumptions(now)
    if not s.average and s.optimizer == "sgd":
        assumptions += (Assumption(r"The step is small: $\eta\lambda \leq 0.2$.", bool(small)),)
    return Explanation(
        f"The scatter round {letter(fullest)}",
        rf"\text{{variance}} = \sum {formula}",
        "\n+ ".join(terms) if s.optimizer == "momentum" else " + ".join(terms),
        total_variance(scatter.covariance),
        (_BOWL, why, _BY_AXIS, fails),
        assumptions,
    )


def _verdict(s: LandscapeSettings, now: Moment) -> Explanation:
    verdict, subject = judging.give_verdict(s, now), judging.judged_by(now)
    if subject == "scatter":
        ratio = judging.scatter_ratio(now.basins[now.fullest()]) if now.step else None
        kind = judging.kind_of_theory(s)
        return explain_verdict(verdict, ratio, 1.0, kind, _scatter_assumptions(now))
    if subject == "density" and now.density:
        return _density_verdict(now, now.density, verdict.text)
    others = [each.words for each in now.terrain.oddities[1:4]]
    search = (
        r"The minima are found by walking downhill from each low point of $g$ on a grid over the "
        "domain. Descent stops wherever the gradient is 0, at a minimum or not."
    )
    return Explanation(
        verdict.text, r"\text{∇}g(\theta) = 0", derivation=(verdict.detail, *others, search)
    )


def _density_verdict(now: Moment, density: Density, title: str) -> Explanation:
    worst = judging.compare(density, now.terrain, now.theta[0], now.inside)
    numbers, value = "", None
    if density.is_resolved and worst.stderr() > 1e-9:
        gap = f"{latex_number(worst.measured, 7)} - {latex_number(worst.predicted, 7)}"
        numbers = rf"\frac{{{gap}}}{{{latex_number(worst.stderr())}}}"
        value = (worst.measured - worst.predicted) / worst.stderr()
    slack = judging.GRID_SLACK if density.is_exact else judging.APPROXIMATE_SLACK
    enough = Assumption(f"There are at least {FEWEST_RUNS} runs.", worst.runs >= FEWEST_RUNS)
    return Explanation(
        title,
        r"\frac{\text{measured share} - \text{predicted share}}{\text{standard error}}",
        numbers,
        value,
        (
            r"The $\theta$ axis is cut at nine predicted quantiles, at each barrier, and at the "
            "domain's end. The numbers are for the share below the cut that fits worst.",
            "The runs are independent, so each count is binomial. The density is rejected if "
            "chance would give so bad a worst cut less than once in 2,000 times, which is at "
            "about 4 standard errors.",
            f"The prediction itself is allowed an error of {percent(slack)} of the runs.",
        ),
        (*_density_assumptions(density), enough),
    )
