"""The Lark grammars, and a place for what is slow to derive from ptxc's own files.

Such things are kept as Python keeps bytecode: in `__pycache__`, or else in the user's cache folder, or else not at all.
They depend on no user input, so switching the compilation cache off leaves them alone.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ptxc.support.files import cache_folder, write_atomically

if TYPE_CHECKING:
    from lark import Lark

_HERE = os.path.dirname(__file__)
_DIGEST_BYTES = 32


def folders() -> Iterator[str]:
    yield os.path.join(_HERE, "__pycache__")
    yield os.path.join(cache_folder(), "derived")


def remembered(name: str, key: str, build: Callable[[], bytes]) -> bytes:
    """What `build` returns, from disk if it was stored for the same `key`, which must cover all that it depends on."""
    file_name = f"{name}-{hashlib.sha256(f'{sys.version} {key}'.encode()).hexdigest()[:24]}.bin"
    for folder in folders():
        with contextlib.suppress(OSError), open(os.path.join(folder, file_name), "rb") as file:
            digest, data = file.read(_DIGEST_BYTES), file.read()
            if hashlib.sha256(data).digest() == digest:
                return data
    data = build()
    for folder in folders():
        with contextlib.suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            write_atomically(os.path.join(folder, file_name), hashlib.sha256(data).digest() + data)
            break
    return data


def load_parser(name: str, **options: Any) -> Lark:
    """The LALR parser of `NAME.lark`. `transformer` and `postlex` are applied to the stored tables."""
    import io

    import lark

    with open(os.path.join(_HERE, f"{name}.lark"), encoding="utf-8") as file:
        grammar = file.read()
    live = {key: options.pop(key) for key in ("transformer", "postlex", "lexer_callbacks") if key in options}

    def build() -> bytes:
        stored = io.BytesIO()
        lark.Lark(grammar, parser="lalr", postlex=live.get("postlex"), **options).save(stored, exclude_options=live)
        return stored.getvalue()

    tables = remembered(name, f"{lark.__version__} {sorted(options.items())} {grammar}", build)
    # Lark.load takes no options, and Lark's own cache is not written atomically.
    return lark.Lark.__new__(lark.Lark)._load(io.BytesIO(tables), **live)
