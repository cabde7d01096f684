"""Files each namespace-scope declaration under its names, and reads it when one of them is looked up."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptxc.cuda.builtin.parse.outline import Piece, declared_names, function_name
from ptxc.cuda.builtin.parse.parser import parse
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, outside
from ptxc.cuda.builtin.sema import declarations
from ptxc.cuda.builtin.sema.context import Context
from ptxc.cuda.builtin.sema.entities import Body, HostOnly, Unusable
from ptxc.cuda.builtin.sema.scopes import NameKind, Namespace, Pending, Scope
from ptxc.cuda.builtin.sema.types import ANONYMOUS_NAMESPACE
from ptxc.cuda.builtin.sema.unit import Unit
from ptxc.cuda.builtin.sema.variables import SPACE_WORDS

_FOR_DEVICE = declarations.DEVICE_WORDS | SPACE_WORDS
# Without one of these, a declaration that is no function is a host variable.
_FOR_BOTH_SIDES = frozenset(("const", "typedef", "using", "namespace", "struct", "union", "enum", "class", "template"))


class Filed(NamedTuple):
    piece: Piece
    scope: Scope
    names: list[Token]


def function_kind(piece: Piece) -> NameKind | None:
    if function_name(piece.outer) is None:
        return None
    return "template" if piece.head[0].text == "template" else "value"


def execution_words(piece: Piece) -> set[str]:
    """Its outer words, with `__global__` and its kin also where an attribute spells them."""
    words = {token.text for token in piece.outer}
    if "__attribute__" in words:
        words.update(f"__{token.text}__" for token in piece.head if token.text in ("global", "device", "constant"))
    return words


def file_pieces(unit: Unit, pieces: Iterable[Piece]) -> list[Filed]:
    filed = []
    for position, piece in enumerate(pieces):
        namespace, names = _opened(unit.root, piece.namespaces), declared_names(piece)
        if names and names[0].path and (named := _namespace_named(namespace, names[0].path)):
            namespace = named
        elif names and names[0].path and "__global__" not in execution_words(piece):
            names = []  # a member of a class
        if piece.pack is not None:
            unit.packs[position] = piece.pack
        entry = Filed(piece, Scope(namespace, position), names)
        filed.append(entry)
        start = [token.text for token in piece.head[:2]]
        if start == ["using", "namespace"]:
            read(entry._replace(names=[]))
        elif start != ["extern", "template"]:
            pending = Pending(position, function_kind(piece), functools.partial(read, entry))
            for name in dict.fromkeys(token.text for token in names):
                namespace.pending.setdefault(name, []).append(pending)
    return filed


def _opened(namespace: Namespace, names: Sequence[str]) -> Namespace:
    for spelling in names:
        name = spelling.removeprefix("inline ") or ANONYMOUS_NAMESPACE
        is_new, child = name not in namespace.children, namespace.child(name)
        if is_new and name != spelling:
            namespace.inline_children.append(child)
        namespace = child
    return namespace


def _namespace_named(around: Namespace, path: Sequence[str]) -> Namespace | None:
    namespace: Namespace | None = around
    while namespace and path[0] not in namespace.children:
        namespace = namespace.parent
    for name in path:
        namespace = namespace and namespace.children.get(name)
    return namespace


def _host_kind(piece: Piece) -> HostOnly | None:
    """What it declares, if its shape alone shows that only the host can use that."""
    words, start = execution_words(piece), [token.text for token in piece.head[:3]]
    if not words.isdisjoint(_FOR_DEVICE) or "static_assert" in words:
        return None
    if function_name(piece.outer) is None:
        return HostOnly("variable") if words.isdisjoint(_FOR_BOTH_SIDES) else None
    may_be_constant = piece.body is None and "const" in words and start[0] != "template"  # `const int n(4);`
    return None if may_be_constant or _names_an_instance(piece) else HostOnly("function")


def _names_an_instance(piece: Piece) -> bool:
    start = [token.text for token in piece.head[:3]]
    return start[0] == "template" and (start[1:2] != ["<"] or start[2:] == [">"])


def read(entry: Filed) -> None:
    """A refusal is kept for whoever uses the names."""
    piece, scope, names = entry
    unit = scope.namespace.unit
    meaning: HostOnly | Unusable | None = _host_kind(piece)
    if meaning is None and _names_an_instance(piece) and not _has_device_template(entry):
        meaning = HostOnly("function")
    if meaning is None:
        unit.latest = piece.head[0] if piece.head[0].page else unit.latest
        try:
            if names and names[0].path and scope.namespace.path[-1:] != names[0].path[-1:]:
                raise outside("classes")
            if piece.head[0].text == "template" and function_name(piece.outer) is None:
                raise outside("templates of classes, aliases or variables")
            node = parse(piece.head, scope, is_head=True)
            body = Body(piece.body) if piece.body else None
            return declarations.declare(Context(unit, scope), node, body, has_c_linkage=piece.has_c_linkage)
        except Refusal as refusal:
            unit.failures[scope.position] = refusal.place(names[0] if names else piece.head[0])
            is_host_function = function_name(piece.outer) and execution_words(piece).isdisjoint(_FOR_DEVICE)
            meaning = HostOnly("function") if is_host_function and not _names_an_instance(piece) else Unusable(refusal)
    for name in names:
        scope.add(name.text, meaning)


def _has_device_template(entry: Filed) -> bool:
    earlier = entry.scope.declared_here(entry.names[0].text) if entry.names else []
    return not all(isinstance(found, HostOnly) for found in earlier) or not execution_words(entry.piece).isdisjoint(
        _FOR_DEVICE
    )
