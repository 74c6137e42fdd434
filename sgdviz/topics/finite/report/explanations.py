"""Where the finite-data tab's prediction and its verdict come from."""

from collections.abc import Mapping

import numpy as np

from sgdviz.engine.explanation import VERDICT, Assumption, Explanation, latex_number
from sgdviz.engine.report import Verdict, explain_verdict, number
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.report import JUDGED
from sgdviz.topics.finite.theory import SHORTEST_AVERAGE, SPARE_SAMPLES, Theory

_TERMS = 2  # of a sum over the weights, that are written out


def explanations(
    theory: Theory,
    step: int,
    measured: Mapping[str, Estimate | None],
    predicted: Mapping[str, float | None],
    verdict: Verdict,
    square: Array,
) -> dict[str, Explanation]:
    """`square` is the predicted E[u²] of fresh SGD at this step."""
    subject = theory.settings.judge
    method, law, _ = JUDGED[subject]
    if law == "batch":
        prediction = _data_floor(theory)
    elif law == "recycled":
        prediction = _both_floors(theory, predicted)
    elif theory.settings.decay:
        prediction = _decaying_stream(theory, step, predicted["stream"], square)
    else:
        prediction = _step_floor(theory)
    found = measured[method]
    if found is not None:
        found = theory.error_bar(method, found, predicted[law], step)
    kind = "exact" if subject in ("batch", "stream") else "approximate"
    conditions = _conditions_for_a_verdict(theory, method, step)
    judgement = explain_verdict(verdict, found, predicted[law], kind, conditions)
    return {"theory": prediction, VERDICT: judgement}


def _has_enough_samples(theory: Theory) -> Assumption:
    return Assumption("There are more than $L + 1$ samples.", theory.batch.value is not None)


def _is_stable(theory: Theory) -> Assumption:
    text = rf"The step $\eta$ is below the mean-square limit, {number(theory.limit)}."
    return Assumption(text, theory.step_floor is not None)


def _takes_fresh_samples(theory: Theory) -> Assumption:
    return Assumption("Every step has a new sample.", theory.settings.judge == "stream")


def _data_floor(theory: Theory) -> Explanation:
    s = theory.settings
    weights = len(s.eigenvalues)
    numbers = ""
    if theory.batch.value is not None:
        constant = rf"{latex_number(s.noise_std)}^2 \times {weights}"
        numbers = rf"\frac{{{constant}}}{{{s.samples} - {weights} - 1}}"
    return Explanation(
        "The data floor",
        r"E[g(\hat\theta) - g(\theta_*)] = \frac{\sigma^2 L}{n - L - 1}",
        numbers,
        theory.batch.value,
        (
            r"The best fit $\hat\theta$ minimises $\hat g$. For given inputs its covariance is "
            r"$\sigma^2 (\sum z_i z_i^{\top})^{-1}$.",
            r"For Gaussian inputs that inverse has the mean $\Sigma_z^{-1} / (n - L - 1)$.",
            r"The excess is the trace of $\Sigma_z$ times the covariance, so each of the $L$ "
            r"weights adds the same amount.",
            r"For large $n$ this is $c/n$, with $c = \sigma^2 L$.",
        ),
        (
            Assumption("The inputs are Gaussian, and independent of the noise.", True),
            _has_enough_samples(theory),
        ),
    )


def _step_floor(theory: Theory) -> Explanation:
    s = theory.settings
    numbers = ""
    if theory.step_floor is not None:
        eta_lambda = s.step_size * s.model().lam
        total = latex_number(float((eta_lambda / (1 - 2 * eta_lambda)).sum()), 5)
        numbers = rf"{latex_number(s.noise_std)}^2 \times \frac{{{total}}}{{1 - {total}}}"
    return Explanation(
        "The step floor",
        r"S = \sum_i \frac{\eta\lambda_i}{1 - 2\eta\lambda_i}"
        "\n"
        r"E[g(\theta) - g(\theta_*)] = \sigma^2 \frac{S}{1 - S}",
        numbers,
        theory.step_floor,
        (
            r"The $\lambda_i$ are the eigenvalues of the inputs' covariance $\Sigma_z$.",
            r"Each step pulls $\theta$ towards $\theta_*$, and the noise of its sample pushes "
            r"$\theta$ away. At the floor the two balance.",
            r"For a small step the floor is $\eta\,\sigma^2\,\mathrm{tr}\,\Sigma_z$.",
        ),
        (_takes_fresh_samples(theory), _is_stable(theory)),
    )


