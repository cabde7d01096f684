"""A progress bar on standard error, shown only on a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ptxc.diagnostics.render import printable

ShowProgress = Callable[[int, int, str], None]  # how many are done, of how many, and the latest one's name


@contextmanager
def progress_bar(title: str) -> Iterator[ShowProgress]:
    """Yields `show(done, total, name)`. The total may grow. The bar is erased at the end."""
    if not sys.stderr.isatty():
        yield lambda done, total, name: None
        return

    from rich import progress
    from rich.console import Console
    from rich.table import Column

    name_column = Column(no_wrap=True, overflow="ellipsis", ratio=1)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=24),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[name]}", style="dim", markup=False, table_column=name_column),
        console=Console(stderr=True),
        transient=True,
        expand=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(title, total=None, name="")

        def show(done: int, total: int, name: str) -> None:
            bar.update(task, completed=done, total=total, name=printable(name.replace("\n", " ")))

        yield show
