"""Located messages with stable codes. The codes themselves are in `catalog/`, one file an area."""

from ptxc.diagnostics.code import Code, Kind
from ptxc.diagnostics.diagnostic import Diagnostic
from ptxc.diagnostics.render import render, render_all
from ptxc.diagnostics.span import Origin, Source, Span

__all__ = ["Code", "Diagnostic", "Kind", "Origin", "Source", "Span", "render", "render_all"]
