"""`threadIdx` and its kin. To clang they are variables of their true types; here their uses become registers."""

from __future__ import annotations

import re

_REGISTERS = {"threadIdx": "tid", "blockIdx": "ctaid", "blockDim": "ntid", "gridDim": "nctaid"}
_START = rf"addrspacecast \(ptr addrspace\(1\) @({'|'.join(_REGISTERS)}) to ptr\)"
_ADDRESS = re.compile(
    rf"getelementptr [\w ]*\((?:%struct\.\w+|i8), ptr {_START}, (?:i32 0, i32|(i64)) (\d+)\)|{_START}"
)
_LOAD = re.compile(rf"load i32, ptr (?:{_ADDRESS.pattern}), align \d+(, !dbg !\d+)?.*")
_FUNCTION = re.compile(r"^(define .*\n)((?:.*\n)*?})$", re.MULTILINE)


def with_registers(llvm: str) -> str:
    llvm = _LOAD.sub(lambda found: _read(*_place(found)) + (found[5] or ""), llvm)
    return _FUNCTION.sub(_with_copies, llvm) if re.search(_START, llvm) else llvm


def _place(found: re.Match[str]) -> tuple[str, int]:
    """The variable, and which of its members."""
    return (found[4], 0) if found[4] else (found[1], int(found[3]) // (4 if found[2] else 1))


def _read(variable: str, member: int) -> str:
    return f"call i32 @llvm.nvvm.read.ptx.sreg.{_REGISTERS[variable]}.{'xyz'[member]}()"


def _with_copies(function: re.Match[str]) -> str:
    """A reference is bound to a copy."""
    lines = []
    for variable in dict.fromkeys(re.findall(_START, function[2])):
        lines.append(f"%{variable} = alloca [3 x i32], align 4")
        for member in range(3):
            name = f"%{variable}.{member}"
            lines += [f"{name} = getelementptr i32, ptr %{variable}, i32 {member}"]
            lines += [f"{name}.value = {_read(variable, member)}", f"store i32 {name}.value, ptr {name}, align 4"]
    body = _ADDRESS.sub(lambda found: "%{}.{}".format(*_place(found)), function[2])
    return function[1] + "".join(f"  {line}\n" for line in lines) + body
