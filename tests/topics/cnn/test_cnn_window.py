"""The convolution tab, through clicks and keys."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtWidgets import QApplication

from sgdviz import api, catalog
from sgdviz.topics.cnn.view.network import Flow
from sgdviz.topics.cnn.view.painting import cells
from sgdviz.ui.theme import Theme


def middle(tile, count, row, column):
    return cells(tile, count, (row, row), (column, column)).center()


def test_drawing_classifies_the_digit_and_leaves_training_alone(open_tab):
    tab = open_tab("cnn", steps=20)
    pad, kernels = tab.view.pad, tab.frame.picture.kernels
    side = pad.area().width()
    tab.drag(pad, QPointF(0.5, 0.1) * side, QPointF(0.5, 0.5) * side, QPointF(0.5, 1.4) * side)
    assert tab.settings.drawing == (((0.5, 0.1), (0.5, 0.5), (0.5, 1.0)),)
    assert (tab.frame.step, tab.frame.marks) == (20, ())
    np.testing.assert_equal(tab.frame.picture.kernels, kernels)
    journey = tab.frame.picture.journey
    assert journey.label is None
    assert np.flatnonzero(journey.image.sum(axis=(0, 2))).tolist() == [3, 4]
    tab.drag(pad, QPointF(0.2, 0.2) * side)
    assert len(tab.settings.drawing) == 2
    tab.click(pad.clear)
    assert (tab.settings.drawing, tab.frame.step) == ((), 20)


def test_a_mistake_can_be_followed_through_the_network(open_tab):
    tab = open_tab("cnn", steps=20, drawing=[[[0.5, 0.5]]])
    mistakes, flow = tab.frame.picture.mistakes, tab.view.flow
    tab.drag(tab.view.gallery, tab.view.gallery.boxes()[2].center())
    journey = tab.frame.picture.journey
    np.testing.assert_array_equal(journey.image, mistakes.images[2])
    assert journey.answer == mistakes.answers[2] != journey.label
    tab.drag(flow, flow.input.center())
    assert (tab.settings.example, tab.frame.step) == (mistakes.numbers[2] + 1, 20)
    tab.hover(flow, middle(flow.stages[0][-1].tiles[0], 4, 1, 1))
    _, seen, words = flow.field()
    assert seen == cells(flow.input, 8, (1, 4), (1, 4))
    assert words.endswith("sees 4×4")


def test_choosing_the_shapes_brings_a_network_that_fits_them(open_tab):
    tab = open_tab("cnn")
    tab.choose("data", "RGB shapes")
    assert tab.frame.picture.journey.pooled[-1].shape[1:] == (1, 1)
    assert not tab.view.pad.isVisible()
    assert not tab.view.credit.isVisible()
    tab.click(tab.view.switch.buttons["kernels"])
    assert tab.view.kernels.isVisible()


def test_pointing_at_an_output_pixel_shows_its_arithmetic(open_tab):
    tab = open_tab("cnn", mode="inspect", resolution=16)
    pipeline, stage = tab.view.pipeline, tab.frame.picture.stage
    assert tab.frame.step == 64
    tab.hover(pipeline, middle(pipeline.places()["pooled"], 8, 2, 5))
    shown = tab.view.sums.shown
    assert (shown.pixel[0] // 2, shown.pixel[1] // 2) == (2, 5)
    assert shown.output == stage.pooled[2, 5] == max(shown.z, 0)
    tab.hover(pipeline, middle(pipeline.places()["sum"], 16, 0, 15))
    assert tab.view.sums_panel.title.startswith("Row 1, column 16")


def test_a_weight_is_edited_in_place(open_tab):
    tab = open_tab("cnn", mode="inspect", resolution=16, steps=9)
    pipeline = tab.view.pipeline

    def click_weight():
        tab.drag(pipeline, middle(pipeline.places()["kernel1"], 3, 0, 2))
        assert pipeline.box.isVisible()

    click_weight()
    tab.type_into(pipeline.box, "-1/9")
    assert tab.settings.green[0] == (1, 0, pytest.approx(-1 / 9))
    assert (tab.settings.filters, tab.frame.step, pipeline.box.isVisible()) == ("own", 9, False)
    edited = tab.settings
    click_weight()
    tab.qtbot.keyClicks(pipeline.box, "7")
    tab.key(Qt.Key.Key_Escape)
    assert (tab.settings, pipeline.box.isVisible()) == (edited, False)
    for bad in ("many", "1/0", "5000"):
        click_weight()
        tab.type_into(pipeline.box, bad)
        assert tab.settings == edited
        assert tab.page.banner.isVisible()


def test_a_photograph_is_dropped_or_chosen_and_a_damaged_one_changes_nothing(open_tab, tmp_path):
    tab = open_tab("cnn", steps=3)

    def drop(path):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        tab.window.documents.receive(content)
        tab.wait()

    def press(label):
        tab.click(next(b for action, b in tab.page.form.buttons.items() if action.label == label))

    (tmp_path / "bad.jpg").write_bytes(b"")
    drop(tmp_path / "bad.jpg")
    assert "bad.jpg is not a picture" in tab.page.banner.message.text()
    assert (tab.settings.mode, tab.frame.step) == ("train", 3)
    for colour in ("red", "blue"):
        Image.new("RGB", (40, 30), colour).save(tmp_path / f"{colour}.PNG")
    drop(tmp_path / "red.PNG")
    assert tab.frame.picture.stage.rgb.mean(axis=(1, 2)).tolist() == [1, 0, 0]
    press("Open a photograph…")
    tab.answer_file_dialog(tmp_path / "blue.PNG")
    assert tab.frame.picture.stage.rgb.mean(axis=(1, 2)).tolist() == [0, 0, 1]
    photo = tab.settings.photo
    assert api.compose("cnn", {"photo": photo}).settings.mode == "inspect"
    tab.preset("Mean pooling")
    assert (tab.settings.mode, tab.settings.photo) == ("train", photo)
    tab.preset("Pixel by pixel")
    assert tab.frame.picture.stage.rgb.mean(axis=(1, 2)).tolist() == [0, 0, 1]
    press("Back to the cat")
    assert not tab.settings.photo


@pytest.mark.parametrize(
    "settings",
    [
        {"channels": [1]},
        {"channels": [64, 32, 63]},
        {"data": "shapes", "channels": [64, 1, 64, 64], "kernel": 1},
        {"channels": [7, 3], "kernel": 7},
        {"data": "mnist", "channels": [6, 12, 16, 64]},
    ],
)
def test_any_network_is_drawn_inside_its_panel(qtbot, settings):
    qtbot.addWidget(flow := Flow(Theme(em=13)))
    flow.resize(750, 300)  # its share of a 1024×768 window
    flow.display(catalog.start(api.compose("cnn", settings)).frame().picture)
    flow.grab()
    tiles = [tile for blocks in flow.stages for block in blocks for tile in block.tiles]
    assert len(tiles) == 2 * sum(settings["channels"]) + settings["channels"][0]
    assert all(flow.input.right() < t.left() and t.right() < flow.output.left() for t in tiles)
    assert all(flow.rect().contains(tile.toRect()) for tile in tiles)


def test_repainting_only_what_changed_leaves_nothing_stale(open_tab):
    tab = open_tab("cnn", steps=0)
    window = tab.view.window()
    for step in (1, 2, 30, 31, 32):
        tab.run_to(step)
        QApplication.processEvents()
        screen = window.screen().grabWindow(window.winId())
        for sheet in (tab.view.flow, tab.view.gallery):
            place = sheet.rect().translated(sheet.mapTo(window, QPoint()))
            fresh = sheet.grab().toImage()
            assert screen.copy(place).toImage().convertToFormat(fresh.format()) == fresh


def test_a_drawing_or_a_mistake_gets_an_answer_while_the_kernels_are_shown(open_tab):
    tab = open_tab("cnn", steps=5, show="kernels", drawing=[[[0.5, 0.1], [0.5, 0.9]]])
    assert tab.view.pad_panel.title == f"Read as {tab.frame.picture.journey.answer}"
    tab.drag(tab.view.gallery, tab.view.gallery.boxes()[0].center())
    assert tab.view.flow.isVisible()


def test_poor_accuracy_on_the_shapes_stays_in_the_plot(open_tab):
    tab = open_tab("cnn", data="shapes", channels=[2], batch_size=1, steps=1)
    lowest = min(np.nanmin(curve.data[1]) for curve in tab.view.accuracy.series()[:4])
    assert tab.view.accuracy.canvas.shown[1, 0] <= lowest < 40


def double_click(tab, widget, point):
    tab.drag(widget, point)
    tab.qtbot.mouseDClick(widget, Qt.MouseButton.LeftButton, pos=point.toPoint())
    tab.wait()


def test_a_click_on_a_map_shows_its_making_and_leads_back_to_the_input(open_tab):
    tab = open_tab("cnn", data="mnist", steps=3)
    flow, making = tab.view.flow, tab.view.making
    assert "CC BY-SA" in tab.view.credit.text()
    tab.drag(flow, middle(flow.stages[1][-2].tiles[4], 16, 7, 8))
    assert (tab.settings.chosen_map, tab.settings.pixel, tab.frame.step) == ((2, 5), (8, 9), 3)
    assert making.isVisible()
    assert len(making.inputs) == 6
    flow.point_at(None)
    tab.hover(making, middle(making.results[1], 16, 3, 5))
    assert flow.field()[1] == cells(flow.input, 32, (3, 10), (7, 14))
    tab.drag(making, making.inputs[2].center())
    assert tab.view.making_panel.title == "How map 3 of stage 1 is made"
    tab.click(tab.view.switch.buttons["evidence"])
    assert tab.view.evidence.isVisible()
    assert len(tab.view.evidence.boxes) == 3


def test_a_double_click_enlarges_a_picture_and_changes_nothing_else(open_tab):
    tab = open_tab("cnn", steps=3)
    flow, close_up = tab.view.flow, tab.view.close_up
    before = tab.settings
    double_click(tab, flow, flow.input.center())
    assert tab.settings.differences(before) == {"pictures": ("input",)}
    assert close_up.boxes[0][0].width() > 3 * flow.input.width()
    double_click(tab, close_up, QPointF(close_up.rect().center()))
    assert (tab.settings, tab.frame.step) == (before, 3)
    double_click(tab, flow, flow.stages[1][-1].tiles[2].center())
    assert tab.settings.pictures == ("pooled_2_3",)

    tab.choose("mode", "Inspect")
    pipeline = tab.view.pipeline
    small = pipeline.places()["filtered1"]
    double_click(tab, pipeline, small.center())
    assert tab.settings.pictures == ("green_filtered",)
    assert pipeline.places()["filtered1"].width() > 2 * small.width()
    assert tab.view.sums.part() == "green"
    double_click(tab, pipeline, QPointF(pipeline.rect().center()))
    assert len(pipeline.places()) == 13


def test_a_weight_of_a_5_by_5_kernel_is_edited_in_place(open_tab):
    tab = open_tab("cnn", mode="inspect", resolution=16)
    tab.choose("filters", "Blur, 5×5")
    pipeline = tab.view.pipeline
    tab.drag(pipeline, middle(pipeline.places()["kernel2"], 5, 4, 3))
    assert pipeline.box.text() == "1/25"
    tab.type_into(pipeline.box, "2")
    assert tab.settings.blue[4] == (0.04, 0.04, 0.04, 2, 0.04)
    assert tab.frame.report.readouts[0].text == "76"
