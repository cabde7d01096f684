"""A handler for each of HIP's functions, under its name. `dispatch` has converted the arguments."""

from collections.abc import Callable

from ptxc.native.simhip.calls import (
    capture,
    copies,
    devices,
    executables,
    fills,
    graphs,
    managed,
    memory,
    modules,
    nodes,
    pools,
    streams,
)

_FAMILIES = (capture, copies, devices, executables, fills, graphs, managed, memory, modules, nodes, pools, streams)
HANDLERS: dict[str, Callable[..., None]] = {
    name: handler for family in _FAMILIES for name, handler in vars(family).items() if name[:3] == "hip" and name[3:]
}
