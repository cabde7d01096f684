"""Rewrites what is made from the table of API calls, and committed: `python tools/runtime_api.py`."""

from __future__ import annotations

from pathlib import Path

from ptxc.cuda import INCLUDE_FOLDER
from ptxc.native.api.headers import generated_headers


def files() -> dict[Path, str]:
    return {Path(INCLUDE_FOLDER, name): text for name, text in generated_headers().items()}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
