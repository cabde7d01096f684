"""nvcc takes a `const float` for a constant expression, as C++ takes only a `const` integer."""

from __future__ import annotations

from ptxc.cuda.clang.dialect.faults import Fault, Round


def promote_const(round: Round, fault: Fault) -> None:
    text = round.text
    for (note, _), (_, declared) in zip(fault.notes, fault.notes[1:], strict=False):
        found = round.declaration_at(declared) if note.startswith("read of non-constexpr variable") else None
        if found and {"const", "="} <= found.words and not {"*", "&"} & found.words and not found.attributes:
            text.insert(found.specifiers, "constexpr")


def fold_length(round: Round, fault: Fault) -> None:
    """Of an array in a kernel. In this idiom, clang works out whatever it can."""
    text, bracket = round.text, fault.token
    if not fault.words.startswith("cannot use variable-length arrays") or bracket is None or text.words[bracket] != "[":
        return
    if text.words[bracket + 1] != "__builtin_constant_p":
        length = text.spelled(bracket + 1, text.partner[bracket])
        text.replace(bracket + 1, text.partner[bracket], f"__builtin_constant_p({length}) ? ({length}) : ({length})")
