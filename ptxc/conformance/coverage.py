"""Chooses spellings from the table of PTX forms, and finds what a suite leaves untested."""

from __future__ import annotations

import itertools
import random
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptxc.ptx.forms import all_forms, forms_matching
from ptxc.ptx.forms.table import Form, Modifiers

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
# After the start of a statement: labels, a guard, then the spelling and its operands.
_INSTRUCTION = re.compile(r"(?:^|(?<=[;{}]))\s*(?:[\w$]+:\s+)*(?:@\S+\s+)?([a-z][\w.:]*)(?=[\s;])([^;]*);")
_BRACKETED = re.compile(r"\{[^}]*\}|\[[^\]]*\]|\([^)]*\)")
_RANDOM_TRIES = 24
_FEW_SPELLINGS = 200


class Spelling(NamedTuple):
    text: str
    form: Form
    modifiers: Modifiers


def forms_of(*opcodes: str) -> list[Form]:
    return [form for form in all_forms() if form.opcode in opcodes]


def every_spelling(form: Form) -> list[Spelling]:
    return [found for words in itertools.product(*_options(form).values()) if (found := _spelled(form, words))]


def covering_spellings(form: Form, *crossed: str) -> list[Spelling]:
    """A few spellings that use every choice of every modifier, and every valid combination of the `crossed` slots.

    For forms whose hints multiply into more spellings than could be run.
    """
    options = _options(form)
    names = [name for name in crossed if name in options]
    wanted = [dict(zip(names, words, strict=True)) for words in itertools.product(*(options[name] for name in names))]
    wanted += [{name: word} for name, words in options.items() for word in words]
    chosen: list[Spelling] = []
    for fixed in wanted:
        if not any(all(one.modifiers.get(name, "") == word for name, word in fixed.items()) for one in chosen):
            chosen += itertools.islice(_completions(form, fixed), 1)
    return chosen


def paired_spellings(form: Form, few: int = _FEW_SPELLINGS) -> list[Spelling]:
    """Every spelling if they are `few`. Otherwise enough that any two modifiers meet in one of them."""
    spellings = every_spelling(form)
    if len(spellings) <= few:
        return spellings
    names, chosen = list(_options(form)), []
    met: set[object] = set()
    for spelling in sorted(spellings, key=lambda one: zlib.crc32(one.text.encode())):
        pairs = set(itertools.combinations([(name, spelling.modifiers.get(name)) for name in names], 2))
        if not pairs <= met:
            chosen.append(spelling)
            met |= pairs
    return sorted(chosen, key=spellings.index)


def _options(form: Form) -> dict[str, tuple[str, ...]]:
    """The words for each slot, where "" leaves it out."""
    return {slot.name: (("",) if slot.optional else ()) + slot.choices for slot in form.slots}


def _completions(form: Form, fixed: dict[str, str]) -> Iterator[Spelling]:
    """Random ones first. Optional modifiers often exclude each other, so then those with the fewest of them."""
    options = {name: (fixed[name],) if name in fixed else words for name, words in _options(form).items()}
    pick = random.Random(repr((form.opcode, sorted(fixed.items())))).random  # the one method that never changes

    def any_of(words: Sequence[str]) -> str:
        return words[int(pick() * len(words))]

    for attempt in range(_RANDOM_TRIES):
        sparseness = attempt / _RANDOM_TRIES
        chosen = ["" if "" in words and pick() < sparseness else any_of(words) for words in options.values()]
        if found := _spelled(form, chosen):
            yield found
    extras = [(name, word) for name, words in options.items() if "" in words for word in words if word]
    for count in range(3 if len(fixed) == 1 else 2):
        for added in map(dict, itertools.combinations(extras, count)):
            chosen = [added.get(name, "") if "" in words else any_of(words) for name, words in options.items()]
            if found := _spelled(form, chosen):
                yield found


def _spelled(form: Form, choices: Iterable[str]) -> Spelling | None:
    words = [word for word in choices if word]
    modifiers = form.match(words)
    return Spelling(".".join((form.opcode, *words)), form, modifiers) if modifiers else None


def spellings_in(ptx: str) -> set[tuple[str, int]]:
    """Each instruction's spelling, with its number of operands."""
    found = set()
    for spelling, operands in _INSTRUCTION.findall(_COMMENT.sub(" ", ptx)):
        found.add((spelling, _BRACKETED.sub("_", operands).count(",") + 1 if operands.strip() else 0))
    return found


def untested(programs: Iterable[str]) -> list[str]:
    """The forms, and the choices of their modifiers, that none of these PTX programs uses."""
    used: dict[Form, set[tuple[str, str]]] = {}
    for spelling, count in set().union(*map(spellings_in, programs)):
        for match in forms_matching(spelling):
            if count in match.counts:
                used.setdefault(match.form, set()).update(match.modifiers.items())
    gaps = []
    for form in all_forms():
        if form not in used:
            gaps.append(form.pattern)
            continue
        for slot in form.slots:
            missing = [word for word in slot.choices if (slot.name, word) not in used[form]]
            gaps += [f"{form.pattern} with .{word}" for word in missing if _is_possible(form, slot.name, word)]
    return gaps


def _is_possible(form: Form, name: str, word: str) -> bool:
    return any(one.modifiers.get(name) == word for one in _completions(form, {name: word}))
