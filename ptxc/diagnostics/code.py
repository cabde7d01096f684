"""Stable diagnostic codes. A released code keeps its meaning and is never reused."""

import enum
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
