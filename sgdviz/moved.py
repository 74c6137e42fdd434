"""Released modules and names that have moved, and the import finder that keeps them reachable.

Nothing in sgdviz itself uses an old path.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# A released path under `sgdviz.`, and where it is now. `module:name` is one name in a module.
_MOVED = {
    "app.strip:Banner": "app.banner:Banner",
    "data.sources:Sheet": "data.sources:Worksheet",
    "data.table:SAMPLE": "data.shape:SAMPLE",
    "lessons.check:named_values": "lessons.measuring:named_values",
    "lessons.lesson:LONGEST_TEXT": "lessons.entries:LONGEST_TEXT",
    "topics.approx.designs": "topics.approx.constructions",
    "topics.approx.designs:CURVES": "topics.approx.widths:CURVES",
    "topics.approx.designs:Need": "topics.approx.widths:Need",
    "topics.approx.designs:PATIENCE": "topics.approx.widths:PATIENCE",
    "topics.approx.designs:WIDTHS": "topics.approx.widths:WIDTHS",
    "topics.approx.designs:slopes": "topics.approx.widths:slopes",
    "topics.approx.designs:sweep": "topics.approx.widths:sweep",
    "topics.approx.designs:units_needed": "topics.approx.widths:units_needed",
    "topics.approx.fit": "topics.approx.view.fit",
    "topics.approx.picture:Line": "topics.approx.picture:Polyline",
    "topics.approx.pupils": "topics.approx.trained_networks",
    "topics.approx.pupils:Pupils": "topics.approx.trained_networks:TrainedNetworks",
    "topics.approx.pupils:Syllabus": "topics.approx.trained_networks:ScaledSamples",
    "topics.approx.sides": "topics.approx.view.units",
    "topics.approx.sides:Learning": "topics.approx.view.learning:Learning",
    "topics.approx.sides:Residual": "topics.approx.view.residual:Residual",
    "topics.approx.sides:Widths": "topics.approx.view.widths:Widths",
    "topics.approx.sources": "topics.approx.targets",
    "topics.approx.tables": "topics.approx.view.tables",
    "topics.approx.tables:Sheet": "topics.approx.view.tables:NumberTable",
    "topics.approx.verdicts": "topics.approx.report",
    "topics.approx.verdicts:Answer": "topics.approx.report.answers:Answer",
    "topics.approx.verdicts:MANY": "topics.approx.report.answers:MANY",
    "topics.approx.verdicts:TRAINING_END": "topics.approx.report.answers:TRAINING_END",
    "topics.approx.verdicts:matching_runs": "topics.approx.report.answers:matching_runs",
    "topics.approx.verdicts:score": "topics.approx.report.answers:score",
    "topics.backprop.checks": "topics.backprop.theory",
    "topics.backprop.checks:AGREEMENT": "topics.backprop.report:AGREEMENT",
    "topics.backprop.checks:EQUATION": "topics.backprop.report:EQUATION",
    "topics.backprop.checks:FLOOR": "topics.backprop.report:FLOOR",
    "topics.backprop.checks:VANISHED": "topics.backprop.report:VANISHED",
    "topics.backprop.checks:report": "topics.backprop.report:report",
    "topics.backprop.diagram": "topics.backprop.view.diagram",
    "topics.backprop.disc": "topics.backprop.view.disc",
    "topics.backprop.listing": "topics.backprop.view.listing",
    "topics.backprop.matrices": "topics.backprop.view.matrices",
    "topics.backprop.plots": "topics.backprop.view.plots",
    "topics.backprop.symbols": "topics.backprop.view.symbols",
    "topics.backprop.working": "topics.backprop.line_in_numbers",
    "topics.backprop.working:Working": "topics.backprop.line_in_numbers:LineInNumbers",
    "topics.cnn.arithmetic": "topics.cnn.view.arithmetic",
    "topics.cnn.flow": "topics.cnn.view.network",
    "topics.cnn.flow:KERNEL": "topics.cnn.view.network_layout:KERNEL",
    "topics.cnn.flow:POOLED": "topics.cnn.view.network_layout:POOLED",
    "topics.cnn.flow:SHARED": "topics.cnn.view.network_layout:SHARED",
    "topics.cnn.inspection": "topics.cnn.experiment.inspection",
    "topics.cnn.inspection:Arithmetic": "topics.cnn.photo_maps:Arithmetic",
    "topics.cnn.inspection:ROUNDING": "topics.cnn.photo_maps:ROUNDING",
    "topics.cnn.inspection:Stage": "topics.cnn.photo_maps:PhotoMaps",
    "topics.cnn.mosaic": "topics.cnn.view.kernels",
    "topics.cnn.pipeline": "topics.cnn.view.pipeline",
    "topics.cnn.sheet": "topics.cnn.view.painting",
    "topics.cnn.sheet:Sheet": "topics.cnn.view.painting:Painting",
    "topics.cnn.training": "topics.cnn.experiment.training",
    "topics.cnn.training:Exam": "topics.cnn.learner:HeldOutResult",
    "topics.cnn.training:Journey": "topics.cnn.forward_pass:ForwardPass",
    "topics.cnn.trial": "topics.cnn.view.accuracy",
    "topics.cnn.trial:Gallery": "topics.cnn.view.mistakes:Gallery",
    "topics.cnn.trial:PLACES": "topics.cnn.view.mistakes:PLACES",
    "topics.cnn.trial:Pad": "topics.cnn.view.pad:Pad",
    "topics.composite.outlook": "topics.composite.theory",
    "topics.composite.outlook:Outlook": "topics.composite.theory:Theory",
    "topics.composite.plane": "topics.composite.view.plane",
    "topics.composite.plane:Line": "topics.composite.view.cost_curves:CostCurves",
    "topics.composite.plane:Plane": "topics.composite.view.plane:WeightPlane",
    "topics.composite.view:BIAS_RANGES": "topics.composite.view.bias:BIAS_RANGES",
    "topics.composite.wording": "topics.composite.report",
    "topics.depth.built": "topics.depth.view.teeth",
    "topics.depth.built:Gap": "topics.depth.view.gap:Gap",
    "topics.depth.built:Growth": "topics.depth.view.growth:Growth",
    "topics.depth.built:MOST_ARCHES": "topics.depth.view.gap:MOST_ARCHES",
    "topics.depth.built:Parabola": "topics.depth.view.parabola:Parabola",
    "topics.depth.built:Rival": "topics.depth.view.rival:Rival",
    "topics.depth.built:X": "topics.depth.view.parabola:X",
    "topics.depth.construction": "topics.depth.experiment.construction",
    "topics.depth.construction:EQUATIONS": "topics.depth.report.construction:EQUATIONS",
    "topics.depth.construction:Stage": "topics.depth.experiment.construction:MeasuredPair",
    "topics.depth.construction:TENT": "topics.depth.report.construction:TENT",
    "topics.depth.construction:stage": "topics.depth.experiment.construction:measure",
    "topics.depth.contest": "topics.depth.experiment.contest",
    "topics.depth.contest:LAYER": "topics.depth.report.contest:LAYER",
    "topics.depth.contest:LINEAR": "topics.depth.report.contest:LINEAR",
    "topics.depth.contest:Marks": "topics.depth.experiment.contest:HeldOutResults",
    "topics.depth.contest:ROLES": "topics.depth.picture:ROLES",
    "topics.depth.contest:STRAIGHT": "topics.depth.report.contest:STRAIGHT",
    "topics.depth.contest:role": "topics.depth.picture:role",
    "topics.depth.course": "topics.depth.training",
    "topics.depth.course:Course": "topics.depth.training:TrainingPlan",
    "topics.depth.fits": "topics.depth.view.fits",
    "topics.depth.ruling": "topics.depth.comparison",
    "topics.depth.ruling:Ruling": "topics.depth.comparison:Comparison",
    "topics.depth.ruling:rule": "topics.depth.comparison:compare",
    "topics.depth.standings": "topics.depth.view.by_depth",
    "topics.depth.standings:ContestFrame": "topics.depth.view.shared:ContestFrame",
    "topics.depth.standings:Layers": "topics.depth.view.layers:Layers",
    "topics.depth.standings:Learning": "topics.depth.view.learning:Learning",
    "topics.depth.standings:Spread": "topics.depth.view.spread:Spread",
    "topics.depth.standings:Tuning": "topics.depth.view.tuning:Tuning",
    "topics.depth.standings:describe_entrant": "topics.depth.view.shared:describe_entrant",
    "topics.finite.outlook": "topics.finite.theory",
    "topics.finite.outlook:Outlook": "topics.finite.theory:Theory",
    "topics.finite.plane": "topics.finite.view.plane",
    "topics.finite.plane:Clouds": "topics.finite.view.clouds:Clouds",
    "topics.finite.plane:Line": "topics.finite.view.cost_curves:CostCurves",
    "topics.finite.plane:Plane": "topics.finite.view.plane:WeightPlane",
    "topics.finite.readouts": "topics.finite.report",
    "topics.finite.view:FLOORS": "topics.finite.view.styles:FLOORS",
    "topics.lms.law": "topics.lms.view.sweep",
    "topics.lms.law:Law": "topics.lms.view.sweep:SweepPlot",
    "topics.lms.outlook": "topics.lms.report",
    "topics.lms.outlook:Outlook": "topics.lms.report:TheoryReport",
    "topics.lms.plane": "topics.lms.view.plane",
    "topics.lms.plane:Line": "topics.lms.view.cost_curve:CostCurve",
    "topics.lms.plane:Plane": "topics.lms.view.plane:ParameterPlane",
    "topics.lms.plane:Staged": "topics.lms.view.scenery:SceneryPlot",
    "topics.lms.working": "topics.lms.single_step",
    "topics.lms.working:Working": "topics.lms.single_step:WorkedStep",
    "topics.lms.working:equation": "topics.lms.report:equation",
    "topics.minerals.charts": "topics.minerals.view.cost_plot",
    "topics.minerals.charts:Confusions": "topics.minerals.view.confusion_panel:ConfusionPanel",
    "topics.minerals.charts:Costs": "topics.minerals.view.cost_plot:CostPlot",
    "topics.minerals.charts:Floor": "topics.minerals.view.floor_plot:FloorPlot",
    "topics.minerals.charts:Restarts": "topics.minerals.view.restarts_plot:RestartsPlot",
    "topics.minerals.chips": "topics.minerals.view.network_buttons",
    "topics.minerals.diagram": "topics.minerals.view.network_panel",
    "topics.minerals.diagram:Diagram": "topics.minerals.view.network_panel:NetworkPanel",
    "topics.minerals.diagram:Drawing": "topics.minerals.view.network_panel:NetworkDrawing",
    "topics.minerals.floor": "topics.minerals.floor_meter",
    "topics.minerals.floor:why_no_law": "topics.minerals.theory:why_no_law",
    "topics.minerals.map_plot": "topics.minerals.view.map_plot",
    "topics.minerals.map_plot:FEW": "topics.minerals.view.sample_markers:FEW",
    "topics.minerals.map_plot:LARGE": "topics.minerals.view.sample_markers:LARGE",
    "topics.minerals.map_plot:SMALL": "topics.minerals.view.sample_markers:SMALL",
    "topics.minerals.record": "topics.minerals.cost_history",
    "topics.minerals.washes": "topics.minerals.view.map_colours",
    "topics.minerals.washes:Veil": "topics.minerals.view.map_colours:Shading",
    "topics.minerals.washes:Wash": "topics.minerals.view.map_colours:ColourGrid",
    "topics.minerals.wiring": "topics.minerals.view.network_layout",
    "topics.minerals.wiring:Plan": "topics.minerals.view.network_layout:NetworkLayout",
    "topics.minerals.words": "topics.minerals.report",
    "topics.race.board": "topics.race.view.scoreboard",
    "topics.race.board:Board": "topics.race.view.scoreboard:Scoreboard",
    "topics.race.entrants": "topics.race.theory",
    "topics.race.judging": "topics.race.report",
    "topics.race.shapes": "topics.race.psi_curves",
    "topics.race.view:Lanes": "topics.race.view.lanes:Lanes",
    "topics.race.view:Shapes": "topics.race.view.psi:PsiPlot",
    "topics.race.wording": "topics.race.report",
    "topics.roots.equation": "topics.roots.view.equation",
    "topics.roots.equation:Line": "topics.roots.view.root_curves:RootCurves",
    "topics.roots.equation:Plane": "topics.roots.view.field:FieldPlot",
    "topics.roots.equation:RECENT": "topics.roots.view.field:RECENT",
    "topics.roots.equation:Stage": "topics.roots.view.equation:EquationPlot",
    "topics.roots.equation:TRAIL": "topics.roots.view.field:TRAIL",
    "topics.roots.equation:Valley": "topics.roots.view.cost_curve:CostCurve",
    "topics.roots.outlook": "topics.roots.theory",
    "topics.roots.outlook:Outlook": "topics.roots.theory:Theory",
    "topics.roots.scenery": "topics.roots.equation_grid",
    "topics.roots.scenery:Scenery": "topics.roots.equation_grid:EquationGrid",
    "topics.roots.scenery:paint": "topics.roots.equation_grid:evaluate_on_grid",
    "topics.roots.typed:Component": "problems.typed:Component",
    "topics.roots.typed:VARIABLES": "problems.typed:VARIABLES",
    "topics.roots.typed:parts": "problems.typed:parts",
    "topics.roots.verdict": "topics.roots.report.verdict",
    "topics.roots.verdict:Comparison": "topics.roots.report.comparison:Comparison",
    "topics.roots.verdict:MOST_UNSOLVED": "topics.roots.solvers:MOST_UNSOLVED",
    "topics.roots.view:Errors": "topics.roots.view.errors:ErrorPlot",
    "topics.roots.view:Losses": "topics.roots.view.losses:LossPlot",
    "topics.roots.view:Paths": "topics.roots.view.paths:PathPlot",
    "topics.roots.wording": "topics.roots.report.readouts",
    "topics.roots.wording:vector": "problems.typed:vector",
    "ui.importer:TYPING": "ui.reading_dialog:TYPING",
    "ui.strips:Working": "ui.strips:StepInNumbers",
}

MODULES = {old: new for old, new in _MOVED.items() if ":" not in old}
NAMES = {old: new for old, new in _MOVED.items() if ":" in old}


def _old_names() -> dict[str, dict[str, str]]:
    """For each of today's modules, the attributes that it has lost, and where each one went."""
    lost: dict[str, dict[str, str]] = {}
    for old, new in _MOVED.items():
        module, _, name = old.rpartition(":" if old in NAMES else ".")
        lost.setdefault(f"sgdviz.{MODULES.get(module, module)}", {})[name] = new
    return lost


_LOST = _old_names()


def _find_attribute(module: str, name: str) -> Any:
    if name not in _LOST[module]:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    path, _, attribute = _LOST[module][name].partition(":")
    found = import_module(f"sgdviz.{path}")
    return getattr(found, attribute) if attribute else found


class _MovedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        # An import returns whatever stands in sys.modules once the module has run.
        new = MODULES[module.__name__.removeprefix("sgdviz.")]
        sys.modules[module.__name__] = import_module(f"sgdviz.{new}")


class _ModuleWithOldNames(Loader):
    """Loads a module as usual, and gives it a `__getattr__` for the names that it has lost."""

    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__spec__.loader = module.__loader__ = self._usual
        self._usual.exec_module(module)
        vars(module)["__getattr__"] = partial(_find_attribute, module.__name__)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.startswith("sgdviz.") and name.removeprefix("sgdviz.") in MODULES:
            return ModuleSpec(name, _MovedModule())
        spec = PathFinder.find_spec(name, path) if name in _LOST else None
        if spec is not None:
            spec.loader = _ModuleWithOldNames(spec.loader)
        return spec


sys.meta_path.insert(0, _Finder())
