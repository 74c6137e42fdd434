"""The mineral map's settings as a whole: what they must satisfy, and what follows what."""

from typing import Any, Self

from pydantic import field_validator, model_validator

from sgdviz.errors import InputError, unknown
from sgdviz.maths.activations import ACTIVATIONS
from sgdviz.maths.features import FEATURES
from sgdviz.maths.maps import RICH_ABOVE
from sgdviz.maths.network import Architecture
from sgdviz.topics.minerals.district import DISTRICT
from sgdviz.topics.minerals.fields import BUILT_IN, INPUTS, MOST_LAYERS, USUAL_STEP, MineralsFields
from sgdviz.topics.minerals.survey_fields import has_survey

MOST_PARAMETERS = 50_000
MOST_LM_PARAMETERS = 500
MOST_DRAWN = 2000
MOST_WORK = 2 * 10**9  # multiplications in one step, roughly


class MineralsSettings(MineralsFields):
    @field_validator("data")
    @classmethod
    def _built_in(cls, data: str) -> str:
        return data.strip().lower() if data.strip().lower() in BUILT_IN else data

    @field_validator("activation")
    @classmethod
    def _activations(cls, value: str | tuple[str, ...]) -> str | tuple[str, ...]:
        names = _known("activation", (value,) if isinstance(value, str) else value, ACTIVATIONS)
        return names[0] if isinstance(value, str) else names

    @field_validator("inputs")
    @classmethod
    def _inputs(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        if not value or len(set(names := _known("input", value, FEATURES))) < len(value):
            raise InputError("The network needs at least one input, and each only once.")
        return names

    @model_validator(mode="after")
    def _check_network(self) -> Self:
        if len(self.hidden) > MOST_LAYERS:
            raise InputError(f"hidden can have at most {MOST_LAYERS} layers.", "hidden")
        if len(self.activations()) != len(self.hidden):
            raise InputError(
                f"activation needs one name, or one for each of the {len(self.hidden)} hidden "
                "layers.",
                "activation",
            )
        architecture = self.architecture()
        sizes = architecture.sizes
        size = architecture.parameters
        if self.loss == "cross_entropy" and architecture.activations[-1] != "sigmoid":
            raise InputError("Cross-entropy needs a sigmoid output, and this is linear.", "loss")
        if self.runs * size > MOST_PARAMETERS:
            raise InputError(
                f"{self.runs} restarts of {size:,} parameters pass the limit of "
                f"{MOST_PARAMETERS:,} in all. Use fewer restarts or fewer units.",
                "runs",
            )
        if self.optimizer == "lm" and size > MOST_LM_PARAMETERS:
            raise InputError(
                f"Levenberg–Marquardt takes at most {MOST_LM_PARAMETERS} parameters, and this "
                f"network has {size:,}.",
                "optimizer",
            )
        if self.selected > self.runs:
            raise InputError(
                f"selected cannot be more than runs, which is {self.runs}.", "selected"
            )
        for _, l, unit, source, _ in self.weight_edits:
            if not (
                2 <= l <= len(sizes) and 0 < unit <= sizes[l - 1] and 0 <= source <= sizes[l - 2]
            ):
                raise InputError(
                    f"weight_edits: layer {l} has no unit {unit} with a source {source}.",
                    "weight_edits",
                )
        return self

    @model_validator(mode="after")
    def _check_charts(self) -> Self:
        if self.compared > self.runs:
            raise InputError(
                f"compared cannot be more than runs, which is {self.runs}.", "compared"
            )
        if len(self.plane_units) != 2 or self.plane_units[0] == self.plane_units[1]:
            raise InputError("plane_units must be two different units, such as 1 2.", "plane_units")
        if self.plane_layer > max(len(self.hidden) + 1, 2):
            raise InputError(f"The network has no hidden layer {self.plane_layer}.", "plane_layer")
        if max(self.plane_units) > max(self.plane_width(), 2):
            raise InputError(
                f"Layer {self.plane_layer} has no unit {max(self.plane_units)}.", "plane_units"
            )
        return self

    @model_validator(mode="after")
    def _check_points(self) -> Self:
        if self.data in BUILT_IN and self.threshold not in (None, RICH_ABOVE):
            raise InputError("threshold applies to a file. Set data to its path too.", "threshold")
        if self.predictors and self.drawn:
            raise InputError("A drawn point has no predictors, so it cannot be used.", "drawn")
        if self.patience and self.test_fraction + self.validation_fraction > 0.95:
            raise InputError("test_fraction and validation_fraction must leave 5 % to train on.")
        for name in ("drawn", "erased", "weight_edits"):
            if len(getattr(self, name)) > MOST_DRAWN:
                raise InputError(f"{name} can hold at most {MOST_DRAWN:,} entries.", name)
        if any(radius < 0 for _, _, radius in self.erased):
            raise InputError("An erased circle's radius cannot be negative.", "erased")
        return self

    def check_work(self, points: int) -> None:
        """Refuse a single step so large that the window would seem to hang."""
        size = self.architecture().parameters
        per_point = size * (size if self.optimizer == "lm" else 20)
        points = points if self.optimizer in ("gd", "lm") else self.batch_size
        if self.runs * points * per_point > MOST_WORK:
            raise InputError(
                f"One step on {points:,} points with {self.runs * size:,} parameters would take "
                "too long. Use small batches, fewer restarts or fewer units.",
                "optimizer",
            )

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        new = {name: value for name, value in changes.items() if value != getattr(self, name)}
        then = super().follow(changes)
        if new.keys() & {"data", "x", "y", "value", "sheet", "imported"}:
            then |= {"drawn": (), "erased": ()}
        if new.get("data") == "higham" and self.test_fraction == 0.25:
            then["test_fraction"] = 0.0
        elif "data" in new and self.data == "higham" and self.test_fraction == 0:
            then["test_fraction"] = 0.25
        if new.keys() & {"hidden", "inputs", "predictors", "output", "task", "data", "seed"}:
            then["weight_edits"] = ()
        if "hidden" in new and isinstance(self.activation, tuple):
            names = self.activation or ("tanh",)
            then["activation"] = (names + names[-1:] * MOST_LAYERS)[: len(new["hidden"])]
        if new.get("task") == "grade" or new.get("output") == "linear":
            then["loss"] = "squared"
        if str(new.get("optimizer")) in USUAL_STEP:
            usual = USUAL_STEP.values() if self.optimizer == "lm" else [USUAL_STEP[self.optimizer]]
            if self.step_size in usual:
                then["step_size"] = USUAL_STEP[new["optimizer"]]
        if "runs" in new:
            then |= {"selected": 1, "compared": 0}
        if "hidden" in new:
            then["plane_layer"] = 2
        if new.keys() & {"hidden", "plane_layer"}:
            then["plane_units"] = (1, 2)
        if new.get("predictors"):
            then["drawn"] = ()
        imported = (then | changes).get("imported", self.imported)
        if imported or new.get("data") == DISTRICT:
            if imported != self.imported or "data" in new:
                then["tool"] = "look"
        elif "data" in new and has_survey(self):
            then["tool"] = "rich"
        if "measure_floor" in new:
            then["chart"] = "floor" if new["measure_floor"] else "cost"
        return then

    def activations(self) -> tuple[str, ...]:
        """Of the hidden layers."""
        one = self.activation
        return (one,) * len(self.hidden) if isinstance(one, str) else one

    def architecture(self) -> Architecture:
        output = "linear" if self.task == "grade" else self.output
        return Architecture(
            (len(self.predictors or self.inputs), *self.hidden, 2 if output == "pair" else 1),
            (*self.activations(), "linear" if output == "linear" else "sigmoid"),
        )

    def own_data(self) -> dict[str, Any]:
        if self.imported:
            names = (*self.survey_defaults(), "drawn", "erased")
            return super().own_data() | {name: getattr(self, name) for name in names}
        if self.data == "blank" and self.drawn:
            return {"data": self.data, "drawn": self.drawn}
        return {}

    def without_display(self) -> Self:
        """With every display setting at its default: all that training depends on."""
        fields = type(self).model_fields
        shown = [name for name, spec in self.specs().items() if spec.effect == "display"]
        return self.model_copy(update={name: fields[name].default for name in shown})

    def input_labels(self) -> tuple[str, ...]:
        return self.predictor_names() or tuple(INPUTS[name] for name in self.inputs)

    def plane_width(self) -> int:
        """The units in the layer that the hidden layer's chart draws."""
        return self.hidden[self.plane_layer - 2] if self.hidden else 0

    def compared_restarts(self) -> tuple[int, ...]:
        """The inspected restart, and then the one compared with it, if there is another."""
        restarts = self.restarts()
        inspected = restarts[self.selected - 1]
        if self.runs == 1:
            return (inspected,)
        if self.compared in (0, self.selected):
            return inspected, restarts[self.selected % self.runs]
        return inspected, restarts[self.compared - 1]

    def restarts(self) -> tuple[int, ...]:
        return tuple(range(self.first_restart, self.first_restart + self.runs))


def _known(kind: str, given: tuple[str, ...], known: Any) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for name in given)
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)
    return names
