"""A rule's `when`: read as people type it, type-checked when loaded, and evaluated in Decimal."""

import ast
import operator
import re
import warnings
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias

from simpleeval import EvalWithCompoundTypes

from qualitygate.limits import MAX_RULE_NODES

Value: TypeAlias = Decimal | str | int | float
_Type: TypeAlias = Literal["number", "text", "test", "list of numbers", "list of texts"]

FIELDS: dict[str, tuple[str, ...]] = {
    "holding": ("symbol", "name", "price", "previous_close", "change", "change_pct", "quantity", "value", "weight_pct"),
    "message": ("sender", "subject", "text", "age_hours"),
    "article": ("title", "text", "url", "age_hours"),
}
TEXT_FIELDS = {"symbol", "name", "sender", "subject", "text", "title", "url"}
# These have one letter case, and so has any text that a rule compares with them.
_CASE_OF_FIELD = {"sender": str.lower, "symbol": str.upper}
_CASE_OF_METHOD = {"lower": str.lower, "casefold": str.casefold, "upper": str.upper}

_NO_ARGUMENT: list[tuple[_Type, ...]] = [()]
_TEXT: list[tuple[_Type, ...]] = [("text",)]
_NUMBER: tuple[_Type, ...] = ("number",)
_NUMBERS: list[tuple[_Type, ...]] = [_NUMBER * count for count in range(2, 7)]
# By name: the lists of arguments that it takes, and its result.
_FUNCTIONS: dict[str, tuple[list[tuple[_Type, ...]], _Type]] = {
    "abs": ([("number",)], "number"),
    "len": ([("text",), ("list of texts",)], "number"),
    "min": (_NUMBERS, "number"),
    "max": (_NUMBERS, "number"),
}
_METHODS: dict[str, tuple[list[tuple[_Type, ...]], _Type]] = {
    **dict.fromkeys(["lower", "upper", "casefold", "title"], (_NO_ARGUMENT, "text")),
    **dict.fromkeys(["strip", "lstrip", "rstrip"], (_NO_ARGUMENT + _TEXT, "text")),
    **dict.fromkeys(["removeprefix", "removesuffix"], (_TEXT, "text")),
    **dict.fromkeys(["startswith", "endswith"], ([("text",), ("list of texts",)], "test")),
    **dict.fromkeys(["isupper", "islower", "isdigit"], (_NO_ARGUMENT, "test")),
    **dict.fromkeys(["count", "find"], (_TEXT, "number")),
    "split": (_NO_ARGUMENT + _TEXT, "list of texts"),
    "replace": ([("text", "text")], "text"),
}
_ORDER = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_MAX_CHARACTERS = 20 * MAX_RULE_NODES
_MAX_DEPTH = 50

