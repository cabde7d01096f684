"""`asm` statements as nvcc reads them."""

from __future__ import annotations

import itertools
import re

from ptxc.cuda.clang.dialect.faults import Fault, Round
from ptxc.cuda.clang.dialect.text import Text

_KEYWORDS = ("asm", "__asm__", "__asm")
_PERCENT = re.compile(r"%%|%(?=[A-Za-z_$])")
_LAST_PERCENT = re.compile(r'((?<!%)(?:%%)*)%"$')
_NAME_FOLLOWS = re.compile(r'"[A-Za-z_$]')
_OF_THE_TEMPLATE = ("invalid % escape", "invalid operand number")


def mend_asm(round: Round, fault: Fault) -> None:
    text = round.text
    bracket = (
        None if fault.token is None else next((one for one in text.enclosing(fault.token) if _is_asm(text, one)), None)
    )
    if bracket is None:
        return
    end = text.partner[bracket]
    level = list(text.level(bracket + 1, end))
    template = list(itertools.takewhile(lambda token: text.words[token].endswith('"'), level))
    constraints = [
        token for token in level[len(template) :] if text.words[token][0] == '"' and text.words[token + 1] == "("
    ]
    if not template:
        return
    for token in constraints:
        if text.words[token - 1] == ")":
            text.insert(token, ",")
    pasted = {number: token for number, token in enumerate(constraints) if text.words[token] == '"C"'}
    for token in template if pasted or fault.words.startswith(_OF_THE_TEMPLATE) else ():
        escaped = _PERCENT.sub("%%", text.words[token])  # as in `%laneid`
        if token + 1 in template and _NAME_FOLLOWS.match(text.words[token + 1]):  # as from `"%" #name`
            escaped = _LAST_PERCENT.sub(r'\1%%"', escaped)
        if escaped != text.words[token]:
            text.overwrite(text.starts[token], text.starts[token] + len(text.words[token]), escaped)
    if pasted:
        _paste(text, template, pasted)


def _is_asm(text: Text, bracket: int) -> bool:
    keyword = bracket - 1 - ("volatile" in text.words[bracket - 1])
    return text.words[bracket] == "(" and text.words[keyword] in _KEYWORDS


def _paste(text: Text, template: list[int], operands: dict[int, int]) -> None:
    """The constraint "C" puts a constant string into the instruction. clang takes a template that is computed."""
    text.insert(template[0], "(::__ptxc_asm_template(")
    calls = ""
    for number, token in operands.items():
        calls += f".with({number}, {text.spelled(token + 1, text.after(token + 1))})"
        text.replace(token, text.after(token + 1), '"n"(0)')
    text.append(template[-1], f"){calls})")
