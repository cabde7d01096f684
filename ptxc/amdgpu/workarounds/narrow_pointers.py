"""LLVM moves generic pointer arithmetic into the 32 bits of shared or local space, where it wraps below address 0.

That is exact if those addresses are signed. So they are compared with their sign, they are widened with it when they
become generic again, and the constants that LLVM narrows with them, such as null and `(T *)-1`, go to the far ends of
that range. As -1, null would be the byte before the first array.

The code generator would narrow more pointers after this edit, unless the optimiser has left it none to find.
"""

from __future__ import annotations

import itertools
import re
from typing import TYPE_CHECKING

from .blocks import NAME

if TYPE_CHECKING:
    from ptxc.targets import Target

_NARROW = r"ptr addrspace\([35]\)"
_SIGN = -(2**31)
_LARGEST_CONSTANT = 2**24
_WIDENING = re.compile(rf"addrspacecast \(?(?:<\d+ x )?{_NARROW}")
# A comparison with a 32-bit constant was made in that space, and means what it says.
_ORDERING = re.compile(rf"= icmp (?:samesign )?u(?=[lg][te] (?:<\d+ x )?{_NARROW}(?!.*, (?:null|inttoptr \(i32 )))")
_CONSTANT = re.compile(
    rf"addrspacecast (?P<open>\(?)ptr (?:null|inttoptr \(i64 (?P<number>-?\d+) to ptr\)) to (?={_NARROW})"
)
_CAST = re.compile(
    rf"^  (?P<result>%{NAME}) = addrspacecast (?P<type>(?:<(?P<count>\d+) x )?(?P<narrow>{_NARROW})>?) (?P<operand>.+) "
    r"to (?P<generic>ptr|<\d+ x ptr>)(?P<rest>, !.*)?$",
    re.MULTILINE,
)
_CONSTANT_CAST = re.compile(
    rf"addrspacecast \(({_NARROW}) getelementptr (?:\w+ )*\(i8, \1 (@{NAME}), i32 (-\d+)\) to ptr\)"
)


def has_widening(module: str) -> bool:
    return bool(_WIDENING.search(module))


def sign_addresses(module: str, target: Target) -> str:
    names = (f"%ptxc.wide{number}" for number in itertools.count())
    only_null = not any(number for _, number in _CONSTANT.findall(module))
    module = _CONSTANT.sub(_narrowed, _ORDERING.sub("= icmp s", module))
    module = _CONSTANT_CAST.sub(
        r"inttoptr (i64 add (i64 ptrtoint (ptr addrspacecast (\1 \2 to ptr) to i64), i64 \3) to ptr)", module
    )
    return _CAST.sub(lambda cast: _widened(cast, next(names), only_null), module)


def _narrowed(constant: re.Match[str]) -> str:
    number = max(-_LARGEST_CONSTANT, min(int(constant["number"] or 0), _LARGEST_CONSTANT))
    return f"inttoptr {constant['open']}i32 {number ^ _SIGN} to "


def _widened(cast: re.Match[str], name: str, only_null: bool) -> str:
    count = cast["count"]

    def constant(type: str, value: int | str) -> str:
        return f"splat ({type} {value})" if count else str(value)

    i1, i32, i64 = (f"<{count} x {type}>" if count else type for type in ("i1", "i32", "i64"))
    aperture = f"ptrtoint (ptr addrspacecast ({cast['narrow']} null to ptr) to i64)"
    if only_null:
        test, meant = [f"{name}.far = icmp eq {i32} {name}.bits, {constant('i32', _SIGN)}"], "zeroinitializer"
    else:
        meant = f"{name}.constant"
        test = [
            f"{name}.small = xor {i32} {name}.bits, {constant('i32', _SIGN)}",
            f"{meant} = sext {i32} {name}.small to {i64}",
            f"{name}.rank = add {i32} {name}.small, {constant('i32', _LARGEST_CONSTANT)}",
            f"{name}.far = icmp ule {i32} {name}.rank, {constant('i32', 2 * _LARGEST_CONSTANT)}",
        ]
    lines = (
        f"{name}.bits = ptrtoint {cast['type']} {cast['operand']} to {i32}",
        f"{name}.offset = sext {i32} {name}.bits to {i64}",
        f"{name}.address = add {i64} {name}.offset, {constant('i64', aperture)}",
        *test,
        f"{name} = select {i1} {name}.far, {i64} {meant}, {i64} {name}.address",
        f"{cast['result']} = inttoptr {i64} {name} to {cast['generic']}{cast['rest'] or ''}",
    )
    return "\n".join(f"  {line}" for line in lines)
