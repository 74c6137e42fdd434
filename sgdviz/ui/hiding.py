"""Which series a plot's options hide."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sgdviz.engine.arrangement import PlotOptions
from sgdviz.ui.overlays import Handle, Image
from sgdviz.ui.series import Series


def hidden_series(
    series: Sequence[Series], named: Mapping[str, Sequence[Series]], options: PlotOptions
) -> set[Series]:
    """Those named in `hide`, those with a label that `only` leaves out, and their companions."""
    hidden = {each for name in options.hide for each in _called(name, series, named)}
    wanted = {each for name in options.only or () for each in _called(name, series, named)}
    labelled = [each for each in series if each.label]
    if options.only is not None:
        hidden |= {each for each in labelled if each not in wanted and not each.follows}
    companions = set()
    for each in series:
        leaders = _leaders(each, labelled)
        if leaders and each not in wanted and hidden.issuperset(leaders):
            companions.add(each)
    return hidden | companions


def toggled(
    clicked: Series,
    series: Sequence[Series],
    named: Mapping[str, Sequence[Series]],
    options: PlotOptions,
) -> PlotOptions:
    """The options after a click on a legend entry, which stands for all that share its label."""
    entry = [clicked]
    if clicked.label:
        entry = [each for each in series if each.label == clicked.label]
    names = _exact_names(entry, named)
    if not clicked.switched_off:
        return replace(options, hide=tuple(dict.fromkeys((*options.hide, *names))))
    if clicked.follows and clicked.follows.switched_off:
        options = toggled(clicked.follows, series, named, options)
    hide: list[str] = []
    for name in options.hide:
        members = _called(name, series, named)
        others = [each for each in members if each not in entry]
        hide += [name] if len(others) == len(members) else _exact_names(others, named)
    only = None if options.only is None else tuple(dict.fromkeys((*options.only, *names)))
    return replace(options, hide=tuple(dict.fromkeys(hide)), only=only)


def _called(
    name: str, series: Sequence[Series], named: Mapping[str, Sequence[Series]]
) -> Sequence[Series]:
    """A series that has no name of its own answers to its label."""
    labelled = [each for each in series if each.label and each.label.strip().lower() == name]
    return named.get(name) or labelled


def _exact_names(group: Sequence[Series], named: Mapping[str, Sequence[Series]]) -> list[str]:
    """Names that cover the group and nothing else."""
    names = []
    for each in group:
        own = [name for name, parts in named.items() if each in parts and set(parts) <= set(group)]
        if own or each.label:
            names.append(own[0] if own else each.label.strip().lower())
    return list(dict.fromkeys(names))


def _leaders(series: Series, labelled: Sequence[Series]) -> list[Series]:
    """A series with no label goes with the labelled ones of its colour, and if any, of its kind."""
    if series.follows:
        return [series.follows]
    if series.label or isinstance(series, Handle | Image):
        return []
    same_colour = [each for each in labelled if each.filled and each.role == series.role]
    same_kind = [each for each in same_colour if type(each) is type(series)]
    return same_kind or same_colour
