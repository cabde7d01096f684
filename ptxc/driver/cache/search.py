"""Every place where a compilation's preprocessor might have looked for a file, found from the texts that it read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptxc.driver.cache.settings import NVCC_SETTINGS
from ptxc.options import Options
from ptxc.support.files import absolute

_GAP = r"(?:[ \t]|/\*(?s:.*?)\*/)*+"
_NAMED_HEADER = rf'(?:(?:include|import|embed)\w*{_GAP}\(?|line\s+\d+){_GAP}[<"]([^>"\n\0]+)[>"]'
_COMPUTED_HEADER = rf"(?:(?:#|%:){_GAP}(?:include|import|embed)\w*+|__has_(?:include|embed)\w*+{_GAP}\(){_GAP}[A-Za-z_]"
_ANY_NAME = r'[<"]([\w./+-]+)[>"]'
_CLOCK_MACRO = r"__(?:DATE|TIME|TIMESTAMP)__"
_COMPUTED_QUESTION = (
    rf"(?<!define )__has_(?:include|embed)\w*+{_GAP}\({_GAP}[A-Za-z_]"
    rf"|define\s+\w+\s+__has_(?:include|embed)\w*+(?!{_GAP}\()"  # another name for the operator
)


class Text(NamedTuple):
    path: str
    text: str


class Search:
    def __init__(self, sources: Sequence[Text], headers: Sequence[Text], options: Options) -> None:
        self._options = options
        self._settings = _nvcc_settings() if options.frontend == "nvcc" else []
        named = [
            path for setting in self._settings for path in re.findall(r"/[^,:\"']*?(?=\s+-|[,:\"']|\s*$)", setting)
        ]
        self._named = [*named, *(word for path in named for word in path.split())]
        self.folders = [*map(absolute, options.include_dirs), *(p for p in self._named if not os.path.isfile(p))]
        # Where the folder of a source's name does not exist, the current one serves. nvcc takes it as an -I.
        own = [folder for source in sources for folder in _folders_of(source.path)]
        self._everywhere = [*self.folders, *(map(absolute, own) if options.frontend == "nvcc" else ())]
        macros = "".join(f"#define {define.replace('=', ' ', 1)}\n" for define in options.defines)
        macros += "".join(f'#include "{name}"\n' for name in options.forced_includes)
        texts = [*sources, *headers, *(Text(source.path, "\n".join([macros, *self._settings])) for source in sources)]
        self._texts = [Text(path, re.sub(r"\\[ \t]*\n", "", text)) for path, text in texts]

    def is_predictable(self) -> bool:
        """Not if it reads the clock, or asks for a file whose name a macro makes: that leaves no trace if absent."""
        if any(re.search(_CLOCK_MACRO, text) for _, text in self._texts):
            return False
        if self._options.frontend != "nvcc":
            return not any(re.search(_COMPUTED_QUESTION, text) for _, text in self._texts)
        from ptxc.cuda.nvidia.nvcc import find_compiler

        compiler = find_compiler()
        unknown = _COMPUTED_QUESTION if compiler.lists_headers else f"{_COMPUTED_QUESTION}|{_COMPUTED_HEADER}"
        # The toolkit's headers ask so too, with names that they spell out.
        return all(compiler.is_library(path) for path, text in self._texts if re.search(unknown, text))

    def places(self) -> Iterator[str]:
        yield from self._named
        guesses: set[str] | None = None
        for path, text in self._texts:
            names = set(re.findall(_NAMED_HEADER, text))
            if re.search(_COMPUTED_HEADER, text):
                names |= (guesses := guesses or self._guesses())
            searched = (*_folders_of(path), *self._everywhere)
            yield from (os.path.join(place, name) for place in searched for name in names)

    def _guesses(self) -> set[str]:
        """`#include MACRO` may stand for any file that was read from an include folder, or any name in the text."""
        prefixes = [os.path.join(folder, "") for folder in self._everywhere]
        read = [os.path.join(os.getcwd(), path) for path, _ in self._texts]
        found = {path.removeprefix(prefix) for path in read for prefix in prefixes if path.startswith(prefix)}
        return found | {name for _, text in self._texts for name in re.findall(_ANY_NAME, text) if "." in name}


def _nvcc_settings() -> list[str]:
    return [value for name, value in os.environ.items() if name.startswith(NVCC_SETTINGS)]


def _folders_of(path: str) -> tuple[str, ...]:
    folder = os.path.dirname(path)
    return (folder,) if os.path.isdir(folder) else (folder, "")
