"""Checks a run's "why" cards against its readouts, and draws a card.

python -m tests.explanations lms                    check every preset at its natural end
python -m tests.explanations lms -o /tmp/why        draw each card as /tmp/why-NAME.png
python -m tests.explanations lms -o /tmp/why --preset 3 --steps 500 --set runs=50 --dark
"""

import argparse
import math
import re
from dataclasses import replace

from ziamath.zmath import tex2mml

from sgdviz import catalog
from sgdviz.data.latex import MATHS, check_maths, maths_in
from sgdviz.engine.explanation import VERDICT

ROUNDING = 5e-3  # a readout has three figures, and the numbers put in have at least four

_SPACING = re.compile(r"\\(left|right|[bB]igg?[lr]?|q?quad)(?![a-z])|\\[,;:! ]|\{,\}")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\d+\.?\d*|\S")
_FUNCTIONS = {r"\sqrt": math.sqrt, r"\ln": math.log, r"\exp": math.exp, r"\tanh": math.tanh}
_CLOSERS = {"(": ")", "{": "}", "[": "]", "|": "|"}


class _Arithmetic:
    def __init__(self, latex):
        self.tokens = _TOKEN.findall(_SPACING.sub("", latex))

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def sum(self):
        total = self.product()
        while sign := self.take("+", "-"):
            total += self.product() if sign == "+" else -self.product()
        return total

    def product(self):
        total = self.power()
        while self.tokens and self.tokens[0] not in ("+", "-", ",", *_CLOSERS.values()):
            if self.take("/", r"\div"):
                total /= self.power()
            else:
                self.take(r"\times", r"\cdot")
                total *= self.power()
        return total

    def power(self):
        if self.take("-"):
            return -self.power()
        base = self.atom()
        if not self.take("^"):
            return base
        assert not re.fullmatch(r"\d.+", self.tokens[0]), "a long power needs braces"
        return base ** self.atom()

    def atom(self):
        token = self.tokens.pop(0)
        if token in _CLOSERS:
            inside = self.sum()
            assert self.take(_CLOSERS[token]), f"{token} is not closed"
            return abs(inside) if token == "|" else inside
        if token in (r"\frac", r"\tfrac", r"\dfrac"):
            return self.atom() / self.atom()
        if token in (r"\min", r"\max"):
            assert self.take("(")
            values = [self.sum()]
            while self.take(","):
                values.append(self.sum())
            assert self.take(")")
            return min(values) if token == r"\min" else max(values)
        if token in _FUNCTIONS:
            return _FUNCTIONS[token](self.atom())
        return {r"\pi": math.pi, "e": math.e}.get(token) or float(token)


def work_out(latex):
    """The value of plain arithmetic in LaTeX."""
    arithmetic = _Arithmetic(latex)
    value = arithmetic.sum()
    assert not arithmetic.tokens, f"cannot read {arithmetic.tokens}"
    return value


def shows(text, value):
    """Whether some number in a readout's text is that value, rounded to the digits shown."""
    if not math.isfinite(value):
        return "∞" in text or not re.search(r"\d", text)
    plain = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    for digits, decimals, power, percent in re.findall(
        r"(-?\d+(?:\.(\d+))?)(?:×10(-?\d+))?(\s?%)?", plain
    ):
        unit = 10.0 ** int(power or 0) * (0.01 if percent else 1)
        if abs(float(digits) * unit - value) <= 0.5001 * 10.0 ** -len(decimals) * unit:
            return True
    return False


def _check_latex(explanation):
    sentences = [explanation.title, *explanation.derivation]
    sentences += [assumption.text for assumption in explanation.assumptions]
    lines = [*explanation.formula.splitlines(), *explanation.numbers.splitlines()]
    for sentence in sentences:
        words = re.sub(MATHS, "", sentence)
        assert not re.search(r"[$\\]", words), f"this would be shown as typed: {sentence}"
        lines += maths_in(sentence)
    for line in lines:
        check_maths(line)
        assert "\\" not in tex2mml(line), f"an unknown command in {line}"


def check_explanations(run):
    """The verdict and each predicted readout have a card, whose arithmetic gives the readout."""
    explanations, report = run.experiment.explanations(), run.experiment.report()
    assert VERDICT in explanations, "the verdict has no explanation"
    for readout in report.readouts:
        explanation = explanations.get(readout.name)
        if readout.role == "theory":
            assert explanation, f"{readout.label} has no explanation"
            if re.match(r"[−±≈≤≥<> ×]*\d", readout.text):
                assert explanation.value is not None, f"{readout.name} has no value"
        if explanation and explanation.value is not None:
            value = explanation.value
            assert shows(readout.text, value), f"{readout.name} shows {readout.text}, not {value}"
    for name, explanation in explanations.items():
        assert explanation.title, f"{name} has no title"
        assert 1 <= len(explanation.derivation) <= 5, f"{name} needs one to five sentences"
        _check_latex(explanation)
        if explanation.numbers:
            assert explanation.value is not None, f"{name} has numbers but no value"
            worked = work_out(explanation.numbers)
            assert math.isclose(worked, explanation.value, rel_tol=ROUNDING), (
                f"{name}: {explanation.numbers} is {worked}, not {explanation.value}"
            )


def _draw(run, stem, size, dark):
    from sgdviz.app.system import application

    app = application(headless=True)
    from sgdviz.app.why import Answers, Why
    from sgdviz.app.window import Window

    scene = run.scene()
    window = Window(replace(scene, step=0), size, dark=dark, threaded=False)
    window.player.session._run = run  # so that the run is not made twice
    window.player.hold(run.frame())
    window.page.refresh()
    why = Why(window)
    window.show()
    app.processEvents()
    for name in Answers.of(run).by_name:
        why.open(name)
        app.processEvents()
        window.grab().save(f"{stem}-{name}.png")
        print(f"{stem}-{name}.png")
        if why.card.size() != window.page.view.size():
            print("  Too long: it covers the controls. Shorten it.")
        if why.card.smallest_formula < 1:
            print("  A formula is too wide to read. Break it with a newline.")
    window.close()


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("topic")
    parser.add_argument("--preset", type=int, help="counted from 1")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("-o", "--output")
    arguments = parser.parse_args()
    entry = catalog.entry(arguments.topic)
    presets = entry.topic.presets
    if arguments.preset or arguments.output:
        presets = [presets[(arguments.preset or 1) - 1]]
    pairs = [assignment.split("=", 1) for assignment in arguments.set]
    settings = {name: entry.topic.settings.read(name, text) for name, text in pairs}
    for preset in presets:
        run = catalog.start(entry.scene(preset).with_settings(settings), checkpoints=False)
        run.run_to(arguments.steps)
        if arguments.output:
            _draw(run, arguments.output, tuple(map(int, arguments.size.split("x"))), arguments.dark)
        check_explanations(run)
        print(f"ok  {preset.name}")


if __name__ == "__main__":
    main()
