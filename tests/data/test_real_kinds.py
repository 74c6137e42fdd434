"""Kinds of published file, each invented here, read through the settings as a user's would be."""

import csv
import io
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import sgdviz
from sgdviz import catalog
from sgdviz.data.table import read_table
from sgdviz.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "assets" / "data"


@pytest.fixture
def read(tmp_path):
    def read_(text, topic="approx", **options):
        path = tmp_path / "data.txt"
        path.write_text(text, "utf-8")
        settings = catalog.entry(topic).topic.settings().changed({"data": path, **options})
        return settings.imported_points()

    return read_


def column(values):
    return "hour,v\n" + "".join(f"{hour},{value}\n" for hour, value in enumerate(values))


def survey(values):
    return "x,y,Depth,Result\n" + "".join(
        f"{i},{i * i % 7},{10 + i},{value}\n" for i, value in enumerate(values)
    )


BODY = "   3.5   10.0\n   4.5   20.0\n   6.0   30.0\n"
AROUND = {
    "a certified fit above": (
        "Reference data (lines 12 to 14)\nData:    1 Response  (y = length)\n"
        "         1 Predictor (x = load)\n         3 Observations\n"
        "Model:   y = b1*(1-exp[-b2*x])  +  e\n"
        "        Start 1   Start 2    Parameter   Deviation\n"
        "  b1 =   300      150       2.1E+02   1.7E+00\n"
        "  b2 =   0.001    0.005     4.5E-04   6.2E-06\n"
        "Sum of Squares:   1.3E-01\nObservations: 3\nData:   y      x\n" + BODY
    ),
    "percent comments": "% Usual:\n% 2.5 3.1\n% y x\n" + BODY,
    "units under a comment of names": "# y x\n# m/s degC\n" + BODY,
    "a row of formats": "y\tx\n14n\t10n\n3.5\t10\n4.5\t20\n6\t30\n",
    "a rule under the names": "# y x\n# ---------\n" + BODY,
    "a position and units": "Mill\nAt Lat 50.1 Lon -2.2, 80 m up\n   y      x\n   mm   days\n"
    + BODY,
    "GSLIB with commas": "Gauges\n2\ny\tmm\nx\tm\n3.5,10\n4.5,20\n6,30\n",
    "GSLIB with numbers in a name": "Holes\n2\ny: 1 = ore, 0 = waste\nx\n" + BODY,
    "numbers in a quoted remark": 'y,x,note\n3.5,10,a\n4.5,20,"cores:\n1,2\nend"\n6,30,b\n',
}


@pytest.mark.parametrize("kind", AROUND)
def test_the_table_is_found_whatever_stands_around_it(kind, read):
    series = read(AROUND[kind])
    assert (series.x.tolist(), series.y.tolist()) == ([10, 20, 30], [3.5, 4.5, 6])
    assert not series.skipped


def test_names_in_a_comment_go_to_the_columns_under_them(read):
    text = (
        "#             decimal   monthly   st.dev\n#              date     mean      of days\n"
        "1990    3    1990.21    354.1     0.3\n1990    4    1990.29    355.7     0.2\n"
    )
    series = read(text, x="date", y="mean")
    assert (series.x.tolist(), series.y.tolist()) == ([1990.21, 1990.29], [354.1, 355.7])


def test_a_stray_quotation_mark_does_not_swallow_a_row(read):
    with pytest.raises(InputError, match="quotation mark on line 3"):
        read('x,y,note\n1,2,a\n2,3,"deep\n3,5,b\n4,6,wet"\n5,7,c\n')


TWO = "Pipe,X,Y,Top,Cap\n1,152,463,310,305\n1,153,464,311,306\n\n"
TWO += "Depth,Level,,,\n2,9,,,\n3,8,,,\n5,4,,,\n"


def test_two_tables_are_refused_with_the_lines_that_choose_one(read):
    with pytest.raises(InputError, match=r"two tables.*lines = \[5, 8\]"):
        read(TWO)
    assert read(TWO, lines=[5, 8]).y.tolist() == [9, 8, 4]
    assert read(TWO, lines=[1, 3]).y.tolist() == [463, 464]
    assert read(TWO, lines=[6, 7]).names == {"x": "column 1", "y": "column 2"}


