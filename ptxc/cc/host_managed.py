"""Makes host code ask the runtime where each `__managed__` variable is, in the LLVM text of the host pass.

The variable's own address only stands for it when it is registered. Its memory is allocated at its first use, and again
after a device is reset.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from ptxc.cuda.clang.managed import GLOBAL_NAME, SECTION, variables
from ptxc.diagnostics import Source, Span
from ptxc.diagnostics.catalog import programs
from ptxc.errors import refuse

_FIND = "@__ptxcManagedAddress"
_DECLARATION = f"declare ptr {_FIND}(ptr) nounwind willreturn memory(inaccessiblemem: read)\n"  # loops may hoist it
_FUNCTION = re.compile(r"^(define [^\n]*\n(?:[-\w.]+:[^\n]*\n)?)(.*?^\})$", re.MULTILINE | re.DOTALL)
_GLOBAL = re.compile(rf"^({GLOBAL_NAME}) = ((?:\w+(?:\(\w+\))? )*?)(?:constant|global) (.*)$", re.MULTILINE)
_NAMES = re.compile(rf'{GLOBAL_NAME}|"[^"]*"')  # strings too, so that nothing is found inside one
_OPERATION = r"\b(?:getelementptr|ptrtoint|inttoptr|bitcast|trunc|add|sub|xor)(?: inbounds| nuw| nsw| nusw)*"
_OPERAND = re.compile(rf"{_NAMES.pattern}|(?P<operation>{_OPERATION}) \(")
_PUNCTUATION = re.compile(r'"[^"]*"|[][(){}<>, ]')
_KEEPERS = ("@llvm.", "@__clang_gpu_used_external")  # lists that only keep symbols alive
_PHI = re.compile(r"  \S+ = phi ")


def with_true_addresses(llvm: str, source: Source) -> str:
    if not (names := variables(llvm)):
        return llvm
    holders: dict[str, str] = {}

    def note_holder(found: re.Match[str]) -> str:
        name, linkage, rest = found.groups()
        if name.startswith(_KEEPERS) or not _mentions(rest, names):
            return found[0]
        if "private" not in linkage:
            message = f"the static object `{name[1:]}` is initialised with the address of a `__managed__` variable"
            raise refuse(programs.MANAGED_ADDRESS, message, Span(source, 1, 1), help="assign it in a function")
        holders[name] = _split(rest, ",")[0]
        return f"{name} = private global {_split(rest, ' ')[0]} zeroinitializer{rest[len(holders[name]) :]}"

    llvm = _GLOBAL.sub(note_holder, llvm.replace(SECTION, ""))
    return _FUNCTION.sub(_Rewriter(names, holders).function, llvm) + _DECLARATION


def _mentions(text: str, names: Sequence[str]) -> bool:
    return any(name in text for name in names) and any(found in names for found in _NAMES.findall(text))


def _marks(text: str, start: int = 0) -> Iterator[tuple[int, str, int]]:
    """The place of each bracket, comma and space outside strings, the mark, and how many brackets are open after it."""
    depth = 0
    for found in _PUNCTUATION.finditer(text, start):
        depth += (found[0] in "[({<") - (found[0] in "])}>")
        yield found.start(), found[0], depth


def _split(text: str, separator: str) -> list[str]:
    cuts = [-1, *(place for place, mark, depth in _marks(text) if mark == separator and not depth), len(text)]
    return [text[start + 1 : end].strip() for start, end in itertools.pairwise(cuts)]


class _Rewriter:
    """Turns each constant that holds such an address into instructions.

    `holders` are the constants from which clang copies local arrays and structs. Each is filled in before its use.
    """

    def __init__(self, names: Sequence[str], holders: Mapping[str, str]) -> None:
        self._names, self._holders = names, holders
        self._concerned = [*names, *holders]
        self._numbers = itertools.count()

    def function(self, found: re.Match[str]) -> str:
        head, body = found.groups()
        if "@__cuda_register_globals(" in head or not _mentions(body, self._concerned):
            return found[0]
        entry: list[str] = []
        lines: list[str] = []
        for line in body.split("\n"):
            is_plain = line.lstrip().startswith("#dbg") or not _mentions(line, self._concerned)
            edited = line if is_plain else self._operands(line, entry if _PHI.match(line) else lines)
            lines.append(edited)
        return head + "\n".join((*entry, *lines))

    def _emit(self, instruction: str, lines: list[str]) -> str:
        name = f"%managed.{next(self._numbers)}"
        lines.append(f"  {name} = {instruction}")
        return name

    def _operands(self, text: str, lines: list[str]) -> str:
        pieces, position = [], 0
        while found := _OPERAND.search(text, position):
            pieces.append(text[position : found.start()])
            if found["operation"]:
                position = next(place for place, _, depth in _marks(text, found.end() - 1) if not depth) + 1
                pieces.append(self._expression(found["operation"], text[found.end() : position - 1], lines))
            else:
                position = found.end()
                pieces.append(self._address(found[0], lines))
        return "".join(pieces) + text[position:]

    def _address(self, name: str, lines: list[str]) -> str:
        if name in self._holders:
            value = self._value(self._holders[name], lines)
            lines.append(f"  store {value}, ptr {name}, align 1")
        return self._emit(f"call ptr {_FIND}(ptr {name})", lines) if name in self._names else name

    def _expression(self, operation: str, operands: str, lines: list[str]) -> str:
        computed = self._operands(operands, lines)
        if computed == operands:
            return f"{operation} ({operands})"
        if operation.startswith(("add", "sub", "xor")):  # an instruction names the type once
            first, second = _split(computed, ",")
            computed = f"{first}, {second.partition(' ')[2]}"
        return self._emit(f"{operation} {computed}", lines)

    def _value(self, typed: str, lines: list[str]) -> str:
        """`typed` is a type and a constant, and the result that type and a value."""
        kind = _split(typed, " ")[0]
        constant = typed[len(kind) + 1 :]
        if not constant.startswith(("[", "{", "<{")) or not _mentions(constant, self._concerned):
            return self._operands(typed, lines)
        whole, brackets = "poison", 2 if constant.startswith("<{") else 1
        for index, element in enumerate(_split(constant[brackets:-brackets], ",")):
            whole = self._emit(f"insertvalue {kind} {whole}, {self._value(element, lines)}, {index}", lines)
        return f"{kind} {whole}"
