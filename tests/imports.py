"""The smallest topics that import data, so that the reader is tested on its own."""

from sgdviz.engine.settings import setting
from sgdviz.problems.imported import SeriesSettings, SurveySettings


class Map(SurveySettings):
    BUILT_IN = ("bay",)
    data: str = setting("bay", "Data", "A map or a file.")


class Fit(SeriesSettings):
    data: str = setting("", "Data", "A file.")
