"""`ptxc inspect`: what a code object, or each one in a bundle, holds."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import click

from ptxc.cli.common import architectures, format_option, print_json
from ptxc.diagnostics.render import printable
from ptxc.errors import CodeObjectError, UsageError
from ptxc.objects.bundle import is_bundle, read_code_objects
from ptxc.objects.code_object import CodeObject
from ptxc.objects.contents import KernelInfo, VariableInfo, label
from ptxc.objects.metadata import is_for_amd_gpu
from ptxc.objects.note import is_message_buffer
from ptxc.support.source_text import read_bytes, read_standard_input
from ptxc.targets import NATIVE, TARGETS

_HEAD_BYTES = 64


@click.command("inspect")
@click.argument("file")
@click.option("--kernel", "kernels", multiple=True, metavar="NAME", help="Only this kernel. Repeatable.")
@click.option("--arch", help="Only this architecture of a bundle, or native.")
@click.option("-d", "--disassemble", is_flag=True, help="Show the machine code too.")
@format_option
def command(file: str, kernels: tuple[str, ...], arch: str | None, disassemble: bool, output_format: str) -> None:
    """Show a code object's kernels, their parameters, and the registers and memory that they take.

    FILE is a .hsaco or an offload bundle, from any compiler; - is standard input.
    """
    try:
        objects = _choose(read_code_objects(_read(file)), arch)
        shown = [(code, [code.kernels[name] for name in kernels or code.kernels]) for code in objects]
        listings = [_disassembly(code, chosen if kernels else None) if disassemble else None for code, chosen in shown]
    except CodeObjectError as error:
        hint = "; `ptxc compile` makes one from source" if file.endswith((".ptx", ".cu")) else ""
        raise CodeObjectError(f"{file}: {error}{hint}") from None
    if output_format == "json":
        reports = [_report(code, chosen, listing) for (code, chosen), listing in zip(shown, listings, strict=True)]
        print_json({"file": file, "code_objects": reports})
        return
    for index, ((code, chosen), listing) in enumerate(zip(shown, listings, strict=True)):
        click.echo("\n" * bool(index) + printable("\n".join(_describe(file, code, chosen))))
        if listing:
            click.echo("\n" + printable(listing.expandtabs().rstrip()))


def _read(file: str) -> bytes:
    if file == "-":
        return read_standard_input()
    if Path(file).is_char_device():  # it might never end
        raise CodeObjectError("this is a device, not a code object")
    if Path(file).is_fifo():
        return read_bytes(file)
    with open(file, "rb") as opened:
        head = opened.read(_HEAD_BYTES)
    # A library's code may pass the limit on sources. Any other large file is refused unread.
    return Path(file).read_bytes() if is_bundle(head) or is_for_amd_gpu(head) else read_bytes(file)


def _choose(objects: list[CodeObject], arch: str | None) -> list[CodeObject]:
    if arch is None:
        return objects
    wanted = architectures([arch]) if arch == NATIVE else [arch]  # another compiler's code can be for any GPU
    chosen = [code for code in objects if code.arch in wanted or code.target_id in wanted]
    if not chosen:
        held = ", ".join(code.arch for code in objects)
        raise UsageError(f"the file has no code for {' or '.join(wanted)}, only for {held}")
    return chosen


def _disassembly(code: CodeObject, kernels: list[KernelInfo] | None) -> str:
    from ptxc.objects.disassembler import disassemble_text

    if code.arch not in TARGETS:
        raise CodeObjectError(f"ptxc cannot disassemble code for {code.arch}")
    return disassemble_text(code.hsaco, None if kernels is None else [kernel.symbol for kernel in kernels])


def _report(code: CodeObject, kernels: list[KernelInfo], listing: str | None) -> dict[str, object]:
    return {
        "arch": code.arch,
        "target_id": code.target_id,
        "code_object_version": code.version,
        "producer": code.producer,
        "size": len(code.hsaco),
        "kernels": [
            {**kernel._asdict(), "parameters": [parameter._asdict() for parameter in kernel.parameters]}
            for kernel in kernels
        ],
        "variables": [variable._asdict() for variable in code.variables.values()],
        **({} if listing is None else {"disassembly": listing}),
    }


def _describe(file: str, code: CodeObject, kernels: list[KernelInfo]) -> Iterator[str]:
    origin = f", written by {code.producer}" if code.producer else ""
    yield f"{file}: {code.target_id}, code object version {code.version}, {len(code.hsaco):,} bytes{origin}"
    for kernel in kernels:
        yield f"\nkernel {label(kernel)}"
        for heading, lines in _facts(kernel, code.arch).items():
            yield from (f"  {'' if index else heading:<14}{line}" for index, line in enumerate(lines))
    if code.variables:
        yield ""
        yield from map(_variable_line, code.variables.values())


def _facts(kernel: KernelInfo, arch: str) -> dict[str, list[str]]:
    parameters = [
        f"{one.type:<8}{one.name}  ({one.size} byte{'s' * (one.size != 1)} at offset {one.offset})"
        for one in kernel.parameters
    ]
    spills = f"; {kernel.vector_spills} vector and {kernel.scalar_spills} scalar spilled"
    has_spills = kernel.vector_spills or kernel.scalar_spills
    block = f"exactly {kernel.required_block}" if kernel.required_block else f"at most {kernel.max_block} threads"
    facts = {
        "parameters": parameters or ["none"],
        "registers": [
            f"{kernel.vector_registers} vector, {kernel.scalar_registers} scalar{spills if has_spills else ''}"
        ],
        "shared (LDS)": [f"{kernel.shared_bytes} bytes a block"],
        "scratch": [f"{kernel.scratch_bytes} bytes a thread{', and a dynamic stack' if kernel.dynamic_stack else ''}"],
        "block": [f"{block}, in waves of {kernel.wave_size}"],
    }
    if kernel.occupancy is not None:
        facts["occupancy"] = [f"{kernel.occupancy} of {TARGETS[arch].waves_per_simd} waves per SIMD"]
    return facts


def _variable_line(variable: VariableInfo) -> str:
    purpose = "; ptxc's launcher reads printf or assert text from it" if is_message_buffer(variable.symbol) else ""
    return f"variable {label(variable)}: {variable.size:,} bytes, {variable.space}{purpose}"
