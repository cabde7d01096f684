"""Lets a command take nvcc's flags beside its own options."""

from __future__ import annotations

import re
from typing import Any

import click

from ptxc.driver import nvcc_flags
from ptxc.errors import UsageError

_LISTS = ("include_dirs", "defines", "undefines", "forced_includes")
# nvcc's parser reads these, although a command declares them for its help.
_DECLARED_ONLY = ("-I", "-D", "-U", "--pre-include", "--std", "--use_fast_math")
_CODE_OBJECT_PHASES = ("compile", "device-c", "device-w", "cubin", "fatbin")


class TakesNvccFlags(click.Command):
    """The flags for host code and for linking are ignored, since no such command makes either."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = {
            spelling: 0 if option.is_flag else 1
            for option in self.get_params(ctx)
            if isinstance(option, click.Option)
            for spelling in (*option.opts, *option.secondary_opts)
            if spelling not in _DECLARED_ONLY
        }
        command = nvcc_flags.parse(args, foreign=own)
        nvcc_flags.check(command)
        words = [*(word for flag in command.flags for word in _own_words(flag, own)), *command.others]
        if not ctx.ignore_unknown_options:
            _refuse_unknown(words, own)
        rest = super().parse_args(ctx, words)
        self._merge(ctx, nvcc_flags.compile_options(command))
        return rest

    def _merge(self, ctx: click.Context, options: dict[str, Any]) -> None:
        for name, value in options.items():
            if name not in ctx.params:
                raise UsageError(f"`{ctx.command_path}` takes only nvcc's -I, -D, -U and -include")
            if name in _LISTS or ctx.get_parameter_source(name) != click.core.ParameterSource.COMMANDLINE:
                ctx.params[name] = value


def _own_words(flag: nvcc_flags.Flag, own: dict[str, int]) -> list[str]:
    """For a flag that the command has too, under another spelling."""
    if flag.name == "offload-arch" or (flag.name == "gpu-architecture" and flag.value.startswith("gfx")):
        short = "--arch"
    elif flag.effect == "phase" and flag.name not in _CODE_OBJECT_PHASES:
        raise UsageError(f"`{flag.spelling}` is for `ptxc-nvcc`, which builds whole programs")
    else:
        short = f"-{nvcc_flags.DEFINITIONS[flag.name].short}"
    if flag.name == "optimize" and flag.value not in ("0", "1", "2", "3"):
        raise UsageError(f"`{flag.spelling}` cannot be `{flag.value}`: it is a level from 0 to 3")
    return [short, *[flag.value] * own[short]] if short in own else []


def _refuse_unknown(words: list[str], own: dict[str, int]) -> None:
    """click would read `-foo` as `-f -oo`, and name an option that was never typed."""
    rest = iter(words)
    for word in rest:
        if word == "--":
            return
        if own.get(word):
            next(rest, None)
        elif re.match(r"-[^-]", word) and word.partition("=")[0] not in own and not _is_joined(word, own):
            raise click.NoSuchOption(word)


def _is_joined(word: str, own: dict[str, int]) -> bool:
    """Such as `-j2`, or `-vg`."""
    takes_value = own.get(word[:2])
    return takes_value is not None and (bool(takes_value) or len(word) == 2 or _is_joined(f"-{word[2:]}", own))
