"""A stage, as it stands in a lesson file: what one click changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from sgdviz import catalog
from sgdviz.data.latex import check_maths
from sgdviz.engine.arrangement import MOST_PANELS, PlotOptions, read_names, read_plots
from sgdviz.engine.scene import Scene, lower_keys, plot_lines, scene_lines, toml_lines
from sgdviz.errors import InputError, unknown
from sgdviz.lessons.claims import Claim, claim_lines, dotted_lines
from sgdviz.lessons.entries import (
    read_list,
    read_number,
    read_optional_step,
    read_switch,
    read_text,
)

MOST_STAGES, MOST_READOUTS = 50, 5
SIDES = ("above", "below", "left", "right")


@dataclass(frozen=True)
class Pointer:
    """An arrow at a place in a panel.

    In a plot, x and y are in the data's units, or `series` gives its point nearest to x. In any
    other panel they are shares of its width and height, from the top left.
    """

    panel: str
    x: float | None = None
    y: float | None = None
    series: str = ""
    text: str = ""
    side: str = ""  # where the words go; by default towards the middle of the panel


@dataclass(frozen=True)
class Stage:
    """None keeps what the stage before had. docs/lessons.md explains each entry."""

    # The words.
    say: str = ""
    ask: str | None = None
    then: str = ""
    formula: str = ""
    notes: str = ""
    # What happens to the run, in this order.
    unpin: bool = False
    pin: bool = False
    scene: Scene | None = None
    restart: bool = False
    set: dict[str, Any] = field(default_factory=dict)
    play: int | None = None
    single_steps: bool = False
    seconds: float | None = None
    # What is shown.
    panels: tuple[str, ...] | None = None
    plots: Mapping[str, PlotOptions] = field(default_factory=dict)
    span: int | None = None
    readouts: tuple[str, ...] | None = None
    controls: tuple[str, ...] | None = None
    theory: bool | None = None
    verdict: bool | None = None
    point: Pointer | None = None
    claims: tuple[Claim, ...] = ()


def _read_pointer(table: Any) -> Pointer:
    table = lower_keys(table, [f.name for f in fields(Pointer)], "point")
    pointer = Pointer(
        panel=read_text(table, "panel").lower(),
        x=read_number(table, "x", -1e300, 1e300),
        y=read_number(table, "y", -1e300, 1e300),
        series=read_text(table, "series").lower(),
        text=read_text(table, "text"),
        side=read_text(table, "side").lower(),
    )
    if not pointer.panel or not (pointer.series or None not in (pointer.x, pointer.y)):
        raise InputError("point needs a panel, and either a series or both x and y.")
    if pointer.side and pointer.side not in SIDES:
        raise unknown("side", pointer.side, SIDES)
    return pointer


def _read_scene(table: Any, topic: str, folder: Path) -> Scene:
    scene = catalog.read_scene({"topic": topic, **lower_keys(table, what="scene")}, folder)
    if scene.topic != topic:
        raise InputError(f"This page is in {topic}, so a scene of {scene.topic} needs a new page.")
    return scene


def read_stage(table: Any, page_scene: Scene, folder: Path) -> Stage:
    """All but the claims, which are read against the scene where the stage rests."""
    table = lower_keys(table, [f.name for f in fields(Stage)], "A stage")
    known_name = page_scene.settings.known_name
    values = lower_keys(table.get("set", {}), what="set")
    given: dict[str, Any] = {}
    if "ask" in table:
        given["ask"] = read_text(table, "ask")
    if "scene" in table:
        given["scene"] = _read_scene(table["scene"], page_scene.topic, folder)
    if "panels" in table:
        given["panels"] = read_names(table["panels"], "panels", MOST_PANELS)
    if "readouts" in table:
        given["readouts"] = read_names(table["readouts"], "readouts", MOST_READOUTS)
    if "controls" in table:
        given["controls"] = tuple(map(known_name, read_list(table, "controls")))
    if "point" in table:
        given["point"] = _read_pointer(table["point"])
    check_maths(read_text(table, "formula"))
    return Stage(
        say=read_text(table, "say"),
        then=read_text(table, "then"),
        formula=read_text(table, "formula"),
        notes=read_text(table, "notes"),
        unpin=bool(read_switch(table, "unpin")),
        pin=bool(read_switch(table, "pin")),
        restart=bool(read_switch(table, "restart")),
        set={known_name(name): value for name, value in values.items()},
        play=read_optional_step(table, "play"),
        single_steps=bool(read_switch(table, "single_steps")),
        seconds=read_number(table, "seconds", 0, 600),
        plots=read_plots(table.get("plots", {})),
        span=read_optional_step(table, "span"),
        theory=read_switch(table, "theory"),
        verdict=read_switch(table, "verdict"),
        **given,
    )


def stage_lines(stage: Stage) -> list[str]:
    nested = ("scene", "set", "plots", "point", "claims")
    blank = vars(Stage())
    own = {
        name: value
        for name, value in vars(stage).items()
        if name not in nested and value != blank[name]
    }
    lines = ["", "[[page.stages]]", *toml_lines(own), *dotted_lines("set", stage.set)]
    for plot, options in stage.plots.items():
        # Empty options undo those of an earlier stage, so they must be written too.
        lines += plot_lines({plot: options}) or dotted_lines(f'plots."{plot}"', {"hide": ()})
    if stage.point:
        chosen = {name: value for name, value in vars(stage.point).items() if value != ""}
        lines += dotted_lines("point", chosen)
    for claim in stage.claims:
        lines += claim_lines(claim, "[[page.stages.claims]]")
    if stage.scene:
        lines += ["", "[page.stages.scene]", *scene_lines(stage.scene, "page.stages.scene.")]
    return lines
