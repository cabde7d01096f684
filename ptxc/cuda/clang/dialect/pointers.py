"""Uses of pointers that nvcc only warns of."""

from __future__ import annotations

import bisect
import re

from ptxc.cuda.clang.dialect.faults import Fault, Round

_ZERO = re.compile(r"0[uUlL]*|__null|nullptr")


def narrow_address(round: Round, fault: Fault) -> None:
    """As in `(unsigned)p % 16`."""
    text, first, place = round.text, fault.token, fault.message.place
    if not fault.words.startswith("cast from pointer to smaller type") or first is None or not place:
        return
    last = bisect.bisect_left(text.starts, text.starts[first] + place.length) - 1
    if last == first:  # the cast takes several lines, and clang's range is not kept
        return
    operand = text.after(first) if text.words[first] == "(" else text.partner.get(last, last)
    if text.words[first] == "reinterpret_cast":
        text.replace(first, first + 1, "static_cast")
    text.insert(operand, "(::__ptxc_as_number(")
    text.append(last, f")){' ' * (last - first)}")  # equal edits count once


def compare_with_null(round: Round, fault: Fault) -> None:
    """As in `p > 0`."""
    text, token = round.text, fault.token
    if fault.words.startswith("ordered comparison between pointer and zero") and token is not None:
        zero = token - 1 if fault.words.endswith("*')") else token + 1
        if _ZERO.fullmatch(text.words[zero]):
            text.replace(zero, zero + 1, "(const volatile void *)0")


def count_bytes(round: Round, fault: Fault) -> None:
    """A number may be added to a `void *`, or taken from it."""
    text, token = round.text, fault.token
    if fault.words != "arithmetic on a pointer to void" or token is None:
        return
    if text.words[token] in ("+", "-", "+=", "-=") and not text.content.startswith(("++", "--"), text.starts[token]):
        text.insert(token, "+ ::__ptxc_in_bytes()")
