"""The filters against the independence theory, a peer library and least squares."""

import io
from dataclasses import replace

import numpy as np
import padasip
import pytest
import soundfile
from numpy.lib.stride_tricks import sliding_window_view

import sgdviz
from sgdviz import api, catalog
from sgdviz.data.sound import MOST_SAMPLES, loudness
from sgdviz.engine.result import Result
from sgdviz.engine.scene import save_scene
from sgdviz.problems import compiled
from sgdviz.topics.signals.playback import LOUDEST, PEAK, clip_to_hear
from tests.explanations import check_explanations

RNG = np.random.default_rng(1)
X = RNG.standard_normal(400)
Y = np.convolve(X, [0.5, -1, 0.25])[:400] + 0.1 * RNG.standard_normal(400)
DAYS = np.arange("2023-12-01", "2024-03-01", dtype="datetime64[D]")
ENGINES = ["numpy", "compiled"] if compiled.installed() else ["numpy"]


def delay_line(x, taps):
    return sliding_window_view(np.concatenate([np.zeros(taps - 1), x]), taps)[:, ::-1]


def finished(steps=None, changes=None, **settings):
    run = catalog.start(api.compose("signals", settings, changes))
    run.run_to(steps)
    return run


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "signals.csv"
    np.savetxt(path, np.c_[np.arange(400), X, Y], delimiter=",", header="t,a,b", comments="")
    return path


@pytest.mark.parametrize(
    ("rho", "eta", "spread", "theory", "independent", "simulated"),
    [
        (0, 0.005, 1, 8.791e-4, False, 8.81e-4),
        (0.9, 0.001, 186.8, 1.649e-4, False, 1.66e-4),
        (0.9, 0.005, 186.8, 9.411e-4, False, 9.70e-4),
        (0.9, 0.005, 186.8, 9.411e-4, True, 9.42e-4),
        (0.9, 0.015, 186.8, 4.457e-3, True, 4.47e-3),
    ],
)
def test_the_floors_of_sixteen_taps(rho, eta, spread, theory, independent, simulated):
    """The simulated values come from a separate program, whose error is taken as equal to ours."""
    run = finished(correlation=rho, step_size=eta, independent=independent, runs=60)
    found = run.experiment.summary()
    assert found["eigenvalue_spread"] == pytest.approx(spread, abs=0.05)
    assert found["excess_theory"] == pytest.approx(theory, rel=3e-4)
    assert abs(found["excess_measured"] - simulated) < 4 * np.sqrt(2) * found["excess_stderr"]
    assert run.experiment.report().verdict.mood != "no"
    check_explanations(run)


def test_the_delay_line_bursts_and_the_verdict_names_the_assumption():
    result = sgdviz.run("signals", correlation=0.9, step_size=0.015)
    assert result.summary["excess_measured"] > 1e10
    assert "not independent" in result.verdict


@pytest.mark.parametrize(
    "settings",
    [{"rule": "nlms"}, {"rule": "sign"}, {"rule": "rls"}, {"rule": "rls", "forgetting": 0.998}],
)
def test_the_other_rules_are_close_to_their_theory(settings):
    run = finished(taps=6, **settings)
    assert run.experiment.report().verdict.mood != "no"
    found = run.experiment.summary()
    gap = abs(found["excess_measured"] - found["excess_theory"])
    assert gap < 0.05 * found["excess_theory"] + 4 * found["excess_stderr"]
    check_explanations(run)


def test_the_taps_follow_an_unknown_filter_that_changes():
    result = sgdviz.run("signals", 2000, [{"step": 700, "target": [1, -1]}], taps=2, runs=1)
    np.testing.assert_allclose(result.summary["weights"], [1, -1], atol=0.05)


