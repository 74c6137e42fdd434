"""Exports, from the command line and from the window."""

import csv
import re
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QProgressDialog, QPushButton

import sgdviz
from sgdviz import catalog
from sgdviz.app.slide import Slide
from sgdviz.cli import main
from sgdviz.ui.strips import Switch


def pdf_pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.mark.parametrize("topic", catalog.ENTRIES)
def test_every_topic_exports_in_every_format(topic, qapp, tmp_path):
    for kind in ("png", "pdf", "gif", "csv"):
        options = ["--steps", "2", "--size", "960x540", "-o", f"{tmp_path}/out.{kind}"]
        assert main(["export", topic, *options]) == 0
    with Image.open(tmp_path / "out.png") as png, Image.open(tmp_path / "out.gif") as gif:
        assert png.size == gif.size == (960, 540)
        saturation = np.asarray(png.convert("HSV").crop((220, 70, 950, 450)))[..., 1]
        assert (saturation > 128).any()  # axes and labels alone are grey
        assert gif.n_frames == 3
    assert pdf_pages(tmp_path / "out.pdf") == 1
    assert b"/Font" in (tmp_path / "out.pdf").read_bytes()
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    tables = sgdviz.run(topic, 2).tables
    assert len(header) == sum(map(len, tables.values()))
    assert len(rows) == max(len(column) for table in tables.values() for column in table.values())
    assert len(list(tmp_path.glob("*out*"))) == len(list(tmp_path.iterdir()))


def test_a_lesson_exports_each_question_and_then_its_answer(qapp, tmp_path):
    page = '[[page]]\ntitle = "A"\nscene = {topic = "lms", step = 5, settings = {runs = 3}}\n'
    (tmp_path / "lesson.toml").write_text(page + 'question = "Why $x$?"\n' + page)
    assert main(["export", f"{tmp_path}/lesson.toml", "-o", f"{tmp_path}/slides.pdf"]) == 0
    assert pdf_pages(tmp_path / "slides.pdf") == 3


def export(tab, name, plot=None):
    tab.click(tab.window.bar.export)
    menu = top = tab.window.menus.export
    if plot:
        menu = [part for part in top.findChildren(QMenu) if part.title().startswith(plot)][-1]
    top.hide()
    next(action for action in menu.actions() if action.text().startswith(name)).trigger()


def test_one_plot_goes_to_a_file_and_to_the_clipboard(open_tab, tmp_path):
    tab = open_tab(runs=30, steps=50)
    export(tab, "PNG", "Excess cost")
    tab.answer_file_dialog(tmp_path / "plot.png")
    tab.until(lambda: "Saved" in tab.page.banner.message.text())
    export(tab, "Copy", "Excess cost")
    copied = QGuiApplication.clipboard().image()
    with Image.open(tmp_path / "plot.png") as png:
        assert png.size == (copied.width(), copied.height()) == (1920, 1080)
    QGuiApplication.clipboard().clear()


def test_a_cancelled_gif_leaves_no_file(open_tab, tmp_path):
    tab, folder = open_tab(runs=30, steps=500), tmp_path / "out"
    folder.mkdir()
    export(tab, "Animated", "Whole tab")
    tab.answer_file_dialog(folder / "run.gif")
    progress = tab.window.findChild(QProgressDialog)
    tab.until(lambda: progress.value() > 2)
    tab.qtbot.mouseClick(progress.findChild(QPushButton), Qt.MouseButton.LeftButton)
    tab.qtbot.wait(200)
    assert list(folder.iterdir()) == []


def test_copied_python_reproduces_the_screen(open_tab):
    tab = open_tab(runs=30, steps=40)
    tab.type("step_size", "0.1")
    tab.run_to(90)
    export(tab, "Copy as Python")
    names = {}
    exec(QGuiApplication.clipboard().text(), names)
    assert names["result"].summary["excess_now"] == tab.frame.picture.history["excess_mean"][-1]


def test_asking_for_a_plot_that_is_not_there_is_reported(qapp, tmp_path, caplog):
    assert main(["export", "lms", "--steps", "2", "--plot", "4", "-o", f"{tmp_path}/a.png"]) == 0
    assert caplog.messages == ["There is no plot 4, so this is plot 3."]


def test_an_exported_picture_shows_the_preset_and_the_settings_of_its_frame(qapp):
    entry = catalog.entry("lms")
    cut = next(preset for preset in entry.topic.presets if preset.changes)
    for scene, name in (
        (entry.scene(cut), cut.name),
        (entry.scene().with_settings({"runs": 7}), ""),
    ):
        run = catalog.start(scene)
        run.run_to(600)
        with Slide(scene, (1280, 720)) as slide:
            slide.draw(run.frame())
            assert slide.page.presets.currentText() == name
            assert slide.page.form.controls["step_size"].value == run.settings.step_size


LOOKED_AT = """
topic = "lms"
step = 60
panels = ["excess"]
plots.excess.x = [0, 50]
plots.excess.hide = ["mean"]
settings = {runs = 10}
pins = [{step = 60, settings = {runs = 10, step_size = 0.05}}]
"""


