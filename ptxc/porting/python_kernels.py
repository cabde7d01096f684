"""Finds CUDA and PTX in Python strings, as CuPy, PyCUDA and NVRTC are given it."""

from __future__ import annotations

import ast
import re
from typing import NamedTuple

from ptxc.porting.c_source import declared_kernels, without_comments
from ptxc.porting.fatbin import kernels_in_ptx
from ptxc.porting.findings import NOT_COMPILED, Finding, listed
from ptxc.porting.scan import Scan, Text
from ptxc.porting.units import Declared, Flags, Unit

_UNKNOWN = "__filled_at_run_time__"
# An f-string's hole, `%(name)s`, `string.Template`, Jinja, or the doubled braces of `str.format`.
_PLACEHOLDER = re.compile(rf"{_UNKNOWN}|%\(\w+\)[sdifg]\b|\$\{{?[A-Za-z_]|\{{%|\)\s*\{{\{{")
_CUPY_SNIPPETS = ("ElementwiseKernel", "ReductionKernel")
_LONGEST = 2**24  # `a = b + b` thirty times over must not fill the memory


class _String(NamedTuple):
    text: str
    lines: tuple[int, ...]  # the file's line for each line of the text


def add_kernel_strings(scan: Scan, nodes: list[ast.AST]) -> None:
    """`nodes` are all of the file's, in the order of their lines."""
    constants = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    if any("__global__" in text or ".entry" in text for text in constants):
        strings = _whole_strings(nodes)
        for string in strings:
            _add_string(scan, string, constants)
    for node in nodes:
        if (
            isinstance(node, ast.Call)
            and (name := getattr(node.func, "attr", getattr(node.func, "id", ""))) in _CUPY_SNIPPETS
        ):
            fix = "the library writes the kernel as it runs; test it with the library's ROCm build"
            scan.findings.append(
                Finding(NOT_COMPILED, "note", f"`{name}` holds only a part of a kernel", fix, scan.path, node.lineno)
            )


def _whole_strings(nodes: list[ast.AST]) -> list[_String]:
    """Each string expression that is no docstring and no part of a longer one."""
    known: dict[str, tuple[ast.AST, _String]] = {}
    parts = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    targets = {id(node.value): node.targets[0] for node in nodes if isinstance(node, ast.Assign)}
    targets |= {id(node.value): node.target for node in nodes if isinstance(node, ast.AnnAssign)}
    found = {}
    for node in nodes:
        if id(node) in parts or not isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp):
            continue
        string = _evaluate(node, known, parts)
        if string is not None:
            found[id(node)] = string
            if isinstance(target := targets.get(id(node)), ast.Name):
                known[target.id] = (node, string)
    return [string for key, string in found.items() if key not in parts]


def _evaluate(root: ast.expr, known: dict[str, tuple[ast.AST, _String]], parts: set[int]) -> _String | None:
    """Join literals and the names that stand for them. What went into the result is added to `parts`."""
    if isinstance(root, ast.BinOp) and not isinstance(root.op, ast.Add):
        return None
    pieces: list[str] = []
    lines: list[int] = []
    pending: list[ast.expr] = [root]
    while pending:
        node = pending.pop()
        if node is not root:
            parts.add(id(node))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            pending += [node.right, node.left]
        elif isinstance(node, ast.JoinedStr):
            pending += reversed(node.values)
        elif isinstance(node, ast.FormattedValue) and node.format_spec is None and isinstance(node.value, ast.Name):
            pending.append(node.value)
        else:
            piece = _piece(node, root, known, parts)
            pieces.append(piece.text)
            lines[-1:] = piece.lines
    if all(piece == _UNKNOWN for piece in pieces) or sum(map(len, pieces)) > _LONGEST:
        return None
    return _String("".join(pieces), tuple(lines))


def _piece(node: ast.expr, root: ast.expr, known: dict[str, tuple[ast.AST, _String]], parts: set[int]) -> _String:
    if isinstance(node, ast.Name) and node.id in known:
        parts.add(id(known[node.id][0]))
        return known[node.id][1]
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return _String(_UNKNOWN, (node.lineno,))
    first, last, breaks = node.lineno, node.end_lineno or node.lineno, node.value.count("\n")
    if last - first - breaks == 1:  # a backslash after the opening quotes
        first += 1
    return _String(node.value, tuple(min(first + index, last) for index in range(breaks + 1)))


def _add_string(scan: Scan, string: _String, constants: list[str]) -> None:
    code = without_comments(string.text)
    is_ptx = ".entry" in code and ".version" in code
    if is_ptx:
        declared = [Declared(name, scan.path, line) for name, line in kernels_in_ptx(string.text).items()]
    else:
        declared = declared_kernels(Text(scan.path, string.text), code)
    declared = [kernel._replace(line=string.lines[(kernel.line or 1) - 1]) for kernel in declared]
    is_unfinished = _UNKNOWN in code if is_ptx else _PLACEHOLDER.search(code) is not None
    if is_unfinished and (declared or re.search(r"__global__\s+void\b[^;]*\)\s*\{", code)):
        names = listed([kernel.name.replace(_UNKNOWN, "...") for kernel in declared])
        fix = "write the finished source to a file, and check that"
        line = declared[0].line if declared else string.lines[0]
        message = "this kernel source is completed at run time"
        scan.findings.append(Finding(NOT_COMPILED, "warning", message, fix, scan.path, line, detail=names))
    elif declared:
        # CuPy and PyCUDA take options and template instances as further strings, which are seldom far away.
        defines = dict.fromkeys(text[2:] for text in constants if re.fullmatch(r"-D\w+(?:=[^\s%{]+)?", text))
        templates = tuple(f"{kernel.name}<" for kernel in declared if kernel.is_template)
        instances = [text for text in constants if text.startswith(templates) and re.fullmatch(r"[\w<>:, *]+>", text)]
        if instances:
            instances += [kernel.name for kernel in declared if not kernel.is_template]
        unit = Unit(scan.path, "ptx" if is_ptx else "cuda", tuple(declared), Flags(defines=tuple(defines)))
        scan.units.append(
            unit._replace(
                text=string.text, lines=string.lines, instances=tuple(dict.fromkeys(instances)), is_fragment=True
            )
        )