_TOKEN = re.compile(
    r"""(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|[‘’](?P<single>[^‘’]*)’|[“”„](?P<double>[^“”]*)[“”]"""
    r"|(?P<word>[^\W\d]\w*)|[$£€]?(?P<number>\d[\d_]*(?:\.\d*)?(?:[eE][-+]?\d+)?|\.\d+)(?: ?%(?!\s*[\d(]))?"
    r"|(?P<sign>[<>=!]=|=[<>]|<>|&&|\|\||[=≥≤≠−–]|\s+)"
)
_SIGNS = {"=": "==", "≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "≠": "!=", "<>": "!=", "−": "-", "–": "-"}
_SIGNS |= {"&&": " and ", "||": " or "}


class Undecided(Exception):
    """An item's fields do not settle a condition. The message says why."""


class Limit(NamedTuple):
    """A comparison of one field with a fixed number, as in `abs(change_pct) > 5`."""

    field: str
    sign: str
    number: Decimal


class Condition:
    """Raises ValueError, with a message for the user, where `when` is not a test that can be run."""

    def __init__(self, when: str, each: str) -> None:
        self._when, self._each = when, each
        self.fields: list[str] = []
        """The fields that it reads."""
        self.limits: list[Limit] = []
        self._tree = _parse(when)
        self._require_test(self._tree, 0)
        if not self.fields and not isinstance(self._tree, ast.Constant):
            raise ValueError(f"when: it reads no field; {self._fields_on_offer}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Condition) and (self._when, self._each) == (other._when, other._each)

    def __hash__(self) -> int:
        return hash((self._when, self._each))

    def holds(self, fields: Mapping[str, Value | None]) -> bool:
        try:
            return bool(_Evaluator(fields).eval(self._when, self._tree))
        except (ArithmeticError, ValueError, IndexError) as error:
            cause = "it divides by zero or overflows" if isinstance(error, ArithmeticError) else str(error)
            raise Undecided(cause) from None

    @property
    def _fields_on_offer(self) -> str:
        return f"each {self._each} has {', '.join(FIELDS[self._each])}"

    def _require_test(self, node: ast.expr, depth: int) -> None:
        # `'a' or 'b' in text` is valid Python and always true, so a bare value is no test here.
        if (found := self._type_of(node, depth)) != "test":
            raise ValueError(f"when: `{_shown(node)}` is a {found}, not a test such as `x > 5` or `'word' in text`")

    def _type_of(self, node: ast.expr, depth: int) -> _Type:
        if (depth := depth + 1) > _MAX_DEPTH:
            raise ValueError(f"when: it is nested over the limit of {_MAX_DEPTH} levels")
        match node:
            case ast.Constant(value=bool()):
                return "test"
            case ast.Constant(value=str()):
                return "text"
            case ast.Constant(value=int() | float()):
                return "number"
            case ast.Name(id=name):
                if name not in FIELDS[self._each]:
                    raise ValueError(f"when: unknown field `{name}`; {self._fields_on_offer}; text goes in quotes")
                self.fields += [name] * (name not in self.fields)
                return "text" if name in TEXT_FIELDS else "number"
            case ast.BoolOp(values=operands):
                for operand in operands:
                    self._require_test(operand, depth)
                return "test"
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                if self._type_of(operand, depth) != "text":
                    self._require_test(operand, depth)
                return "test"
            case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand) if self._type_of(operand, depth) == "number":
                return "number"
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Mod(), right=right):
                types = {self._type_of(left, depth), self._type_of(right, depth)}
                if types == {"number"} or (types == {"text"} and isinstance(node.op, ast.Add)):
                    return types.pop()
            case ast.Tuple(elts=items):
                types = {self._type_of(item, depth) for item in items}
                if types in ({"number"}, {"text"}):
                    return "list of texts" if "text" in types else "list of numbers"
                raise ValueError("when: a list holds only numbers or only texts; write 1000 and 0.5, not 1,000 or 0,5")
            case ast.Subscript(value=whole, slice=index) if (
                self._type_of(whole, depth) == "list of texts" and _number(index) is not None
            ):
                return "text"
            case ast.Compare():
                return self._check_comparison(node, depth)
            case ast.Call(keywords=[]):
                return self._check_call(node, depth)
        raise ValueError(f"when: `{_shown(node)}` is not something that a rule can use")

    def _check_comparison(self, node: ast.Compare, depth: int) -> _Type:
        sides = [node.left, *node.comparators]
        types = [self._type_of(side, depth) for side in sides]
        for at, sign in enumerate(node.ops):
            (left, right), (left_type, right_type) = sides[at : at + 2], types[at : at + 2]
            if isinstance(sign, ast.In | ast.NotIn):
                fits = right_type == f"list of {left_type}s" or left_type == right_type == "text"
            elif isinstance(sign, ast.Eq | ast.NotEq):
                fits = left_type == right_type
            elif type(sign) in _ORDER:
                fits = left_type == right_type == "number"
            else:
                raise ValueError("when: write == or !=, not `is`")
            if not fits:
                raise ValueError(f"when: `{_shown(node)}` cannot compare a {left_type} with a {right_type} that way")
            _match_case(left, right)
            _match_case(right, left)
            if written := _ORDER.get(type(sign)):
                self._note_limit(left, written, right)
                self._note_limit(right, written.translate(str.maketrans("<>", "><")), left)
        return "test"

    def _note_limit(self, measure: ast.expr, sign: str, bound: ast.expr) -> None:
        if isinstance(measure, ast.Call) and getattr(measure.func, "id", "") == "abs":
            measure = measure.args[0]
        if isinstance(measure, ast.Name) and (number := _number(bound)) is not None:
            self.limits.append(Limit(measure.id, sign, number))

    def _check_call(self, node: ast.Call, depth: int) -> _Type:
        match node.func:
            case ast.Name(id=name) if name in _FUNCTIONS:
                accepted, result = _FUNCTIONS[name]
            case ast.Attribute(value=owner, attr=name) if name in _METHODS and self._type_of(owner, depth) == "text":
                accepted, result = _METHODS[name]
                for argument in node.args[:1]:
                    _match_case(argument, owner)
            case _:
                raise ValueError(
                    f"when: unknown function `{_shown(node.func)}`; there are {', '.join(_FUNCTIONS)}"
                    f" and, after a text, {', '.join(_METHODS)}"
                )
        if tuple(self._type_of(argument, depth) for argument in node.args) not in accepted:
            raise ValueError(f"when: `{_shown(node)}` has the wrong arguments")
        if name == "replace":
            old, new = (getattr(argument, "value", None) for argument in node.args)
            # A chain of growing replacements would fill the memory.
            if not (isinstance(old, str) and isinstance(new, str) and len(new) <= len(old)):
                raise ValueError("when: replace() takes two quoted texts, the second no longer than the first")
        return result


