"""Training a network to tell rich ground from poor."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import Table
from sgdviz.engine.report import Report, Verdict, number
from sgdviz.engine.study import Study, study
from sgdviz.maths.cost_slices import barrier_height
from sgdviz.maths.validation import Ranking
from sgdviz.problems.compiled import LOADING
from sgdviz.problems.training import LARGEST
from sgdviz.topics.minerals import exports, report, results
from sgdviz.topics.minerals.cost_surface import Surface, cost_surface
from sgdviz.topics.minerals.explanations import explain
from sgdviz.topics.minerals.fields import BUILT_IN
from sgdviz.topics.minerals.full_gradient import Descent, best_descent
from sgdviz.topics.minerals.picture import Picture, paint
from sgdviz.topics.minerals.ranking import (
    Rankings,
    held_out_ranking,
    importance,
    neighbour_ranking,
    random_split_rankings,
)
from sgdviz.topics.minerals.replay import SettingsLog
from sgdviz.topics.minerals.scoring import Score, scores
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.survey_fields import has_survey
from sgdviz.topics.minerals.training import Training


def _usual_steps(s: MineralsSettings) -> int:
    if s.optimizer == "lm":
        return 100
    return 4000 if s.data in BUILT_IN and s.data not in ("veins", "spiral") else 10_000


class Minerals(Experiment[MineralsSettings, Picture]):
    def __init__(self, settings: MineralsSettings) -> None:
        super().__init__(settings)
        self._end = settings.planned_steps or _usual_steps(settings)
        self.training = Training(settings, self._end)
        self._log: SettingsLog = ((0, settings.without_display()),)
        self._scored: tuple[int, MineralsSettings, tuple[Score, Score]] | None = None

    @property
    def _run(self) -> int:
        return self.settings.selected - 1

    def _shown(self) -> Training:
        """The training, read with the cutoff that is on display."""
        return self.training.with_cutoff(self.settings.cutoff)

    def _scores(self) -> tuple[Score, Score]:
        """The picture and the report of one frame share them."""
        if not (self._scored and self._scored[0] == self.step and self._scored[1] is self.settings):
            self._scored = self.step, self.settings, scores(self._shown(), self._run)
        return self._scored[2]

    def apply(self, settings: MineralsSettings) -> None:
        if (settings.optimizer == "lm") != (self.settings.optimizer == "lm"):
            self._end = self.step + _usual_steps(settings)
        self.training.apply(settings)
        self._log = (*self._log, (self.step, settings.without_display()))
        self.settings = settings

    def advance(self, steps: int) -> None:
        tame = self.training.advance(steps)
        self.step = self.training.step
        if not tame:
            s = self.settings
            raise Diverged(
                f"A weight would pass {number(LARGEST, 1)} at the next step. At η = "
                f"{s.step_size:g} each step overshoots by more than the last."
                + (
                    " The L2 penalty alone does that once η × L2 passes 2."
                    if s.step_size * s.l2 > 2 and s.optimizer in ("sgd", "gd")
                    else ""
                )
            )

    def end(self) -> int:
        last = self.last()
        return self._end if last is None else min(self._end, last)

    def pace(self) -> float:
        return 3 if self.settings.optimizer == "lm" else 300

    def last(self) -> int | None:
        return self.training.last()

    def _engine_studies(self) -> list[Study[Any]]:
        return [] if self.settings.optimizer == "lm" else self.training.trainer.studies()

    def _study_end(self) -> int:
        """The step to which a study trains ahead."""
        last_change = self._log[-1][0]
        end = self._end if last_change < self._end else last_change + self._end // 2
        stop_step = self.settings.stop_step
        return min(end, max(stop_step, last_change)) if stop_step else end

    def _random_split_study(self) -> Study[dict[int, Ranking]] | None:
        if self.settings.split != "blocks":
            return None
        end = self._study_end()
        while end < self.step:
            end *= 2
        return study(random_split_rankings, self._log, self.settings.restarts()[self._run], end)

    def _random_split(self) -> Ranking | None:
        """At the last step that the study recorded, up to this one."""
        found = self._random_split_study()
        if found is None or found.latest is None:
            return None
        return found.latest[max(step for step in found.latest if step <= self.step)]

    def _rankings(self) -> Rankings | None:
        s = self.settings
        if s.chart not in ("roc", "importance"):
            return None
        return Rankings(
            held_out_ranking(self.training, self._run),
            neighbour_ranking(self.training),
            self._random_split(),
            {},
        )

    def _surface_study(self) -> Study[Surface] | None:
        s = self.settings
        if s.chart != "surface":
            return None
        return study(cost_surface, self._log, s.compared_restarts(), self._study_end())

    def _descent_study(self) -> Study[Descent] | None:
        if not (self.settings.show_descent and self.training.points):
            return None
        budget = self._end * self.training.price()
        while budget < self.training.evaluations:
            budget *= 2
        first_edits = {"weight_edits": self._log[0][1].weight_edits, "step_size": 1.0}
        settings = self._log[-1][1].model_copy(update=first_edits)
        return study(best_descent, settings, self.settings.restarts()[self._run], budget)

    def _surface(self) -> Surface | None:
        found = self._surface_study()
        return (found.latest or Surface(0.0)) if found else None

    def _descent(self) -> Descent | None:
        found = self._descent_study()
        return found.latest if found else None

    def studies(self) -> Sequence[Study[Any]]:
        charts: list[Study[Any] | None] = [
            self._surface_study(),
            self._descent_study(),
            self._random_split_study(),
        ]
        return [*self._engine_studies(), *filter(None, charts)]

    def ready(self) -> bool:
        return all(each.done for each in self._engine_studies())

    def snapshot(self, span: int) -> Picture:
        picture = paint(self._shown(), self.settings, *self._scores())
        rankings = self._rankings()
        if rankings and self.settings.chart == "importance":
            rankings = replace(rankings, importance=importance(self.training, self._run))
        return replace(picture, surface=self._surface(), descent=self._descent(), rankings=rankings)

    def _verdict(self) -> Verdict:
        if not self.ready():
            return LOADING
        return report.verdict(self.training, self._run, *self._scores(), self._end)

    def report(self) -> Report:
        s = self.settings
        first = report.chart_readouts(self.training, s, self._surface(), self._descent())
        if rankings := self._rankings():
            first = report.ranking_readouts(s, rankings)
        *scored, size = report.readouts(self.training, *self._scores(), self._run)
        if first:
            scored = scored[: min(4 - len(first), 2)]
        return Report(report.equation(s), (*first, *scored, size), self._verdict())

    def explanations(self) -> dict[str, Explanation]:
        return explain(self._shown(), self._run, *self._scores(), self._verdict())

    def _chart_results(self) -> dict[str, Any]:
        """None for whatever the charts now chosen do not work out."""
        found = dict.fromkeys(
            ("barrier_peak", "barrier_height", "descent_cost", "descent_steps", "descent_step_size")
        )
        random_split = self._random_split()
        found["random_split_auc"] = random_split.area if random_split else None
        surface = self._surface()
        if surface and surface.shares is not None and surface.line_costs is not None:
            found["barrier_peak"] = surface.line_costs.max()
            found["barrier_height"] = barrier_height(surface.shares, surface.line_costs)
        if descent := self._descent():
            row = descent.row_at(self.training.evaluations)
            found["descent_cost"] = descent.costs[row]
            found["descent_steps"] = descent.steps[row]
            found["descent_step_size"] = descent.step_size
        return found

    def summary(self) -> dict[str, Any]:
        return results.summary(self._shown(), self.settings) | self._chart_results()

    def tables(self) -> dict[str, Table]:
        tables = results.tables(self._shown(), self.settings)
        if surface := self._surface():
            tables |= surface.tables()
        if descent := self._descent():
            tables["descent"] = {
                "step": descent.steps,
                "gradient_evaluations": descent.gradients,
                "train_cost": descent.costs,
            }
        return tables

    def files(self) -> dict[str, Callable[[], Any]]:
        s = self.settings
        writers: dict[str, Callable[[Training, int], str | bytes]] = {
            "prediction_grid.csv": exports.grid_csv,
            "contour.geojson": exports.contour_geojson,
            "weights.json": exports.weights_json,
        }
        if has_survey(s):
            writers["samples.csv"] = exports.samples_csv
        if s.epsg:
            writers["prediction.tif"] = partial(exports.prediction_geotiff, epsg=s.epsg)
        if sites := s.sites_to_score():
            writers["new_sites.csv"] = partial(exports.new_sites_csv, sites=sites)
        return {name: partial(write, self._shown(), self._run) for name, write in writers.items()}
