"""Rewrites the headers and the list in the docs from the table of API calls: `python tools/runtime_api.py`."""

from __future__ import annotations

from pathlib import Path

from ptxc.cuda import INCLUDE_FOLDER
from ptxc.native.api.headers import generated_headers
from ptxc.native.api.listing import listing
from ptxc.support.files import write_atomically

PAGE = Path(__file__).parent.parent / "docs" / "runtime-api.md"
MARK = "<!-- The rest is written by tools/runtime_api.py. -->\n"


def files() -> dict[Path, str]:
    headers = {Path(INCLUDE_FOLDER, name): text for name, text in generated_headers().items()}
    return {**headers, PAGE: PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + listing()}


if __name__ == "__main__":
    for path, text in files().items():
        write_atomically(path, text.encode())