@pytest.mark.parametrize("compute", ENGINES)
def test_the_weights_equal_padasips_and_least_squares(table, compute):
    z = delay_line(X, 5)
    peers = {
        "lms": padasip.filters.FilterLMS(5, mu=0.04, w="zeros"),
        "nlms": padasip.filters.FilterNLMS(5, mu=0.02, eps=0.1, w="zeros"),
        "rls": padasip.filters.FilterRLS(5, mu=0.98, eps=0.01, w="zeros"),
    }
    common = {"data": table, "taps": 5, "step_size": 0.02, "compute": compute}
    for rule, peer in peers.items():
        _, errors, _ = peer.run(Y, z)
        result = sgdviz.run("signals", rule=rule, forgetting=0.98, **common)
        np.testing.assert_allclose(result.summary["weights"], peer.w, atol=1e-10)
        np.testing.assert_allclose(result.tables["signals"]["error"], errors, atol=1e-9)
        reduction = 10 * np.log10(np.sum(Y[300:] ** 2) / np.sum(errors[300:] ** 2))
        assert result.summary["reduction_db"] == pytest.approx(reduction)
    found = sgdviz.run("signals", rule="rls", **common).summary
    regularised = np.linalg.solve(z.T @ z + 0.01 * np.eye(5), z.T @ Y)
    np.testing.assert_allclose(found["weights"], regularised, atol=1e-10)
    np.testing.assert_allclose(found["wiener"], np.linalg.lstsq(z, Y)[0], atol=1e-10)
    left = np.linalg.lstsq(z[300:], Y[300:])[1][0]
    assert found["best_fixed_db"] == pytest.approx(10 * np.log10(np.sum(Y[300:] ** 2) / left))


@pytest.mark.skipif(not compiled.installed(), reason="needs the extra `fast`")
@pytest.mark.parametrize("rule", ["lms", "nlms", "sign", "rls"])
@pytest.mark.parametrize("independent", [False, True])
def test_the_engines_agree(rule, independent):
    settings = {"rule": rule, "independent": independent, "correlation": 0.6, "leakage": 1e-3}
    one, other = (sgdviz.run("signals", 300, runs=3, compute=c, **settings) for c in ENGINES)
    for name in ("learning", "weights", "signals"):
        for column, values in one.tables[name].items():
            np.testing.assert_allclose(other.tables[name][column], values, rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("compute", ENGINES)
@pytest.mark.parametrize(("task", "steps"), [("identify", 5000), ("echo", 9000)])
def test_a_long_run_does_not_depend_on_how_it_is_driven(task, steps, compute):
    settings = {"task": task, "runs": 20, "correlation": 0.5, "compute": compute}
    straight = Result.of(finished(steps, **settings))
    run = finished(777, **settings)
    for step in (steps + 500, 4100, steps):
        run.run_to(step)
    assert Result.of(run).summary == straight.summary
    np.testing.assert_equal(Result.of(run).tables, straight.tables)


def test_the_hum_and_the_echo_fall():
    for task, least in (("hum", 20), ("echo", 15)):
        run = finished(task=task)
        assert run.experiment.summary()["reduction_db"] > least
        assert run.experiment.summary()["excess_theory"] is None
        check_explanations(run)
    learning = run.experiment.tables()["learning"]
    gain = learning["before_db"] - learning["after_db"]
    assert gain[50:53].mean() < gain[40:50].mean() - 10  # when the room changes


def test_a_prediction_sees_only_the_past(tmp_path):
    path = tmp_path / "series.txt"
    np.savetxt(path, Y)
    found = sgdviz.run("signals", data=path, taps=3).summary
    z = delay_line(np.r_[0, Y[:-1]], 3)
    np.testing.assert_allclose(found["wiener"], np.linalg.lstsq(z, Y)[0], atol=1e-10)


@pytest.mark.parametrize("compute", ENGINES)
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"step_size": 0.5}, "stable only up to"),
        ({"task": "echo", "step_size": 2.5}, "below 2"),
        ({"task": "hum", "rule": "rls", "taps": 8, "forgetting": 0.5}, "lost its matrix"),
    ],
)
def test_divergence_is_explained_and_heard_at_a_safe_level(settings, cause, compute):
    run = finished(compute=compute, **settings)
    assert cause in run.diverged
    assert np.isfinite(run.experiment.summary()["weights"]).all()
    picture = run.frame().picture
    if run.step > picture.clock.heard_at / 10:
        samples, rate = clip_to_hear(picture, run.step, after=True)
        assert np.abs(samples).max() <= PEAK
        assert loudness(samples, rate).max() <= 1.3 * LOUDEST
    sound, _ = soundfile.read(io.BytesIO(run.experiment.files()["after.wav"]()))
    assert len(sound) == run.step


