"""For the tests of missing waits: both checks on one code object, and code objects with a wait changed."""

import re

import numpy as np

from ptxc.objects import elf
from ptxc.objects.disassembler import Disassembler
from ptxc.runtime.simulated import SimDevice
from ptxc.sim.faults import KernelFault
from ptxc.sim.hazards.static import check
from ptxc.targets import TARGETS, find_target

FAMILIES = tuple({target.family: name for name, target in reversed(TARGETS.items())}.values())  # a chip of each
NO_OP = (0xBF80_0000).to_bytes(4, "little")  # `s_nop 0`, in every generation
MEMORY_WAIT = re.compile(r"s_wait(cnt|cnt_vscnt|_\w+cnt) ")


def hazard_free(code):
    findings = check(code.hsaco)
    assert not findings, "\n".join(map(str, findings))
    return code


def missing_waits(hsaco):
    return [finding for finding in check(hsaco) if finding.in_flight]


def fault_of(module, kernel, threads=128, blocks=1):
    """Runs a kernel whose one argument is 1024 zeroed words. Any fault but a missing wait is raised."""
    try:
        module.kernel(kernel).launch(blocks, threads, [module.device.to_device(np.zeros(1024, np.uint32))])
    except KernelFault as fault:
        if fault.kind != "missing-wait":
            raise
        return fault
    return None


def load(hsaco, arch, **options):
    return SimDevice(arch, **options).load(hsaco)


def listings(hsaco, arch):
    """Each function's instructions by address."""
    file = elf.Elf(hsaco)
    decode = Disassembler(file, find_target(arch)).instructions
    functions = [symbol for symbol in file.symbols() if symbol.type == elf.SYMBOL_FUNCTION]
    return {function.name: dict(decode(function.address, function.address + function.size)) for function in functions}


def patched(hsaco, address, encoding):
    (section,) = [section for section in elf.Elf(hsaco).sections if section.name == ".text"]
    offset = section.offset + address - section.address
    return hsaco[:offset] + encoding + hsaco[offset + len(encoding) :]