def _sum_over_weights(lam: Array, square: Array) -> str:
    """Σ λᵢsᵢ in numbers. Of a long sum, the terms after the first few are given as one."""
    if not np.isfinite(lam @ square):
        return ""
    terms = [
        rf"{latex_number(eigenvalue)} \times {latex_number(mean_square)}"
        for eigenvalue, mean_square in zip(lam[:_TERMS], square[:_TERMS], strict=True)
    ]
    if len(lam) > _TERMS:
        terms.append(latex_number(float(lam[_TERMS:] @ square[_TERMS:])))
    return " + ".join(terms)


def _decaying_stream(
    theory: Theory, step: int, predicted: float | None, square: Array
) -> Explanation:
    lam = theory.settings.model().lam
    rest = " The last number adds up all the other weights." if len(lam) > _TERMS else ""
    return Explanation(
        "Fresh SGD's excess at this step",
        r"s_i \leftarrow (1 - 4\eta_t\lambda_i + 8\eta_t^2\lambda_i^2)\,s_i"
        r" + 4\eta_t^2\lambda_i\,E[g(\theta)]"
        "\n"
        r"E[g(\theta) - g(\theta_*)] = \sum_i \lambda_i s_i",
        _sum_over_weights(lam, square),
        predicted,
        (
            r"Here $s_i$ is the mean square of $\theta - \theta_*$ along the eigenvector of "
            r"$\Sigma_z$ whose eigenvalue is $\lambda_i$.",
            "A step that decays has no floor, so the rule above is followed step by step.",
            rf"The step is now $\eta_t$ = {number(theory.step_size(step))}.{rest}",
        ),
        (_takes_fresh_samples(theory),),
    )


def _both_floors(theory: Theory, predicted: Mapping[str, float | None]) -> Explanation:
    s = theory.settings
    data, stream = predicted["batch"], predicted["stream"]
    numbers = ""
    if data is not None and stream is not None:
        numbers = f"{latex_number(data)} + {latex_number(stream)}"
    second = "excess of fresh SGD" if s.decay else "step floor"
    return Explanation(
        "Reused SGD pays twice",
        rf"E[g(\theta) - g(\theta_*)] \approx \frac{{\sigma^2 L}}{{n - L - 1}} + \text{{{second}}}",
        numbers,
        predicted["recycled"],
        (
            r"A sample picked from the set has the mean gradient $\nabla\hat g$, so SGD hovers "
            r"round the best fit $\hat\theta$, and not round $\theta_*$.",
            r"The first term is the excess of $\hat\theta$ itself: the data floor.",
            r"The second is the cost of hovering. It is taken to be the same as on fresh samples"
            + ("." if s.decay else r", about $\eta\,\sigma^2\,\mathrm{tr}\,\Sigma_z$."),
        ),
        (
            _has_enough_samples(theory),
            _is_stable(theory),
            Assumption(
                r"There are at least $10L$ samples, so that $\hat g$ is shaped like $g$.",
                s.samples >= 10 * len(s.eigenvalues),
            ),
        ),
    )


def _conditions_for_a_verdict(theory: Theory, method: str, step: int) -> list[Assumption]:
    s = theory.settings
    conditions = [Assumption("The samples have noise.", s.noise_std > 0)]
    if method != "stream":
        fewest = len(s.eigenvalues) + SPARE_SAMPLES
        text = f"There are at least {fewest} samples, so freak sets do not carry the mean."
        conditions.append(Assumption(text, s.samples >= fewest))
    if method != "batch":
        text = "The step is small enough that rare bursts do not carry the mean."
        conditions.append(Assumption(text, not theory.bursty()))
    if method == "recycled" or (method == "stream" and not s.decay):
        settled = theory.settled if method == "recycled" else theory.stream_settled
        has_waited = settled is not None and step >= settled + SHORTEST_AVERAGE
        conditions.append(Assumption("The runs have forgotten their start.", has_waited))
    return conditions
