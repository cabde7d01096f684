"""SIInsertWaitcnts loses waits that the memory model needs.

It erases a fence's wait if nothing is in flight on its first visit, when it has not yet seen what comes round a loop
(llvm-project#220357). And it does not count an L2 write-back as in flight (llvm-project#178316). So each fence in or
after a loop, and each write-back, gets explicit waits, which stay. A release atomic first becomes a fence and a relaxed
one. The counters are those of the memory-model tables in LLVM's AMDGPU guide.

On gfx10 and gfx11 no intrinsic waits for stores. There a store that never runs goes before the fence, so that LLVM
finds one in flight, and keeps its own wait.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .blocks import NAME, Blocks

if TYPE_CHECKING:
    from ptxc.targets import Target

_SCOPE = r'(?P<scope>(?: syncscope\("(?:workgroup|agent)"\))?)'  # a wave needs no wait for itself
_FENCE = re.compile(rf"^  fence{_SCOPE} (?P<order>\w+)(?P<notes>(?:, .*)?)\n", re.MULTILINE)
_RELEASING = re.compile(
    rf"^(?P<access>  (?:store atomic|%{NAME} = (?:atomicrmw|cmpxchg)) .*?){_SCOPE}"
    r'(?<!"wavefront"\)) (?P<order>release|acq_rel)(?P<rest>(?: monotonic| acquire)?, align .*)',
    re.MULTILINE,
)
_WEAKENED = {"release": "monotonic", "acq_rel": "acquire"}
_NOT_GLOBAL = r"(?!.*, ptr addrspace\([35]\) [^,]*, align)"
_VOLATILE_STORE = re.compile(rf"^  store volatile {_NOT_GLOBAL}", re.MULTILINE)
MAY_WRITE_GLOBAL = re.compile(
    rf"^  (?:store {_NOT_GLOBAL}|%{NAME} = atomicrmw (?!\w+ ptr addrspace\(3\))|%{NAME} = cmpxchg "
    r"|.*\bcall (?!.*(?:@llvm\.(?!mem)| asm )))",
    re.MULTILINE,
)
_AFTER_BARRIER = re.compile(r"@llvm\.amdgcn\.s\.barrier\(\).*\n\Z")
# The operand of `s_waitcnt`, by generation: for shared memory alone, and for global memory too.
_WAITCNT = {9: (0xC07F, 0x0070), 10: (0xC07F, 0x0070), 11: (0xFC07, 0x0007)}
# Otherwise LLVM takes a wait to write anywhere, and makes no scalar load after it.
_WRITES_NOTHING = "memory(inaccessiblemem: readwrite)"


def harden_waits(function: str, target: Target) -> str:
    if not any(word in function for word in ("  fence ", " release", " acq_rel", "store volatile")):
        return function
    blocks = Blocks(function)
    descendants = blocks.descendants()
    back_edges = [
        (source, header)
        for source, below in descendants.items()
        for header in blocks.successors[source]
        if below.start in descendants[header]
    ]
    after_loop = blocks.reached_from(header for _, header in back_edges)
    after_store = blocks.reached_from(label for label in descendants if MAY_WRITE_GLOBAL.search(blocks.bodies[label]))
    after_looping_store = blocks.reached_from(header for source, header in back_edges if source in after_store)
    editor = _Editor(blocks, target.generation)
    for label in descendants:
        editor.edit(label, after_loop=label in after_loop, after_looping_store=label in after_looping_store)
    return blocks.edited_text()


class _Editor:
    def __init__(self, blocks: Blocks, generation: int) -> None:
        self._blocks = blocks
        self._generation = generation

    def edit(self, label: str, *, after_loop: bool, after_looping_store: bool) -> None:
        blocks, generation = self._blocks, self._generation

        def is_at_risk(scope: str) -> bool:
            return after_loop or (generation == 9 and "workgroup" not in scope)

        def separate(found: re.Match[str]) -> str:
            access, scope, order, rest = found.group("access", "scope", "order", "rest")
            return (
                f"  fence{scope} release\n{access}{scope} {_WEAKENED[order]}{rest}" if is_at_risk(scope) else found[0]
            )

        def harden(fence: re.Match[str]) -> str:
            scope, order, notes = fence.group("scope", "order", "notes")
            previous_line = fence.string.rfind("\n", 0, max(fence.start() - 1, 0)) + 1
            if not is_at_risk(scope) or (
                order == "acquire" and _AFTER_BARRIER.search(fence.string, previous_line, fence.start())
            ):
                return fence[0]
            # Up to gfx9, a block's global accesses go through one cache, in order.
            is_global = "!mmra" not in notes and (generation > 9 or "workgroup" not in scope)
            decoy = self._decoy() if is_global and after_looping_store and generation in (10, 11) else ""
            release = "" if order == "acquire" else f"  fence{scope} release{notes}\n"
            acquire = "" if order == "release" else f"  fence{scope} acquire{notes}\n"
            return decoy + release + self._waits(is_global) + acquire

        body = _FENCE.sub(harden, _RELEASING.sub(separate, blocks.bodies[label]))
        if after_loop and generation >= 12:  # RDNA4 must drain before a store of system scope, by the same kind of wait
            body = _VOLATILE_STORE.sub(lambda store: _waits_for("loadcnt", "storecnt", "kmcnt") + store[0], body)
        blocks.bodies[label] = body

    def _waits(self, is_global: bool) -> str:
        if self._generation >= 12:
            return _waits_for("dscnt", "loadcnt", "storecnt") if is_global else _waits_for("dscnt")
        return _waitcnt(_WAITCNT[self._generation][is_global])

    def _decoy(self) -> str:
        """Only a wave with no active lane would branch to it. LLVM would fold a test for equality."""
        name = self._blocks.new_name("decoy")
        return (
            f"  %{name}.lanes = call i32 @llvm.amdgcn.ballot.i32(i1 true)\n"
            f"  %{name}.taken = icmp ult i32 %{name}.lanes, 1\n"
        ) + self._blocks.detour(name, "store i32 0, ptr addrspace(1) null, align 4")


def scalar_wait(generation: int) -> str:
    """Before gfx12, scalar loads share their counter with shared memory."""
    return _waits_for("kmcnt") if generation >= 12 else _waitcnt(_WAITCNT[generation][False])


def _waitcnt(operand: int) -> str:
    return f"  call void @llvm.amdgcn.s.waitcnt(i32 {operand}) {_WRITES_NOTHING}\n"


def _waits_for(*counters: str) -> str:
    return "".join(f"  call void @llvm.amdgcn.s.wait.{counter}(i16 0) {_WRITES_NOTHING}\n" for counter in counters)
