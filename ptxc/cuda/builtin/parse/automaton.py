"""The LALR(1) tables that Lark makes of cuda.lark, kept as plain data, and the loop that follows them.

Importing Lark and loading its own form of the tables would be a fifth of `ptxc compile`'s time on a small kernel.
"""

from __future__ import annotations

import functools
import marshal
import os
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import ptxc.grammar
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.parse.tree_builder import Children, TreeBuilder
from ptxc.support.derived import derived

if TYPE_CHECKING:
    from lark.grammar import Rule

_TABLES_VERSION = 1
_END = "$END"
# A child is the index of a symbol, its complement for a list that is spliced in, or None for a missing `[...]`.
# A rule is its name, its length, its children, the builder's method, and whether an only child stands for it.
_Rule = tuple[str, int, tuple[int | None, ...], str, bool]


def _plain_rule(rule: Rule) -> _Rule:
    children: list[int | None] = []
    symbols = iter(enumerate(rule.expansion))
    for is_missing in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_missing:
            children.append(None)
            continue
        index, symbol = next(symbols)
        if not getattr(symbol, "filter_out", False):
            children.append(~index if not symbol.is_term and symbol.name.startswith("_") else index)
    name = str(rule.origin.name)
    return name, len(rule.expansion), tuple(children), str(rule.alias or name), rule.options.expand1 and not rule.alias


def _made_by_lark(grammar: str) -> bytes:
    """In a state, a number from 0 up is the state to shift to, and any other the complement of the rule to reduce."""
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    parser = Lark(grammar, parser="lalr", lexer="basic", maybe_placeholders=True)
    table: Any = parser.parse_interactive("").parser_state.parse_conf.parse_table
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    states = [
        {str(symbol): to if action is Shift else ~numbers[to] for symbol, (action, to) in table.states[state].items()}
        for state in range(len(table.states))
    ]
    terminals = {terminal.pattern.value: str(terminal.name) for terminal in parser.terminals}
    ends = table.start_states["start"], table.end_states["start"]
    return marshal.dumps((states, [_plain_rule(rule) for rule in parser.rules], terminals, *ends))


class Tables:
    def __init__(self) -> None:
        with open(os.path.join(os.path.dirname(ptxc.grammar.__file__), "cuda.lark"), encoding="utf-8") as file:
            grammar = file.read()
        stored = derived("cuda", f"{_TABLES_VERSION} {grammar}", functools.partial(_made_by_lark, grammar))
        self.states: list[dict[str, int]]
        self.start: int
        self.end: int
        self.terminals: dict[str, str]  # of each keyword and symbol that the grammar spells out
        self.states, rules, self.terminals, self.start, self.end = marshal.loads(stored)
        builder = TreeBuilder()
        # A rule with no method gives the list of its children.
        self.rules: list[tuple[str, int, tuple[int | None, ...], Callable[[Children], Any] | None, bool]] = [
            (name, length, children, None if method[0] == "_" else getattr(builder, method, None), is_transparent)
            for name, length, children, method, is_transparent in rules
        ]


class Automaton:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._states: list[int] = [tables.start]
        self._values: list[Any] = []

    @property
    def expected(self) -> Collection[str]:
        """The terminals that may come next, with some more where a rule must be reduced first."""
        return self._tables.states[self._states[-1]]

    @property
    def result(self) -> Any:
        return self._values[-1]

    def finish(self) -> bool:
        """Whether the input may end here."""
        self.feed(_END, None)
        return self._states[-1] == self._tables.end

    def feed(self, terminal: str, token: Token | None) -> bool:
        """Whether the token fits."""
        table, rules, states, values = self._tables.states, self._tables.rules, self._states, self._values
        while (action := table[states[-1]].get(terminal)) is not None:
            if action >= 0:
                states.append(action)
                values.append(token)
                return True
            name, length, wanted, build, is_transparent = rules[~action]
            if is_transparent and length == 1 and wanted == (0,):
                states[-1] = table[states[-2]][name]
                continue
            first, children = len(values) - length, []
            for index in wanted:
                if index is None or index >= 0:
                    children.append(None if index is None else values[first + index])
                elif children:
                    children += values[first + ~index]
                else:  # a copy would make a long list quadratic
                    children = values[first + ~index]
            del values[first:], states[first + 1 :]
            values.append(
                children[0] if is_transparent and len(children) == 1 else build(children) if build else children
            )
            states.append(table[states[-1]][name])
        return False
