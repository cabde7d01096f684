"""Small projects and binaries for the tests of `ptxc check`."""

import struct
import subprocess
from pathlib import Path

import lz4.block
import zstandard

from ptxc.porting.assess import Settings, assess
from ptxc.porting.examine import examine
from ptxc.support.toolchain import clang_command

DATA = Path(__file__).parents[1] / "porting" / "data"
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"


def kernel(name, body=""):
    return f".visible .entry {name}()\n{{\n{body}\nret;\n}}\n"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def scan(folder, name, content):
    return examine(str(write(folder, {name: content}) / name), ("gfx1200",))


def found(folder, name, content):
    """The subject, line and severity of each finding in one file."""
    return sorted((finding.subject, finding.line, finding.severity) for finding in scan(folder, name, content).findings)


def check(*paths, packages=(), **settings):
    settings = Settings(**{"arches": ("gfx1200",), **settings})
    return assess([str(path) for path in paths], packages, settings, lambda done, total, name: None)


def image(text, arch=80, *, compression=None, flags=0, kind=1, stated_size=None):
    payload = text.encode() + b"\0"
    size = len(payload) if stated_size is None else stated_size
    if compression == "lz4":
        payload, flags = lz4.block.compress(payload, store_size=False), flags | 0x2000
    elif compression == "zstd":
        payload, flags = zstandard.compress(payload), flags | 0x8000
    packed, size = (len(payload), size) if compression else (0, 0)
    payload += bytes(-len(payload) % 8)
    return struct.pack("<HHIQI8xI8xQ8xQ", kind, 0x101, 64, len(payload), packed, arch, flags | 0x11, size) + payload


def container(*images):
    body = b"".join(images)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(body)) + body


def host_object(folder, fat_binary, code="", target="x86_64-linux-gnu"):
    """An object file that carries the fat binary as nvcc's do."""
    array = ",".join(map(str, fat_binary))
    source = f'__attribute__((section(".nv_fatbin"), aligned(8))) const unsigned char gpu[] = {{{array}}};\n{code}'
    write(folder, {"host.c": source})
    subprocess.run(
        [*clang_command(), "-target", target, "-fPIC", "-c", "host.c", "-o", "host.o"], cwd=folder, check=True
    )
    return (folder / "host.o").read_bytes()


def static_archive(*members):
    headers = (
        f"{f'{index}.o/':<16}{0:<12}{0:<6}{0:<6}{644:<8}{len(member):<10}`\n" for index, member in enumerate(members)
    )
    parts = (
        header.encode() + member + b"\n" * (len(member) % 2) for header, member in zip(headers, members, strict=True)
    )
    return b"!<arch>\n" + b"".join(parts)
