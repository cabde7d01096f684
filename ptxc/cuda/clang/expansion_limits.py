"""Stops a macro or template that expands without bound, and finds it.

clang limits only the depth of an expansion, and says nothing while it works. So once a compilation is unusually slow or
large, two more runs look into it: the preprocessor alone, and the parser with a report of each template instance.
They count bytes and instances, so a slow machine alone never causes a refusal.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence

from ptxc.cuda.clang.messages import Place, is_bundled, out_of_memory, span_of
from ptxc.cuda.clang.process import Input, chosen_memory, execute, memory_limit
from ptxc.diagnostics import Source
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError, refuse
from ptxc.job import Job
from ptxc.support import processes
from ptxc.support.processes import Child

_PREPROCESSOR_BYTES = 192 << 20
_BYTES_WITH_CCCL = 4 << 30
_SUSPECT_SECONDS = 2
_SUSPECT_BYTES = 320 << 20
_MOST_INSTANCES = 20_000  # of one template
_LONGEST_INSTANCE_NAME = 1 << 18
_MOST_MARKS = 2000
_MARK = re.compile(r"ptxc-line-(\d+)")
_INSTANCE = re.compile(
    rb"^name: +(.*)\nkind: +TemplateInstantiation\nevent: +Begin\norig: +['\"]?(.*):(\d+):(\d+)['\"]?$", re.MULTILINE
)


class ExpansionMonitor:
    """Watches one run of clang. `arguments` are its own, without those that choose an action or an output."""

    def __init__(self, arguments: Sequence[str], given: Input, source: Source, job: Job, *, compiles: bool) -> None:
        self._arguments, self._given, self._source, self._job = arguments, given, source, job
        self._compiles = compiles
        self._preprocessor_limit = memory_limit(given.text, _PREPROCESSOR_BYTES)
        self.limit = memory_limit(given.text) if compiles else self._preprocessor_limit
        self._will_probe = compiles and not chosen_memory()

    def expect_cccl(self) -> None:
        """An ordinary use of it passes the other limits, and a probe would double its time."""
        self.limit, self._will_probe = memory_limit(self._given.text, _BYTES_WITH_CCCL), False

    def must_stop(self, child: Child) -> bool:
        if self._will_probe and (child.seconds > _SUSPECT_SECONDS or child.memory > _SUSPECT_BYTES):
            self._will_probe = False
            if error := self._exploding_macro() or self._exploding_template(child):
                raise error
        return False

    def error(self) -> CompileError:
        """Why the run had to be stopped."""
        located = None if self._compiles else self._exploding_macro()
        return located or out_of_memory(self.limit, self._source)

    def _exploding_macro(self) -> CompileError | None:
        marked = self._given._replace(text=_with_marks(self._source.text))
        arguments = [*self._arguments, "-Eonly", "-W#warnings", "-"]
        outcome = execute(arguments, marked, self._job, self._preprocessor_limit)
        if not outcome.was_stopped:
            return None
        place = Place(self._source.name, int(["1", *_MARK.findall(outcome.messages)][-1]))
        return self._refusal(f"expanding a macro takes more than {self._preprocessor_limit >> 20} MiB", place)

    def _exploding_template(self, compilation: Child) -> CompileError | None:
        instances = _Instances()
        with processes.scratch_folder() as scratch:
            path = os.path.join(scratch, "instances")
            with open(path, "wb") as written, open(path, "rb") as report:

                def must_stop(probe: Child) -> bool:
                    instances.read(report.read())
                    return instances.excess is not None or compilation.memory > self.limit or not compilation.is_running

                arguments = [*self._arguments, "-templight-dump", "-"]
                execute(arguments, self._given, self._job, self.limit, must_stop, written.fileno())
                instances.read(report.read())
        return self._refusal(*instances.excess) if instances.excess and compilation.is_running else None

    def _refusal(self, message: str, place: Place) -> CompileError:
        span = span_of(place, self._source)
        return refuse(cuda.EXPLOSION, message, span, help="look for a recursion that doubles at each step")


class _Instances:
    """Counts the instances of each of the user's templates, as clang reports them."""

    def __init__(self) -> None:
        self.excess: tuple[str, Place] | None = None
        self._counts: Counter[tuple[bytes, bytes, bytes]] = Counter()
        self._unfinished = b""

    def read(self, report: bytes) -> None:
        finished, _, self._unfinished = (self._unfinished + report).rpartition(b"\n---")
        for name, file, line, column in _INSTANCE.findall(finished):
            self._counts[file, line, column] += 1
            if len(name) > _LONGEST_INSTANCE_NAME:
                problem = f"an instance whose name has more than {_LONGEST_INSTANCE_NAME:,} characters"
            elif self._counts[file, line, column] > _MOST_INSTANCES:
                problem = f"more than {_MOST_INSTANCES:,} instances"
            else:
                continue
            place = Place(os.fsdecode(file), int(line), int(column))
            if self.excess is None and not is_bundled(place.file):
                template = name.strip(b"'\"").partition(b"<")[0].decode(errors="replace")
                self.excess = f"the template `{template}` has {problem}", place


def _with_marks(text: str) -> str:
    """The source with a `#warning` before its lines, so that the last one printed tells how far clang came."""
    lines = text.split("\n")
    for index in reversed(range(0, len(lines), len(lines) // _MOST_MARKS + 1)):
        if not (index and lines[index - 1].rstrip().endswith("\\")):
            lines[index] = f"#warning ptxc-line-{index + 1}\n{lines[index]}"
    return "\n".join(lines)
