"""Reads Python source, without running it: imports of CUDA packages, NVIDIA tools and variables, and setup.py's lists.

PyTorch's `cuda` names, its `nccl` backend and Triton all work on ROCm, so nothing here looks at them.
"""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Iterator

from ptxc.porting import libraries, variables
from ptxc.porting.findings import NVIDIA_TOOL, NVIDIA_VARIABLE, Finding, bad_input
from ptxc.porting.manifests import Requirement, check_all
from ptxc.porting.python_kernels import add_kernel_strings
from ptxc.porting.scan import Scan, Text

# Parsing is the slow part, and most files have none of these.
_WORTH_PARSING = re.compile(r"(?i:cu|nv|nccl|tensorrt|2trt|gputil|rmm)|__global__|\.entry|_requires?\b")
_RUNS_COMMANDS = {
    "run",
    "call",
    "check_call",
    "check_output",
    "Popen",
    "system",
    "popen",
    "getoutput",
    "getstatusoutput",
}
_LOADS_LIBRARIES = {"CDLL", "WinDLL", "LoadLibrary", "dlopen"}
_IMPORTS_BY_NAME = {"import_module", "__import__"}
_CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


def scan_python(source: Text) -> Scan:
    scan = Scan(source.path, "python")
    if not _WORTH_PARSING.search(source.text):
        return scan
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text.encode(errors="replace").decode())  # it takes no stray byte
    except (SyntaxError, ValueError, RecursionError) as error:
        message = f"cannot be parsed as Python: {getattr(error, 'msg', error)}"
        finding = bad_input(source.path, message, "run ptxc with the Python that the project uses", "warning")
        scan.findings.append(finding._replace(line=getattr(error, "lineno", None)))
        return scan
    nodes = sorted(ast.walk(tree), key=lambda node: getattr(node, "lineno", 0))
    scan.findings += _library_findings(source.path, nodes)
    scan.findings += _environment_findings(source.path, nodes)
    if os.path.basename(source.path) == "setup.py":
        check_all(source, _setup_requirements(source, nodes), scan, None)
    add_kernel_strings(scan, nodes)
    return scan


def _called(node: ast.Call) -> str:
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def _leading_text(node: ast.AST) -> str:
    """The string that an expression is, or that a list or an f-string starts with."""
    while parts := getattr(node, "elts", None) or (isinstance(node, ast.JoinedStr) and node.values):
        node = parts[0]
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _library_findings(path: str, nodes: list[ast.AST]) -> list[Finding]:
    optional = {id(inner) for node in nodes for part in _guarded(node) for inner in ast.walk(part)}
    uses = [(use, id(node) in optional) for node in nodes for use in _uses(node)]
    needed = {use.library for use, is_optional in uses if not is_optional}
    findings = []
    for finding in libraries.findings_for(path, (use for use, _ in sorted(uses, key=lambda pair: pair[1]))):
        library = libraries.BY_NAME[finding.subject]
        if library.same_api and library is not libraries.CUPY:
            finding = finding._replace(fix=f"use {library.counterpart}, which `hip-python` binds")
        if library not in needed:
            finding = finding._replace(severity="note", detail=f"{finding.detail}; optional")
        findings.append(finding._replace(severity="note") if library is libraries.CUPY else finding)
    return findings


def _guarded(node: ast.AST) -> list[ast.stmt]:
    """The statements that the program can do without."""
    if isinstance(node, ast.If) and "TYPE_CHECKING" in (getattr(node.test, "id", ""), getattr(node.test, "attr", "")):
        return node.body
    for handler in node.handlers if isinstance(node, ast.Try) else ():
        caught = {getattr(name, "id", "") for name in ast.walk(handler.type)} if handler.type else _CATCHES_IMPORTS
        if caught & {*_CATCHES_IMPORTS, "OSError"} and not isinstance(handler.body[-1], ast.Raise):
            assert isinstance(node, ast.Try)
            return node.body
    return []


def _uses(node: ast.AST) -> Iterator[libraries.Use]:
    modules = []
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        modules = [f"{node.module}.{alias.name}" for alias in node.names]
    elif isinstance(node, ast.Call) and node.args:
        argument = _leading_text(node.args[0])
        if _called(node) in _IMPORTS_BY_NAME:
            modules = [argument]
        elif _called(node) in _LOADS_LIBRARIES and (library := libraries.find_file(argument)):
            yield libraries.Use(library, argument, node.lineno)
    for module in modules:
        parts = module.split(".")
        for name in (".".join(parts[:length]) for length in (1, 2, 3)):
            if library := libraries.find("modules", name):
                yield libraries.Use(library, name, getattr(node, "lineno", None))
                break


def _environment_findings(path: str, nodes: list[ast.AST]) -> Iterator[Finding]:
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and (variable := variables.find(node.value)):
            message = f"`{node.value}` {variable.effect}"
            yield Finding(NVIDIA_VARIABLE, variable.severity, message, variable.fix, path, node.lineno, node.value)
        elif isinstance(node, ast.Call | ast.Assign) and (tool := _tool_run_by(node)):
            yield Finding(NVIDIA_TOOL, "warning", f"runs `{tool}`", variables.TOOLS[tool], path, node.lineno, tool)


def _tool_run_by(node: ast.Call | ast.Assign) -> str | None:
    if isinstance(node, ast.Call):
        words = _leading_text(node.args[0]).split() if node.args and _called(node) in _RUNS_COMMANDS else []
    else:
        # A command that is run later has options; a message that begins with the tool's name does not.
        parts = getattr(node.value, "elts", [node.value])
        words = " ".join(map(_leading_text, parts[:2])).split()
        words = words if len(words) > 1 and words[1].startswith("-") else []
    tool = os.path.basename(words[0]) if words else None
    return tool if tool in variables.TOOLS else None


def _setup_requirements(source: Text, nodes: list[ast.AST]) -> Iterator[Requirement]:
    assigned = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    for node in nodes:
        if isinstance(node, ast.keyword) and node.arg in ("install_requires", "setup_requires", "extras_require"):
            named = [assigned[name.id] for name in ast.walk(node) if isinstance(name, ast.Name) and name.id in assigned]
            lists = [
                inner for part in (node, *named) for inner in ast.walk(part) if isinstance(inner, ast.List | ast.Tuple)
            ]
            for item in (item for items in lists for item in items.elts if _leading_text(item)):
                yield Requirement(source.offset(item.lineno), _leading_text(item), node.arg == "extras_require")
