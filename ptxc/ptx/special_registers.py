"""PTX's predefined names. `ptxc.passes.special_registers` gives them their values."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import I32, I64, Const, Value, ops
from ptxc.ptx.syntax import Name
from ptxc.targets import WARP_SIZE

if TYPE_CHECKING:
    from ptxc.ptx.operands import PtxBuilder

GEOMETRY = ("%tid", "%ntid", "%ctaid", "%nctaid")
_PLAIN = {
    **dict.fromkeys(("%laneid", "%warpid", "%dynamic_smem_size", "%total_smem_size"), I32),
    **{f"%lanemask_{relation}": I32 for relation in ("eq", "lt", "le", "gt", "ge")},
    "%gridid": I64,
    "%reserved_smem_offset_1": I32,
}
_CONSTANTS = {"WARP_SZ": WARP_SIZE, "%nwarpid": 64, "%smid": 0, "%nsmid": 1}
# The clock, the shift to the bits wanted, and their type.
_CLOCKS = {
    "%clock": ("cycles", 0, I32),
    "%clock_hi": ("cycles", 32, I32),
    "%clock64": ("cycles", 0, I64),
    "%globaltimer": ("nanoseconds", 0, I64),
    "%globaltimer_lo": ("nanoseconds", 0, I32),
    "%globaltimer_hi": ("nanoseconds", 32, I32),
}
_REFUSED = (
    (r"%(n?clusterid|cluster_\w+|is_explicit_cluster|aggr_smem_size)", codes.CLUSTERS, "clusters are"),
    (r"%(pm\d(_64)?|reserved_smem_offset\w+|current_graph_exec)", codes.UNSUPPORTED_INSTRUCTION, "this register is"),
)
_ENVIRONMENT = tuple(f"%envreg{number}" for number in range(32))
_OPENCL_OFFSETS = _ENVIRONMENT[:6]
_OPENCL_GROUPS = {"%envreg6": "nctaid.x", "%envreg7": "nctaid.y", "%envreg8": "nctaid.z"}
_GRID_WORKSPACE = {"%envreg1", "%envreg2"}  # the halves of its address
SUPPORTED = (*GEOMETRY, *_PLAIN, *_CONSTANTS, *_CLOCKS, *_ENVIRONMENT)


def read_special(b: PtxBuilder, name: Name) -> Value | None:
    """None if the name is not predefined."""
    text = name.text
    if text in GEOMETRY:
        if name.suffix not in ("x", "y", "z", "w"):
            raise b.error(codes.BAD_OPERAND, f"`{text}` needs one of `.x`, `.y` and `.z`", name)
        return Const(I32, 0) if name.suffix == "w" else b.special(f"{text[1:]}.{name.suffix}")
    for pattern, code, subject in _REFUSED if text not in SUPPORTED else ():
        if re.fullmatch(pattern, text):
            raise b.error(code, f"`{text}`: {subject} not supported", name)
    if name.suffix:
        return None
    if text in _PLAIN:
        return b.special(text[1:], _PLAIN[text])
    if text in _CLOCKS:
        clock, shift, type = _CLOCKS[text]
        return b.resize(b.lshr(b.emit(ops.CLOCK, I64, [], clock), shift), type)
    if text in _ENVIRONMENT:
        return _read_environment(b, name)
    if text == "%smid":
        b.remark(codes.ONE_SM, "`%smid` is always 0, and `%nsmid` 1")
    return Const(I32, _CONSTANTS[text]) if text in _CONSTANTS else None


def _read_environment(b: PtxBuilder, name: Name) -> Value:
    """The driver sets these: for OpenCL's indices, and in a cooperative launch for `grid.sync()`."""
    if b.header.is_opencl:
        if name.text in _OPENCL_GROUPS:
            return b.special(_OPENCL_GROUPS[name.text])
        if name.text not in _OPENCL_OFFSETS:
            raise b.error(codes.UNSUPPORTED_INSTRUCTION, f"OpenCL's `{name.text}` is not supported", name)
    elif name.text in _GRID_WORKSPACE:
        b.workspace_halves.add(name.text)
        if b.workspace_halves == _GRID_WORKSPACE:
            raise b.error(codes.GRID_SYNC, f"`{name.text}`: grid-wide synchronisation is not supported", name)
    return Const(I32, 0)
