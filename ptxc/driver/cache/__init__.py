"""The compilation cache, in memory and on disk.

An entry is found by a key that covers what is known before compiling (`key.py`), and is used only if the headers are
still as they were then (`headers.py`). Nothing that goes wrong with the disk is an error: it only costs a compilation.
A hit must be quick in a fresh process, so this package imports no front end, and neither Lark nor LLVM.
"""

from __future__ import annotations

import marshal
import time
from collections.abc import Callable
from typing import Any

from ptxc.diagnostics import Diagnostic
from ptxc.driver.cache import headers, memory, settings
from ptxc.driver.cache.disk import Disk
from ptxc.driver.cache.key import compilation_key
from ptxc.driver.inputs import Inputs
from ptxc.job import Job
from ptxc.support.files import cache_is_on


def cached(translate: Callable[[Inputs, Job], bytes], inputs: Inputs, job: Job) -> bytes:
    """What `translate` returns, and its effect on the job's diagnostics and dependencies, without it if possible."""
    if not job.use_cache or not cache_is_on():
        return translate(inputs, job)
    disk = Disk(settings.folder(), settings.size_limit())
    with job.stage("cache"):
        key = compilation_key(inputs, job.options)
        if hsaco := _recall(key, disk, job):
            return hsaco
    started = time.time_ns()
    hsaco = translate(inputs, job)
    seen = headers.record(inputs.cuda, job.dependencies, job.options, started)
    if seen is not None:
        _keep(key, disk, (seen, hsaco, list(map(tuple, job.diagnostics)), job.dependencies, job.log))
    return hsaco


def _keep(key: str, disk: Disk, content: tuple[Any, ...]) -> None:
    try:
        entry = marshal.dumps(content)
    except ValueError:  # a caller's subclass of str, as a file's name
        return
    memory.put((disk.folder, key), entry)
    disk.put(key, entry)


def _recall(key: str, disk: Disk, job: Job) -> bytes | None:
    if (entry := memory.get((disk.folder, key))) and (hsaco := _replay(entry, job)):
        return hsaco
    if (entry := disk.get(key)) and (hsaco := _replay(entry, job)):
        memory.put((disk.folder, key), entry)
        return hsaco
    return None


def _replay(entry: bytes, job: Job) -> bytes | None:
    seen, hsaco, diagnostics, dependencies, log = marshal.loads(entry)
    if not headers.are_unchanged(seen):
        return None
    job.diagnostics += map(Diagnostic._make, diagnostics)
    job.dependencies += dependencies
    job.log += [*log, f"found in the cache, in {settings.folder()}"]
    return bytes(hsaco)
