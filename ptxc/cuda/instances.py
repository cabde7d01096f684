"""Instances of kernel templates that `--kernel` names, such as `scan<float, 256>`.

A variable that holds the instance's address is appended to the source. The compiler then instantiates the template,
and the variable's initialiser in PTX tells which symbol the name means, however its arguments were spelt.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from ptxc.cuda.clang.large_variables import blamed_for_memory
from ptxc.cuda.clang.messages import KERNEL_NAMES
from ptxc.diagnostics import Source
from ptxc.errors import CompileError
from ptxc.job import Job

# Nothing here can end the expression that the name is put in, or start a comment, a string or a directive.
_TEMPLATE_ID = re.compile(r"[A-Za-z_:][\w: ]*<(?:[\w:<>,*&()\[\]+\-|~!=^? ]|(?<!<)[/%](?![/*>:])|'\w')*>", re.ASCII)
_SUGGESTION = re.compile(r"did you mean '(?P<scopes>[\w:]+::)(?P<name>\w+)'")
_MARKER = re.compile(r"^.*\b__ptxc_instance_(\d+)(?:\[\d+\])? = \{?(?:generic\()?([\w$]+).*$", re.MULTILINE)

ToPtx = Callable[[Source, Job], str]


class Instantiated(NamedTuple):
    ptx: str
    symbols: dict[str, str]  # by the name that was asked for
    refusals: dict[str, str]  # why a name is no instance of a template in this file


def compile_with_instances(to_ptx: ToPtx, source: Source, job: Job) -> Instantiated:
    names = [name for name in job.options.kernels if _is_template_id(name.strip())]
    refusals: dict[str, str] = {}
    scopes: dict[str, str] = {}  # the namespaces that a name leaves out
    while True:
        try:
            with blamed_for_memory(source, job):
                ptx = to_ptx(_with_markers(source, [scopes.get(name, "") + name.strip() for name in names]), job)
        except CompileError as error:
            # A name may belong to another file, or abbreviate an instance that host code launches.
            blamed = {
                names[found.line - 1]: found.message
                for found in error.diagnostics
                if found.file == KERNEL_NAMES and found.line and found.line <= len(names)
            }
            others = [found for found in error.diagnostics if found.file != KERNEL_NAMES]
            if others or not blamed:
                raise CompileError(others or error.diagnostics) from None
            for name, message in list(blamed.items()):
                meant = _SUGGESTION.search(message)
                if meant and name not in scopes and name.strip().startswith(f"{meant['name']}<"):
                    scopes[name] = meant["scopes"]
                    del blamed[name]
            refusals |= blamed
            names = [name for name in names if name not in blamed]
        else:
            if not names:
                return Instantiated(ptx, {}, refusals)
            symbols = {names[int(index)]: symbol for index, symbol in _MARKER.findall(ptx)}
            return Instantiated(_MARKER.sub("", ptx), symbols, refusals)


def _is_template_id(name: str) -> bool:
    depth = 0
    for character in name:
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            return False
    return depth == 0 and bool(_TEMPLATE_ID.fullmatch(name))


def _with_markers(source: Source, names: list[str]) -> Source:
    if not names:
        return source
    markers = [f"__device__ auto __ptxc_instance_{index} = &{name};" for index, name in enumerate(names)]
    return Source(source.name, "\n".join([source.text, "", f'#line 1 "{KERNEL_NAMES}"', *markers, ""]))
