"""Names that the file defines and our headers have too. nvcc declares fewer of them unasked, and NVRTC hardly any."""

from __future__ import annotations

import re

from ptxc.cuda.clang.dialect.declarations import Declaration
from ptxc.cuda.clang.dialect.faults import Fault, Round
from ptxc.cuda.clang.dialect.text import Text

_CLASH = re.compile(
    r"(?:typedef |type alias )?redefinition|redeclaration of|conflicting types|functions that differ"
    r"|(?:non-)?static declaration of|declaration (?:of .* has a different|conflicts with)|.* cannot overload "
    r"|definition of type .* conflicts|exception specification|constexpr declaration of|non-constexpr declaration of"
)
_AMBIGUOUS = re.compile(r"reference to '(\w+)' is ambiguous")
_OF_TYPES = frozenset(("typedef", "using", "struct", "class", "union", "enum"))
_PREFERRED = '__attribute__((enable_if(true, "")))'
_STRING = r'"(?:\\.|[^"\\\n])*"'


def yield_to_the_file(round: Round, fault: Fault) -> None:
    text = round.text
    if ambiguous := _AMBIGUOUS.match(fault.words):
        candidates = fault.noted("candidate found by name lookup")
        if candidates == fault.noted("lookup is 'std::") and None in candidates and len(set(candidates)) > 1:
            _rename_in_libraries(text, ambiguous[1])
        return
    own = round.outline.at(fault.token)
    earlier = [token for note, token in fault.notes if note.startswith(("previous", "target of using"))]
    if not _CLASH.match(fault.words) or earlier != [None] or not own or own.parent or fault.token not in own.names:
        return
    name = text.words[fault.token]
    if own.parameters is None and own.words & _OF_TYPES:
        _rename_in_libraries(text, name)
    elif own.parameters is None:
        _rename_declaration(text, name, fault)
    elif "enable_if" not in own.attribute_words:
        for other in round.outline.top:
            if other.parameters is not None and text.words[other.names[0]] == name:
                _prefer(round, other)


def _prefer(round: Round, function: Declaration) -> None:
    """It becomes one more overload, and wins a tie. The library's other overloads stay."""
    if "enable_if" not in function.attribute_words and "global" not in function.sides:
        round.text.insert(function.body.start if function.body else function.end - 1, _PREFERRED)
        if round.text.words[function.start + 1] == '"C"':
            round.text.insert(function.specifiers, "__attribute__((overloadable))")


def _rename_in_libraries(text: Text, name: str) -> None:
    uses = re.compile(rf"{_STRING}|(?<![\w.$])(?<!->)(?P<name>{re.escape(name)})\b")
    for region in text.regions:
        for found in uses.finditer(text.content, region.start, region.end) if region.is_library else ():
            if found["name"]:
                text.overwrite(*found.span("name"), f"__ptxc_{name}")


def _rename_declaration(text: Text, name: str, fault: Fault) -> None:
    """A member of that name stays, as `cudaDeviceProp::warpSize` must."""
    for note, place in fault.message.notes:
        if note.startswith("previous") and place and text.content.startswith(name, start := text.offset(place)):
            text.overwrite(start, start + len(name), f"__ptxc_{name}")
