"""The LMS tab in the real window."""

import numpy as np
import pytest

from sgdviz.engine.arrangement import Arrangement, PlotOptions
from sgdviz.engine.report import number
from sgdviz.maths.linear import Model, lms_floor
from sgdviz.maths.response import Response
from sgdviz.topics.lms.sweep import POINTS


def verdict(tab):
    return tab.page.strip.verdict.text()


def test_dragging_the_start_restarts_from_there(open_tab):
    tab = open_tab("lms", steps=40, runs=30)
    tab.drag_plot(tab.view.plane, (-0.6, 1.1), (-0.4, 0.9), (-0.2, 0.7), (0.2, 0.4))
    assert tab.settings.start == pytest.approx((0.2, 0.4), abs=0.02)
    assert tab.frame.step == 0
    assert [axis[0] for axis in tab.view.plane.mean.data] == pytest.approx(tab.settings.start)


def test_dragging_the_target_mid_run_makes_the_runs_follow(open_tab):
    tab = open_tab("lms", steps=300, runs=100)
    before = tab.frame.picture.cloud
    tab.drag_plot(tab.view.plane, (1, -0.5), (0.8, -0.3), (0.7, 0), (0.5, 0.5))
    assert tab.settings.target == pytest.approx((0.5, 0.5), abs=0.02)
    assert (tab.frame.step, tab.frame.marks) == (300, (300,))
    np.testing.assert_allclose(tab.frame.picture.cloud, before)
    tab.run_to(900)
    assert tab.frame.picture.cloud.mean(axis=1) == pytest.approx(tab.settings.target, abs=0.03)


def test_one_weight_is_dragged_along_its_cost_curve(open_tab):
    tab = open_tab("lms", eigenvalues=[1], runs=30)
    tab.drag_plot(tab.view.line, (-0.6, 2.56), (-0.4, 2.2), (-0.2, 2), (0.2, 1))
    assert tab.settings.start == pytest.approx((0.2,), abs=0.02)


def test_one_weight_keeps_its_histogram_where_nothing_is_predicted(open_tab):
    line = open_tab("lms", steps=30, eigenvalues=[1], runs=100, step_size=0.4).view.line
    assert (line.bars.present(), line.bell.present()) == (True, False)


def test_the_slider_mid_run_moves_the_bands_from_that_step_on(open_tab):
    tab = open_tab("lms", steps=400, runs=100)
    control, before = tab.control("step_size"), tab.frame.picture.course
    assert control.limit.text() == "mean-square limit 0.322"
    tab.slide(control.slider, *map(control.position, (0.02, 0.04, 0.1)))
    eta, picture = tab.settings.step_size, tab.frame.picture
    assert eta == pytest.approx(0.1, rel=0.11)
    assert tab.frame.marks == (400,)
    past = before["step"] <= 400
    kept = np.isin(picture.course["step"], before["step"][past])
    np.testing.assert_allclose(picture.course["sd_theory"][kept], before["sd_theory"][past])
    steps, low, high = tab.view.weights.bands[0].data
    width = high - low
    assert (np.diff(width[(steps >= 400) & (steps < 420)]) >= 0).all()
    assert width[-1] > 2 * width[steps == 400][0]
    assert tab.view.excess.theory.data[1][-1] == pytest.approx(lms_floor(Model((1, 0.25)), eta))


@pytest.mark.parametrize(
    ("rule", "cost"),
    [("lms", "2L + 1 = 5"), ("sign", "2L = 4"), ("nlms", "3L + 2 = 8"), ("momentum", "+ L = 7")],
)
def test_a_single_step_shows_the_numbers_that_moved_the_run(open_tab, rule, cost):
    tab = open_tab("lms", rule=rule, rotation=30, runs=5)
    assert not tab.view.working.isVisible()
    for _ in range(2):
        tab.click(tab.page.transport.forward)
    working, (first, before, after) = tab.frame.picture.working, tab.frame.picture.history["theta"]
    z, e = working.z, working.e
    expected = {
        "lms": 0.04 * e * z,
        "sign": 0.02 * np.sign(e) * z,
        "nlms": 0.02 * e * z / (0.1 + z @ z),
        "momentum": 0.04 * e * z + 0.9 * (before - first),
    }[rule]
    assert e == pytest.approx(working.y - before @ z)
    np.testing.assert_allclose([working.update, after - before], [expected, expected])
    assert tab.view.working.isVisible()
    for piece in (*map(number, (*z, e, *expected)), f"{cost} multiplications"):
        assert piece in tab.view.working.text()


