"""The LMS tab's simulations against its theory, through the public API."""

import numpy as np
import padasip
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine.report import judge
from sgdviz.maths.linear import Model
from sgdviz.maths.statistics import Estimate
from sgdviz.problems.linear import Samples
from sgdviz.topics.lms.sweep import POINTS

ERRORS = 4  # the standard errors allowed
AT_TARGET = {"start": [1, -0.5]}


def summary(**settings):
    return sgdviz.run("lms", **settings).summary


@pytest.mark.parametrize(
    ("settings", "exact"),
    [
        ({"step_size": 0.01}, 0.003220),
        ({"step_size": 0.05}, 0.0183486),
        ({"step_size": 0.05, "batch_size": 4}, 0.0041963),
        ({"step_size": 0.05, "drift": 1e-4}, 0.0194954),
        *(
            ({"step_size": 0.05, "noise": noise}, 0.0183486)
            for noise in ("laplace", "uniform", "student", "outliers", "skewed")
        ),
    ],
)
def test_measured_floors_are_the_reference_ones(settings, exact):
    found = summary(runs=300, **AT_TARGET, **settings)
    assert found["excess_measured"] == pytest.approx(exact, abs=ERRORS * found["excess_stderr"])
    assert found["excess_stderr"] < 0.025 * exact
    assert found["verdict"] == "Agrees with exact theory"


def test_the_reference_floor_just_past_where_error_bars_fail():
    found = summary(step_size=0.2)
    assert found["excess_measured"] == pytest.approx(0.159091, rel=0.05)  # no standard error holds
    assert found["verdict"] == "No verdict: error bars fail"


@pytest.mark.parametrize(("noise", "simulated"), [("gaussian", 0.00806), ("laplace", 0.00559)])
def test_the_sign_rule_s_reference_floors(noise, simulated):
    found = summary(rule="sign", noise=noise, **AT_TARGET)
    both = np.sqrt(2) * found["excess_stderr"]  # the reference is a simulation too
    assert found["excess_measured"] == pytest.approx(simulated, abs=ERRORS * both)
    assert found["verdict"].endswith("approximate theory")


@pytest.mark.parametrize(("step", "exact"), [(10, 1.292313), (50, 0.112352)])
def test_the_reference_transient(step, exact):
    result = sgdviz.run("lms", step, step_size=0.05, target=[0, 0], start=[2, 2], runs=10_000)
    cloud = result.tables["cloud"]
    measured = Estimate.of(cloud["theta_1"] ** 2 + 0.25 * cloud["theta_2"] ** 2)
    assert result.summary["excess_now_theory"] == pytest.approx(exact, abs=1e-6)
    assert result.summary["excess_now"] == pytest.approx(measured.mean)
    assert measured.mean == pytest.approx(exact, abs=ERRORS * measured.stderr)


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "nlms", "step_size": 0.5},
        {"rule": "nlms", "step_size": 0.3, "eigenvalues": [1, 0.7, 0.5, 0.3], "batch_size": 2},
        {"rule": "momentum", "step_size": 0.008},
        {"rule": "momentum", "step_size": 0.01, "batch_size": 3, "drift": 1e-3},
    ],
)
def test_nlms_and_momentum_agree_with_their_exact_floors(settings):
    assert summary(steps=600, **settings)["verdict"] == "Agrees with exact theory"


def test_a_typed_psi_is_the_rule_that_it_spells():
    typed, built_in = (
        summary(steps=50, rule="custom", psi="sign(e)"),
        summary(steps=50, rule="sign"),
    )
    assert typed == built_in


def test_nothing_is_predicted_for_a_psi_whose_square_has_no_mean():
    scene = {"steps": 0, "runs": 20, "rule": "custom", "psi": "e^3", "step_size": 1e-4}
    assert summary(**scene)["excess_theory"]
    result = sgdviz.run("lms", noise="student", sweep=True, **scene)  # t₅ has no sixth moment
    assert result.summary["excess_theory"] is result.summary["excess_small_step"] is None
    assert np.isnan(result.tables["sweep_theory"]["excess_theory"]).all()
    assert "finite E[ψ(w)²]" in result.verdict


def test_the_first_run_is_padasip_s_in_the_user_s_own_coordinates():
    result = sgdviz.run("lms", 300, rotation=30, runs=4, step_size=0.03)
    samples, turn = Samples(Model((1.0, 0.25)), 4, 0), result.scene.settings.axes()
    z = np.array([turn @ samples.inputs.at(t)[0, :, 0] for t in range(301)])
    y = z @ [1, -0.5] + [samples.noise.at(t)[0, 0] for t in range(301)]
    path = padasip.filters.FilterLMS(2, mu=0.06, w=np.array([-0.6, 1.1])).run(y, z)[2]
    history = result.tables["history"]
    np.testing.assert_allclose(np.column_stack([history["theta_1"], history["theta_2"]]), path)


@pytest.mark.parametrize(
    ("first", "change"),
    [
        ({}, {"step_size": 0.08}),
        ({}, {"noise_std": 1.5, "batch_size": 3}),
        ({}, {"target": [-1, 2]}),
        ({}, {"rule": "momentum", "step_size": 0.004}),
        ({}, {"rule": "nlms", "step_size": 0.3}),
        ({"rule": "momentum", "step_size": 0.006}, {"step_size": 0.002, "target": [0, 0]}),
        ({"rule": "momentum", "step_size": 0.006}, {"rule": "lms"}),
        ({"rule": "sign"}, {"rule": "lms"}),
        ({"step_size": 0.4}, {"step_size": 0.02}),
    ],
)
def test_the_predicted_cloud_holds_through_a_change_in_the_transient(first, change):
    changes = [{"step": 12, **change}]
    run = catalog.start(api.compose("lms", {"runs": 6000, "rotation": 30, **first}, changes))
    run.run_to(24)
    picture = run.frame().picture
    errors = picture.cloud - picture.centre[:, None]
    checks = [(errors[i], 0) for i in (0, 1)]
    checks += [
        (errors[i] * errors[j], picture.covariance[i, j]) for i, j in ((0, 0), (0, 1), (1, 1))
    ]
    for values, predicted in checks:
        measured = Estimate.of(values)
        assert measured.mean == pytest.approx(predicted, abs=ERRORS * measured.stderr)
    (sd,) = picture.course["sd_theory"][picture.course["step"] == 24]
    np.testing.assert_allclose(sd**2, np.diag(picture.covariance))


