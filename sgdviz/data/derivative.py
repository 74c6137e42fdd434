"""The derivative of a typed formula, by the rules of calculus. None stands for zero."""

import ast
from itertools import islice

from sgdviz.data.formula import Formula, formula_from, syntax_tree
from sgdviz.errors import InputError

_MOST_PARTS = 4000

# The slope of each function at u. A function that only jumps has none.
_SLOPES = {
    "sin": "cos(u)",
    "cos": "-sin(u)",
    "tan": "1. / cos(u)**2.",
    "asin": "1. / sqrt(1. - u**2.)",
    "acos": "-1. / sqrt(1. - u**2.)",
    "atan": "1. / (1. + u**2.)",
    "sinh": "cosh(u)",
    "cosh": "sinh(u)",
    "tanh": "1. / cosh(u)**2.",
    "exp": "exp(u)",
    "log": "1. / u",
    "ln": "1. / u",
    "log2": "1. / (u * log(2.))",
    "log10": "1. / (u * log(10.))",
    "sqrt": ".5 / sqrt(u)",
    "abs": "sign(u)",
    "sinc": "where(u == 0., 0., (cos(pi * u) - sinc(u)) / u)",
    "relu": "1. * (u > 0.)",
    "sigmoid": "sigmoid(u) * sigmoid(-u)",
}
_SLOPES |= {f"arc{name}": _SLOPES[f"a{name}"] for name in ("sin", "cos", "tan")}

_Tree = ast.expr | None


def derivative(formula: Formula, names: tuple[str, ...]) -> Formula:
    """With respect to one variable, which may go by several names."""
    try:
        tree = _derive(syntax_tree(formula), names) or ast.Constant(0.0)
        if next(islice(ast.walk(tree), _MOST_PARTS, None), None) is None:
            return formula_from(tree, f"d({formula.text})/d{names[0]}", formula.variables)
    except RecursionError:
        pass
    raise InputError("The formula is nested too deeply to find its gradient.")


def _fill(template: str, **parts: _Tree) -> ast.expr:
    """The template, with a tree in place of each of the named letters."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts.get(node.id, node) or ast.Constant(0.0)

    return Filler().visit(ast.parse(template, mode="eval")).body


def _plus(a: _Tree, b: _Tree) -> _Tree:
    return ast.BinOp(a, ast.Add(), b) if a and b else a or b


def _negative(a: _Tree) -> _Tree:
    return a and ast.UnaryOp(ast.USub(), a)


def _times(a: ast.expr, slope: _Tree) -> _Tree:
    if isinstance(slope, ast.Constant) and slope.value == 1:
        return a
    return slope and ast.BinOp(a, ast.Mult(), slope)


def _derive(node: ast.expr, names: tuple[str, ...]) -> _Tree:
    match node:
        case ast.Name(id=name) if name in names:
            return ast.Constant(1.0)
        case ast.UnaryOp(op=op, operand=u):
            return _negative(_derive(u, names)) if isinstance(op, ast.USub) else _derive(u, names)
        case ast.BinOp(left=u, op=op, right=v):
            return _of_operator(op, u, v, _derive(u, names), _derive(v, names))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return _of_function(name, arguments, [_derive(each, names) for each in arguments])
    return None


def _of_operator(op: ast.operator, u: ast.expr, v: ast.expr, du: _Tree, dv: _Tree) -> _Tree:
    match op, v:
        case ast.Add(), _:
            return _plus(du, dv)
        case ast.Sub(), _:
            return _plus(du, _negative(dv))
        case ast.Mult(), _:
            return _plus(_times(v, du), _times(u, dv))
        case ast.Div(), _:
            by_u = du and _fill("du / v", du=du, v=v)
            return _plus(by_u, _times(_fill("-u / v**2.", u=u, v=v), dv))
        case ast.Mod(), _:
            return _plus(du, _times(_fill("-floor(u / v)", u=u, v=v), dv))
        case ast.Pow(), ast.Constant(value=2.0):
            return _times(_fill("2. * u", u=u), du)
    by_u = _times(_fill("v * u**(v - 1.)", u=u, v=v), du)
    return _plus(by_u, _times(_fill("u**v * log(u)", u=u, v=v), dv))


def _of_function(name: str, values: list[ast.expr], slopes: list[_Tree]) -> _Tree:
    if not any(slopes):
        return None
    if name in _SLOPES:
        return _times(_fill(_SLOPES[name], u=values[0]), slopes[0])
    if name == "mod":
        return _of_operator(ast.Mod(), values[0], values[1], slopes[0], slopes[1])
    pieces = {
        "min": "where(u <= v, du, dv)",
        "max": "where(u >= v, du, dv)",
        "clip": "where(max(u, v) > w, dw, where(u < v, dv, du))",
        "where": "where(u, dv, dw)",
    }
    if name not in pieces:
        return None
    parts: dict[str, _Tree] = dict(zip(("u", "v", "w"), values, strict=False))
    parts |= zip(("du", "dv", "dw"), slopes, strict=False)
    return _fill(pieces[name], **parts)
