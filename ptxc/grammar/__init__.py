"""The Lark grammars, and their loader."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ptxc.support.derived import derived

if TYPE_CHECKING:
    from lark import Lark

_HERE = os.path.dirname(__file__)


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

    tables = derived(name, f"{lark.__version__} {sorted(options.items())} {grammar}", build)
    # Lark.load takes no options, and Lark's own cache is not written atomically.
    return lark.Lark.__new__(lark.Lark)._load(io.BytesIO(tables), **live)
