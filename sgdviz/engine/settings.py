"""Settings: declared once, and read by the controls, the command line, scenes and the docs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from os import PathLike, fspath
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sgdviz.data.toml_text import check_value, read_toml
from sgdviz.data.typed import one_number, read_list, with_decimal_commas
from sgdviz.engine.shared import Shared
from sgdviz.errors import InputError, unknown

Effect = Literal["restart", "live", "display"]
Control = Literal["auto", "menu", "checks", "none"]


@dataclass(frozen=True)
class Spec:
    """Everything about a setting but its type and default. `setting` explains each field."""

    label: str
    help: str
    effect: Effect
    low: float | None
    high: float | None
    slider: tuple[float, float] | None
    log: bool
    choices: Mapping[str, Any] = field(compare=False)
    group: str | None
    when: Callable[[Any], bool] | None
    control: Control
    bulk: bool
    is_step_size: bool = False

    def applies(self, settings: "Settings") -> bool:
        return self.when is None or self.when(settings)


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    effect: Effect = "restart",
    low: float | None = None,
    high: float | None = None,
    slider: tuple[float, float] | None = None,
    log: bool = False,
    choices: Mapping[str, Any] | None = None,
    group: str | None = None,
    when: Callable[[Any], bool] | None = None,
    control: Control = "auto",
    bulk: bool = False,
    is_step_size: bool = False,
) -> Any:
    """Declare a field of a `Settings` model.

    effect   `restart` begins the run again; `live` is logged and takes effect mid-run; `display`
             changes only what is shown, never the run's state.
    low, high  Limits on a number, or on every number in a list.
    slider   The slider's range, if narrower than the limits. On a `log` slider that starts above
             a lower limit of 0, the left end is 0.
    choices  Labels and their values. They name a `Literal`'s options; on any other type they are
             a gallery beside a box to type in.
    group    The folded section that holds the control. None is the top of the panel.
    when     Whether the control applies, given all the settings.
    control  `auto` follows the type. `menu` offers only the choices, `checks` ticks several of
             them into a list, and `none` leaves the setting to gestures and dialogs.
    bulk     A long text, such as imported points: last in a scene, and left out of results.
    is_step_size  After a divergence, the tab offers to halve this setting and try again.

    TOML cannot say None, so only a restart setting whose default is None may be optional.
    """
    info = Field(default)
    spec = Spec(
        label,
        help,
        effect,
        low,
        high,
        slider,
        log,
        choices or {},
        group,
        when,
        control,
        bulk,
        is_step_size,
    )
    info.metadata.append(spec)
    return info


def seed_setting() -> Any:
    return setting(0, "Seed", "Fixes every random draw.", low=0, high=2**63 - 1, control="none")


class Settings(Shared, BaseModel):
    """A frozen, validated set of values. Make one with `Model().changed({...})`.

    Check values against each other in a pydantic `model_validator(mode="after")`, raising
    `InputError(message, setting)`.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )
    ORDER: ClassVar[tuple[str, ...]] = ()  # settings to list first; the rest follow as declared

    @classmethod
    @cache
    def specs(cls) -> dict[str, Spec]:
        return {
            name: next(item for item in cls.model_fields[name].metadata if isinstance(item, Spec))
            for name in (*cls.ORDER, *cls.model_fields)
        }

    @classmethod
    def options(cls, name: str) -> tuple[Any, ...]:
        """The values of a setting that is a choice among names; otherwise nothing."""
        kind = cls.model_fields[name].annotation
        return get_args(kind) if get_origin(kind) is Literal else ()

    @classmethod
    def known_name(cls, name: str) -> str:
        tidy = str(name).strip().lower().replace("-", "_")
        if tidy not in cls.model_fields:
            raise unknown("setting", name, cls.model_fields)
        return tidy

    @classmethod
    def read(cls, name: str, text: str) -> Any:
        """A typed value: TOML, or else a bare string.

        A list may leave out its brackets, and a matrix may be written as in MATLAB.
        """
        name = cls.known_name(name)
        annotation = cls.model_fields[name].annotation
        kinds = _kinds(annotation)
        only_text = kinds <= {str, type(None)}
        text = text.strip()
        spellings = [text, f"[{text}]"] if tuple in kinds else [text]
        try:
            for spelling in spellings:
                try:
                    value = read_toml(f"value = {spelling.replace('−', '-')}")["value"]
                except InputError:
                    if not only_text:
                        raise
                except ValueError:
                    continue
                else:
                    return text if only_text and not isinstance(value, str) else value
            return read_list(text, _depth(annotation)) if tuple in kinds else text
        except InputError as error:
            raise InputError(f"{name}: {error}", name) from None

    @classmethod
    def read_typed(cls, name: str, text: str) -> Any:
        """Like `read`, for a box in the window, where a comma may be meant as a decimal mark."""
        annotation = cls.model_fields[name].annotation
        kinds = _kinds(annotation)
        numbers = _leaf_kinds(annotation) & {int, float}
        if not numbers:
            return cls.read(name, text)
        if tuple not in kinds:
            return cls.read(name, one_number(text, whole=float not in numbers))
        if float not in numbers:
            for word in re.findall(r"[\d.]+", text):
                one_number(word, whole=True)
        elif (decimals := with_decimal_commas(text)) and cls._could_be(name, decimals):
            apart = re.sub(r",?\s+|,", ", ", text.strip())
            raise InputError(
                f"The commas could be decimal marks. Type {decimals:.40} or {apart:.40}", name
            )
        return cls.read(name, text)

    @classmethod
    def _could_be(cls, name: str, text: str) -> bool:
        """Only a lone number is ruled out, as where 0,1 is typed for the two ends of a range."""
        if len(re.findall(r"\d\.\d", text)) > 1:
            return True
        try:
            cls().changed({name: cls.read(name, text)})
        except InputError:
            return False
        return True

    def step_size_name(self) -> str | None:
        """The setting to halve after a divergence, if one is marked and applies now."""
        for name, spec in self.specs().items():
            if spec.is_step_size and spec.applies(self):
                return name
        return None

    def own_data(self) -> dict[str, Any]:
        """The settings that hold the user's imported or drawn data, which a preset keeps."""
        return {}

    def values(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def differences(self, before: "Settings") -> dict[str, Any]:
        return {name: value for name, value in self if value != getattr(before, name)}

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """New values for settings that depend on those in `changes`, which are not yet checked.

        Whatever `changes` itself names takes precedence.
        """
        return {}

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """These settings with some replaced, or an `InputError` that says what is wrong."""
        given: dict[str, Any] = {}
        for spelling, value in changes.items():
            name = self.known_name(spelling)
            if name in given:
                raise InputError(f"{name} is given twice.", name)
            given[name] = self._tidy(name, value)
        try:
            values = self.values() | self.follow(given) | given
            self._check_limits(values, given)
            return self.model_validate(values)
        except ValidationError as error:
            raise _explain(error, values) from None

    def _tidy(self, name: str, value: Any) -> Any:
        kinds = _kinds(type(self).model_fields[name].annotation)
        try:
            check_value(value)
        except InputError as error:
            raise InputError(f"{name}: {error}", name) from None
        value = _plain(value)
        if bool not in kinds and any(isinstance(leaf, bool) for leaf in _leaves(value)):
            raise InputError(f"{name} cannot be true or false.", name)
        if isinstance(value, str) and self.options(name):
            value = value.strip().lower()
            if value not in self.options(name):
                raise InputError(str(unknown(name, value, self.options(name))), name)
        return (value,) if kinds == {tuple} and not isinstance(value, tuple) else value

    def _check_limits(self, values: dict[str, Any], given: dict[str, Any]) -> None:
        for name in given:
            spec = self.specs()[name]
            if spec.low is None or spec.high is None:
                continue
            for leaf in _leaves(values[name]):
                try:
                    number = float(leaf) if isinstance(leaf, str) else leaf
                    inside = spec.low <= number <= spec.high
                except (TypeError, ValueError):
                    continue  # not a number: pydantic says so, or the type allows it
                if not inside:
                    limits = f"{spec.low:,.10g} and {spec.high:,.10g}"
                    raise InputError(f"{name} must be between {limits}, not {leaf!s:.40}.", name)


def _kinds(annotation: Any) -> set[Any]:
    """The outermost types that an annotation allows."""
    origin = get_origin(annotation)
    if origin is Literal:
        return {type(option) for option in get_args(annotation)}
    if origin in (None, tuple):
        return {origin or annotation}
    return set().union(*map(_kinds, get_args(annotation)))


def _leaf_kinds(annotation: Any) -> set[Any]:
    """The innermost types that an annotation allows."""
    if get_origin(annotation) in (None, Literal):
        return _kinds(annotation)
    return set().union(*map(_leaf_kinds, get_args(annotation)))


def _depth(annotation: Any) -> int:
    """How many lists deep a value can be."""
    inside = max(map(_depth, get_args(annotation)), default=0)
    return inside + 1 if get_origin(annotation) is tuple else inside


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return tuple(_plain(item) for item in value)
    return fspath(value) if isinstance(value, PathLike) else value


def _leaves(value: Any) -> list[Any]:
    return [leaf for item in value for leaf in _leaves(item)] if type(value) is tuple else [value]


def _explain(error: ValidationError, values: dict[str, Any]) -> InputError:
    problems = error.errors()
    name = str(problems[0]["loc"][0]) if problems[0]["loc"] else None
    cause = problems[0].get("ctx", {}).get("error")
    if isinstance(cause, ValueError):
        return InputError(str(cause), getattr(cause, "setting", None) or name)
    wanted = dict.fromkeys(
        problem["msg"].split(", unable")[0].split(", got")[0].replace("tuple", "list")
        for problem in problems
        if problem["loc"][:1] == (name,)
    )
    reason = ", or ".join(text[0].lower() + text[1:] for text in wanted)
    return InputError(f"{name} cannot be {values.get(name or '')!r:.60}: {reason}.", name)
