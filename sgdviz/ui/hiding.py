"""Which series a plot's options hide."""

from collections.abc import Mapping, Sequence

from sgdviz.engine.arrangement import PlotOptions
from sgdviz.ui.overlays import Handle, Image
from sgdviz.ui.series import Series


def hidden_series(
    series: Sequence[Series], named: Mapping[str, Sequence[Series]], options: PlotOptions
) -> set[Series]:
    """Those named in `hide`, those with a label that `only` leaves out, and their companions."""
    hidden = {each for name in options.hide for each in named.get(name, ())}
    wanted = {each for name in options.only or () for each in named.get(name, ())}
    labelled = [each for each in series if each.label]
    if options.only is not None:
        hidden |= {each for each in labelled if each not in wanted and not each.follows}
    companions = set()
    for each in series:
        leaders = _leaders(each, labelled)
        if leaders and each not in wanted and hidden.issuperset(leaders):
            companions.add(each)
    return hidden | companions


def _leaders(series: Series, labelled: Sequence[Series]) -> list[Series]:
    """A series with no label goes with the labelled ones of its colour, and if any, of its kind."""
    if series.follows:
        return [series.follows]
    if series.label or isinstance(series, Handle | Image):
        return []
    same_colour = [each for each in labelled if each.filled and each.role == series.role]
    same_kind = [each for each in same_colour if type(each) is type(series)]
    return same_kind or same_colour