@pytest.mark.parametrize(
    ("suffix", "tolerance"), [("wav", 0), ("flac", 0), ("ogg", 1e-6), ("mp3", 1e-6)]
)
def test_sound_is_read_kept_in_the_scene_and_exported(tmp_path, suffix, tolerance):
    path = tmp_path / f"sound.{suffix}"
    soundfile.write(path, np.tile(np.c_[Y, X], (10, 1)) / 8, 22_050)
    samples, _ = soundfile.read(path)
    result = sgdviz.run("signals", data=path, input=2, desired=1)
    assert result.settings["task"] == "own"
    np.testing.assert_allclose(result.tables["signals"]["input"], samples[:, 1], atol=tolerance)
    path.unlink()
    save_scene(result.scene, tmp_path / "scene.toml")
    run = catalog.start(catalog.find_scene(tmp_path / "scene.toml"))
    run.run_to(None)
    assert Result.of(run).summary == result.summary
    after, rate = soundfile.read(io.BytesIO(run.experiment.files()["after.wav"]()))
    assert rate == 22_050
    np.testing.assert_allclose(after, result.tables["signals"]["error"], atol=1e-6)


def exported(run):
    return [soundfile.read(io.BytesIO(write())) for write in run.experiment.files().values()]


def test_the_exported_ecg_has_lost_its_hum():
    (after, rate), (before, _), _ = exported(finished(task="hum"))
    assert (rate, len(after), len(before)) == (360, 7200, 7200)
    at_50_hz = np.exp(2j * np.pi * 50 * np.arange(1800) / rate)
    assert abs(after[-1800:] @ at_50_hz) < 0.04 * abs(before[-1800:] @ at_50_hz)


def test_an_output_that_overshoots_is_not_clipped():
    run = finished(task="predict", series="ecg")
    signals = run.experiment.tables()["signals"]
    peak = np.abs(signals["output"]).max()
    assert peak > np.abs(signals["desired"]).max()
    for (sound, _), name in zip(exported(run), ("error", "desired", "output"), strict=True):
        np.testing.assert_allclose(sound, signals[name] / peak, atol=1e-6)


def test_a_minute_at_48_khz_is_taken_and_more_is_refused(tmp_path):
    path = tmp_path / "long.wav"
    samples = np.resize(X / 8, MOST_SAMPLES + 1)
    soundfile.write(path, samples[: 60 * 48_000], 48_000)
    assert api.compose("signals", {"data": path}).settings.channels().values.shape == (1, 2_880_000)
    soundfile.write(path, samples, 48_000)
    with pytest.raises(ValueError, match=r"limit of 3,000,000 samples.*62\.5 seconds"):
        sgdviz.run("signals", data=path)


def rows(changed=None, count=30):
    lines = ["a,b", *(f"{x:.3f},{y:.3f}" for x, y in zip(X[:count], Y, strict=False))]
    return "\n".join((changed or {}).get(at, line) for at, line in enumerate(lines, 1))


def beside(header, first_column):
    return f"{header}\n" + "".join(f"{a},{y}\n" for a, y in zip(first_column, Y, strict=False))


