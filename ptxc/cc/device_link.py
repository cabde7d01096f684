"""Links relocatable device code into one image, in an object that registers it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ptxc.cc import device_code, relocatable
from ptxc.cc.host_edits import registration_function
from ptxc.cc.relocatable import Unit
from ptxc.cc.request import Request
from ptxc.cc.tools import compile_own_c
from ptxc.diagnostics import Source
from ptxc.options import Options, Program
from ptxc.support import processes
from ptxc.support.files import write_atomically


def device_link(units: Sequence[Unit], request: Request) -> bytes:
    """The object's bytes. With no units it is empty."""
    with processes.scratch_folder() as scratch:
        names = " ".join(f"UNIT({registration_function(unit.id)})" for unit in units)
        image = _image(units, request) if units else b"\0"
        for name, data in (("image", image), ("record", relocatable.link_record(units)), ("units", names.encode())):
            write_atomically(os.path.join(scratch, name), data)
        return compile_own_c("device_link/registration.c", [f"--embed-dir={scratch}", "-I", scratch])


def _image(units: Sequence[Unit], request: Request) -> bytes:
    recorded = list(dict.fromkeys(arch for unit in units for arch in unit.archs))
    archs = device_code.named_targets(request) or recorded or device_code.targets(request)
    # Each is a permission, which all must give.
    fmad, fast_math = all(unit.fmad for unit in units), all(unit.fast_math for unit in units)
    options = Options(device_code.JUDGE, fmad=fmad, fast_math=fast_math, debug=True, program=Program())
    options = options._replace(cuda_arch=min(unit.cuda_arch for unit in units))
    return device_code.image([Source(unit.source, unit.ptx) for unit in units], options, archs, request)
