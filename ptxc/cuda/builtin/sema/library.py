"""Our headers, as a unit that compilations share. A declaration is parsed, and a function lowered, on its first use.

The index of the headers that every source sees is kept on disk. It gives each declaration's text by name.
"""

from __future__ import annotations

import functools
import marshal

from ptxc.cuda.builtin.parse.outline import declared_names, outline
from ptxc.cuda.builtin.parse.tokens import tokenize
from ptxc.cuda.builtin.preprocess import expand_headers
from ptxc.cuda.builtin.sema import top_level
from ptxc.cuda.builtin.sema.entities import Coordinates
from ptxc.cuda.builtin.sema.scopes import END, Entity, NameKind, Namespace, Pending, Scope
from ptxc.cuda.builtin.sema.unit import Unit
from ptxc.cuda.own_headers import header_stamps
from ptxc.options import Options
from ptxc.support.derived import derived

_INDEX_VERSION = 1
_COORDINATES = {
    "threadIdx": Coordinates("tid", "uint3"),
    "blockIdx": Coordinates("ctaid", "uint3"),
    "blockDim": Coordinates("ntid", "dim3"),
    "gridDim": Coordinates("nctaid", "dim3"),
}
# By qualified name: the position, the kind of function and the text of each declaration.
_Index = dict[str, list[tuple[int, NameKind | None, str]]]


def _index(text: str, first_position: int) -> _Index:
    index: _Index = {}
    for position, piece in enumerate(outline(tokenize(text)), first_position):
        last = (piece.body or piece.head)[-1]
        declaration = text[piece.head[0].offset : last.offset + len(last.text)] + ";"
        for name in dict.fromkeys(token.text for token in declared_names(piece)):
            entry = position, top_level.function_kind(piece), declaration
            index.setdefault("::".join((*piece.namespaces, name)), []).append(entry)
    return index


@functools.lru_cache(maxsize=8)
def _implicit_index(options: Options) -> _Index:
    def build() -> bytes:
        return marshal.dumps(_index(expand_headers(("ptxc/library.h",), options)[0], 0))

    index: _Index = marshal.loads(derived("cuda-library", f"{_INDEX_VERSION} {options} {header_stamps()}", build))
    return index


class _IndexedNamespace(Namespace):
    def __init__(self, name: str, parent: Namespace | None, unit: Unit, indexes: tuple[_Index, ...]) -> None:
        super().__init__(name, parent, unit)
        self._indexes = indexes
        self._by_position: dict[int, Pending] = {}

    def declarations(self, name: str) -> list[Pending]:
        if name not in self.pending:
            key = "::".join((*self.path, name))
            entries = [entry for index in self._indexes for entry in index.get(key, ())]
            if not entries:  # nor is the user's name remembered
                return self.parent.declarations(name) if self.parent else []
            self.pending[name] = [self._by_position.setdefault(entry[0], self._unread(*entry)) for entry in entries]
        return self.pending[name]

    def own(self, name: str, position: int = END) -> list[Entity]:
        """`std` has all the names of the C library too."""
        found = super().own(name, position)
        return self.parent.own(name, position) if self.parent and not found else found

    def _unread(self, position: int, kind: NameKind | None, text: str) -> Pending:
        def read() -> None:
            piece = next(outline(tokenize(text)))
            top_level.read(top_level.Filed(piece, Scope(self, position), declared_names(piece)))

        return Pending(position, kind, read)


@functools.lru_cache(maxsize=8)
def library(options: Options, included: str) -> Unit:
    """`included` is the text of the further headers of ours that a source asked for."""
    unit = Unit(options, is_library=True)
    indexes = _implicit_index(options), _index(included, END // 2)
    unit.root = _IndexedNamespace("", None, unit, indexes)
    unit.root.children["std"] = _IndexedNamespace("std", unit.root, unit, indexes)
    for name, coordinates in _COORDINATES.items():
        unit.root.members[name] = [(0, coordinates)]
    return unit


def unit_using(shared: Unit, options: Options) -> Unit:
    unit = Unit(options)
    unit.library, unit.root.library = shared, shared.root
    unit.root.child("std").library = shared.root.children["std"]
    return unit
