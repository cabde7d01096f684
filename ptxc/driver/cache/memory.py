"""The entries that this process used last."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Hashable

from ptxc.support import forks

_MOST_ENTRIES = 256
_MOST_BYTES = 64 * 2**20

_entries: OrderedDict[Hashable, bytes] = OrderedDict()
_lock = forks.new_lock()


def get(key: Hashable) -> bytes | None:
    with _lock:
        if key in _entries:
            _entries.move_to_end(key)
        return _entries.get(key)


def put(key: Hashable, entry: bytes) -> None:
    with _lock:
        _entries[key] = entry
        _entries.move_to_end(key)
        while len(_entries) > _MOST_ENTRIES or sum(map(len, _entries.values())) > _MOST_BYTES:
            _entries.popitem(last=False)


def clear() -> None:
    with _lock:
        _entries.clear()