@pytest.mark.parametrize(
    ("header", "first_column", "input", "desired"),
    [
        ("time,sample", range(40), "", "sample"),
        ("date,hours", DAYS, "", "hours"),
        ("when,flow", DAYS[::2], "", "flow"),
        ("date,flow", [str(day).replace("-", "") for day in DAYS], "", "flow"),
        ("station 1,flow", X, "station 1", "flow"),
        ("desired,input", X, "input", "desired"),
    ],
)
def test_signals_are_told_from_clocks(tmp_path, header, first_column, input, desired):
    path = tmp_path / "signals.csv"
    path.write_text(beside(header, first_column))
    settings = api.compose("signals", {"data": path}).settings
    assert (settings.input, settings.desired) == (input, desired)


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("a,b\n" + "0,1\n0,2\n" * 9, {}, "Column 'a' of .* is silent"),
        ("a,b\n" + "1,3\n2,3\n" * 9, {}, "Column 'b' of .* is the constant 3"),
        (rows({30: "0.5,", 31: "0.1,"}), {}, "unequal lengths: 'a' has 30 values and 'b' has 28"),
        (rows({9: "0.5,"}), {}, "gap on line 9: b is missing"),
        (rows({9: "NaN,NaN"}), {}, "gap on line 9"),
        (rows({9: ","}), {}, "gap on line 9"),
        (rows({9: ""}), {}, "gap on line 9"),
        (rows({9: "lost"}), {}, "gap on line 9"),
        (rows({9: "0.5,-9999"}), {}, "gap on line 9.*set missing to none"),
        (rows({9: "1,2,3"}), {}, "gap|names"),
        ("time,a\n" + "".join(f"{t},{X[t]}\n" for t in range(40) if t != 9), {}, "before line 11"),
        (beside("date,a", np.delete(DAYS, 9)), {}, "before line 11"),
        (beside("when,a", DAYS[::-1]), {}, "runs backwards in 'when'"),
        ("date,flow\n" + "".join(f"{day},\n" for day in DAYS), {}, "has no signal"),
        (rows(count=5), {}, "fewer than 8 samples"),
        (rows(), {"taps": 16}, "Too many taps: 30 samples"),
        (rows(), {"input": "c", "desired": "b"}, "'c'"),
        ("a,b,c\n" + "1,3,2\n2,1,5\n4,4,1\n" * 5, {}, "which signal is which"),
    ],
)
def test_a_bad_table_gets_a_clear_message(tmp_path, text, settings, message):
    path = tmp_path / "bad.csv"
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        sgdviz.run("signals", data=path, **settings)


def test_bad_sound_and_bad_settings_get_a_clear_message(tmp_path):
    (tmp_path / "words.wav").write_text("not sound")
    soundfile.write(tmp_path / "silent.wav", np.zeros(100), 8000)
    for settings, message in (
        ({"data": tmp_path / "words.wav"}, "cannot be read as sound"),
        ({"data": tmp_path / "silent.wav"}, "Channel 1 of silent.wav is silent"),
        ({"data": tmp_path / "silent.wav", "desired": 2}, "has only '1'"),
        ({"data": "x.wav", "imported": "8000 1\nAAAA"}, "damaged"),
        ({"task": "own"}, "Open a table or a sound file"),
        ({"rule": "rls", "taps": 200}, "Too many taps"),
        ({"taps": 4, "target": [1, 2]}, "target has 2 values"),
    ):
        with pytest.raises(ValueError, match=message):
            sgdviz.run("signals", **settings)


def test_the_first_step_size_suits_a_tables_units(tmp_path):
    for scale in (1e-6, 1e6):
        np.savetxt(tmp_path / "scaled.txt", np.tile(np.c_[X, Y], (5, 1)) * scale)
        for rule in ("lms", "nlms", "sign"):
            found = sgdviz.run("signals", data=tmp_path / "scaled.txt", rule=rule).summary
            assert found["reduction_db"] > 10


def test_a_scene_too_large_to_open_again_is_not_saved(table, tmp_path, monkeypatch):
    monkeypatch.setattr("sgdviz.engine.scene.MOST_MEGABYTES", 0.02)
    scene = api.compose("signals", {"data": table})
    save_scene(scene, tmp_path / "scene.toml")
    with pytest.raises(ValueError, match="remove some pins"):
        save_scene(replace(scene, pins=(scene,) * 4), tmp_path / "scene.toml")
    assert not catalog.find_scene(tmp_path / "scene.toml").pins


def test_lines_choose_the_table(table):
    result = sgdviz.run("signals", data=table, lines=[1, 101], input="b", desired="a")
    np.testing.assert_array_equal(result.tables["signals"]["desired"], X[:100])
