"""Decides which source files to compile, and with which flags.

A file that another includes is compiled as part of that one. A header with kernels that nothing includes is tried
alone. Where the build's flags do not find a header, the nearest file of that name in the tree is used.
"""

from __future__ import annotations

import os
import pathlib
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from ptxc.porting import libraries
from ptxc.porting.build_flags import BuildFlags
from ptxc.porting.c_source import PYTORCH_HEADERS, scan_c
from ptxc.porting.scan import Include, Scan, Text
from ptxc.porting.units import Flags, Part, Unit
from ptxc.porting.workers import Call, Failure, call_here

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".ipp", ".tpp")
_KERNEL_LIBRARIES = ("thrust/", "cub/", "cutlass/")
_OTHER_HOST_HEADERS = (*PYTORCH_HEADERS, "pybind11/", "nanobind/", "Python.h", "boost/", "gsl/", "opencv2/", "GL/")
_PLAIN_NAME = re.compile(r"[\w-]+(?:/[\w-]+)*(?:\.\w+)?")
_MOST_PARTNERS = 100  # a folder above with more device code than this holds many programs


class _Reach(NamedTuple):
    """A source file with all that it includes."""

    scans: list[Scan]
    flags: Flags
    may_hide_kernels: bool  # in a file that was not read
    host_headers: tuple[str, ...]


class Plan(NamedTuple):
    units: list[Unit]
    hip_files: set[str]  # already ported


class Planner:
    def __init__(
        self, scans: list[Scan], roots: Mapping[str, str], build: BuildFlags, extra: Flags, call: Call = call_here
    ) -> None:
        self._call = call
        self._scans = scans
        self._roots = roots
        self._build = build
        self._extra = extra
        self._by_path = {os.path.abspath(scan.path): scan for scan in scans if scan.kind in ("c", "hip")}
        self._by_name: dict[str, list[str]] = {}
        for path in self._by_path:
            self._by_name.setdefault(os.path.basename(path), []).append(path)

    def plan(self) -> Plan:
        reaches = {}
        for scan in self._by_path.values():
            if _may_be_compiled(scan) or not scan.path.endswith(_HEADERS):
                flags = self._build.for_file(scan.path, self._roots[scan.path])
                if _may_be_compiled(scan) or flags.is_cuda:
                    reaches[scan.path] = self._reach(scan, flags)
        sources = [reach.scans[0] for reach in reaches.values()]
        included = {
            other.path
            for path, reach in reaches.items()
            for other in reach.scans[1:]
            # Of two files that include each other, one must still be compiled.
            if other.path not in reaches or path < other.path or reach.scans[0] not in reaches[other.path].scans
        }
        tops = [scan for scan in sources if scan.path not in included and not _is_hip(reaches[scan.path])]
        hip_files = {scan.path for reach in reaches.values() if _is_hip(reach) for scan in reach.scans}
        hip_files -= {scan.path for top in tops for scan in reaches[top.path].scans}
        exporters: dict[tuple[str, str], list[Part]] = {}
        for scan in [*tops, *(scan for scan in self._scans if scan.kind in ("ptx", "binary"))]:
            for part in () if scan.path.endswith(_HEADERS) else scan.exporters:
                for group in _link_groups(part):
                    exporters.setdefault(group, []).append(part)
        units = [unit for scan in tops if (unit := _source_unit(reaches[scan.path]))]
        units += [unit for scan in self._scans for unit in scan.units]
        return Plan([self._complete(unit, exporters) for unit in units], hip_files)

    def _complete(self, unit: Unit, exporters: Mapping[tuple[str, str], list[Part]]) -> Unit:
        if unit.text is not None:
            beside = (os.path.dirname(unit.path) or os.curdir,)
            scan = self._call(partial(scan_c, Text(unit.path, unit.text)))
            if isinstance(scan, Failure):
                return unit  # compiling it has limits of its own
            reach = self._reach(scan, unit.flags._replace(include_dirs=beside))
            return unit._replace(flags=reach.flags, host_headers=reach.host_headers)
        own = Part(unit.path, unit.container)
        rings = [exporters.get(group, []) for group in _link_groups(own)]
        rings[2:] = [ring for ring in rings[2:] if len(ring) <= _MOST_PARTNERS]
        return unit._replace(partners=tuple(dict.fromkeys(tuple(p for p in ring if p != own) for ring in rings)))

    def _with_extra(self, flags: Flags) -> Flags:
        replaced = {define.partition("=")[0] for define in self._extra.defines}
        kept = tuple(define for define in flags.defines if define.partition("=")[0] not in replaced)
        undefined = tuple(name for name in flags.undefines if name not in replaced)
        return flags._replace(
            include_dirs=self._extra.include_dirs + flags.include_dirs,
            defines=kept + self._extra.defines,
            undefines=undefined + self._extra.undefines,
            forced_includes=flags.forced_includes + self._extra.forced_includes,
            frontend=self._extra.frontend,
        )

    def _reach(self, top: Scan, flags: Flags) -> _Reach:
        flags = self._with_extra(flags)
        folders = list(flags.include_dirs)
        reached, pending, may_hide_kernels = {top.path: top}, [top], False
        host_headers: dict[str, None] = {}
        while pending:
            scan = pending.pop()
            for include in scan.includes:
                path = _resolve(include, scan.path, folders) or self._adopt(include, top.path, folders)
                found = self._by_path.get(path or "")
                if path is None and _is_host_header(include.name):
                    host_headers[include.name] = None
                if found is None:
                    may_hide_kernels |= include.name.startswith(_KERNEL_LIBRARIES) or bool(path)
                    may_hide_kernels |= include.name.endswith((".cu", ".cuh"))
                elif found.path not in reached:
                    reached[found.path] = found
                    pending.append(found)
        flags = flags._replace(include_dirs=tuple(folders))
        return _Reach(list(reached.values()), flags, may_hide_kernels, tuple(host_headers))

    def _adopt(self, include: Include, source: str, folders: list[str]) -> str | None:
        """Find a header elsewhere in the tree, and add its folder. A tie is not guessed at."""
        name = os.path.normpath(include.name)
        if not include.quoted and os.sep not in name and not name.endswith((".cuh", ".hpp")):
            return None  # `<math.h>` is the system's, even if the project has a file of that name
        source = os.path.abspath(source)
        candidates = [path for path in self._by_name.get(os.path.basename(name), ()) if path.endswith(os.sep + name)]
        nearness = [len(os.path.commonpath([source, path])) for path in candidates]
        if not candidates or nearness.count(max(nearness)) > 1:
            return None
        path = candidates[nearness.index(max(nearness))]
        folder = self._by_path[path].path.removesuffix(name) or os.curdir
        if os.path.exists(os.path.join(folder, "cuda_runtime_api.h")):
            return None
        folders.append(os.path.normpath(folder))
        return path