def _parse(when: str) -> ast.expr:
    if len(when) > _MAX_CHARACTERS:
        raise ValueError(f"when: it is over the limit of {_MAX_CHARACTERS} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_TOKEN.sub(_as_python, when).strip(), mode="eval")
    except (SyntaxError, ValueError) as error:
        raise ValueError(f"when: cannot read {when[:120]!r}: {getattr(error, 'msg', error)}") from None
    except (RecursionError, MemoryError):
        raise ValueError(f"when: it is nested over the limit of {_MAX_DEPTH} levels") from None
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MAX_RULE_NODES:
        raise ValueError(f"when: it has over the limit of {MAX_RULE_NODES} parts; split the rule")
    try:
        body: ast.expr = _ListsAsTuples().visit(tree).body
    except RecursionError:
        raise ValueError(f"when: it is nested over the limit of {_MAX_DEPTH} levels") from None
    return body


def _as_python(token: re.Match[str]) -> str:
    written = token[token.lastgroup or 0]
    match token.lastgroup:
        case "single" | "double":
            return repr(written)
        case "word":
            return written.title() if written.lower() in ("true", "false") else written.lower()
        case "sign":
            return " " if written.isspace() else _SIGNS.get(written, written)
    return written


class _ListsAsTuples(ast.NodeTransformer):
    def visit_List(self, node: ast.List | ast.Set) -> ast.Tuple:
        return ast.Tuple([self.visit(item) for item in node.elts], ast.Load())

    visit_Set = visit_List


def _shown(node: ast.expr) -> str:
    try:
        return ast.unparse(node)[:80]
    except (RecursionError, ValueError):
        return "this part"


def _number(node: ast.expr) -> Decimal | None:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return Decimal(str(value))
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand) if (size := _number(operand)) is not None:
            return -size
    return None


def _match_case(literal: ast.expr, other: ast.expr) -> None:
    """`sender == 'Ada@Example.org'` could never be true as typed."""
    if isinstance(other, ast.Call) and isinstance(other.func, ast.Attribute):
        recase = _CASE_OF_METHOD.get(other.func.attr)
    else:
        recase = _CASE_OF_FIELD.get(getattr(other, "id", ""))
    for item in literal.elts if isinstance(literal, ast.Tuple) else [literal]:
        if recase and isinstance(item, ast.Constant) and isinstance(item.value, str):
            item.value = recase(item.value)


class _Evaluator(EvalWithCompoundTypes):  # type: ignore[misc]
    """Exact numbers, and a missing field matters only where the answer depends on it."""

    def __init__(self, fields: Mapping[str, Value | None]) -> None:
        super().__init__(functions={"abs": abs, "len": len, "min": min, "max": max})
        # The library's own + refuses texts of over 100,000 characters, which a long article can be.
        self.operators[ast.Add] = operator.add
        self._fields = fields

    def _eval(self, node: ast.expr) -> Any:
        result = super()._eval(node)
        return Decimal(str(result)) if type(result) in (int, float) else result

    def _eval_name(self, node: ast.Name) -> Value:
        if (value := self._fields.get(node.id)) is None:
            raise Undecided(f"the sources give no {node.id}")
        return _CASE_OF_FIELD.get(node.id, str)(value) if isinstance(value, str) else value

    def _eval_subscript(self, node: ast.Subscript) -> Any:
        return self._eval(node.value)[int(self._eval(node.slice))]

    def _eval_boolop(self, node: ast.BoolOp) -> bool:
        decisive, doubt = isinstance(node.op, ast.Or), None
        for operand in node.values:
            try:
                if self._eval(operand) == decisive:
                    return decisive
            except Undecided as reason:
                doubt = reason
        if doubt:
            raise doubt
        return not decisive
