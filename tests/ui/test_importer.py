"""The import dialog, in the real window."""

import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from sgdviz.problems import preview
from sgdviz.ui.importer import ImportDialog

EXAMPLES = Path(__file__).parents[2] / "assets" / "data"
CONTROL = Qt.KeyboardModifier.ControlModifier
CELLS = "Site\tLat\tLon\tCu\tZn\n" + "".join(
    f"S{i}\t5{i % 7},5\t{i},25\t{i},5\t{20 - i}\n" for i in range(20)
)


def reading():
    return [thread for thread in threading.enumerate() if thread.name.startswith("sgdviz-reader")]


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert not reading()


def settled(tab):
    (dialog,) = (d for d in tab.window.findChildren(ImportDialog) if d.isVisible())
    tab.until(lambda: not dialog.busy)
    return dialog


def paste(tab, text):
    tab.window.activateWindow()
    tab.until(tab.window.isActiveWindow)
    QGuiApplication.clipboard().setText(text)
    tab.key(Qt.Key.Key_V, CONTROL)
    return settled(tab)


def test_pasted_cells_are_previewed_and_imported_as_chosen(open_tab, qtbot):
    tab = open_tab("minerals", compute="numpy")
    before = tab.settings
    dialog = paste(tab, "Nothing but words")
    assert "no table" in dialog.message.text()
    assert not dialog.confirm.isEnabled()
    tab.click(dialog.cancel)
    assert tab.settings == before

    dialog = paste(tab, CELLS)
    assert [dialog.menus[role].currentText() for role in ("x", "y", "value")] == [
        "Lon",
        "Lat",
        "Cu",
    ]
    assert "a guess" in dialog.message.text()
    assert dialog.plot.canvas.ratio == pytest.approx(0.5948, abs=1e-4)  # cos 53.5°
    tab.pick(dialog.menus["value"], "Zn")
    box = settled(tab).boxes["threshold"]
    box.selectAll()
    qtbot.keyClicks(box, "99")
    assert "one class only" in settled(tab).message.text()
    box.selectAll()
    qtbot.keyClicks(box, "15,5")
    assert settled(tab).counts.text() == "20 points: 5 rich and 15 poor"
    assert len(dialog.plot.rich.data[0]) == 5
    qtbot.keyClicks(dialog.boxes["missing"], "20")
    qtbot.keyClick(dialog.boxes["missing"], Qt.Key.Key_Return)  # before the preview has caught up
    tab.until(lambda: tab.settings.imported)
    survey = tab.settings.survey()
    assert (len(survey.x), survey.rich.sum(), survey.skipped_rows) == (19, 4, 1)
    tab.player.undo()
    tab.wait()
    assert tab.settings == before


def test_a_workbook_from_the_menu_offers_its_sheets_and_words(open_tab):
    tab = open_tab("minerals", compute="numpy")
    tab.key(Qt.Key.Key_I, CONTROL)
    tab.answer_file_dialog(EXAMPLES / "wells.xlsx")
    dialog = settled(tab)
    tab.pick(dialog.menus["sheet"], "About")
    assert "no table" in settled(tab).message.text()
    tab.pick(dialog.menus["sheet"], "Wells")
    ore = settled(tab).preview.found.rich.sum()
    assert not dialog.boxes["threshold"].isVisible()
    tab.pick(dialog.menus["rich_word"], "barren")
    tab.click(settled(tab).confirm)
    assert tab.settings.survey().rich.sum() == 90 - ore


def test_choosing_a_column_that_is_in_use_swaps_the_two(open_tab):
    tab = open_tab("approx")
    tab.view.open_data(EXAMPLES / "damped_spring.csv")
    tab.pick(settled(tab).menus["x"], "position_cm")
    tab.click(settled(tab).confirm)
    assert tab.settings.series().names == {"x": "position_cm", "y": "time_s"}


def test_a_slow_reading_blocks_nothing_and_can_be_cancelled(open_tab, monkeypatch):
    release, read_table = threading.Event(), preview.read_table
    monkeypatch.setattr(
        preview, "read_table", lambda *given: release.wait(60) and read_table(*given)
    )
    tab = open_tab("approx")
    tab.view.open_data(EXAMPLES / "damped_spring.csv")
    dialog = tab.window.findChild(ImportDialog)
    assert dialog.counts.text() == "Reading…"
    tab.click(dialog.cancel)
    assert reading() and not dialog.isVisible()
    release.set()
    tab.until(lambda: not reading())
    assert tab.settings.series() is None


TWO_TABLES = (
    "Well,X,Y\nW7,152,463\nW8,150,461\n\nDepth,Level,\n210,95,\n214,lost,\n222,83,\n231,74,\n"
)


def test_clicks_on_the_lines_say_where_the_table_is(open_tab):
    tab = open_tab("approx")
    dialog = paste(tab, TWO_TABLES)
    assert "click its first and last line" in dialog.message.text()
    raw = dialog.lines.raw
    for line in (5, 8):
        tab.click(raw.viewport(), raw.visualRect(raw.model().index(line - 1, 0)).center())
        settled(tab)
    marks = [raw.model().index(row, 0).data() for row in range(9)]
    assert marks == [*["left out"] * 3, "", "header", "used", "skipped", "used", "left out"]
    said = "x is 'Depth', from 210 to 222; y is 'Level', from 83 to 95."
    assert said in dialog.message.text()
    tab.click(dialog.confirm)
    assert tab.settings.lines == (5, 8)
    assert said in tab.page.banner.message.text()


def test_dates_with_two_readings_are_asked_about(open_tab):
    tab = open_tab("approx")
    dialog = paste(tab, "day,level\n01/02/2021,4\n01/03/2021,5\n")
    assert not dialog.confirm.isEnabled()
    tab.pick(dialog.menus["dates"], "Month first")
    tab.click(settled(tab).confirm)
    assert tab.settings.series().x == pytest.approx([2021 + 1 / 365, 2021 + 2 / 365], abs=1e-9)