def test_the_verdict_in_each_regime(open_tab):
    tab = open_tab("lms", runs=200)
    assert verdict(tab) == "Press Play"
    tab.run_to(100)
    assert verdict(tab) == "Settling"
    for eta, expected in (
        ("0.1", "✓  Agrees with exact theory"),
        ("0.275", "!  No verdict: error bars fail"),
        ("0.45", "!  No verdict: infinite mean cost"),
    ):
        tab.type("step_size", eta)
        tab.run_to(tab.frame.step + 300)
        assert verdict(tab) == expected
    tab.type("step_size", "0.9")
    assert verdict(tab) == "!  Unstable: runs blow up"
    tab.run_to(3000)
    assert verdict(tab) == "✗  Diverged"
    assert "mean-square limit (0.322)" in tab.page.banner.message.text()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"runs": 1, "step_size": 0.1}, "Too few runs to judge"),
        ({"noise_std": 0}, "No noise, so no floor"),
        ({"rule": "custom", "psi": "cos(e)"}, "No floor is predicted"),
    ],
)
def test_the_verdict_is_withheld_where_nothing_can_be_judged(open_tab, settings, expected):
    assert verdict(open_tab("lms", steps=200, **{"runs": 30} | settings)) == f"!  {expected}"


def test_the_small_step_law_is_told_no_at_a_large_step(open_tab):
    tab = open_tab("lms", steps=400, step_size=0.15)
    tab.choose("judge", "Small-step theory")
    assert verdict(tab).startswith("✗")
    assert verdict(tab).endswith("above small-step theory")


def test_a_wrong_exact_formula_is_told_no(open_tab, monkeypatch):
    right = Model.response

    def without_feedback(model, rule):
        known = right(model, rule)
        return Response(known.pull, known.kick, 0 * known.scatter)

    tab = open_tab("lms", step_size=0.05)
    monkeypatch.setattr(Model, "response", without_feedback)
    tab.type("step_size", "0.04")
    tab.run_to(1000)
    assert verdict(tab) == "✗  Disagrees with exact theory"


def test_a_typo_in_psi_is_shown_at_its_box_and_keeps_the_rule(open_tab):
    tab = open_tab("lms", steps=20, runs=30)
    tab.choose("rule", "Your ψ")
    tab.type("psi", "tanh(3e")
    assert "brackets" in tab.control("psi").message.text()
    assert tab.settings.psi == "tanh(2e)"
    tab.type("psi", "tanh(3e)")
    assert (tab.settings.psi, tab.frame.step) == ("tanh(3e)", 20)


def test_the_sweep_fills_in_can_be_cancelled_and_sets_the_step(open_tab):
    tab = open_tab("lms", runs=30, drift=1e-3, seed=7)
    switch, seen = tab.view.switch.buttons, []
    tab.player.framed.connect(lambda: seen.append(tab.frame.picture.sweep))
    switch["sweep"].click()
    tab.until(lambda: seen and seen[-1] and seen[-1].tried)
    switch["runs"].click()
    tab.wait()
    assert max(sweep.tried for sweep in seen if sweep) < POINTS
    assert tab.view.panels[0] is tab.view.plane
    tab.click(switch["sweep"])
    law = tab.view.panels[0]
    assert len(law.measured.data[0]) + len(law.doubtful.data[0]) == POINTS
    assert law.best_name.text.startswith("best η = 0.03")
    tab.drag_plot(law, (0.05, 0.1))
    assert tab.settings.step_size == pytest.approx(0.05, rel=0.05)
    law.conceal(True)
    assert not any(series.label for series in law.series())


def test_the_prediction_is_not_drawn_again_while_only_the_runs_move(open_tab):
    tab = open_tab("lms", steps=100, runs=50)
    view = tab.view
    still = [view.plane.mean, view.weights.bands[0], view.excess.theory, view.excess.small]
    drawings, runs = [series.drawing for series in still], view.excess.mean.drawing
    tab.run_to(130)
    assert [series.drawing for series in still] == drawings
    assert view.excess.mean.drawing is not runs


@pytest.mark.parametrize("topic", ["lms", "finite"])
def test_a_close_up_hides_its_prediction_even_if_first_shown_later(topic, open_tab):
    other = "sweep" if topic == "lms" else "clouds"
    tab = open_tab(topic, steps=100, runs=50, **{"sweep": False, other: True})
    for plot in tab.view.plots():
        plot.conceal(True)
    tab.player.edit({other: False})
    tab.wait()
    shown = tab.view.plane.inset.plot.series()
    assert shown
    assert not any(series.theory for series in shown)


def test_the_floor_stays_in_view_after_a_spell_past_the_limit(open_tab):
    changes = [{"step": 400, "step_size": 0.4}, {"step": 600, "step_size": 0.02}]
    tab = open_tab(runs=50, steps=900, changes=changes)
    bottom, top = 10 ** tab.view.excess.canvas.shown[1]
    assert bottom < tab.frame.picture.floor < top


def test_a_zoomed_plane_has_contours_of_the_cost_across_its_range(open_tab):
    tab = open_tab("lms", runs=5)
    tab.view.set_arrangement(Arrangement(plots={"plane": PlotOptions((0, 0.001), (0, 0.001))}))
    tab.wait()
    x, y = tab.view.plane.contours.data
    x, y = x[np.isfinite(x)], y[np.isfinite(y)]
    assert np.abs([x, y]).max() < 0.002
    assert 7 <= len(np.unique(((x - 1) ** 2 + 0.25 * (y + 0.5) ** 2).round(9))) <= 16
