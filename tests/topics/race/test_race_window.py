"""The race in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from sgdviz.engine.arrangement import Arrangement, PlotOptions


def board(tab):
    return [[cell.text() for cell in row] for row in tab.view.board.rows if row[0].isVisible()]


def tick(tab, box):
    tab.click(box, QPoint(box.height() // 2, box.height() // 2))


def test_one_switch_makes_an_unfair_race_fair(open_tab):
    pair = {"rules": ["lms", "nlms"], "target_excess": 0.01, "runs": 300}
    tab = open_tab("race", steps=2200, match="step", step_size=0.03, **pair)
    assert tab.page.strip.verdict.text() == "✗  Not fair yet: floors differ"
    assert [row[1] for row in board(tab)] == ["0.0300", "0.0300"]
    tab.choose("match", "the same floor")
    assert tab.frame.step == 0
    assert not tab.page.form.controls["step_size"].isVisible()
    assert all(row[1].endswith("exact") for row in board(tab))
    tab.pick(tab.page.transport.speed, "1,000 steps/s")
    tab.click(tab.page.transport.play)
    tab.until(lambda: tab.frame.step and not tab.player.playing)
    tab.wait()
    assert tab.page.strip.verdict.text() == "✓  LMS wins"
    for lane, row, marker, bar in zip(
        tab.frame.picture.lanes,
        board(tab),
        tab.view.curves.markers,
        tab.view.floors.bars,
        strict=False,
    ):
        assert row[3].startswith(f"{lane.steps} ± ")
        assert [axis[0] for axis in marker.data] == [lane.steps, 0.02]
        assert bar.data[1] < lane.floor.mean < bar.data[2]


def test_ticking_rules_enters_them_and_a_fifth_is_refused(open_tab):
    tab = open_tab("race", target_excess=0.02, runs=30)
    control = tab.control("rules")
    for name in ("momentum", "custom"):
        tick(tab, control.checks[name])
    assert [row[0][2:] for row in board(tab)] == ["LMS", "Sign", "Momentum", "Your ψ"]
    assert [row[1].split()[1] for row in board(tab)] == ["exact", "simulated"] * 2
    tick(tab, control.checks["huber"])
    assert "2 to 4" in control.message.text()
    assert not control.checks["huber"].isChecked()


def test_a_typed_psi_is_drawn_over_the_noise_and_so_is_its_cost(open_tab):
    tab = open_tab("race", rules=["lms", "custom"], match="step", runs=30)
    tab.type("psi", "3 sign(e)")
    e, psi = tab.view.shapes.curves[1].data
    np.testing.assert_allclose(psi, np.sign(e))
    bell = tab.view.shapes.density.data[2]
    np.testing.assert_allclose(bell / bell.max(), np.exp(-2 * e**2))
    tick(tab, tab.control("show_cost").check)
    np.testing.assert_allclose(tab.view.shapes.curves[1].data[1], np.abs(e), atol=e[1] - e[0])
    tab.type("psi", "sign(")
    assert "brackets" in tab.control("psi").message.text()
    assert tab.settings.psi == "3 sign(e)"


def test_an_intercept_brings_the_plot_of_its_bias(open_tab):
    tab = open_tab("race", noise="skewed", target_excess=0.02, runs=100)
    assert not tab.view.intercepts.isVisible()
    tick(tab, tab.control("intercept").check)
    tab.run_to(500)
    assert tab.view.intercepts.isVisible()
    assert np.nanmin(tab.view.intercepts.theory.data[1]) == pytest.approx(-0.1534, abs=0.002)
    assert tab.view.intercepts.curves[1].data[1][-1] < -0.1
    assert tab.page.strip.verdict.text() == "!  Not fair yet: Sign is biased"


def test_the_scoreboard_is_never_clipped(open_tab):
    tab = open_tab("race", steps=720, rules=["lms", "momentum"], target_excess=0.01, runs=100)
    for ems in (36, 31, 26):  # beside a lesson in the smallest window, it has a little over 26
        tab.view.board.setFixedWidth(tab.view.theme.px(ems))
        tab.wait()
        for cell in (cell for row in tab.view.board.rows[:2] for cell in row):
            assert 0 < cell.fontMetrics().horizontalAdvance(cell.text()) <= cell.width()


@pytest.mark.parametrize(("match", "shown"), [("floor", "?"), ("step", "0.00500")])
def test_a_solved_step_size_waits_for_a_lesson_s_reveal(open_tab, match, shown):
    tab = open_tab("race", rules=["lms", "momentum"], match=match, runs=30)
    before = board(tab)
    tab.page.conceal(True)
    assert [row[1] for row in board(tab)] == [shown] * 2
    tab.page.conceal(False)
    assert board(tab) == before


def test_psi_and_its_cost_are_worked_out_again_for_a_zoomed_range(open_tab):
    tab = open_tab("race", match="step", runs=30, show_cost=True)
    tab.view.set_arrangement(Arrangement(plots={"shapes": PlotOptions(x=(4, 5))}))
    tab.wait()
    e, cost = tab.view.shapes.curves[1].data
    assert (e[0], e[-1]) == pytest.approx((4, 5))
    np.testing.assert_allclose(cost, e, atol=0.01)  # the sign rule descends |e|


def test_the_cost_is_offered_beside_the_excess(open_tab):
    tab = open_tab("race", steps=50, match="step", runs=30, noise_std=0.7)
    view = tab.view
    assert not view.cost.isVisible()
    assert not view.switch.buttons["weights"].isVisible()
    tick(tab, tab.control("show_mean_cost").check)
    assert view.cost.isVisible()
    assert view.curves.isVisible()
    assert tab.frame.step == 50
    for cost, excess in zip(view.cost.curves[:2], view.curves.curves, strict=False):
        np.testing.assert_allclose(cost.data[1], 0.49 + excess.data[1])


def test_every_weight_of_every_rule_is_drawn_in_its_predicted_range(open_tab):
    inputs = {"eigenvalues": [2, 0.2, 1], "rotation": 30, "intercept": True}
    tab = open_tab("race", steps=60, rules=["lms", "nlms"], match="step", runs=2000, **inputs)
    tab.click(tab.view.switch.buttons["weights"])
    race = tab.player.session._run.experiment
    picture = tab.frame.picture
    assert tab.view.every_weight.isVisible()
    for points, fit in zip(tab.view.every_weight.runs, picture.fits, strict=False):
        np.testing.assert_allclose(points.data[1][::20], fit)
    theta = picture.target[:, None] + race._axes @ race.u[0]
    lms = picture.weights[0]
    assert (abs(theta.mean(axis=1) - lms.mean_theory) < 4 * lms.sd_theory / 2000**0.5).all()
    squares = (theta - lms.mean_theory[:, None]) ** 2
    assert (
        abs(squares.mean(axis=1) - lms.sd_theory**2) < 4 * squares.std(axis=1) / 2000**0.5
    ).all()


@pytest.mark.parametrize("rules", [["lms", "sign"], ["lms", "sign", "nlms", "momentum"]])
def test_the_scoreboard_is_whole_on_a_1080p_screen_at_twice_the_scale(open_tab, rules):
    tab = open_tab("race", size=(960, 510), rules=rules, match="step", runs=20)
    assert tab.window.height() == 510
    for row in tab.view.board.rows[: len(rules)]:
        assert all(cell.height() >= cell.fontMetrics().height() for cell in row)
    assert tab.view.curves.geometry().bottom() < tab.view.board.y()