def test_a_short_first_table_is_not_taken_for_a_title(read):
    with pytest.raises(InputError, match=r"two tables.*lines = \[5, 8\]"):
        read("depth temp\n1 5.5\n2 5.1\n\ntime level\n10 0.4\n20 0.5\n30 0.7\n")


def test_a_title_inside_the_table_is_mentioned(read):
    assert "Line 4 interrupts" in read("a,b\n1,5\n2,6\nSecond run\n3,4\n").notes[-1]


def test_one_name_may_cover_a_date_and_its_time(read):
    series = read("stamp level\n2021-01-01 06:00 1.5\n2021-01-01 18:00 2.5\n")
    assert series.x == pytest.approx([2021 + 0.25 / 365, 2021 + 0.75 / 365], abs=1e-9)


def test_lines_count_the_rows_of_a_sheet_and_are_not_carried_to_another_file(tmp_path):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(TWO)):
        book.active.append(row)
    book.save(tmp_path / "two.xlsx")
    model = catalog.entry("approx").topic.settings
    settings = model().changed({"data": tmp_path / "two.xlsx", "lines": [5, 7]})
    assert settings.series().y.tolist() == [9, 8]
    assert settings.changed({"data": EXAMPLES / "damped_spring.csv"}).lines == ()


def test_a_first_line_with_a_samples_name_is_not_a_header(read):
    assert read("title\nS1,1,5\nS2,2,6\nS3,3,8\n", lines=[2, 4]).y.tolist() == [5, 6, 8]


@pytest.mark.parametrize("lines", [[3, 1], [0, 2], [1, 2, 3], [1.5, 2], "soon", [50, 60]])
def test_impossible_lines_are_refused(lines, read):
    with pytest.raises(InputError, match="lines"):
        read(TWO, lines=lines)


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ([11.2, -200, -3.0, -200, 15.3, 9.9], -200),
        ([650, -200, 2040, -200, 900, 1200], -200),
        ([0.1, -9.99, -0.4, -9.99, 0.3, 0.5], -9.99),
        ([0.1, -0.99, 0.4, -0.99, 0.3, 0.5], -0.99),
        ([3, -1, 29, -1, 14, 30], -1),
        ([12, -1, 15, 14, 13], -1),
    ],
)
def test_a_code_in_a_series_is_skipped_unless_the_user_says_so(values, code, read):
    assert read(column(values)).y.tolist() == [value for value in values if value != code]
    assert read(column(values), missing="none").y.tolist() == values


@pytest.mark.parametrize(
    "values", [[2, 1, 0, -1, -1, 0, 3], [8, 3, 0, -1, 0, 3], [-200, -200, -150, -90, 5]]
)
def test_measurements_that_look_like_codes_are_kept(values, read):
    assert read(column(values)).y.tolist() == values


def test_a_doubtful_value_is_kept_and_mentioned(read):
    assert "v is 888 in 2 rows" in read(column([1, 888, 3, 888, 2, 5])).notes[0]


def test_negative_grades_are_mentioned_and_can_be_skipped(read):
    text = survey([0.004, 0.03, -0.1, 0.002, -0.2, 0.05])
    assert "detection limits" in read(text, "minerals", threshold=0.01).notes[0]
    assert read(text, "minerals", threshold=0.01, missing="negative").skipped_rows == 2


def test_a_slip_in_the_labels_does_not_change_the_column(read):
    found = read(survey(["ore", "barren", "Barren.", "ore", "barren"]), "minerals")
    assert (found.names["value"], found.rich.sum()) == ("Result", 2)
    assert "rather than 'Depth'" in found.notes[-1]
    with pytest.raises(InputError, match="'baren', 'barren', 'ore'"):
        read(survey(["ore", "barren", "baren", "ore", "barren"]), "minerals")


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("position,time_s\n8,0\n5,1\n-2,2\n", "time_s"),
        ("distance,t\n0,0\n1,1\n4,2\n", "t"),
        ("rain,when\n4,2020-01-05\n2,2020-01-09\n", "when"),
        ("size,time\n1,0.1\n2,0.4\n3,0.9\n", "size"),
        ("depth,T\n1,10\n2,9\n3,8\n", "depth"),
    ],
)
def test_time_goes_along_x_unless_it_is_what_was_measured(text, x, read):
    assert read(text).names["x"] == x


