"""Finds CUDA and PTX in Python strings, as CuPy, PyCUDA and NVRTC are given it."""

from __future__ import annotations

import ast
import re

from ptxc.objects.fatbin import kernels_in_ptx
from ptxc.porting.c_source import declared_kernels, without_comments
from ptxc.porting.findings import NOT_COMPILED, Finding, listed
from ptxc.porting.python_strings import UNKNOWN, String, whole_strings
from ptxc.porting.scan import Scan, Text
from ptxc.porting.units import Declared, Flags, Unit

# An f-string's hole, `%(name)s`, `string.Template`, Jinja, or the doubled braces of `str.format`.
_PLACEHOLDER = re.compile(rf"{UNKNOWN}|%\(\w+\)[sdifg]\b|\$\{{?[A-Za-z_]|\{{%|\)\s*\{{\{{")
_CUPY_SNIPPETS = ("ElementwiseKernel", "ReductionKernel")


def add_kernel_strings(scan: Scan, nodes: list[ast.AST]) -> None:
    """`nodes` are all of the file's, in the order of their lines."""
    values = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)]
    constants = [value if isinstance(value, str) else value.decode(errors="replace") for value in values]
    if any("__global__" in text or ".entry" in text for text in constants):
        for string in whole_strings(nodes):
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


def _add_string(scan: Scan, string: String, constants: list[str]) -> None:
    code = without_comments(string.text)
    is_ptx = ".entry" in code and ".version" in code
    if is_ptx:
        declared = [Declared(name, scan.path, line) for name, line in kernels_in_ptx(string.text).items()]
    else:
        declared = declared_kernels(Text(scan.path, string.text), code)
    declared = [kernel._replace(line=string.lines[(kernel.line or 1) - 1]) for kernel in declared]
    is_unfinished = UNKNOWN in code if is_ptx else _PLACEHOLDER.search(code) is not None
    if is_unfinished and (declared or re.search(r"__global__\s+void\b[^;]*\)\s*\{", code)):
        names = listed([kernel.name.replace(UNKNOWN, "...") for kernel in declared])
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
