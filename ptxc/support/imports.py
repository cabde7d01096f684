"""Undoes an import that was cut short, so that the next call can make it again.

Most of ptxc loads during the first call. Python forgets a module that Ctrl-C interrupts, but keeps its submodules, and
the modules that took names from it. After a fork it forgets nothing: the child has another thread's half of a module,
and a lock that nobody will release.
"""

from __future__ import annotations

import _thread
import functools
import importlib
import sys
from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType
from typing import ParamSpec, TypeVar

from ptxc.support import forks

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_OURS = "ptxc."
_calls: dict[object, int] = {}  # the thread of each that is in progress


def undone_if_cut_short(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For a way into ptxc that may import more of it."""

    @functools.wraps(function)
    def guarded(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        call, count = object(), len(sys.modules)
        try:
            _calls[call] = _thread.get_ident()
            return function(*arguments, **options)
        except BaseException as error:
            if len(sys.modules) != count:
                _forget_the_stale(list(sys.modules)[count:])
            if interruption := _interruption_behind(error):
                raise interruption from None
            raise
        finally:
            _calls.pop(call, None)

    return guarded


def _interruption_behind(error: BaseException) -> BaseException | None:
    """Python 3.11 wraps one that lands in `__set_name__` in a RuntimeError, which would pass for a bug."""
    cause = error.__cause__
    while cause and not isinstance(cause, KeyboardInterrupt):
        cause = cause.__cause__
    return cause


def _forget_the_stale(recent: Sequence[str]) -> None:
    suspects = {*recent, *filter(_is_ours, list(sys.modules))}
    while stale := list(filter(_is_stale, suspects)):
        for name in stale:
            _forget(name)


def _is_stale(name: str) -> bool:
    """It has lost its package or, if it is ours, a module that it refers to."""
    module, package = sys.modules.get(name), name.rpartition(".")[0]
    if module is None:
        return False
    if package and package not in sys.modules:
        return True
    return _is_ours(name) and any(_is_from_lost_module(value, name) for value in list(vars(module).values()))


def _is_from_lost_module(value: object, holder: str) -> bool:
    if isinstance(value, ModuleType):
        is_child = value.__name__.rpartition(".")[0] == holder
        return _is_ours(value.__name__) and not is_child and sys.modules.get(value.__name__) is not value
    home = (value if isinstance(value, type | FunctionType) else type(value)).__module__
    return _is_ours(home) and home not in sys.modules


def _is_ours(name: object) -> bool:
    return isinstance(name, str) and name.startswith(_OURS)


def _forget(name: str) -> None:
    module, (package, _, attribute) = sys.modules.pop(name, None), name.rpartition(".")
    namespace = getattr(sys.modules.get(package), "__dict__", {})
    if module and namespace.get(attribute) is module:
        del namespace[attribute]


@forks.in_child
def _undo_other_threads() -> None:
    # Python offers no other way to see or release these.
    references = importlib._bootstrap._module_locks  # type: ignore[attr-defined]
    owners = {name: lock.owner for name, reference in list(references.items()) if (lock := reference())}
    ours = {_calls.pop(call) for call, thread in list(_calls.items()) if thread != _thread.get_ident()}
    ours |= {owner for name, owner in owners.items() if _is_ours(name) and owner != _thread.get_ident()}
    # A lock with no owner is just being taken or released.
    abandoned = [name for name, owner in owners.items() if ours and owner in (*ours, None)]
    for name in abandoned:
        del references[name]
    specs = {name: getattr(sys.modules.get(name), "__spec__", None) for name in abandoned}
    if unfinished := [name for name, spec in specs.items() if getattr(spec, "_initializing", False)]:
        loaded = list(sys.modules)
        for name in unfinished:
            _forget(name)
        _forget_the_stale(loaded[min(map(loaded.index, unfinished)) :])
    if sys.version_info < (3, 12) and _thread._count():
        _free_cached_properties()


def _free_cached_properties() -> None:
    """Python 3.11 holds one lock for all of a class's instances while it computes one."""
    for name in filter(_is_ours, list(sys.modules)):
        for owner in filter(lambda value: isinstance(value, type), vars(sys.modules[name]).values()):
            for member in vars(owner).values():
                if isinstance(member, functools.cached_property):
                    member.lock = _thread.RLock()  # type: ignore[attr-defined]
