"""The docs' examples run, their links lead somewhere, and the reference is current."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import sgdviz
from sgdviz import catalog, cli, topics
from sgdviz.app.system import INSTALL
from sgdviz.lessons.check import check
from sgdviz.lessons.lesson import Lesson, read_file

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SLOW = ("sgdviz check", "--lesson")  # tested on their own

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@every_page
def test_examples_run(page, tmp_path, monkeypatch, qapp):
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("tabs"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sgdviz.app.launch.launch", lambda *arguments: None)
    names = {"sgdviz": sgdviz}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.S):
        if language == "python":
            exec(block, names)
        elif language == "toml":
            Path("example.toml").write_text(block, "utf-8")
            content = read_file(Path("example.toml"))
            assert not isinstance(content, Lesson) or all(f.holds for f in check(content))
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                words = shlex.split(line, comments=True)
                if words[:1] == ["sgdviz"] and any(slow in line for slow in SLOW):
                    assert cli._parser(words[1]).parse_args(words[2:])
                elif words[:1] == ["sgdviz"]:
                    assert cli.main(words[1:]) == 0, line


@every_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_a_new_tab_is_one_folder_and_one_entry(open_tab, monkeypatch, tmp_path):
    monkeypatch.setattr(topics, "__path__", [*topics.__path__, str(ROOT / "docs" / "example")])
    line = re.search(r"`(Entry\(.*?\))`", (ROOT / "docs" / "architecture.md").read_text("utf-8"))
    monkeypatch.setitem(catalog.ENTRIES, "average", eval(line[1], vars(catalog)))
    assert sgdviz.run("average").summary["theory"] == pytest.approx(0.05 / 1.95)
    assert cli.main(["check", "average"]) == 0
    assert cli.main(["export", "average", "-o", str(tmp_path / "average.png")]) == 0
    tab = open_tab("average", changes=[{"step": 100, "step_size": 0.02}])
    assert tab.page.presets.currentText() == "Cut the step mid-run"
    tab.run_to(200)
    assert "Agrees with exact theory" in tab.page.strip.verdict.text()
    tab.click(tab.window.bar.lesson)
    assert tab.window.teacher.page.title == "It never settles"


def test_the_settings_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs" / "build.py"))["reference"]()
    assert (ROOT / "docs" / "settings.md").read_text("utf-8") == reference


def test_the_docs_the_app_and_ci_name_the_same_system_libraries():
    assert INSTALL in (ROOT / "docs" / "install.md").read_text("utf-8")
    in_ci = re.search(r"packages=\((.*?)\)", (ROOT / ".ci" / "run").read_text(), re.S)[1]
    assert in_ci.split() == INSTALL.split()[3:]


@pytest.mark.parametrize("path", sorted((ROOT / "assets").rglob("*.toml")), ids=lambda p: p.stem)
def test_example_scenes_open(path):
    assert sgdviz.run(path, steps=5).status == "ok"
