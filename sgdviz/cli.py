"""The command line."""

import argparse
import errno
import io
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from sgdviz import __version__, api, catalog
from sgdviz.app import log
from sgdviz.app.quick_start import load_qt_without_its_import_hook
from sgdviz.app.sizes import SIZES, read_size
from sgdviz.data.files import check_destination
from sgdviz.engine.reference import default_text, describe, limits_text
from sgdviz.engine.result import plain
from sgdviz.engine.scene import Scene, check_not_a_lesson, read_step, save_scene
from sgdviz.engine.threads import Blas
from sgdviz.errors import InputError
from sgdviz.lessons.check import check
from sgdviz.lessons.lesson import Lesson, read_file, read_lesson

EXAMPLES = """commands:
  sgdviz run WHAT      run with no window, and print the summary
  sgdviz export WHAT   write a .png, .pdf, .gif or .csv with no window
  sgdviz topics        list the topics, or one topic's settings
  sgdviz check         measure the claims of the lessons
  Each has its own --help.

examples:
  sgdviz
  sgdviz minerals --set "hidden=[4,4]" --play
  sgdviz lesson.toml --present
  sgdviz run lms --set step_size=0.05 --steps 2000 --json
  sgdviz export lms --size 1920x1080 -o floor.png
  sgdviz topics lms
"""
WHAT = "a topic or a scene file"
_MOST_PLOTS = 8


def _parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"sgdviz {command}".strip(),
        description=COMMANDS[command].__doc__,
        epilog=None if command else EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    if command == "":
        add("what", nargs="?", metavar="WHAT", help="a topic, a scene or lesson file, or lab")
        add("--play", action="store_true", help="start playing at once")
        add("--present", action="store_true", help="start in presenter mode")
        add("--exercises", action="store_true", help="open the topic's exercises")
        add("--version", action="version", version=f"sgdviz {__version__}")
    if command in ("run", "export"):
        what = WHAT if command == "run" else f"{WHAT} (or a lesson file, to .pdf)"
        add("what", metavar="WHAT", help=what)
        add("--steps", type=float, metavar="N", help="run to step N")
    if command in ("", "run", "export"):
        add("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    if command == "run":
        add("--save", type=Path, metavar="SCENE", help="save the run as a scene file")
    if command == "export":
        sizes = f"in pixels, or one of {', '.join(SIZES)} (default %(default)s)"
        add("--size", default="1920x1080", metavar="WxH", help=sizes)
        add("--dark", action="store_true", help="use the dark theme")
        add("--plot", type=int, metavar="N", help="one plot alone; 1 is the main one")
        add("--caption", action="store_true", help="write the settings under the picture")
        add("--table", metavar="NAME", help="for a .csv: one table alone, such as history")
        add("--part", metavar="NAME", help="one of the topic's own files, such as contour.geojson")
        add("--lesson", action="store_true", help="the topic's lesson, as a PDF of slides")
        add("-o", "--output", type=Path, required=True, metavar="FILE", help="the file to write")
    if command == "topics":
        add("topic", nargs="?", metavar="TOPIC", help="list this topic's settings")
    if command == "check":
        add("lesson", nargs="?", metavar="LESSON", help="a lesson file or a topic (default: all)")
        add("--seed", type=int, metavar="N", help="use this seed on every page")
    if command in ("run", "topics", "check"):
        add("--json", action="store_true", help="print one JSON object")
    return parser


def _settings(what: str, assignments: Sequence[str]) -> dict[str, Any]:
    values = {}
    model = type(catalog.find_scene(what).settings) if assignments else None
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals or model is None:
            raise InputError(f"--set needs NAME=VALUE, not '{assignment}'.")
        values[model.known_name(name)] = model.read(name, text)
    return values


def _scene(arguments: argparse.Namespace) -> Scene:
    scene = api.compose(arguments.what, _settings(arguments.what, arguments.set))
    if arguments.steps is None:
        return scene
    return replace(scene, step=read_step(arguments.steps, "--steps"))


def _inputs(arguments: argparse.Namespace, scene: Scene) -> list[str | Path]:
    """Whatever may name a file that the run reads, here or beside the scene's file."""
    values = [*_settings(arguments.what, arguments.set).values(), *scene.settings.values().values()]
    names = [value for value in values if isinstance(value, str) and 0 < len(value) < 4096]
    path = catalog.file_named(arguments.what)
    beside = [path.parent / name for name in names] if path else []
    return [*names, *beside]


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(unit=" steps", leave=False, delay=0.5) as bar:

        def update(step: int, goal: int) -> None:
            bar.total = goal
            bar.update(step - bar.n)

        yield update


def _print_json(value: Any) -> None:
    print(json.dumps(plain(value), allow_nan=False))


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list):
        items = [_brief(item) for item in value[:8]]
        if len(value) > 8:
            items.append("…")
        return f"[{', '.join(items)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_brief(item)}" for name, item in value.items()) + "}"
    return "—" if value is None else str(value)


