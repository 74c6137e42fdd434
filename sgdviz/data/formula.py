"""Formulas as students type them. They are parsed into arithmetic on arrays, and never run."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from sgdviz.data.wording import counted
from sgdviz.errors import InputError, unknown
from sgdviz.maths.activations import sigmoid
from sgdviz.maths.arrays import Array

LONGEST = 500

Term = Callable[[Mapping[str, Any]], Any]

CONSTANTS = {"pi": np.pi, "e": np.e}
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    **{
        name: (1, getattr(np, name))
        for name in ("sin", "cos", "tan", "asin", "acos", "atan", "arcsin", "arccos", "arctan")
    },
    **{
        name: (1, getattr(np, name))
        for name in ("sinh", "cosh", "tanh", "exp", "log", "log2", "log10", "sqrt", "abs", "sign")
    },
    **{name: (1, getattr(np, name)) for name in ("floor", "ceil", "round", "sinc")},
    "ln": (1, np.log),
    "sgn": (1, np.sign),
    "step": (1, lambda x: np.heaviside(x, 0.5)),
    "relu": (1, lambda x: np.maximum(x, 0)),
    "sigmoid": (1, sigmoid),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
    "mod": (2, np.mod),
    "clip": (3, np.clip),
    "where": (3, np.where),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
}
_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "π": " pi ", "θ": "theta", "≤": "<=", "≥": ">="}
    | {"₁": "1", "₂": "2", "√": " sqrt", "÷": "/", "⋅": "*", "≠": "!="}
)
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "-0123456789")
_DEFINITION = re.compile(r"\s*(?P<name>[a-zψ]\w*)\s*(?:\([\w, ]*\))?\s*=(?!=)")
_LIBRARY = re.compile(r"\b(?:np|numpy|math)\.(?=[a-z])")
_SYMBOLS = {"^": "**", ".^": "**", ".*": "*", "./": "/", "~=": "!="}
_SYMBOLS |= {"&": "and", "&&": "and", "||": "or"}
_HINTS = {"|": " Write abs(x) for |x|, and || for or.", "=": " Write == to compare."}
_HINTS |= dict.fromkeys("[]{}", " Use round brackets.")
_TOKEN = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)|(?P<name>[a-z][a-z0-9_]*)"
    r"|(?P<symbol>\.[\^*/]|\*\*|[<>=!~]=|&&?|\|\||[-+*/%^<>(),])|(?P<other>\S)",
    re.ASCII,
)


@dataclass(frozen=True)
class Formula:
    """Call it with one array for each variable, in order. It gives NaN where it is undefined."""

    text: str
    variables: tuple[str, ...]
    used: tuple[str, ...] = field(compare=False)
    term: Term = field(compare=False, repr=False)

    def __call__(self, *values: Any) -> Array:
        arrays = [np.asarray(value, float) for value in values]
        with np.errstate(all="ignore"):
            result = self.term(dict(zip(self.variables, arrays, strict=True)))
        shapes = {array.shape for array in arrays}
        filled = np.empty(shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes))
        filled[...] = result  # a formula may not use every variable
        return filled

    def finite_on(self, x: Array) -> Array:
        """The values of a formula in one variable, or an error that says where it fails."""
        values = self(x)
        bad = ~np.isfinite(values)
        if bad.any():
            raise InputError(f"{self.text} is not finite at {self.variables[0]} = {x[bad][0]:.6g}.")
        return values


@lru_cache(maxsize=256)
def parse(text: str, variables: tuple[str, ...] = ("x",)) -> Formula:
    """Read a formula in the given lower-case variables. θ may be typed for `theta`."""
    if len(text) > LONGEST:
        raise InputError(f"The formula has {len(text):,} characters; the limit is {LONGEST}.")
    tokens = _tokens(text, variables)
    if not tokens:
        raise InputError("The formula is empty.")
    if tokens.count("(") != tokens.count(")"):
        raise InputError("The formula's brackets do not match.")
    try:
        term = _term(ast.parse(" ".join(tokens), mode="eval").body, variables)
    except (SyntaxError, RecursionError, MemoryError) as error:
        if not isinstance(error, SyntaxError) or "too many nested" in str(error):
            raise InputError("The formula is nested too deeply.") from None
        raise InputError("The formula is incomplete: check its operators and brackets.") from None
    return Formula(text, variables, tuple(name for name in variables if name in tokens), term)


def syntax_tree(formula: Formula) -> ast.expr:
    return ast.parse(" ".join(_tokens(formula.text, formula.variables)), mode="eval").body


def formula_from(tree: ast.expr, text: str, variables: tuple[str, ...]) -> Formula:
    """The formula that a tree like those of `syntax_tree` stands for. `text` only names it."""
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    used = tuple(name for name in variables if name in names)
    return Formula(text, variables, used, _term(tree, variables))


def _plain(text: str, variables: tuple[str, ...]) -> str:
    """The formula in ASCII and lower case, without a leading `y =` or any `np.`"""
    text = re.sub(r"θ[12₁₂]?(?![\d_])", r" \g<0> ", text)  # so that xθ is a product
    text = text.translate(_SPELLINGS).lower()
    text = re.sub(f"[{_RAISED}]+", lambda power: f"^({power[0].translate(_LOWERED)})", text)
    definition = _DEFINITION.match(text)
    if definition and definition["name"] not in (*variables, *CONSTANTS, *FUNCTIONS):
        text = text[definition.end() :]
    return _LIBRARY.sub("", text)


def _tokens(text: str, variables: tuple[str, ...]) -> list[str]:
    """The formula in Python's spelling, with the multiplication in `2x` written out."""
    tokens: list[str] = []
    after_value = False
    for match in _TOKEN.finditer(_plain(text, variables)):
        token = match.group()
        kind = match.lastgroup
        if kind == "other" and not token.isspace():
            raise InputError(f"A formula cannot contain '{token}'.{_HINTS.get(token, '')}")
        if kind == "other":
            continue
        if token in ("and", "or"):
            kind = "symbol"
        if tokens and tokens[-1] in FUNCTIONS and token != "(":
            raise InputError(f"{tokens[-1]} needs brackets, as in {tokens[-1]}(…).")
        if kind == "name" and token not in (*variables, *CONSTANTS, *FUNCTIONS):
            raise unknown("name", token, [*variables, *CONSTANTS, *FUNCTIONS])
        if kind == "number":
            if after_value:
                raise InputError(f"An operator is missing before {token}.")
            token = repr(min(float(token), np.finfo(float).max.item()))
        if after_value and (kind == "name" or token == "("):
            tokens.append("*")
        after_value = token == ")" or (kind != "symbol" and token not in FUNCTIONS)
        tokens.append(_SYMBOLS.get(token, token))
    return tokens


