"""The one table of PTX instruction forms. It drives checking, lowering, the support page and test generation.

    @form("add{.RND}{.ftz}{.sat}.T d = a, b", RND="rn rz rm rp", T="f32")
    def lower_add(b, m, a, c): ...

A pattern starts with the opcode and its modifiers. Braces make a modifier optional, and a name in capitals is a choice,
given as a keyword. PTX takes modifiers in any order, except that types keep theirs. Results come before the `=`:

    a          of type T, or else of the last type written
    a:u32      of that type; `a:S` of the choice S; `a:2T` twice as wide as T
    a+         a wider register will do, as for ld, st and cvt
    a*4, a*V   a braced list, given as a list; V is a choice such as "v2 v4", and one element if it is left out
    ~a*V       a list in which `_` may stand, given as None
    a?         optional; None when left out
    !p         a predicate that may be negated
    d|p        a second result, a predicate unless typed, which the instruction may leave out; it may be a thunk
    [a]        an address in the state space SPACE, given as a pointer; `[a]:shared` names the space
    #n         an integer literal, given as an int

The lowering gets the builder, the modifiers and the sources, each in its type's IR type, and returns the results. With
`raw=True` it gets the operands as parsed, and reads and writes them through the builder.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from ptxc.ir import Space
from ptxc.ptx.types import PRED, TYPES, PtxType

Choices = dict[str, Any]  # strings that several forms share; with `str`, mypy fears that they hold `raw` or `valid`
Lowering = TypeVar("Lowering", bound=Callable[..., Any])
_SLOT = re.compile(r"(\{)?\.([\w:]+)\}?")
_OPERAND = re.compile(r"([!#~\[]?)(\w+)\]?(?::(\w+))?(\+)?(?:\*(\w+))?(\?)?")


class Slot(NamedTuple):
    name: str
    choices: tuple[str, ...]
    optional: bool


class Modifiers(dict[str, str]):
    """The modifiers written, by slot: `"ftz" in m`, `m.get("RND")`, `m.type()`. Also has the "opcode"."""

    def type(self, slot: str = "T") -> PtxType:
        return TYPES[self[slot]]

    @property
    def space(self) -> Space:
        return space_named(self.get("SPACE", "generic"))


def space_named(name: str) -> Space:
    name = name.partition("::")[0]
    return Space.CONST if name == "param" else Space[name.upper()]


class OperandSpec(NamedTuple):
    """An operand of one spelling. `kind` is "value", "predicate", "address" or "literal"."""

    name: str
    kind: str
    type: PtxType
    wider: bool = False
    elements: int | None = None
    optional: bool = False
    space: Space = Space.GENERIC
    second: PtxType | None = None
    has_sinks: bool = False


class Form:
    """A family of spellings with one lowering. `valid` rules out combinations that the pattern alone would allow."""

    def __init__(
        self,
        pattern: str,
        lower: Callable[..., Any],
        choices: dict[str, str],
        *,
        raw: bool = False,
        valid: Callable[[Modifiers], bool] | None = None,
    ) -> None:
        self.pattern = pattern
        self.lower = lower
        self.choices = choices
        self.raw = raw
        self.valid = valid
        self.mnemonic, _, self.operands = pattern.partition(" ")
        self.opcode = self.mnemonic.partition(".")[0].rstrip("{")

    @property
    def family(self) -> str:
        return self.lower.__module__.rpartition(".")[2]

    @property
    def slots(self) -> list[Slot]:
        return [
            Slot(name, tuple(self.choices.get(name, name).split()), bool(brace))
            for brace, name in _SLOT.findall(self.mnemonic)
        ]

    def match(self, words: Sequence[str]) -> Modifiers | None:
        """The modifiers after the opcode, sorted into slots."""
        slots, found, last_type = self.slots, Modifiers(opcode=self.opcode), -1
        for word in words:
            start = last_type + 1 if word in TYPES else 0
            free = (i for i in range(start, len(slots)) if slots[i].name not in found and word in slots[i].choices)
            if (index := next(free, None)) is None:
                return None
            found[slots[index].name] = word
            last_type = index if word in TYPES else last_type
        complete = all(slot.optional or slot.name in found for slot in slots)
        return found if complete and (self.valid is None or self.valid(found)) else None

    def spellings(self) -> Iterator[str]:
        """Every spelling, with its modifiers in the pattern's order."""
        options = [(("",) if slot.optional else ()) + slot.choices for slot in self.slots]
        for combination in itertools.product(*options):
            words = [word for word in combination if word]
            if self.match(words):
                yield ".".join((self.opcode, *words))

    def operand_specs(self, m: Modifiers) -> tuple[list[OperandSpec], list[OperandSpec]]:
        """The results, then the sources."""
        results, _, sources = self.operands.rpartition("=")
        return _specs(results, m), _specs(sources, m)


def _specs(operands: str, m: Modifiers) -> list[OperandSpec]:
    return [_spec(text, m) for text in operands.replace(",", " ").split()]


def _spec(text: str, m: Modifiers) -> OperandSpec:
    text, _, second = text.partition("|")
    parsed = _OPERAND.fullmatch(text)
    assert parsed, f"bad operand pattern {text!r}"
    mark, name, typed, wider, count, optional = parsed.groups()
    kind = {"": "value", "~": "value", "!": "predicate", "[": "address", "#": "literal"}[mark]
    if kind == "address":
        space = space_named(typed) if typed else m.space
        return OperandSpec(name, kind, TYPES["u64"], optional=bool(optional), space=space)
    type = PRED if kind == "predicate" else TYPES["s64"] if kind == "literal" else _type_named(typed, m)
    elements = None if count is None else int(count if count.isdigit() else m.get(count, "v1")[1:])
    second_type = _type_named(second.partition(":")[2] or "pred", m) if second else None
    return OperandSpec(
        name, kind, type, bool(wider), elements, bool(optional), second=second_type, has_sinks=mark == "~"
    )


def _type_named(name: str | None, m: Modifiers) -> PtxType:
    if name is None:
        return TYPES[m.get("T") or [word for word in m.values() if word in TYPES][-1]]
    if name[0] == "2":
        narrow = m.type(name[1:])
        return TYPES[f"{narrow.kind}{2 * narrow.bits}"]
    return TYPES[m.get(name, name)]


FORMS: dict[str, list[Form]] = {}  # by opcode


def form(
    pattern: str, *, raw: bool = False, valid: Callable[[Modifiers], bool] | None = None, **choices: str
) -> Callable[[Lowering], Lowering]:
    def register(lower: Lowering) -> Lowering:
        added = Form(pattern, lower, choices, raw=raw, valid=valid)
        FORMS.setdefault(added.opcode, []).append(added)
        return lower

    return register