def _show(arguments: argparse.Namespace) -> int:
    """Stochastic gradient methods and neural networks, with the theory drawn over live runs."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # the search for them is slow
    settings = _settings(arguments.what or catalog.FIRST, arguments.set)
    what = arguments.what
    if arguments.exercises:
        what = catalog.entry(what or catalog.FIRST).exercises
    load_qt_without_its_import_hook()
    api.show(what, play=arguments.play, present=arguments.present, **settings)
    return 0


def _run(arguments: argparse.Namespace) -> int:
    """Run with no window, and print the summary."""
    scene = _scene(arguments)
    if arguments.save:
        check_destination(arguments.save, _inputs(arguments, scene))
        check_not_a_lesson(arguments.save)
    with _progress() as progress:
        result = api.run_scene(scene, None, progress)
    if arguments.save:
        save_scene(result.scene, arguments.save)
    if arguments.json:
        names = ("topic", "step", "status", "settings", "summary")
        _print_json({name: getattr(result, name) for name in names})
        return 0
    print(f"{result.topic} at step {result.step:,}: {result.status}\n{result.verdict}\n")
    width = max(map(len, result.summary))
    for name, value in result.summary.items():
        print(f"  {name:<{width}}  {_brief(value)}")
    return 0


def _export(arguments: argparse.Namespace) -> int:
    """Write what the file's extension names: .png, .pdf, .gif or .csv. Needs no display."""
    size = read_size(arguments.size)
    if arguments.plot is not None and not 1 <= arguments.plot <= _MOST_PLOTS:
        raise InputError(
            f"Plots are counted from 1 to {_MOST_PLOTS} at most, not {arguments.plot}."
        )
    path = catalog.file_named(arguments.what)
    lesson = arguments.lesson or (path and isinstance(read_file(path), Lesson))
    if lesson and (arguments.set or arguments.steps is not None):
        raise InputError("A lesson's pages have their own settings and steps.")
    subject = read_lesson(_lesson_path(arguments.what)) if lesson else _scene(arguments)
    inputs = _inputs(arguments, subject) if isinstance(subject, Scene) else []
    check_destination(arguments.output, [path, *inputs])

    from sgdviz.app.headless import export

    with _progress() as progress:
        export(
            subject,
            arguments.output,
            size.pixels,
            progress,
            dark=arguments.dark,
            plot=arguments.plot,
            part=arguments.part,
            table=arguments.table,
            caption=arguments.caption,
            dpi=size.dpi,
        )
    return 0


def _topics(arguments: argparse.Namespace) -> int:
    """List the topics, or one topic's settings with their defaults, limits and help."""
    if arguments.topic is None:
        entries = catalog.ENTRIES.values()
        if arguments.json:
            _print_json({"topics": [asdict(entry) for entry in entries]})
        else:
            print(
                "\n".join(f"{entry.name:<10} {entry.title:<14} {entry.about}" for entry in entries)
            )
        return 0
    entry = catalog.entry(arguments.topic)
    settings = describe(entry.topic.settings)
    if arguments.json:
        presets = [preset.name for preset in entry.topic.presets]
        _print_json({"topic": entry.name, "settings": settings, "presets": presets})
        return 0
    print(f"{entry.title}: {entry.about}")
    for name, about in settings.items():
        facts = "; ".join(filter(None, [limits_text(about), about["effect"]]))
        print(f"\n{name} = {default_text(about)}  ({facts})\n    {about['help']}")
    return 0


def _lesson_path(what: str) -> Path:
    return catalog.file_named(what) or catalog.entry(what).lesson


def _paths_to_check(what: str | None) -> list[Path]:
    if what is None:
        return [*catalog.lessons(), *catalog.exercises()]
    if path := catalog.file_named(what):
        return [path]
    entry = catalog.entry(what)
    paths = [entry.lesson]
    if entry.exercises in catalog.exercises():
        paths.append(entry.exercises)
    return paths


def _check(arguments: argparse.Namespace) -> int:
    """Measure the claims of one lesson, or of every built-in lesson. Exits 1 if one fails."""
    findings = []
    for lesson in map(read_lesson, _paths_to_check(arguments.lesson)):
        if not arguments.json:
            print(lesson.title)
        for finding in check(lesson, arguments.seed):
            findings.append(finding)
            if not arguments.json:
                mark = "ok  " if finding.holds else "FAIL"
                stage = f", stage {finding.stage}" if finding.stage else ""
                print(
                    f"  {mark} page {finding.page}{stage}: {finding.claim}\n       {finding.detail}"
                )
    failed = sum(not finding.holds for finding in findings)
    if arguments.json:
        _print_json({"ok": not failed, "claims": [asdict(finding) for finding in findings]})
    else:
        print(f"{len(findings) - failed} of {len(findings)} claims hold.")
    return 1 if failed else 0


COMMANDS = {"": _show, "run": _run, "export": _export, "topics": _topics, "check": _check}


def _write_unicode() -> None:
    """Windows would write a file or a pipe in a code page that has no η and no minus sign."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keep = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=stream.encoding if keep else "utf-8", errors="replace")


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _obey(words: list[str]) -> int:
    command = words.pop(0) if words and words[0] in COMMANDS else ""
    with Blas().one_thread():
        status = COMMANDS[command](_parser(command).parse_args(words))
    sys.stdout.flush()  # so that a closed pipe is met here, and not while Python exits
    return status


def _obey_without_console(words: list[str]) -> int:
    log.print_to_log()
    try:
        return _obey(words)
    except InputError as error:
        print(f"sgdviz: {error}", file=sys.stderr)
        message = str(error)
    except SystemExit as leaving:  # argparse has printed its help, or its complaint
        if not leaving.code:
            raise
        message = f"These arguments are not understood: {' '.join(words):.300}"
    except Exception as error:
        traceback.print_exc()
        message = log.unexpected(error)
    log.show_error(message)
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if log.lacks_console():
        return _obey_without_console(words)
    _write_unicode()
    try:
        return _obey(words)
    except InputError as error:
        print(f"sgdviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
