"""A small kernel that passes through every stage: parser, LLVM, linker, loader, shared memory, a barrier, a shuffle."""

from __future__ import annotations

import numpy as np

from ptxc import api
from ptxc.errors import DeviceError
from ptxc.runtime.device import Device

_BLOCKS, _THREADS = 4, 64
# Reverses each block's values through shared memory, then adds the neighbouring lane's.
_PTX = """
.version 7.0
.target sm_80
.address_size 64
.visible .entry self_test(.param .u64 values) .reqntid 64
{
    .shared .align 4 .u32 tile[64];
    .reg .u32 %thread, %block, %index, %tile, %slot, %value, %neighbour;
    .reg .u64 %address;
    mov.u32 %thread, %tid.x;
    mov.u32 %block, %ctaid.x;
    mov.u32 %tile, tile;
    mad.lo.u32 %index, %block, 64, %thread;
    ld.param.u64 %address, [values];
    cvta.to.global.u64 %address, %address;
    mad.wide.u32 %address, %index, 4, %address;
    ld.global.u32 %value, [%address];
    mad.lo.u32 %slot, %thread, 4, %tile;
    st.shared.u32 [%slot], %value;
    bar.sync 0;
    sub.u32 %index, 63, %thread;
    mad.lo.u32 %slot, %index, 4, %tile;
    ld.shared.u32 %value, [%slot];
    shfl.sync.bfly.b32 %neighbour, %value, 1, 31, -1;
    mad.lo.u32 %value, %value, 3, %neighbour;
    st.global.u32 [%address], %value;
    ret;
}
"""


def run_self_test(device: Device) -> None:
    """Raises a `ptxc.Error` unless the device computes what NumPy does."""
    values = np.arange(_BLOCKS * _THREADS, dtype=np.uint32).reshape(_BLOCKS, _THREADS) ** 2
    on_device = device.to_device(values)
    # A cached result would prove nothing about the compiler.
    code = _PTX if device.id.startswith("cuda:") else api.compile(_PTX, arch=device.arch, lang="ptx", cache=False)
    device.load(code).kernel().launch(_BLOCKS, _THREADS, [on_device])
    mirrored = values[:, ::-1]
    if wrong := np.count_nonzero(on_device.numpy() != 3 * mirrored + mirrored[:, np.arange(_THREADS) ^ 1]):
        raise DeviceError(f"{wrong} of {values.size} results are wrong")
