"""Nothing stops a recursion at the end of its stack: it goes on into the stacks of other waves.

So where LLVM cannot bound a function's calls, each call first tests that the largest frame would still fit, and traps
otherwise. The stack's size is in the dispatch packet, whatever the runtime has made of it. Frames are known only once
the code is generated: `FRAMES` lists them, and `ptxc.amdgpu.relocatable` puts the largest in its first word.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .blocks import NAME, Blocks, functions_of

if TYPE_CHECKING:
    from ptxc.targets import Target

FRAMES = "ptxc.frames"
POINTER_ERROR = 64  # bytes by which the test may overestimate what is in use
_CALL = re.compile(
    rf"^(  (?:%{NAME} = )?)(?:tail )?(call (?![^@\n]* asm )[^@%\n]*(?!@llvm\.)(?P<callee>[@%]{NAME})\()", re.MULTILINE
)
_NO_PACKET = re.compile(r'^(attributes .*) "amdgpu-no-dispatch-ptr"', re.MULTILINE)
_DEFINED = re.compile(rf"@{NAME}")
_PRIVATE_SEGMENT_SIZE = 24  # its offset in the dispatch packet


def check_stacks(module: str, target: Target) -> str:
    first, *functions = functions_of(module)
    names = [_DEFINED.findall(function.partition("\n")[0])[0] for function in functions]
    called = [
        name for name, text in zip(names, functions, strict=True) if "amdgpu_kernel " not in text.partition("@")[0]
    ]
    if not called:
        return module
    unbounded = _unbounded({name: _callees(text) for name, text in zip(names, functions, strict=True)})
    if not unbounded:
        return module
    functions = [
        _checked(text, target) if name in unbounded else text for name, text in zip(names, functions, strict=True)
    ]
    sizes = "".join(f""", i32 ptrtoint (ptr addrspace(4) {_size_of(name)} to i32)""" for name in called)
    return (
        _NO_PACKET.sub(r"\1", "\ndefine ".join([first, *functions]))
        + "".join(f"{_size_of(name)} = external addrspace(4) constant i8\n" for name in called)
        + f"@{FRAMES} = internal addrspace(4) externally_initialized global [{len(called) + 1} x i32] [i32 0{sizes}]\n"
    )


def _size_of(function: str) -> str:
    """LLVM's own absolute symbol for the bytes of stack that an internal function takes."""
    name = function[1:].strip('"')
    return f'@"\\01.L{name}.private_seg_size"'


def _callees(function: str) -> set[str]:
    return {call["callee"] for call in _CALL.finditer(function)}


def _unbounded(callees: dict[str, set[str]]) -> set[str]:
    """What is left when the functions that call only bounded ones are taken away. A pointer is never bounded."""
    callers: dict[str, list[str]] = {}
    for caller, its_callees in callees.items():
        for callee in its_callees:
            callers.setdefault(callee, []).append(caller)
    bounded = [name for name, its_callees in callees.items() if not its_callees]
    for name in bounded:
        for caller in callers.get(name, ()):
            callees[caller].remove(name)
            if not callees[caller]:
                bounded.append(caller)
    return callees.keys() - bounded


def _checked(function: str, target: Target) -> str:
    """No call stays a tail call: LLVM would not count it as recursion, and the kernel would get no stack for it."""
    blocks = Blocks(function)
    # LLVM divides the stack pointer by the wave's size, though only without architected scratch is it a multiple.
    scale = target.wave_size if target.architected_scratch else 1

    def check(call: re.Match[str]) -> str:
        name = blocks.new_name("stack")
        test = (
            f"  %{name}.pointer = call ptr addrspace(5) @llvm.stacksave.p5()\n"
            f"  %{name}.units = ptrtoint ptr addrspace(5) %{name}.pointer to i32\n"
            f"  %{name}.nearly = mul i32 %{name}.units, {scale}\n"
            f"  %{name}.used = or i32 %{name}.nearly, {scale - 1}\n"
            f"  %{name}.frame = load i32, ptr addrspace(4) @{FRAMES}, align 4, !invariant.load !{{}}\n"
            f"  %{name}.needed = add i32 %{name}.used, %{name}.frame\n"
            f"  %{name}.first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %{name}.needed)\n"
            f"  %{name}.packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()\n"
            f"  %{name}.field = getelementptr i8, ptr addrspace(4) %{name}.packet, i64 {_PRIVATE_SEGMENT_SIZE}\n"
            f"  %{name}.size = load i32, ptr addrspace(4) %{name}.field, align 4, !invariant.load !{{}}\n"
            f"  %{name}.taken = icmp ugt i32 %{name}.first, %{name}.size\n"
        )
        return test + blocks.detour(name, "call void @llvm.trap()") + call[1] + call[2]

    for label, body in blocks.bodies.items():
        blocks.bodies[label] = _CALL.sub(check, body)
    return blocks.edited_text()
