"""The ELF note in which a code object carries what AMD's metadata has no place for.

The section is `.note.ptxc`, the owner "ptxc", the type 1, and the payload JSON:

    {"version": 1, "producer": "ptxc 0.1.0",
     "kernels": {SYMBOL: {"source_name": "scan<float, 256>", "required_block": [x, y, z] or null,
                          "parameters": [{"name": ..., "type": ..., "offset": ..., "size": ..., "align": ...}]}},
     "variables": {SYMBOL: {"source_name": ..., "space": "global" or "const"}}}

A kernel may also have "compiled_as", a list of the names by which `--kernel` asked for it.

A parameter's type is "u8" to "u64", "s8" to "s64", "f16", "bf16", "f32", "f64", "bool", "pointer", "bytes" for an
aggregate, or "b8" to "b64" where PTX does not say. PTX passes pointers and signed integers as "u64" and "u32" too.

Three keys are there only where they apply. A kernel that may print or assert has `"reports": true`. A `__managed__`
variable has `"managed": true`. A variable that a launcher may move has `"addresses": [[HOLDER, offset, addend]]`: the
places in other variables that hold its address, and that the launcher must then rewrite.
"""

from __future__ import annotations

import json
import struct
from collections.abc import Mapping
from typing import Any

from ptxc.errors import CodeObjectError
from ptxc.version import __version__

SECTION = ".note.ptxc"
OWNER = "ptxc"
TYPE = 1
VERSION = 1
POINTER_PREFIX = "__ptxc_address_of_"  # of the variable through which code finds a movable one


def is_message_buffer(symbol: str) -> bool:
    """Whether this variable holds what `printf` or `assert` leaves for the host, in any version of its layout."""
    return symbol.startswith(("__ptxc_printf_v", "__ptxc_assert_v"))


def encode_note(kernels: Mapping[str, object], variables: Mapping[str, object]) -> bytes:
    """The section's whole contents."""
    content = {"version": VERSION, "producer": f"ptxc {__version__}", "kernels": kernels, "variables": variables}
    owner, payload = OWNER.encode() + b"\0", json.dumps(content, separators=(",", ":")).encode()
    return struct.pack("<III", len(owner), len(payload), TYPE) + _padded(owner) + _padded(payload)


def decode_note(payload: bytes) -> dict[str, Any]:
    """The JSON of one note, if it is of a version that we know."""
    try:
        content: dict[str, Any] = json.loads(payload)
        is_newer = content["version"] > VERSION
    except (ValueError, TypeError, KeyError, RecursionError):
        raise CodeObjectError("the code object is damaged: its ptxc note cannot be read") from None
    if is_newer:
        raise CodeObjectError(
            f"the code object was written by {content.get('producer', 'a newer ptxc')} with note version "
            f"{content['version']}, and ptxc {__version__} reads up to version {VERSION}: upgrade ptxc or compile again"
        )
    return content


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
