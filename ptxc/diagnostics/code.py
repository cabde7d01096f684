"""Stable diagnostic codes. A released code keeps its meaning and is never reused."""

import enum
import importlib
from typing import NamedTuple


class Kind(enum.Enum):
    INVALID = "invalid"  # NVIDIA's compilers reject this too
    UNSUPPORTED = "unsupported"  # valid, but ptxc cannot translate it faithfully
    WARNING = "warning"
    NOTE = "note"  # compiled right, with a cost worth knowing


class Code(NamedTuple):
    id: str
    kind: Kind
    title: str
    explanation: str


def all_codes() -> dict[str, Code]:
    """Every code of every catalogue file, by id."""
    import pkgutil

    from ptxc.diagnostics import catalog

    areas = [importlib.import_module(f"{catalog.__name__}.{m.name}") for m in pkgutil.iter_modules(catalog.__path__)]
    codes = [value for area in areas for value in vars(area).values() if isinstance(value, Code)]
    return {code.id: code for code in sorted(codes, key=lambda code: code.id)}
