"""Reads an executable, library, object or fat binary: its kernels, and the CUDA libraries that it needs."""

from __future__ import annotations

import contextlib
import hashlib
import mmap
import re
from collections.abc import Iterator

from ptxc.errors import CompileError
from ptxc.objects import fatbin, host_elf
from ptxc.objects.host_elf import Bytes
from ptxc.porting import libraries
from ptxc.porting.findings import Finding, Skipped, bad_input
from ptxc.porting.scan import Scan
from ptxc.porting.units import Declared, Part, Unit
from ptxc.support.source_text import encode

_DLL_NAME = re.compile(rb"\0((?:cu|nv|npp)\w{2,40}\.(?:dll|DLL))(?=\0)")


def scan_binary(path: str) -> Scan:
    scan = Scan(path, "binary")
    # Mapped, so that a library of gigabytes costs no memory.
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if host_elf.machine(data) == host_elf.AMD_MACHINE:
            return Scan(path, None, skipped=[Skipped(path, "already an AMD code object")])
        try:
            containers = fatbin.containers(data, path)
        except CompileError as error:
            return Scan(path, "binary", [_damage(path, error)])
        _add_units(scan, data, containers)
        for finding in libraries.findings_for(path, _library_uses(data)):
            counterpart = libraries.BY_NAME[finding.subject].counterpart
            fix = f"build it again from source, with {counterpart}" if counterpart else finding.fix
            scan.findings.append(finding._replace(fix=fix))
    return scan


def _damage(path: str, error: CompileError) -> Finding:
    return bad_input(path, error.diagnostics[0].message, "copy or build it again")._replace(
        subject=error.diagnostics[0].code
    )


def _add_units(scan: Scan, data: Bytes, containers: list[fatbin.Container]) -> None:
    seen: set[bytes] = set()
    with_ptx, without_ptx = [], []
    for container in containers:
        try:
            if not container.ptx:
                names = fatbin.machine_kernels(data, container, scan.path)
                without_ptx.append((container, names))
                continue
            source = fatbin.read_ptx(data, container, scan.path)
        except CompileError as error:
            scan.findings[:1] = scan.findings[:1] or [_damage(scan.path, error)]  # one finding says it
            continue
        if (digest := hashlib.sha256(encode(source.text)).digest()) in seen:
            continue
        seen.add(digest)
        if fatbin.has_exports(source.text):
            scan.exporters.append(Part(scan.path, container))
        kernels = fatbin.kernels_in_ptx(source.text)
        with_ptx.append((container, tuple(Declared(name, source.name, line) for name, line in kernels.items())))
    known = {kernel.name for _, declared in with_ptx for kernel in declared}
    for container, declared in with_ptx:
        if declared:
            scan.units.append(Unit(scan.path, "ptx", declared, container=container))
    for container, names in without_ptx:
        # Device linking leaves machine code beside the PTX that it came from.
        if declared := tuple(Declared(name, scan.path, None) for name in names if name not in known):
            known.update(names)
            scan.units.append(Unit(scan.path, "ptx", declared, container=container))


def _library_uses(data: Bytes) -> Iterator[libraries.Use]:
    needed, imports = [], []
    if data[:2] == b"MZ":
        needed = [name.decode() for name in _DLL_NAME.findall(data)]
    parts = list(_elf_parts(data))
    for contents in parts:
        needed += contents.libraries
        imports += contents.imports
    for name in imports:
        if library := libraries.find("symbols", name):
            yield libraries.Use(library, name)
    for name in needed:
        if library := libraries.find_file(name):
            yield libraries.Use(library, name)
    # nvcc links the runtime statically by default. This section is how the host code hands it the kernels.
    if any(contents.fat_sections for contents in parts):
        yield libraries.Use(libraries.RUNTIME, "kernel launches")


def _elf_parts(data: Bytes) -> Iterator[host_elf.Contents]:
    if data[:4] == host_elf.MAGIC and host_elf.machine(data) != host_elf.NVIDIA_MACHINE:
        yield host_elf.read(data)
    elif data[:8] == fatbin.ARCHIVE_MAGIC:
        for member in fatbin.archive_members(data):
            with contextlib.suppress(ValueError):  # the index and the table of names are members too
                yield host_elf.read(data[member.start : member.stop])
