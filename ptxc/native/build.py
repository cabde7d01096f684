"""Builds the C libraries with the bundled clang, once for each version of their sources.

Built programs load these libraries by path, so the folder is no part of what `ptxc cache clear` removes.
"""

from __future__ import annotations

import fcntl
import functools
import hashlib
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ptxc.errors import InternalError, ToolchainError
from ptxc.job import default_jobs
from ptxc.support import processes
from ptxc.support.files import cache_folder, write_atomically
from ptxc.support.toolchain import linker_command, zig_command, zig_folder

NATIVE = Path(__file__).parent
INCLUDE_FOLDERS = (NATIVE / "cudart", NATIVE, NATIVE.parent / "cuda" / "include")
C_FLAGS = ("-std=c11", "-D_GNU_SOURCE", "-O2", "-fPIC", "-fvisibility=hidden", "-Wall", "-Wextra", "-Werror")
_TARGET = ("-target", "x86_64-linux-gnu.2.28")
_INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
_STEP_SECONDS = 600
_EMPTY_ARCHIVE = b"!<arch>\n"


class Library(NamedTuple):
    folder: str  # of its C sources, in `native/`
    shared: str  # its file, and its soname
    generate: Callable[[], Mapping[str, str]] = dict  # further sources and headers, by file name
    links: tuple[str, ...] = ()  # other names of the shared library
    static: str | None = None
    empty: tuple[str, ...] = ()  # archives that builds name, though all that we have of them is in this library


def _runtime_sources() -> Mapping[str, str]:
    from ptxc.native.api.c_sources import generated_files

    return generated_files()


def _provider_sources() -> Mapping[str, str]:
    from ptxc.native.simhip.exports import generated_files

    return generated_files()


LIBRARIES = (
    Library("simhip", "libptxc_simhip.so", _provider_sources),
    Library(
        "cudart", "libcudart.so.12", _runtime_sources, ("libcudart.so",), "libcudart_static.a", ("libcudadevrt.a",)
    ),
)


@functools.cache
def toolkit() -> Path:
    """The folder that has the libraries in `lib64`."""
    home = Path(cache_folder()).absolute() / "toolkits"
    folder = home / _toolkit_key()
    if (folder / "lib64").is_dir():
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / "lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # `make -j` starts many of us at once
            if not (folder / "lib64").is_dir():
                _build(folder, home / "objects")
    except OSError as error:
        raise ToolchainError(f"cannot build the CUDA runtime: {error}; PTXC_CACHE_DIR chooses another folder") from None
    return folder


def write_sources(library: Library, toolkit_folder: Path, generated: Path) -> list[Path]:
    """All its C files. Those that are generated go to a folder that must be on the include path."""
    installation: dict[str, str | Path] = {
        "PTXC_PYTHON": sys.executable,
        "PTXC_PACKAGE_PARENT": NATIVE.parent.parent,
        "PTXC_LIBRARY_FOLDER": toolkit_folder / "lib64",
    }
    paths = "".join(f"#define {name} {_c_string(os.fsencode(path))}\n" for name, path in installation.items())
    generated.mkdir(parents=True, exist_ok=True)
    for name, text in {**library.generate(), "installation.h": paths}.items():
        (generated / name).write_text(text, encoding="utf-8")
    return [*sorted((NATIVE / library.folder).glob("*.c")), *sorted(generated.glob("*.c"))]


def _c_string(text: bytes) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in text) + '"'


def _toolkit_key() -> str:
    """From what the generators read, not what they write: running them would slow every link."""
    own = sorted(path for path in NATIVE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    files = _with_includes(own, INCLUDE_FOLDERS)
    return _digest(files, sys.executable, str(NATIVE))


def _with_includes(files: Sequence[Path], folders: Sequence[Path]) -> list[bytes]:
    """The contents of these files, and of all that they may include from these folders."""
    queue, contents = list(files), []
    for file in queue:
        contents.append(file.read_bytes())
        for name in _INCLUDE.findall(contents[-1]):
            places = (Path(os.path.normpath(folder / os.fsdecode(name))) for folder in (file.parent, *folders))
            if (found := next(filter(Path.is_file, places), None)) and found not in queue:
                queue.append(found)
    return contents


def _digest(contents: Sequence[bytes], *settings: str) -> str:
    compiler = os.stat(os.path.join(zig_folder(), "zig")).st_size
    return hashlib.sha256(repr((contents, settings, compiler)).encode(errors="backslashreplace")).hexdigest()[:24]


def _build(folder: Path, objects: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor

    objects.mkdir(exist_ok=True)
    with processes.scratch_folder(str(folder)) as name, ThreadPoolExecutor(default_jobs()) as threads:
        scratch = Path(name)
        (scratch / "lib64").mkdir()
        for library in LIBRARIES:
            generated = scratch / library.folder
            sources = write_sources(library, folder, generated)
            compile_one = functools.partial(_compile, generated=generated, objects=objects)
            _link(library, list(threads.map(compile_one, sources)), scratch, objects)
        (scratch / "lib64").rename(folder / "lib64")


def _compile(source: Path, generated: Path, objects: Path) -> str:
    folders = (generated, *INCLUDE_FOLDERS)
    kept = objects / f"{source.stem}-{_digest(_with_includes([source], folders), *C_FLAGS, *_TARGET)}.o"
    if not kept.exists():
        made = generated / f"{source.stem}.o"
        includes = [f"-I{folder}" for folder in folders]
        _run([*zig_command("cc"), *_TARGET, *C_FLAGS, "-g0", *includes, "-c", source, "-o", made], generated, objects)
        write_atomically(kept, made.read_bytes())
    return str(kept)


def _link(library: Library, parts: Sequence[str], scratch: Path, objects: Path) -> None:
    output = scratch / "lib64"
    shared = ["-dynamic", "-OReleaseFast", "-lc", "-fno-compiler-rt", "-Bsymbolic", f"-fsoname={library.shared}"]
    _run(
        [*zig_command("build-lib"), *_TARGET, *shared, *parts, f"-femit-bin={output / library.shared}"],
        scratch,
        objects,
    )
    for name in library.links:
        (output / name).symlink_to(library.shared)
    for name in library.empty:
        (output / name).write_bytes(_EMPTY_ARCHIVE)
    if library.static:
        # One member, so that a program and its shared libraries never each bind a part of another's copy.
        whole = scratch / f"{library.folder}.o"
        _run([*linker_command(), "-r", *parts, "-o", whole], scratch, objects)
        _run([*zig_command("ar"), "rcsD", output / library.static, whole], scratch, objects)


def _run(command: Sequence[str | Path], scratch: Path, objects: Path) -> None:
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(objects / "zig"), "ZIG_LOCAL_CACHE_DIR": str(scratch / "zig")}
    try:
        finished = processes.run(list(map(str, command)), timeout=_STEP_SECONDS, environment=caches)
    except TimeoutError as error:
        raise ToolchainError(f"cannot build the CUDA runtime: the bundled clang gave {error}") from None
    if finished.status:
        raise InternalError(f"the CUDA runtime does not build:\n{finished.messages}")