@pytest.fixture
def looked_at(tmp_path):
    (tmp_path / "scene.toml").write_text(LOOKED_AT)
    return tmp_path / "scene.toml"


@pytest.fixture
def slides(monkeypatch):
    """What each drawn slide showed."""
    seen, draw = [], Slide.draw

    def spy(slide, frame):
        draw(slide, frame)
        view = slide.page.view
        seen.append(
            SimpleNamespace(
                panels=[view.panel_name(panel) for panel in view.shown_panels],
                x=tuple(view.excess.visible_range()[0]),
                pins=view.pin_names,
                hidden=view.excess.canvas.options.hide,
                clean=view.clean,
                switches=[switch for switch in view.findChildren(Switch) if switch.isVisible()],
                caption=slide.caption.text().replace("\N{NO-BREAK SPACE}", " "),
                step=slide.step.text() if slide.step.isVisible() else None,
            )
        )

    monkeypatch.setattr(Slide, "draw", spy)
    return seen


@pytest.mark.parametrize("kind", ["png", "pdf", "gif"])
def test_pins_zoom_and_the_enlarged_panel_are_exported(kind, looked_at, slides, qapp, tmp_path):
    options = ["--steps", "2", "--size", "640x360", "-o", f"{tmp_path}/out.{kind}"]
    assert main(["export", str(looked_at), *options]) == 0
    for slide in slides:
        assert (slide.panels, slide.x, slide.pins) == (["excess"], (0, 50), ["η = 0.05"])
        assert slide.hidden == ("mean",)


def test_the_window_exports_a_clean_figure_for_a_column(open_tab, looked_at, slides, tmp_path):
    tab = open_tab(looked_at)
    tab.until(lambda: tab.page.pins_ready)
    for option in ("Size: A paper's column", "Add a caption"):
        export(tab, option)
        tab.until(tab.window.menus.export.isVisible)
        tab.window.menus.export.hide()
    export(tab, "Vector PDF", "Excess cost")
    tab.answer_file_dialog(tmp_path / "plot.pdf")
    tab.until(lambda: "Saved" in tab.page.banner.message.text())
    (slide,) = slides
    assert (slide.x, slide.pins, slide.clean, slide.switches) == ((0, 50), ["η = 0.05"], True, [])
    assert "at step 60" in slide.caption
    assert "η = 0.02; Runs = 10" in slide.caption
    width = re.search(rb"/MediaBox \[0 0 ([\d.]+)", (tmp_path / "plot.pdf").read_bytes())[1]
    assert float(width) / 72 * 2.54 == pytest.approx(8.6, abs=0.05)


def test_a_gif_of_one_plot_shows_its_step(slides, qapp, tmp_path):
    options = ["--steps", "2", "--plot", "1", "--size", "640x360", "-o", f"{tmp_path}/a.gif"]
    assert main(["export", "lms", *options]) == 0
    assert [slide.step for slide in slides[1:]] == ["step 0", "step 1", "step 2"]


def test_each_table_exports_alone(open_tab, tmp_path):
    tab = open_tab(runs=7, steps=5)
    tab.click(tab.window.bar.export)
    menu = tab.window.menus.export
    tables = [part for part in menu.findChildren(QMenu) if part.title() == "One table as CSV"][-1]
    tab.until(tables.actions)
    menu.hide()
    expected = sgdviz.run("lms", 5, runs=7).tables
    assert [action.text() for action in tables.actions()] == [f"{name}…" for name in expected]
    tables.actions()[list(expected).index("cloud")].trigger()
    tab.answer_file_dialog(tmp_path / "window.csv")
    tab.until(lambda: "Saved" in tab.page.banner.message.text())
    options = ["--set", "runs=7", "--steps", "5", "--table", "cloud", "-o", f"{tmp_path}/cli.csv"]
    assert main(["export", "lms", *options]) == 0
    assert (tmp_path / "window.csv").read_text() == (tmp_path / "cli.csv").read_text()
    written = np.genfromtxt(tmp_path / "cli.csv", delimiter=",", names=True)
    np.testing.assert_equal(
        {name: written[name] for name in written.dtype.names}, expected["cloud"]
    )


def test_a_result_draws_what_the_command_line_does(looked_at, qapp, tmp_path):
    picture = sgdviz.run(looked_at).picture(plot=3, size=(640, 360))
    options = ["--plot", "3", "--size", "640x360", "-o", f"{tmp_path}/a.png"]
    assert main(["export", str(looked_at), *options]) == 0
    with Image.open(tmp_path / "a.png") as png:
        np.testing.assert_equal(np.asarray(picture), np.asarray(png))


@pytest.mark.parametrize("options", [{"plot": 0}, {"plot": "1"}, {"size": 5}, {"size": (9.5, 9)}])
def test_a_picture_refuses_bad_options(options):
    with pytest.raises(ValueError, match="must be"):
        sgdviz.run("lms", 0).picture(**options)
