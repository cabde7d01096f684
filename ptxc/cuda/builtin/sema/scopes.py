"""Name lookup. A namespace-scope declaration is read only when one of its names is looked up.

So each has a position, and a scope sees only what stands at or before its own.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import ill_formed, outside, undeclared
from ptxc.cuda.builtin.sema.entities import Coordinates, Function, HostOnly, Template, Unusable, Variable
from ptxc.cuda.builtin.sema.types import Constant, Placeholder, Qualified, Tagged
from ptxc.ir.analysis.cfg import reachable

if TYPE_CHECKING:
    from ptxc.cuda.builtin.sema.unit import Unit

END = sys.maxsize
NameKind = Literal["type", "template", "value"]


class Pending:
    """A declaration, and how to read it. The kind of a function's name is known without that."""

    __slots__ = ("function_kind", "position", "read")

    def __init__(self, position: int, function_kind: NameKind | None, read: Callable[[], None]) -> None:
        self.position = position
        self.function_kind = function_kind
        self.read: Callable[[], None] | None = read


class Namespace:
    def __init__(self, name: str, parent: Namespace | None, unit: Unit) -> None:
        self.parent = parent
        self.unit = unit
        self.path: tuple[str, ...] = (*parent.path, name) if parent else ()
        self.children: dict[str, Namespace] = {}
        self.pending: dict[str, list[Pending]] = {}
        self.members: dict[str, list[tuple[int, Entity]]] = {}
        self.tags: dict[str, Tagged] = {}
        self.directives: list[tuple[int, Namespace]] = []  # `using namespace`
        self.inline_children: list[Namespace] = []  # and the unnamed one
        self.library: Namespace | None = None  # the same namespace in ptxc's headers

    def child(self, name: str) -> Namespace:
        if name not in self.children:
            self.children[name] = Namespace(name, self, self.unit)
            self.members.setdefault(name, []).append((0, self.children[name]))
        return self.children[name]

    def declarations(self, name: str) -> list[Pending]:
        return self.pending.get(name, [])

    def own(self, name: str, position: int = END) -> list[Entity]:
        for pending in self.declarations(name):
            if pending.read and pending.position <= position:
                read, pending.read = pending.read, None
                read()
        return [entity for start, entity in self.members.get(name, ()) if start <= position]

    def encloses(self, other: Namespace) -> bool:
        return other.path[: len(self.path)] == self.path

    def with_inline_children(self) -> Iterable[Namespace]:
        return reachable([self], lambda namespace: namespace.inline_children) if self.inline_children else (self,)

    def nominated(self, position: int) -> list[Namespace]:
        return [*self.inline_children, *(target for start, target in self.directives if start <= position)]


Entity = (
    Variable
    | Constant
    | Placeholder
    | Qualified
    | Tagged
    | Function
    | Template
    | Coordinates
    | Namespace
    | HostOnly
    | Unusable
)