def _term(node: ast.expr, variables: tuple[str, ...]) -> Term:
    def apply(function: Callable[..., Any], *arguments: ast.expr) -> Term:
        terms = [_term(argument, variables) for argument in arguments]
        return lambda names: function(*[term(names) for term in terms])

    match node:
        case ast.Constant(value=float(number)):
            return lambda names: number
        case ast.Name(id=name) if name in variables:
            return lambda names: names[name]
        case ast.Name(id=name) if name in CONSTANTS:
            return lambda names: CONSTANTS[name]
        case ast.UnaryOp(op=op, operand=operand):
            return apply(_OPERATORS[type(op)], operand)
        case ast.BinOp(left=left, op=op, right=right):
            return apply(_OPERATORS[type(op)], left, right)
        case ast.BoolOp(op=op, values=values):
            return apply(lambda *sides: reduce(_OPERATORS[type(op)], sides) * 1.0, *values)
        case ast.Compare(left=left, ops=ops, comparators=rest):

            def chain(*sides: Any) -> Any:
                holds = [_OPERATORS[type(op)](*sides[i : i + 2]) for i, op in enumerate(ops)]
                return reduce(np.logical_and, holds) * 1.0

            return apply(chain, left, *rest)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            count, function = FUNCTIONS[name]
            if len(arguments) != count:
                raise InputError(f"{name} takes {counted(count, 'value')} in its brackets.")
            return apply(function, *arguments)
        case ast.Tuple(elts=[_, *_]):
            raise InputError("A comma is out of place. Write decimals with a point, as in 0.5.")
    raise SyntaxError