def _resolve(include: Include, includer: str, folders: list[str]) -> str | None:
    searched = [os.path.dirname(includer), *folders] if include.quoted else folders
    paths = (os.path.abspath(os.path.join(folder, include.name)) for folder in searched)
    return next(filter(os.path.isfile, paths), None)


def _may_be_compiled(scan: Scan) -> bool:
    return scan.has_kernels or scan.kind == "hip" or scan.path.lower().endswith(".cu")


def _is_hip(reach: _Reach) -> bool:
    uses_cuda = any(finding.subject == libraries.RUNTIME.name for scan in reach.scans for finding in scan.findings)
    return (reach.flags.is_hip or any(scan.kind == "hip" for scan in reach.scans)) and not uses_cuda


def _is_host_header(name: str) -> bool:
    is_known = name.startswith(_OTHER_HOST_HEADERS) or libraries.find("headers", name) is not None
    return is_known and _PLAIN_NAME.fullmatch(name) is not None


def _link_groups(part: Part) -> Iterator[tuple[str, str]]:
    """Its own file, then each folder above. Only files of one sort are linked."""
    path = pathlib.PurePath(os.path.abspath(part.path))
    return ((str(place), "binary" if part.container else path.suffix) for place in (path, *path.parents))


def _source_unit(reach: _Reach) -> Unit | None:
    """None for a file with only host code."""
    top = reach.scans[0]
    if not reach.may_hide_kernels and not any(scan.has_kernels for scan in reach.scans):
        return None
    declared = tuple(kernel for scan in reach.scans for kernel in scan.declared)
    is_fragment = not top.path.lower().endswith(".cu") and not reach.flags.is_cuda
    return Unit(top.path, "cuda", declared, reach.flags, host_headers=reach.host_headers, is_fragment=is_fragment)