class Scope:
    """Without a parent it is a place in a namespace. Otherwise it is a block, or the braces of `owner`."""

    __slots__ = ("directives", "names", "namespace", "owner", "parent", "position", "tags")

    def __init__(self, namespace: Namespace, position: int, parent: Scope | None = None) -> None:
        self.namespace = namespace
        self.position = position
        self.parent = parent
        self.owner: Tagged | None = None
        self.names: dict[str, list[Entity]] = {}
        self.tags: dict[str, Tagged] = {} if parent else namespace.tags
        self.directives: list[Namespace] = []

    def nested(self, owner: Tagged | None = None) -> Scope:
        inner = Scope(self.namespace, self.position, self)
        inner.owner = owner
        return inner

    @property
    def path(self) -> tuple[str, ...] | None:
        return self.owner.path if self.owner else None if self.parent else self.namespace.path

    def outward(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def declared_here(self, name: str) -> list[Entity]:
        return self.names.get(name, []) if self.parent else self.namespace.own(name, self.position)

    def declare(self, name: Token, entity: Entity) -> None:
        """Functions overload, a typedef may be repeated, and a struct's name may be hidden by any other."""
        if name.path:
            raise outside("a qualified name here", name)
        for other in self.declared_here(name.text):
            kinds = [isinstance(one, Function | Template) for one in (entity, other)]
            may_differ = any(isinstance(one, Tagged | HostOnly | Unusable) for one in (entity, other))
            if not (all(kinds) or may_differ or (isinstance(other, Qualified) and other == entity)):
                raise ill_formed(f"`{name}` is already declared in this scope", name)
        self.add(name.text, entity)

    def add(self, name: str, entity: Entity) -> None:
        if self.parent:
            self.names.setdefault(name, []).append(entity)
        else:
            self.namespace.members.setdefault(name, []).append((self.position, entity))

    # Lookup

    def lookup(self, name: Token) -> list[Entity]:
        """One entity, or a set of overloads, or nothing."""
        for level in self._levels(name):
            if found := level if isinstance(level, list) else self._members(level, name):
                return found if len(found) == 1 and type(found[0]) is not Unusable else visible(found, name)
        return []

    def meaning(self, name: Token) -> list[Entity]:
        if found := self.lookup(name):
            return found
        raise undeclared(name)

    def kind_of(self, name: Token) -> NameKind | None:
        """What the parser needs to know. It reads no function's declaration."""
        for level in self._levels(name):
            if isinstance(level, list):
                return _kind(visible(level, name))
            for group in (level, _libraries(level)):
                kinds = [
                    pending.function_kind
                    for namespace in group
                    for pending in namespace.declarations(name.text)
                    if pending.position <= self._limit(namespace)
                ]
                if kinds and all(kinds):
                    return "template" if "template" in kinds or self._library_has_template(level, name) else "value"
                if found := self._found_in(group, name):
                    return _kind(visible(found, name))
        return None

    def _library_has_template(self, level: tuple[Namespace, ...], name: Token) -> bool:
        return any(
            found.function_kind == "template" for one in _libraries(level) for found in one.declarations(name.text)
        )

    def _limit(self, namespace: Namespace) -> int:
        return self.position if namespace.unit is self.namespace.unit else END

    def _found_in(self, group: Iterable[Namespace], name: Token) -> list[Entity]:
        return [entity for namespace in group for entity in namespace.own(name.text, self._limit(namespace))]

    def _members(self, level: tuple[Namespace, ...], name: Token) -> list[Entity]:
        """The user's own variable or type hides the library's, which nvcc's headers might not have declared."""
        found = self._found_in(level, name)
        if any(not isinstance(entity, Function | Template | HostOnly) for entity in found):
            return found
        return found + self._found_in(_libraries(level), name)

    def _levels(self, name: Token) -> Iterator[list[Entity] | tuple[Namespace, ...]]:
        """From the inside out: what a block declares under the name, or the namespaces to search together."""
        if name.path:
            yield from self._qualified_levels(name)
            return
        nominated: list[Namespace] = []
        scope: Scope | None = self
        while scope:
            if name.text in scope.names:
                yield scope.names[name.text]
            nominated += scope.directives
            scope = scope.parent
        namespace: Namespace | None = self.namespace
        while namespace:
            if nominated := nominated + namespace.nominated(self.position):
                nominated = list(reachable(nominated, lambda found: found.nominated(self.position)))
            yield namespace, *(found for found in nominated if found is not namespace and namespace.encloses(found))
            nominated = [found for found in nominated if not namespace.encloses(found)]
            namespace = namespace.parent

    def _qualified_levels(self, name: Token) -> Iterator[list[Entity] | tuple[Namespace, ...]]:
        owner = self.qualifier(name.respelled("name", name.path[-1], name.path[:-1]))
        if isinstance(owner, Tagged):
            yield from filter(None, [owner.members.names.get(name.text)])
        elif owner:
            yield tuple(owner.with_inline_children())
            yield tuple(reachable([owner], lambda found: found.nominated(self.position)))

    def qualifier(self, name: Token) -> Namespace | Tagged | None:
        """What a name means before `::`, where only namespaces and types count."""
        if not name.text:
            return self.namespace.unit.root
        for level in self._levels(name):
            for entity in level if isinstance(level, list) else self._members(level, name):
                entity_type = entity.type if isinstance(entity, Qualified) else entity
                if isinstance(entity_type, Namespace | Tagged):
                    return entity_type
                if isinstance(entity, Unusable):
                    raise entity.refusal.again(name)
        return None

    def find_tag(self, name: Token) -> Tagged | None:
        """What `struct NAME` means, even where a variable hides it."""
        for level in self._levels(name):
            for entity in level if isinstance(level, list) else self._members(level, name):
                if isinstance(entity, Tagged):
                    return entity
                if isinstance(entity, Unusable):
                    raise entity.refusal.again(name)
        return None


def _libraries(level: tuple[Namespace, ...]) -> list[Namespace]:
    return [namespace.library for namespace in level if namespace.library]


def visible(found: list[Entity], name: Token) -> list[Entity]:
    """Of all that one scope declares under a name, what a use of it means."""
    for entity in found:
        if isinstance(entity, Unusable):
            raise entity.refusal.again(name)
    usable: list[Entity] = [entity for entity in dict.fromkeys(found) if not isinstance(entity, HostOnly)]
    if not usable:
        return found[:1]
    ordinary: list[Entity] = [entity for entity in usable if not isinstance(entity, Tagged)] or usable
    if len(ordinary) > 1 and not all(isinstance(entity, Function | Template) for entity in ordinary):
        raise ill_formed(f"`{name}` is ambiguous", name)
    return ordinary


def _kind(found: list[Entity]) -> NameKind:
    if isinstance(found[0], Qualified | Tagged):
        return "type"
    return "template" if any(isinstance(entity, Template) for entity in found) else "value"
