"""The Signals tab's settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from sgdviz.data.channels import Channels, read_channels
from sgdviz.data.signal_file import SignalFile
from sgdviz.data.sources import PASTED
from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.keys import key_name
from sgdviz.maths.arrays import Array
from sgdviz.maths.lms import NLMS_GUARD
from sgdviz.problems.imported import read_lines
from sgdviz.problems.training import Compute, compute_setting

EXAMPLE = "example"  # as `data`: two microphones, made up from the bundled speech
MOST_TAPS = 1024
MOST_TAPS_TO_IDENTIFY = 256
MOST_RLS_TAPS = 512
MOST_WEIGHTS = 32_000  # in all the runs together
MOST_RLS_ENTRIES = 1_000_000  # of P, in all the runs together

_READING: dict[str, Any] = {
    "input": "",
    "desired": "",
    "sheet": "",
    "lines": (),
    "missing": "",
    "decimal": "auto",
}

# For each kind of signal: the taps, the rule, and a step size that suits each rule.
_STARTS: dict[str, tuple[int, str, dict[str, float]]] = {
    "identify": (16, "lms", {"lms": 0.005, "nlms": 0.2, "sign": 0.002}),
    "hum": (2, "lms", {"lms": 0.007, "nlms": 0.015, "sign": 0.005}),
    "echo": (256, "nlms", {"lms": 0.02, "nlms": 0.1, "sign": 0.001}),
    "sunspots": (9, "rls", {"lms": 4e-6, "nlms": 0.5, "sign": 0.0002}),
    "speech": (16, "nlms", {"lms": 0.1, "nlms": 0.5, "sign": 0.01}),
    "ecg": (8, "nlms", {"lms": 0.01, "nlms": 0.5, "sign": 0.005}),
    "own": (32, "nlms", {"lms": 0.002, "nlms": 0.1, "sign": 0.001}),
}


def _identifying(s: "SignalsSettings") -> bool:
    return s.task == "identify"


def _on_own_data(s: "SignalsSettings") -> bool:
    return s.task == "own"


def _file_setting(default: Any, label: str, help: str, **more: Any) -> Any:
    return setting(default, label, help, control="none", when=_on_own_data, **more)


class SignalsSettings(Settings):
    task: Literal["identify", "hum", "echo", "predict", "own"] = setting(
        "identify",
        "Task",
        "What the filter is for. A new task brings its own taps, rule and step size, unless "
        "they are given too.",
        choices={
            "Identify a filter": "identify",
            "Cancel hum": "hum",
            "Cancel echo": "echo",
            "Predict": "predict",
            "Your own": "own",
        },
    )
    series: Literal["sunspots", "speech", "ecg"] = setting(
        "sunspots",
        "Data",
        "The series whose next value is predicted.",
        choices={"Sunspots": "sunspots", "Speech": "speech", "ECG": "ecg"},
        when=lambda s: s.task == "predict",
    )
    rule: Literal["lms", "nlms", "sign", "rls"] = setting(
        "lms",
        "Rule",
        "How an error changes the weights. RLS is the batch method, one sample at a time. A new "
        "rule brings its own step size, unless one is given too.",
        choices={"LMS": "lms", "Normalised LMS": "nlms", "Sign": "sign", "RLS": "rls"},
    )
    step_size: float = setting(
        0.005,
        "Step size η",
        "How far each sample moves the weights.",
        effect="live",
        low=1e-45,
        high=1e45,
        slider=(1e-6, 3),
        log=True,
        when=lambda s: s.rule != "rls",
        is_step_size=True,
    )
    forgetting: float = setting(
        1.0,
        "Forgetting λ",
        "In RLS, a sample of age k counts as λᵏ. At 1 nothing is forgotten.",
        effect="live",
        low=0.5,
        high=1,
        slider=(0.98, 1),
        when=lambda s: s.rule == "rls",
    )
    taps: int = setting(
        16,
        "Taps L",
        "The number of weights: one for each sample in the delay line.",
        low=1,
        high=MOST_TAPS,
        log=True,
    )
    correlation: float = setting(
        0.0,
        "Correlation ρ",
        "Between one input sample and the next. At 0 the input is white.",
        low=-0.999,
        high=0.999,
        slider=(0, 0.99),
        when=_identifying,
    )
    independent: bool = setting(
        False,
        "Independent vectors",
        "Replaces the delay line by fresh vectors z of the same covariance, as the theory assumes.",
        when=_identifying,
    )
    noise_std: float = setting(
        0.1,
        "Noise σ",
        "The standard deviation of the noise on the unknown filter's output.",
        effect="live",
        low=0,
        high=100,
        slider=(0.001, 3),
        log=True,
        group="More",
        when=_identifying,
    )
    runs: int = setting(
        200,
        "Runs",
        "Independent repeats, each with its own input and noise. A recording has one run.",
        low=1,
        high=2000,
        log=True,
        group="More",
        when=_identifying,
    )
    leakage: float = setting(
        0.0,
        "Leakage",
        "The share of each weight that is lost at each step.",
        effect="live",
        low=0,
        high=1,
        slider=(1e-6, 0.1),
        log=True,
        group="More",
    )
    target: tuple[float, ...] = setting(
        (),
        "Unknown filter θ*",
        "Its taps, as many as `taps`. If empty, it is a built-in filter. Drag them in the plot.",
        effect="live",
        low=-100,
        high=100,
        control="none",
        when=_identifying,
    )
    filter_plot: Literal["taps", "response", "spectra"] = setting(
        "taps",
        "Plot of the filter",
        "Show the taps, the filter's gain at each frequency, or the spectra before and after.",
        effect="display",
        control="none",
    )
    whole_run: bool = setting(
        False,
        "Whole recording",
        "Show the signals from start to end, in place of a window that scrolls.",
        effect="display",
        group="Show",
        when=lambda s: s.task != "identify",
    )
    data: str = _file_setting(
        "",
        "File",
        "The path of a table or a sound file, or `example`. Giving it sets the task to `own`.",
    )
    input: str = _file_setting(
        "",
        "Input",
        "The column or channel that feeds the delay line, by name or by number from 1. If only "
        "`desired` is given, that signal is predicted from its own past.",
    )
    desired: str = _file_setting(
        "",
        "Desired",
        "The column or channel to imitate. If neither is given, a file's only signal is "
        "predicted, or the first of two is the input.",
    )
    sheet: str = _file_setting("", "Sheet", "A workbook's sheet, by name or number.")
    lines: tuple[int, ...] = _file_setting(
        (),
        "Lines",
        "The first and the last line that hold the table, counted from 1.",
        low=1,
        high=10**9,
    )
    missing: str = _file_setting(
        "", "Missing code", "A number that marks a gap, or `none` if even −999 is a real value."
    )
    decimal: Literal["auto", "point", "comma"] = _file_setting(
        "auto", "Decimal mark", "How to read 1,234 if the rest of the file does not tell."
    )
    imported: str = _file_setting(
        "", "Imported signals", "Compressed, so that a scene opens without the file.", bulk=True
    )
    compute: Compute = compute_setting("More")
    seed: int = seed_setting()

    def unknown_filter(self) -> Array:
        """The built-in one rings at a low and at a high frequency, and has length 1."""
        if self.target:
            return np.array(self.target)
        k = np.arange(self.taps)
        ringing = np.sin(0.55 * (k + 1)) + 0.7 * np.sin(2.3 * (k + 1))
        taps = ringing * np.exp(-3 * k / max(self.taps, 8))
        return taps / np.linalg.norm(taps)

    def theory_is_exact(self) -> bool:
        """The independence theory is exact for a rule that is linear in e, on fresh vectors."""
        return self.independent and self.rule in ("lms", "nlms")

    def channels(self) -> Channels | None:
        return read_channels(self.imported) if self.imported else None

    def own_data(self) -> dict[str, Any]:
        names = ("data", *_READING, "imported") if self.imported else ()
        return {name: getattr(self, name) for name in names}

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Naming a file makes the task `own`, whatever task is given with it."""
        names = {self.known_name(spelling): spelling for spelling in changes}
        given = {name: changes[spelling] for name, spelling in names.items()}
        if "lines" in given:
            changes = {**changes, names["lines"]: read_lines(given["lines"])}
        if isinstance(given.get("data"), str | os.PathLike) and not given.get("imported"):
            changes = self._with_file(changes, names, given)
        return super().changed(changes)

    @staticmethod
    def _with_file(
        changes: Mapping[str, Any], names: dict[str, str], given: dict[str, Any]
    ) -> Mapping[str, Any]:
        if not given["data"]:
            return changes
        if given.get("task") == "predict" and given.get("desired"):
            changes = {**changes, names.get("input", "input"): ""}
        return {**changes, names.get("task", "task"): "own"}

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        following = self._follow_file(changes)
        now = self.values() | following | changes
        kind = now["series"] if now["task"] == "predict" else now["task"]
        if not isinstance(kind, str) or kind not in _STARTS:
            return following
        taps, rule, step_sizes = _STARTS[kind]
        is_new = kind != (self.series if self.task == "predict" else self.task)
        if kind == "own" and isinstance(now["imported"], str) and now["imported"]:
            signals = read_channels(now["imported"]).values
            is_new = is_new or now["imported"] != self.imported
            taps = min(taps, max(signals.shape[1] // 40, 2))
            used = changes.get("taps", taps if is_new else self.taps)
            step_sizes = _step_sizes_for(signals, used if type(used) is int and used > 0 else taps)
        if is_new:
            following |= {"taps": taps, "rule": rule}
        now |= following | changes
        if is_new or now["rule"] != self.rule:
            following["step_size"] = step_sizes.get(str(now["rule"]), step_sizes["nlms"])
        if now["taps"] != self.taps:
            following["target"] = ()
        if isinstance(changes.get("target"), tuple) and changes["target"] and is_new:
            following["taps"] = len(changes["target"])
        return following

    def _follow_file(self, changes: dict[str, Any]) -> dict[str, Any]:
        """The file is read when it or a column is named, and its signals stay in `imported`."""
        data = str(changes.get("data", self.data)).strip()
        if changes.get("imported"):
            return {}
        if data in ("", EXAMPLE):
            for name, default in _READING.items():
                if changes.get(name, default) != default:
                    raise InputError(f"{name} applies to a file. Set data to its path too.", name)
            leaves_example = changes.get("task", self.task) != "own"
            return _READING | {"imported": "", "data": "" if leaves_example else data}
        is_same_file = data == self.data and bool(self.imported)
        before = {name: getattr(self, name) for name in _READING} if is_same_file else _READING
        options = before | {name: changes[name] for name in _READING if name in changes}
        if is_same_file and options == before:
            return {}
        if data == PASTED:
            raise InputError("Only the used columns of pasted text are kept. Paste it again.")
        path = Path(os.path.expanduser(data))  # noqa: PTH111 (Path's raises for an unknown ~user)
        file = SignalFile(path, str(options["sheet"]), options["lines"])
        names = file.choose(str(options["input"]).strip(), str(options["desired"]).strip())
        channels = file.channels(*names, str(options["missing"]), str(options["decimal"]))
        return options | {"input": names[0], "desired": names[1], "imported": channels.text()}

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        channels = self.channels()
        if self.task == "own" and not (channels or self.data == EXAMPLE):
            advice = f"Open a table or a sound file first ({key_name('Ctrl+I')}), or set data."
            raise InputError(advice, "task")
        if self.rule == "rls" and self.taps > MOST_RLS_TAPS:
            raise InputError(f"Too many taps: RLS takes at most {MOST_RLS_TAPS}.", "taps")
        if self.task == "identify":
            self._check_sizes()
        return self

    def _check_sizes(self) -> None:
        if self.taps > MOST_TAPS_TO_IDENTIFY:
            message = f"Too many taps: the unknown filter has at most {MOST_TAPS_TO_IDENTIFY}."
            raise InputError(message, "taps")
        most_runs = MOST_WEIGHTS // self.taps
        if self.rule == "rls":
            most_runs = min(most_runs, MOST_RLS_ENTRIES // self.taps**2)
        if self.runs > most_runs:
            raise InputError(
                f"Too many taps for {self.runs:,} runs. With {self.taps} taps and this rule, "
                f"there can be at most {most_runs:,} runs.",
                "taps",
            )
        if self.target and len(self.target) != self.taps:
            message = f"target has {len(self.target)} values, so taps must be that too."
            raise InputError(message, "target")


def _step_sizes_for(signals: Array, taps: int) -> dict[str, float]:
    """Steps that suit the signals' units. Even NLMS minds them, if its constant outweighs zᵀz."""
    power = float(np.mean(signals[0] ** 2))
    level = float(np.sqrt(np.mean(signals[-1] ** 2)))
    scaled = {"lms": 0.02 / (taps * power), "sign": 0.02 * level / (taps * power)}
    loudest = taps * float(np.max(signals[0] ** 2))
    scaled["nlms"] = min(0.1 * (1 + NLMS_GUARD / (taps * power)), 1 + NLMS_GUARD / loudest)
    return {rule: float(f"{np.clip(eta, 1e-44, 1e44):.0e}") for rule, eta in scaled.items()}
