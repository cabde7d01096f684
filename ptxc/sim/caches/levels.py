"""The caches that are not coherent across the device, and which of them an instruction uses or clears."""

from __future__ import annotations

import enum
from collections.abc import Mapping
from typing import NamedTuple

from ptxc.targets import Target

Modifiers = Mapping[str, str]


class Level(enum.IntEnum):
    SCALAR = 0  # sees no write at all
    INNER = 1  # of a compute unit
    OUTER = 2  # of a group of compute units; a block lies within one


class Hierarchy(NamedTuple):
    names: dict[Level, str]
    line_bytes: int
    holds_writes: bool  # the outer cache keeps ordinary stores to itself until it is written back

    @property
    def outermost(self) -> Level:
        return max(self.names)


_GCN = Hierarchy({Level.SCALAR: "scalar cache", Level.INNER: "L1 cache"}, 64, holds_writes=False)
_CDNA3 = Hierarchy(_GCN.names | {Level.OUTER: "L2 cache"}, 128, holds_writes=True)
_RDNA = Hierarchy(_GCN.names | {Level.INNER: "L0 cache", Level.OUTER: "L1 cache"}, 128, holds_writes=False)

# On gfx12 an access passes by, and an invalidation clears, the caches that serve less than its scope.
_BELOW_SCOPE = {"SCOPE_CU": (), "SCOPE_SE": (Level.INNER,)}


def hierarchy(target: Target) -> Hierarchy:
    if target.generation > 9:
        return _RDNA
    return _CDNA3 if target.family in ("CDNA3", "CDNA4") else _GCN


def below_scope(modifiers: Modifiers) -> tuple[Level, ...]:
    """The vector caches within the `scope:` of gfx12, or the `sc0` and `sc1` of CDNA3."""
    scope = "SCOPE_DEV" if "sc1" in modifiers else "SCOPE_SE" if "sc0" in modifiers else "SCOPE_CU"
    return _BELOW_SCOPE.get(modifiers.get("scope", scope), (Level.INNER, Level.OUTER))


def serving(target: Target, modifiers: Modifiers, *, scalar: bool) -> tuple[Level, ...]:
    """The caches that can answer a load. `slc`, `nt` and `th:` only say how long to keep a line."""
    bypassed = set(below_scope(modifiers))
    if "glc" in modifiers:
        bypassed.add(Level.INNER)
    if ("dlc" if target.generation == 10 else "glc") in modifiers:
        bypassed.add(Level.OUTER)
    first = () if Level.INNER in bypassed else (Level.SCALAR if scalar else Level.INNER,)
    has_outer = Level.OUTER in hierarchy(target).names
    return (*first, Level.OUTER) if has_outer and Level.OUTER not in bypassed else first


class Policy(NamedTuple):
    """How one memory instruction uses the caches."""

    size: int
    levels: tuple[Level, ...] = ()  # that can answer it, if it is a load
    scalar: bool = False
    lingers: bool = False  # a store that other blocks see only after a write-back


def policy(target: Target, verb: str, size: int, modifiers: Modifiers, *, scalar: bool = False) -> Policy:
    if verb == "load":
        return Policy(size, serving(target, modifiers, scalar=scalar), scalar)
    return Policy(size, lingers=verb == "store" and hierarchy(target).holds_writes and "sc1" not in modifiers)
