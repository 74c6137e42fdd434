"""The settings that come with a survey: its predictors, its validation and its further files."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from sgdviz.data.points import Points
from sgdviz.data.table import Table
from sgdviz.engine.settings import setting
from sgdviz.errors import InputError
from sgdviz.problems.imported import SurveySettings
from sgdviz.problems.survey import Survey
from sgdviz.topics.minerals.assays import MOST_PREDICTORS, Assays, assays_in, read_assays
from sgdviz.topics.minerals.district import DISTRICT, district
from sgdviz.topics.minerals.new_sites import read_new_sites
from sgdviz.topics.minerals.prospect import Prospect, with_predictors

SURVEY_FOLD = "Survey"

_with_predictors = lru_cache(maxsize=4)(with_predictors)


def has_survey(s: Any) -> bool:
    return bool(s.imported) or s.data == DISTRICT


def _from_a_file(s: Any) -> bool:
    return bool(s.imported)


class SurveyFields(SurveySettings):
    predictors: tuple[str, ...] = setting(
        (),
        "Predictors",
        f"Up to {MOST_PREDICTORS} of the survey's columns, which the network learns from in place "
        "of the coordinates.",
        control="none",
    )
    transform: Literal["none", "log"] = setting(
        "none",
        "Transform",
        "The logarithm of each predictor that is never negative, and of a grade that is being "
        "predicted. Zero counts as half of the least positive training value.",
        choices={"None": "none", "Logarithm": "log"},
        group=SURVEY_FOLD,
        when=lambda s: has_survey(s) and (bool(s.predictors) or s.task == "grade"),
    )
    split: Literal["random", "blocks"] = setting(
        "random",
        "Hold out",
        "Samples at random, which tests filling in between neighbours, or whole square blocks, "
        "which tests the network on new ground.",
        choices={"At random": "random", "Whole blocks": "blocks"},
        group=SURVEY_FOLD,
        when=lambda s: has_survey(s) or s.split == "blocks",
    )
    block_size: float = setting(
        0.0,
        "Block size",
        "The side of a block, in the coordinates' own units. 0 is a sixth of the survey's longer "
        "side.",
        group=SURVEY_FOLD,
        when=lambda s: s.split == "blocks",
    )
    cutoff: float = setting(
        0.5,
        "Cutoff",
        "Ground is called rich where the score is above this. A lower cutoff finds more of the "
        "ore, and drills more dry holes.",
        effect="display",
        low=0.001,
        high=0.999,
        group=SURVEY_FOLD,
        when=lambda s: s.task == "class" and (has_survey(s) or s.cutoff != 0.5),
    )
    identifier: str = setting(
        "",
        "Identifier column",
        "The column that names the samples in samples.csv. If empty, it is proposed.",
        group=SURVEY_FOLD,
        when=_from_a_file,
    )
    epsg: int = setting(
        0,
        "EPSG code, for a GeoTIFF",
        "The coordinates' reference system, such as 4326 for longitude and latitude. Once it is "
        "given, Export offers the map as a GeoTIFF.",
        effect="display",
        group=SURVEY_FOLD,
        when=_from_a_file,
    )
    new_sites: str = setting(
        "",
        "New sites",
        "A second file of sites to score. It needs the survey's coordinates and predictors, under "
        "the same names.",
        effect="display",
        control="none",
    )
    assays: str = setting(
        "",
        "Imported predictors",
        "The file's identifiers and predictors, so that a scene opens without it.",
        control="none",
        bulk=True,
    )
    new_site_columns: str = setting(
        "",
        "Imported new sites",
        "The used columns of the new sites, so that a scene opens without their file.",
        effect="display",
        control="none",
        bulk=True,
    )

    @classmethod
    def holding(cls, table: Table, points: Points) -> dict[str, Any]:
        return super().holding(table, points) | {"assays": _assays_block(table, points, {})}

    def _carried(self, table: Table, points: Points, options: dict[str, Any]) -> dict[str, Any]:
        return super().holding(table, points) | {"assays": _assays_block(table, points, options)}

    @classmethod
    def survey_defaults(cls) -> dict[str, Any]:
        """The settings declared here, each at its default. They belong to one survey."""
        names = SurveyFields.model_fields.keys() - SurveySettings.model_fields.keys()
        return {name: cls.model_fields[name].default for name in sorted(names)}

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        then = super().follow(changes)
        before = self.values()
        after = before | then | changes
        if after["data"] != before["data"] or "assays" in changes:
            then = self.survey_defaults() | then
        elif after["imported"] != before["imported"]:
            then = {"assays": ""} | then
            if after["value"] != before["value"]:
                then["predictors"] = ()
        after = before | then | changes
        if after["imported"] and not changes.get("assays") and _lacks_columns(after):
            names = (*self.reading_defaults(), "predictors", "identifier")
            options = {name: after[name] for name in names}
            options["predictors"] = _as_names(after["predictors"])
            options |= {
                name: str(after[name]) for name in (*self.ROLES, "identifier", "sheet", "missing")
            }
            path = self._path(str(after["data"]), after["data"] != before["data"])
            read = self._read(path, options)
            then |= {name: read[name] for name in ("imported", "assays")}
        return then | self._follow_new_sites(before | then | changes, changes)

    def _follow_new_sites(self, after: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
        if not after["new_sites"]:
            return {"new_site_columns": ""}
        if not after["imported"]:
            raise InputError("new_sites needs a survey from a file. Set data too.", "new_sites")
        if changes.get("new_site_columns"):
            return {}
        needed = [str(after["x"]), str(after["y"])]
        if after["assays"]:
            assays = read_assays(after["assays"])
            needed = [*assays.resolve(needed), *assays.resolve(_as_names(after["predictors"]))]
        block = after["new_site_columns"]
        if "new_sites" not in changes and block and set(needed) <= set(read_assays(block).values):
            return {}
        path = Path(os.path.expanduser(str(after["new_sites"])))  # noqa: PTH111
        return {"new_site_columns": read_new_sites(path, needed, after).block()}

    @model_validator(mode="after")
    def _check_survey_fields(self) -> Self:
        if self.predictors and not has_survey(self):
            raise InputError(
                f"predictors are columns of a survey. Set data to a file, or to {DISTRICT}.",
                "predictors",
            )
        if self.block_size < 0:
            raise InputError("block_size cannot be negative.", "block_size")
        if self.epsg and not 1024 <= self.epsg <= 32766:
            raise InputError("An EPSG code lies between 1024 and 32766.", "epsg")
        _as_names(self.predictors)
        self.sites_to_score()
        return self

    def _survey_and_assays(self) -> tuple[Survey | None, Assays | None]:
        values = self.values()
        if values["data"] == DISTRICT:
            return district(values["seed"], values["samples"])
        return super().survey(), read_assays(self.assays) if self.assays else None

    def survey(self) -> Survey | None:
        survey, assays = self._survey_and_assays()
        if survey is None or assays is None:
            return survey
        return _with_predictors(survey, assays, self.predictors)

    def prospect(self) -> Prospect | None:
        survey = self.survey()
        return survey if isinstance(survey, Prospect) else None

    def predictor_names(self) -> tuple[str, ...]:
        """As the survey spells them."""
        prospect = self.prospect()
        return prospect.predictor_names if prospect else ()

    def possible_predictors(self) -> tuple[str, ...]:
        survey, assays = self._survey_and_assays()
        if survey is None or assays is None:
            return ()
        return tuple(name for name in assays.usable if name != survey.names["value"])

    def sites_to_score(self) -> Assays | None:
        survey = self.survey()
        if not (self.new_site_columns and survey):
            return None
        sites = read_assays(self.new_site_columns)
        needed = (survey.names["x"], survey.names["y"], *self.predictor_names())
        lengths = {len(sites.values.get(name, ())) for name in needed}
        if len(lengths | {len(sites.identifiers) or max(lengths)}) > 1 or not max(lengths):
            raise InputError("The saved new sites do not fit this survey. Open their file again.")
        return sites


def _assays_block(table: Table, points: Points, options: dict[str, Any]) -> str:
    assert points.rows is not None
    return assays_in(table, points.rows, list(points.names.values()), options).block()


def _as_names(predictors: Any) -> tuple[str, ...]:
    if len(predictors) > MOST_PREDICTORS:
        raise InputError(
            f"There can be at most {MOST_PREDICTORS} predictors, not {len(predictors):,}.",
            "predictors",
        )
    return tuple(map(str, predictors))


def _lacks_columns(values: dict[str, Any]) -> bool:
    """Whether the file must be read for the predictors or the identifier that are wanted."""
    predictors = _as_names(values["predictors"])
    identifier = str(values["identifier"])
    if not values["assays"]:
        return bool(predictors or identifier)
    assays = read_assays(values["assays"])
    if identifier and assays.resolve([identifier], "identifier") != (assays.identifier,):
        return True
    return not set(assays.resolve(predictors)) <= set(assays.values)