def test_the_recorded_theory_is_the_recursion_through_every_change():
    steps = {0: 0.05, 30: 0.1, 31: 0.01, 1501: 0.03}
    changes = [{"step": at, "step_size": eta} for at, eta in steps.items() if at]
    history = sgdviz.run("lms", 2500, changes, runs=1, step_size=0.05).tables["history"]
    lam, square, curve, mu = np.array([1, 0.25]), np.array([1.6, 1.6]) ** 2, [], 0
    for t in range(2501):
        curve.append(lam @ square)
        mu = 2 * steps[t] if t in steps else mu
        square = square * (1 - 2 * mu * lam + 2 * (mu * lam) ** 2) + mu**2 * lam * (
            curve[-1] + 0.25
        )
    np.testing.assert_allclose(history["excess_theory"], np.array(curve)[history["step"]])


def test_averaging_waits_for_the_transient_and_begins_again_after_a_change():
    first = summary(steps=0, step_size=0.05)["averaging_from"]
    assert summary(steps=first, step_size=0.05, runs=20)["excess_measured"] is None
    cut = {"step_size": 0.05, "changes": [{"step": 400, "step_size": 0.02}]}
    assert summary(steps=450, **cut)["excess_measured"] is None
    found = summary(**cut)
    assert found["averaging_from"] > 450
    assert found["excess_measured"] == pytest.approx(0.006643, abs=ERRORS * found["excess_stderr"])


def test_a_few_runs_that_lack_outliers_do_not_reject_the_exact_floor():
    active = catalog.start(api.compose("lms", {"runs": 2000, "noise": "outliers"}))
    outlook = active.experiment.outlook
    active.run_to(outlook.settled + 50)
    pool, rng = active.experiment.lam @ active.experiment.totals / 50, np.random.default_rng(0)
    few = [Estimate.of(rng.choice(pool, 20)) for _ in range(400)]
    assert sum(judge(one, outlook.floor.value, "exact").mood == "no" for one in few) > 3
    assert sum(outlook.verdict(active.step, one, "best").mood == "no" for one in few) <= 3


def test_the_standard_error_is_the_scatter_between_seeds():
    found = [summary(steps=130, step_size=0.1, runs=60, seed=seed) for seed in range(40)]
    scores = [(f["excess_measured"] - f["excess_theory"]) / f["excess_stderr"] for f in found]
    assert np.std(scores) == pytest.approx(1, abs=ERRORS / np.sqrt(2 * len(scores)))


@pytest.mark.parametrize("eigenvalues", [[1], [1, 0.25], [1] * 32])
def test_the_ellipse_holds_about_95_percent(eigenvalues):
    found = summary(steps=250, eigenvalues=eigenvalues, step_size=0.01, batch_size=1, runs=600)
    assert found["coverage"] == pytest.approx(0.95, abs=ERRORS * np.sqrt(0.95 * 0.05 / 600))


def test_no_band_is_drawn_past_the_mean_square_limit():
    result = sgdviz.run("lms", 60, [{"step": 30, "step_size": 0.4}])
    assert list(np.isfinite(result.tables["history"]["sd_theory_1"])) == [True] * 31 + [False] * 30
    assert result.summary["coverage"] is result.summary["excess_theory"] is None


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"step_size": 0.9}, "typical runs (about 0.74)"),
        ({"step_size": 1.1}, "the limit for the mean (1.00)"),
        ({"rule": "momentum", "step_size": 0.2}, "mean-square limit"),
        ({"rule": "custom", "psi": "e^3", "step_size": 0.1}, "No limit is known"),
        ({"rule": "custom", "psi": "-e"}, "No limit is known"),
    ],
)
def test_divergence_names_its_cause_and_keeps_a_finite_picture(settings, cause):
    result = sgdviz.run("lms", 3000, runs=50, **settings)
    assert result.status == "diverged"
    assert cause in result.verdict
    assert np.isfinite(result.tables["cloud"]["theta_1"]).all()


@pytest.mark.parametrize(
    ("psi", "message"), [("sqrt(e)", "not finite"), ("2", "depend on"), ("tanh(x)", "Unknown name")]
)
def test_a_bad_psi_is_refused(psi, message):
    with pytest.raises(ValueError, match=message):
        sgdviz.run("lms", 1, rule="custom", psi=psi)


def test_the_sweep_measures_the_u_that_drift_makes():
    result = sgdviz.run("lms", 0, sweep=True, drift=2e-3)
    eta, measured, error, theory = result.tables["sweep"].values()
    trusted = eta < 0.1906
    assert len(eta) == POINTS
    assert list(np.isfinite(error)) == list(trusted)
    assert (np.abs(measured - theory)[trusted] < ERRORS * error[trusted]).all()
    assert min(measured[0], measured[-1]) > 3 * measured.min()
    assert abs(np.log(eta[measured.argmin()] / result.summary["best_step"])) < np.log(
        eta[1] / eta[0]
    )


def test_the_sweep_changes_nothing_in_the_run():
    assert summary(steps=30, sweep=True, drift=2e-3) == summary(steps=30, drift=2e-3)
