"""The objects that a program holds by handle. No handle is used twice, so a stale one is always noticed."""

from __future__ import annotations

import itertools
from typing import ClassVar, Self

from ptxc.native.hip_abi import hip
from ptxc.native.simhip.status import HipError

_numbers = itertools.count(0x51D0_0000_0000_0000, 16)  # no address, so that a program that follows one crashes
_live: dict[int, Handled] = {}


class Handled:
    invalid: ClassVar[int] = hip.hipErrorInvalidValue  # the status for a handle that names none of these

    def __init__(self) -> None:
        self.handle = next(_numbers)
        _live[self.handle] = self

    @classmethod
    def find(cls, handle: int) -> Self:
        found = _live.get(handle)
        if not isinstance(found, cls):
            raise HipError(cls.invalid)
        return found

    @property
    def exists(self) -> bool:
        return self.handle in _live

    def destroy(self) -> None:
        _live.pop(self.handle, None)