MOMENTS = [datetime(2020, 12, 30, 18, 30), datetime(2020, 12, 31, 6), datetime(2021, 1, 1, 12)]


@pytest.mark.parametrize(
    ("spelling", "days"),
    [
        *((s, [0, 1, 2]) for s in ("%Y%m%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y")),
        *((s, [0, 1, 2]) for s in ("%d-%b-%Y", "%d %B %Y", "%b %d, %Y")),
        *((s, [-29, -29, 2]) for s in ("%Y-%m", "%Y%m", "%b %Y", "%m/%Y")),
        *(
            (s, [18.5 / 24, 1.25, 2.5])
            for s in ("%Y%m%d%H%M", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d/%m/%Y;%H.%M.%S")
        ),
        ("%Y-%m-%dT%H:%M:%S+06:00", [12.5 / 24, 1, 2.25]),
    ],
)
def test_dates_lie_the_right_number_of_days_apart(spelling, days, read):
    header = "date;time;v" if ";" in spelling else "date;v"
    rows = "".join(f"{moment:{spelling}};{at}\n" for at, moment in enumerate(MOMENTS))
    since_new_year = np.array(days) - 2
    expected = 2021 + since_new_year / np.where(since_new_year < 0, 366, 365)
    np.testing.assert_allclose(read(f"{header}\n{rows}").x, expected, rtol=0, atol=1e-9)


def test_dates_that_the_file_does_not_settle_are_asked_about(read):
    text = "date,v\n01/02/2021,1\n01/03/2021,2\n"
    with pytest.raises(InputError, match=r"could be day-first or month-first.*Set dates"):
        read(text)
    assert np.ptp(read(text, dates="day_first").x) == pytest.approx(28 / 365)
    with pytest.raises(InputError, match="in some rows"):
        read("date,v\n13/02/2021,1\n01/13/2021,2\n")
    assert read("date,v\n20201231,1\n20210101,2\n", dates="none").x[0] == 20201231


def test_a_date_is_no_place_on_a_map(read):
    text = "When,a,b,Cu\n29/12/2020,1,5,2\n30/12/2020,2,7,3\n31/12/2020,4,6,9\n"
    assert read(text, "minerals").names == {"x": "a", "y": "b", "value": "Cu"}


def test_one_column_can_be_asked_for():
    table = read_table("Run 7\nlevel\n1.5\nNA\n2.5\n3\n", fewest_columns=1)
    assert (table.names, table.column(0)) == (("level",), ["1.5", "NA", "2.5", "3"])


def test_a_run_says_which_columns_it_used(tmp_path):
    (tmp_path / "a.csv").write_text("position,time\n8,0\n5,1\n-2,2\n")
    assert sgdviz.run("approx", data=tmp_path / "a.csv").summary["columns"] == {
        "x": {"name": "time", "low": 0, "high": 2},
        "y": {"name": "position", "low": -2, "high": 8},
    }


def saved_again(rows, separator, decimal, quoting, ending, padding):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, quoting=quoting, lineterminator=ending)
    width = max(map(len, rows)) + padding
    for row in rows:
        cells = [cell.replace(".", decimal) if cell[-1:].isdigit() else cell for cell in row]
        writer.writerow(cells + [""] * (width - len(cells)))
    return out.getvalue()


@pytest.mark.parametrize("padding", [0, 2])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,", "\t.", "\t,", "|."])
@pytest.mark.parametrize(
    ("topic", "name"), [("approx", "damped_spring"), ("minerals", "copper_survey")]
)
def test_an_example_saved_again_gives_the_same_points(
    topic, name, separator, decimal, quoting, padding, read
):
    text = (EXAMPLES / f"{name}.csv").read_text("utf-8")
    rows = list(csv.reader(io.StringIO(text)))
    original = read(text, topic)
    again = read(saved_again(rows, separator, decimal, quoting, "\r\n", padding), topic)
    assert again.columns() == original.columns()
    np.testing.assert_array_equal([again.x, again.y], [original.x, original.y])
