"""The strings of a Python file, put together as far as its constants allow. Nothing of the file is run."""

from __future__ import annotations

import ast
import re
import string
from collections import Counter
from typing import NamedTuple

UNKNOWN = "__filled_at_run_time__"
_LONGEST = 2**24  # `a = b + b` thirty times over must not fill the memory
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?([%sdi])")


class String(NamedTuple):
    text: str
    lines: tuple[int, ...]  # the file's line for each line of the text


def whole_strings(nodes: list[ast.AST]) -> list[String]:
    """Each string expression that is no docstring and no part of a longer one. `nodes` are in the order of lines."""
    evaluator = _Evaluator(nodes)
    targets = {id(node.value): node.targets[0] for node in nodes if isinstance(node, ast.Assign)}
    targets |= {id(node.value): node.target for node in nodes if isinstance(node, ast.AnnAssign)}
    found = {}
    for node in nodes:
        if id(node) in evaluator.parts or not isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call):
            continue
        value = evaluator.value(node)
        if value.text.replace(UNKNOWN, "") and len(value.text) <= _LONGEST:
            found[id(node)] = value
            if isinstance(target := targets.get(id(node)), ast.Name):
                evaluator.known[target.id] = (node, value)
    return [value for key, value in found.items() if key not in evaluator.parts]


class _Evaluator:
    def __init__(self, nodes: list[ast.AST]) -> None:
        self.known: dict[str, tuple[ast.AST, String]] = {}
        self.parts = {id(node.value) for node in nodes if isinstance(node, ast.Expr) and _is_literal(node.value)}
        self._numbers = _named_numbers(nodes)

    def value(self, node: ast.expr) -> String:
        """What cannot be told is `UNKNOWN`. Whatever went into the result is added to `parts`."""
        match node:
            case ast.Constant(value=str() | bytes() as text):
                return _literal(node, text if isinstance(text, str) else text.decode(errors="replace"))
            case ast.Name(id=name) if name in self.known:
                self.parts.add(id(self.known[name][0]))
                return self.known[name][1]
            case ast.JoinedStr(values=values):
                return _joined([self._part(value) for value in values], node.lineno)
            case ast.FormattedValue(value=inner, format_spec=None, conversion=-1):
                return self._field(inner)
            case ast.BinOp(op=ast.Add()):
                return _joined([self._part(term) for term in self._terms(node)], node.lineno)
            case ast.BinOp(op=ast.Mod(), left=left, right=right):
                return self._percent(self._part(left), right)
            case ast.Call(func=ast.Attribute(value=receiver, attr="join" | "format" | "replace" as method)):
                return self._method(receiver, method, node)
        return String(UNKNOWN, (node.lineno,))

    def _part(self, node: ast.expr) -> String:
        value = self.value(node)
        if value.text != UNKNOWN:
            self.parts.add(id(node))
        return value

    def _terms(self, node: ast.expr) -> list[ast.expr]:
        """Without recursion, since a sum may have thousands."""
        terms = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            terms.append(node.right)
            node = node.left
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
                self.parts.add(id(node))
        return [node, *reversed(terms)]

    def _field(self, node: ast.expr) -> String:
        number = self._numbers.get(node.id) if isinstance(node, ast.Name) else _number(node)
        return self._part(node) if number is None else String(str(number), (node.lineno,))

    def _percent(self, template: String, values: ast.expr) -> String:
        items = values.elts if isinstance(values, ast.Tuple) else [values]
        positional = iter([self._field(item).text for item in items])
        pairs = zip(values.keys, values.values, strict=True) if isinstance(values, ast.Dict) else ()
        named = {key.value: self._field(value).text for key, value in pairs if isinstance(key, ast.Constant)}

        def fill(field: re.Match[str]) -> str:
            return "%" if field[2] == "%" else named.get(field[1], UNKNOWN) if field[1] else next(positional, UNKNOWN)

        has_other_fields = "%" in _PERCENT_FIELD.sub("", template.text)
        return _rewritten(template, _PERCENT_FIELD.sub(fill, template.text) + UNKNOWN * has_other_fields)

    def _method(self, receiver: ast.expr, method: str, call: ast.Call) -> String:
        base = self._part(receiver)
        if method == "join":
            if base.text == UNKNOWN or not call.args or not isinstance(call.args[0], ast.List | ast.Tuple):
                return String(UNKNOWN, (call.lineno,))
            pieces = [piece for item in call.args[0].elts for piece in (base, self._part(item))]
            return _joined(pieces[1:], call.lineno)
        fields = {str(index): self._field(argument).text for index, argument in enumerate(call.args)}
        if method == "format":
            fields |= {keyword.arg or "": self._field(keyword.value).text for keyword in call.keywords}
            return _rewritten(base, _formatted(base.text, fields))
        if len(fields) != 2 or UNKNOWN in fields["0"] or base.text.count(fields["0"]) * len(fields["1"]) > _LONGEST:
            return _rewritten(base, base.text + UNKNOWN)
        return _rewritten(base, base.text.replace(fields["0"], fields["1"]))


def _formatted(template: str, fields: dict[str, str]) -> str:
    pieces, position = [], 0
    try:
        for text, name, spec, conversion in string.Formatter().parse(template):
            pieces.append(text)
            if name is not None:
                pieces.append(UNKNOWN if spec or conversion else fields.get(name or str(position), UNKNOWN))
                position += not name
    except ValueError:
        return template + UNKNOWN
    return "".join(pieces)


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant | ast.JoinedStr)


def _number(node: ast.expr) -> int | None:
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else None


def _named_numbers(nodes: list[ast.AST]) -> dict[str, int | None]:
    """The names that are bound just once."""
    bound = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    bound.update(node.arg for node in nodes if isinstance(node, ast.arg))
    assignments = ((node.targets[0], node.value) for node in nodes if isinstance(node, ast.Assign))
    return {
        name.id: _number(value) for name, value in assignments if isinstance(name, ast.Name) and bound[name.id] == 1
    }


def _literal(node: ast.expr, text: str) -> String:
    first, last, breaks = node.lineno, node.end_lineno or node.lineno, text.count("\n")
    if last - first - breaks == 1:  # a backslash after the opening quotes
        first += 1
    return String(text, tuple(min(first + index, last) for index in range(breaks + 1)))


def _joined(pieces: list[String], line: int) -> String:
    lines = [line]
    for piece in pieces:
        # A separator that only ends a line must not take that line's place.
        lines[-1:] = piece.lines if piece.text.partition("\n")[0] else (lines[-1], *piece.lines[1:])
    return String("".join(piece.text for piece in pieces), tuple(lines))


def _rewritten(original: String, text: str) -> String:
    """A value with line breaks of its own moves the places after it."""
    count = text.count("\n") + 1
    return String(text, (original.lines + original.lines[-1:] * count)[:count])
