"""`ptxc cache`: what ptxc keeps on disk, and removing it."""

from __future__ import annotations

import contextlib
import os
from typing import NamedTuple

import click

from ptxc.cli.common import format_option, print_json
from ptxc.diagnostics.render import printable
from ptxc.driver.cache import memory, settings
from ptxc.driver.cache.disk import Disk, StoredFile, stored_files
from ptxc.support import derived
from ptxc.support.files import cache_folder, cache_is_on


class _Part(NamedTuple):
    name: str
    title: str
    files: list[StoredFile]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


@click.group("cache")
def command() -> None:
    """Show or empty the cache.

    PTXC_CACHE=off switches it off, PTXC_CACHE_DIR moves it, and PTXC_CACHE_SIZE (such as 500M) bounds it.
    """


@command.command()
@format_option
def info(output_format: str) -> None:
    """Show where the cache is, and how much it holds."""
    folder, enabled, limit, parts = (
        os.path.abspath(cache_folder()),
        cache_is_on(),
        settings.size_limit(),
        _parts(),
    )
    if output_format == "json":
        print_json({"folder": folder, "enabled": enabled, "limit_bytes": limit, **_counts(parts)})
        return
    click.echo(printable(f"{'folder':<21}{folder}"))
    click.echo(f"{'state':<21}{f'on, for up to {_size(limit)} of compiled code' if enabled else 'off'}")
    for part in parts:
        click.echo(f"{part.title:<21}{_amount(len(part.files), part.size)}")


@command.command()
@format_option
def clear(output_format: str) -> None:
    """Remove compiled code, precompiled headers and parser tables. Running compilations are not disturbed."""
    parts = _parts()
    memory.clear()
    for part in parts:
        for file in part.files:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(file.path)
    _disk().forget_sizes()
    if output_format == "json":
        print_json({"removed": _counts(parts)})
    else:
        click.echo(f"removed {_amount(sum(len(part.files) for part in parts), sum(part.size for part in parts))}")


def _disk() -> Disk:
    return Disk(settings.folder(), limit=0)


def _parts() -> list[_Part]:
    # clang writes NAME-XXXXXXXX.pch.tmp first.
    headers = stored_files(os.path.join(cache_folder(), "headers"), r"[0-9a-f]{32}(-\w+)?\.pch(\.tmp)?")
    writable = [folder for folder in derived.folders() if os.access(folder, os.W_OK)]
    tables = [file for folder in writable for file in stored_files(folder, r"[\w-]+-[0-9a-f]{24}\.bin")]
    return [
        _Part("compiled", "compiled code", _disk().files()),
        _Part("headers", "precompiled headers", list(headers)),
        _Part("tables", "parser tables", tables),
    ]


def _counts(parts: list[_Part]) -> dict[str, object]:
    return {part.name: {"files": len(part.files), "bytes": part.size} for part in parts}


def _amount(files: int, size: int) -> str:
    return f"{files:,} file{'s' * (files != 1)}, {_size(size)}"


def _size(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB" if size >= 2**20 else f"{size / 2**10:,.1f} KiB"
