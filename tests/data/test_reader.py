"""A table as people save it gives the clean table's numbers, or a message that names the cause."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgdviz.data import sources
from sgdviz.data.cells import number
from sgdviz.data.points import SERIES, SURVEY, extract, propose, read_block
from sgdviz.data.table import read_table
from sgdviz.errors import InputError

ROWS = [
    (452100.5, -12.25, 1250.5),
    (452900, 840, 3),
    (453450.75, 1300.5, 0.125),
    (451020, 95.5, 48),
    (452222, -730, 7.5),
    (454001.25, 2210, 12.375),
]


def body(separator=",", spell=str, before="", after=""):
    lines = (separator.join(map(spell, row)) for row in ROWS)
    return "".join(f"{before.format(i)}{line}{after}\n" for i, line in enumerate(lines, start=1))


def comma(value):
    return str(value).replace(".", ",")


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def read(source, roles=SURVEY, sheet="", missing="", decimal="auto", **names):
    table = read_table(source, sheet)
    chosen, guessed = propose(table, roles, names)
    assert not guessed
    return extract(table, roles, chosen, missing, decimal)


def with_values(values, **options):
    lines = (f"{i};{i * i % 7};{value}\n" for i, value in enumerate(values))
    return read("x;y;v\n" + "".join(lines), **options)


def assert_clean(points):
    np.testing.assert_array_equal(points.values.T, ROWS)
    assert not points.skipped


CLEAN = "x,y,Cu\n" + body()
SAME = {
    "clean": CLEAN,
    "CR LF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "tabs": "x\ty\tCu\n" + body("\t"),
    "tabs that align": "x\t\ty\tCu\n" + body("\t").replace("840\t", "840\t\t"),
    "bars": "x|y|Cu\n" + body("|"),
    "spaces": "  x   y  Cu\n" + body("   ", before=" "),
    "spaces and tabs": "x y Cu\n" + body(" ").replace(" ", "\t", 3),
    "spaces and units": "x (m) y (m) Cu ppm\n" + body(" "),
    "spaces and decimal commas": "x y Cu\n" + body(" ", comma),
    "semicolons": "x;y;Cu\n" + body(";"),
    "decimal commas": "x;y;Cu\n" + body(";", comma),
    "quoted decimal commas": "x,y,Cu\n" + body(",", lambda v: f'"{comma(v)}"'),
    "thousands with commas": "x,y,Cu\n" + body(",", lambda v: f'"{v:,}"'),
    "thousands with points": "x;y;Cu\n" + body(";", german),
    "thousands with spaces": "x;y;Cu\n" + body(";", lambda v: german(v).replace(".", "\u202f")),
    "thousands with apostrophes": "x;y;Cu\n" + body(";", lambda v: f"{v:,}".replace(",", "’")),
    "exponents": "x y Cu\n" + body(" ", lambda v: f"{v:+.9E}".replace("E", "D")),
    "a real minus": CLEAN.replace("-", "−"),
    "a sep line": "sep=;\nx;y;Cu\n" + body(";"),
    "stray spaces": " X , Y , cu \n" + body(" , "),
    "trailing separators": "x,y,Cu\n" + body(after=","),
    "titles": "Copper survey\nMarch 2024, by Ann, draft\n\n" + CLEAN,
    "numbers above": "Origin,450000,0\nSamples,6\n" + CLEAN,
    "a group header": "Place,,Grade\n" + CLEAN,
    "units": "x,y,Cu\nm,m,ppm\n,,0.05 ppm\n" + body(),
    "units in cells": "x,y,Cu\n" + body(after=" ppm"),
    "notes": CLEAN + "\nMeasured in 2024, twice\nTotal,,1321.5\n",
    "statistics": "Site,x,y,Cu\n"
    + body(before="S{},")
    + "Mean,452615,617,220\nMax,454001,2210,1250\n",
    "no header": body(),
    "no header but a title": "Survey 7\n" + body(" "),
    "a header in a comment": "# Saved by savetxt\n# x y Cu\n" + body(" "),
    "comments": "# one, two, three\n" + CLEAN + "# 452000,5,5\n",
    "samples called #1": "Site,x,y,Cu\n" + body(before="#{},"),
    "a repeated header": CLEAN.replace("451020", "x,y,Cu\n451020"),
    "pandas' index": ",x,y,Cu\n" + body(before="{},"),
    "pandas' numbered header": "0,1,2\n" + body(),
    "R's row names": '"x" "y" "Cu"\n' + body(" ", before='"{}" '),
    "an identifier": "ID,Easting,Northing,Cu\n" + body(before="10{},"),
    "names with spaces and tabs": "Site\tx\ty\tCu\n" + body("\t", before="Hill {}\t"),
    "a remark over two lines": "x,y,Cu,Note\n" + body(after=',"wet,\ndeep"'),
    "GSLIB": "A title\n3\nX location\nY location\nCu, in ppm\n" + body(" \t"),
    "GSLIB with a grid's size": "\n3 6 1 1\nx\ny\nCu\n" + body(" "),
}


@pytest.mark.parametrize("kind", SAME)
def test_other_savings_give_the_same_numbers(kind):
    assert_clean(read(SAME[kind]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Cu (µg/g)", "Épaisseur", "T °C", "Höhe", "Zn ‰"])
def test_excels_encodings(encoding, name, tmp_path):
    path = tmp_path / "survey.CSV"
    path.write_bytes(f"x;y;{name}\r\n{body(';', comma)}".encode(encoding))
    assert_clean(read(path, value=name))


def test_utf_16_without_its_mark_is_refused_with_the_remedy(tmp_path):
    path = tmp_path / "survey.csv"
    path.write_bytes(f"x;y;Cu\r\n{body(';', comma)}".encode("utf-16-le"))
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        read(path, value="Cu")


def test_columns_are_found_by_name_in_any_order_case_or_number():
    text = "Co,CO,Lat,Zn (ppm),LON\n" + "".join(
        f"{i},{2 * i},{50 + i},{3 * i},{-i}\n" for i in range(5)
    )
    for wanted, factor in (("Co", 1), ("CO", 2), (" zn", 3), ("ZN_PPM", 3), ("4", 3)):
        points = read(text, value=wanted)
        assert points.values[:, 1].tolist() == [-1, 51, factor]
        assert points.degrees
    with pytest.raises(InputError, match="could be any of 'Co', 'CO'"):
        read(text, value="co")
    with pytest.raises(InputError, match=r"no column 'Pb'.*'Co', 'CO', 'Lat', 'Zn \(ppm\)', 'LON'"):
        read(text, value="Pb")


@pytest.mark.parametrize("names", ["N,E", "y,east", "Northing,Easting", "lat_dd,POINT_X"])
def test_north_may_come_before_east(names):
    assert read(f"{names},v\n50,1,2\n51,2,3\n").values[0].tolist() == [1, 2]


def test_a_grid_that_ends_at_999_keeps_its_edge():
    rows = (f"{x},{y},{x + y}\n" for x in (333, 666, 999) for y in (-99, -66, -33))
    assert not read("x,y,v\n" + "".join(rows)).skipped


def test_one_word_may_outnumber_the_grades():
    points = with_values(["n.d.", "n.d.", 5, "n.d.", 7])
    assert points.skipped == {"v is not a number (line 2 has 'n.d.')": 3}


def test_yttrium_is_not_a_coordinate():
    text = "Y,Longitude,Latitude\n" + "".join(f"{i * i},{i},{5 - i}\n" for i in range(5))
    assert read(text).names == {"x": "Longitude", "y": "Latitude", "value": "Y"}


REFUSED = {
    "is empty": "\n\n",
    "no table": "x,y,Cu\n",
    "At least 2 usable rows": "x,y,Cu\n1,2,3\n",
    "no column of numbers left": "x,y\n1,2\n3,4\n",
    "'y' is constant": "x,y,Cu\n1,2,3\n2,2,4\n",
    "one class only": "x,y,Cu\n1,2,3\n2,3,3\n",
    "line 2 has '1,250'.*Set decimal": "x\ty\tCu\n1\t2\t1,250\n2\t3\t7\n",
    "line 3 has '2.125'": "x;y;Cu\n1;2;1,5\n2;3;2.125\n3;1;2,5\n",
    "3 names on line 1, but 4 cells": "x,y,Cu\n10,20,1,5\n30,40,2,5\n50,10,3,25\n",
    "quotation mark on line 3": CLEAN.replace("452900", '"452900'),
    "second table on line 9": CLEAN + "\nx,y,Zn\n" + body(),
    "'high', 'low', 'medium'": "x,y,Cu\n1,2,low\n2,3,high\n3,1,medium\n",
    "name that has spaces in quotes": "x y copper grade\n" + body(" "),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_unusable_or_ambiguous_is_refused_with_its_cause(message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_the_decimal_mark_can_be_given():
    text = REFUSED["line 2 has '1,250'.*Set decimal"]
    assert read(text, decimal="point").values[2, 0] == 1250
    assert read(text, decimal="comma").values[2, 0] == 1.25


def test_every_skipped_row_is_counted_once_with_its_reason():
    points = with_values([1.5, "", "NA", "1E31", -999, "lost", 2, "5 %", "3;9", 4, 6, 7, "#N/A"])
    assert points.values[2].tolist() == [1.5, 2, 4, 6, 7]
    assert points.skipped == {
        "more cells than there are columns (first on line 10)": 1,
        "v is missing": 4,
        "v is not a number (line 7 has 'lost')": 1,
        "v is not in the unit of the other rows (line 9 has '5 %')": 1,
        "v is -999, taken as a code for a missing value": 1,
    }


def test_a_short_row_between_spaces_is_not_shifted():
    points = read("x y Cu Zn\n" + body(" ", after=" 9").replace(" 48 ", " "), value="Cu")
    assert points.skipped == {"fewer cells than there are columns (first on line 5)": 1}


@pytest.mark.parametrize("code", [-999, -9999.0, -99.9, -999.25, 99999, -32768, -9])
def test_a_suspected_code_is_never_a_grade_unless_the_user_says_so(code):
    values = [0.5, 2, code, 3.5, 1]
    assert with_values(values).values[2].tolist() == [0.5, 2, 3.5, 1]
    assert with_values(values, missing="none").values[2].tolist() == values


@pytest.mark.parametrize("values", [[-1, 1, 1, -1], [400, 999, 1800, 20], [-120, -99, -60, -80]])
def test_a_number_that_only_looks_like_a_code_is_kept(values):
    assert with_values(values).values[2].tolist() == values


def test_a_given_code_spares_coordinates_that_equal_it():
    assert with_values([5, 0, 7, 8], missing="0").values[0].tolist() == [0, 2, 3]
    assert with_values(["ore", "lost", "waste"], missing="Lost").values[2].tolist() == [1, 0]


def test_limits_keep_their_side_through_a_scenes_block():
    points = with_values(["<0.8", "< 0,8", "2,5", ">100", "<LOQ", 1.5, -999])
    again = read_block(points.block(), SURVEY)
    assert again.values[2].tolist() == [0.8, 0.8, 2.5, 100, 0.8, 1.5]
    assert again.bounds.tolist() == [-1, -1, 0, 1, -1, 0]
    assert (again.names, again.skipped, again.notes) == (points.names, points.skipped, points.notes)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("108.5°W", -108.5),
        ("33.2 S", -33.2),
        ("33.2N", 33.2),
        ("(4.5)", -4.5),
        ("0.", 0),
        (".5", 0.5),
    ],
)
def test_spellings_of_a_number(cell, value):
    assert number(cell).point == value


@pytest.mark.parametrize(
    "cell", ["10³", "1_000", "1-2", "1.2.3", "12,", "3 4", "0x1F", "1e", "--1"]
)
def test_what_is_not_a_number(cell):
    assert number(cell) is None


def test_a_series_may_run_over_dates():
    points = read("day,level\n2023-01-01,4\n2024-07-02,5\n", SERIES)
    assert points.values.tolist() == [[2023, 2024.5], [4, 5]]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_gives_its_first_table_or_the_sheet_asked_for(tmp_path):
    day = datetime.date(2024, 3, 1)
    untidy = [[], [None, "A title"], [None, "UTM-X", "UTM-Y", "Day", "Cu"], [None, "m", "m"]]
    untidy += [[None, x, comma(y), day, v] for x, y, v in ROWS] + [[], [None, "A note"]]
    other = [["x", "y", "Cu"], [1, 2, True], [2, 1, False]]
    path = workbook(tmp_path / "a.xlsx", About=[["Read me"]], Blank=[], March=untidy, June=other)
    assert_clean(read(path))
    assert read_table(path).rows[0].line == 5
    for name in ("june ", "4"):
        assert read(path, sheet=name).words == ("false", "true")
    with pytest.raises(InputError, match="About, Blank, March, June"):
        read(path, sheet="May")


def test_a_grade_that_a_spreadsheet_made_into_a_date_is_not_a_grade(tmp_path):
    rows = [["x", "y", "Cu"], *ROWS, [452000, 1, datetime.date(2024, 5, 1)]]
    points = read(workbook(tmp_path / "a.xlsx", S=rows))
    assert (points.values.shape[1], sum(points.skipped.values())) == (len(ROWS), 1)


def test_files_that_are_not_tables_are_refused(tmp_path):
    whole = workbook(tmp_path / "whole.xlsx", S=ROWS).read_bytes()
    (tmp_path / "cut.xlsx").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "noise.csv").write_bytes(np.random.default_rng(0).bytes(3000))
    with zipfile.ZipFile(tmp_path / "letter.xlsx", "w") as archive:
        archive.writestr("letter.txt", "Dear all")
    for name in ("cut.xlsx", "noise.csv", "letter.xlsx", "absent.csv"):
        with pytest.raises(InputError, match=name):
            read(tmp_path / name)


def test_sizes_past_the_limits_are_refused(tmp_path):
    with pytest.raises(InputError, match="250,000 rows"):
        read("1,2,3\n" * 260_000)
    with pytest.raises(InputError, match="1,000 columns"):
        read(("1," * 1500 + "\n") * 3)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(sources.MOST_MEGABYTES * 10**6 + 1)
    with pytest.raises(InputError, match="50 MB"):
        read(tmp_path / "huge.csv")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match="XFD1048576"):
        read(tmp_path / "stray.xlsx")


CELLS = st.sampled_from(
    ["1", "2.5", "3,5", "1,234", "-999", "<1", "", "x", "y", '"', "#", "NA", "1e999"]
)


@given(st.lists(st.lists(CELLS, max_size=4), max_size=8), st.sampled_from(sources.SEPARATORS))
def test_any_jumble_gives_finite_points_or_a_message(rows, separator):
    try:
        table = read_table("\n".join(separator.join(row) for row in rows))
        points = extract(table, SURVEY, propose(table, SURVEY, {})[0])
    except InputError as error:
        assert len(str(error)) > 15
    else:
        assert np.isfinite(read_block(points.block(), SURVEY).values).all()
