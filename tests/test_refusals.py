"""Input past a stated limit is refused with its cause, before it takes time or memory."""

import struct
import tomllib
import zipfile

import openpyxl
import pytest

import sgdviz
from sgdviz.app.memory import Memory
from sgdviz.cli import main
from sgdviz.data.latex import MOST_LEVELS, check_maths, check_prose
from sgdviz.data.table import read_table
from sgdviz.data.toml_text import read_toml
from sgdviz.errors import InputError

NESTINGS = [
    (r"\sqrt{", "}"),
    (r"\frac{1}{", "}"),
    ("x^{", "}"),
    ("x_{", "}"),
    (r"\left(", r"\right)"),
    (r"\hat{", "}"),
    ("{", "}"),
]


@pytest.mark.parametrize(("opening", "closing"), NESTINGS)
def test_mathematics_nests_as_far_as_the_limit(opening, closing):
    check_maths(opening * MOST_LEVELS + "x" + closing * MOST_LEVELS)
    for levels in (MOST_LEVELS + 1, 15):
        with pytest.raises(InputError, match=f"at most {MOST_LEVELS} levels"):
            check_prose(f"See $${opening * levels}x{closing * levels}$$.")


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\sqrt" * 30 + " x", "levels"),
        ("{" * 450 + "x" + "}" * 450, "levels"),
        (r"\sqrt{" * 6 + "x+" * 40 + "x" + "}" * 6, "symbols"),
        (r"\def\a{\a\a}\a", "cannot define"),
    ],
)
def test_other_slow_mathematics_is_refused(latex, cause):
    with pytest.raises(InputError, match=cause):
        check_maths(latex)


DOTTED = ".".join(["a"] * 2000)
TOO_MUCH = {
    "dotted": (f"{{{DOTTED} = 1}}", "dotted parts"),
    "quoted": ("{" + " . ".join(['"a"'] * 2000) + " = 1}", "dotted parts"),
    "hexadecimal": ("0x" + "f" * 5000, "308 digits"),
    "decimal": ("9" * 400, "308 digits"),
    "nested": ("[" * 300 + "]" * 300, "nested at most"),
    "unclosed": ("[" * 100_000, "nested at most"),
    "long": ("[" + "1," * 500_001 + "]", "500,000 values"),
}


@pytest.mark.parametrize(("value", "cause"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_toml_past_a_limit_is_refused_in_a_scene_and_in_a_setting(value, cause, tmp_path, capsys):
    path = tmp_path / "scene.toml"
    path.write_text(f'topic = "lms"\n[settings]\nstart = {value}')
    for arguments in ([str(path)], ["lms", "--set", f"start={value}"]):
        assert main(["run", *arguments]) == 2
        assert cause in capsys.readouterr().err


def test_the_limits_do_not_look_inside_text():
    text = f'a = \'{DOTTED}\' # {DOTTED}\nb = """\n\\"""{DOTTED}{"9" * 2000}"""'
    assert read_toml(text)["a"] == DOTTED


@pytest.mark.parametrize("name", ["runs", "noise_std", "psi", "steps"])
def test_a_huge_number_from_python_is_refused(name):
    with pytest.raises(InputError, match="308 digits"):
        sgdviz.run("lms", **{name: 16**5000})


@pytest.mark.parametrize(
    "command",
    [
        "run LONG",
        "run LONG.toml",
        "check LONG.toml",
        "run approx --set data=LONG.csv",
        "run cnn --set photo=LONG.png",
        "run lms --save LONG.toml",
        "export lms -o LONG.png",
        "export lms -o LONG/a.csv",
    ],
)
def test_a_file_name_that_is_too_long_gets_a_message(command, capsys):
    assert main(command.replace("LONG", "a" * 300).split()) == 2
    assert capsys.readouterr().err.startswith("sgdviz: ")


@pytest.mark.parametrize("text", ["[" * 100_000, "9" * 5000, '{"dark": true, "recent": [1]}', "[]"])
def test_broken_preferences_are_passed_over(text):
    folder = Memory().folder
    folder.mkdir()
    (folder / "window.json").write_text(text)
    assert Memory().recent == []


def workbook(path, stray):
    book = openpyxl.Workbook()
    other = book.create_sheet("Other")
    for x in range(1, 9):
        book.active.append([x, x * x])
        other.append([x, x])
    stray(other["CV1000000"])
    book.save(path)
    return path


def test_a_stray_cell_is_named_and_spoils_only_its_own_sheet(tmp_path):
    path = workbook(tmp_path / "a.xlsx", lambda cell: setattr(cell, "value", 1))
    assert len(read_table(path).rows) == 8
    with pytest.raises(InputError, match="cell CV1000000"):
        read_table(path, "Other")


def test_a_far_cell_that_is_only_formatted_does_no_harm(tmp_path):
    path = workbook(tmp_path / "a.xlsx", lambda cell: setattr(cell, "number_format", "0.0"))
    assert len(read_table(path, "Other").rows) == 8


def test_a_stray_cell_in_an_open_document_is_named(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    rows = (
        f"<table:table-row>{cell}</table:table-row>"
        '<table:table-row table:number-rows-repeated="999998"/>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="99"/>{cell}'
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("content.xml", f"<table:table>{rows}</table:table-row></table:table>")
    with pytest.raises(InputError, match="cell CV1000000"):
        read_table(tmp_path / "a.ods")


def test_a_stray_cell_in_a_binary_workbook_is_named(tmp_path):
    def number_at(row, column):
        return struct.pack("<BBI", 0, 4, row) + struct.pack("<BBIId", 5, 16, column, 0, 1.0)

    begin_sheet = b"\x81\x01\x00"
    with zipfile.ZipFile(tmp_path / "a.xlsb", "w") as archive:
        records = begin_sheet + number_at(0, 0) + number_at(999_999, 99)
        archive.writestr("xl/worksheets/sheet1.bin", records)
    with pytest.raises(InputError, match="cell CV1000000"):
        read_table(tmp_path / "a.xlsb")


def test_points_drawn_during_a_run_do_not_count_as_values(monkeypatch):
    monkeypatch.setattr("sgdviz.data.toml_text.MOST_VALUES", 100)
    points = [[index / 7, -1e-05 * index, 1] for index in range(50)]
    line = f"drawn = {points}\n"
    text = f"quoted = '''\n{line}'''\n" + f"[[changes]]\n{line}" * 3
    assert read_toml(text) == tomllib.loads(text)
