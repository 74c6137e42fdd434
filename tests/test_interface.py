"""Released names keep working."""

import pytest

import sgdviz

PROBLEM = "eigenvalues rotation noise noise_std target start"
FLOORS = " ".join(
    f"{method}_excess_{kind}"
    for method in ("batch", "recycled", "stream")
    for kind in ("theory", "measured")
)
NAMES = {
    "roots": (
        "problem level samples step_size gain runs",
        "root batch_cov_theory batch_cov_measured online_cov_theory online_cov_measured",
    ),
    "lms": (
        f"{PROBLEM} step_size rule batch_size drift runs",
        "excess_measured excess_stderr excess_theory excess_small_step excess_now "
        "excess_now_theory step_limit coverage",
    ),
    "finite": (f"{PROBLEM} step_size samples runs", FLOORS),
    "race": (f"{PROBLEM} rules target_excess runs", "winner rules"),
    "composite": ("problem step_size averaging runs", "theta_mean theta_optimal"),
    "approx": (
        "function domain density activation sharpness units method data x y",
        "mse max_error knots weights",
    ),
    "depth": ("function budget depths runs", "networks"),
    "cnn": ("data channels kernel pooling", "parameters test_accuracy"),
    "backprop": (
        "layers activation step_size",
        "parameters input label weights biases weight_gradients bias_gradients",
    ),
    "minerals": (
        "data x y value threshold sheet missing hidden activation loss optimizer step_size "
        "batch_size test_fraction runs",
        "points rich_points skipped_rows parameters train_accuracy test_accuracy "
        "test_balanced_accuracy contour",
    ),
}


@pytest.mark.parametrize("topic", NAMES)
def test_settings_and_summary_keep_their_names(topic):
    result, (settings, summary) = sgdviz.run(topic, steps=1), NAMES[topic]
    assert {"seed", *settings.split()} <= result.settings.keys()
    assert set(summary.split()) <= result.summary.keys()
    assert sgdviz.run(topic, steps=1, **result.settings).summary == result.summary
