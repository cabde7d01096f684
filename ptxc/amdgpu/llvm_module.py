"""A module, or a part of one, as LLVM text. llvmlite's own builder lacks scoped atomics, attributes and bfloat."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator

from ptxc.amdgpu.line_tables import LineTables
from ptxc.amdgpu.llvm_body import BodyWriter
from ptxc.amdgpu.llvm_syntax import Metadata, quoted, type_text
from ptxc.amdgpu.parts import Part
from ptxc.ir import Function, Global, Inst, Module, Parameter, Relocation, Space, Symbol, Value, ops
from ptxc.ir.analysis.references import References
from ptxc.ir.types import pointer
from ptxc.objects import note
from ptxc.options import Options
from ptxc.symbols.demangle import source_name
from ptxc.targets import MAX_BLOCK_THREADS, Target

_TRIPLE = "amdgcn-amd-amdhsa"
_CODE_OBJECT_VERSION = 500  # ROCm 6.0 to 6.2 load nothing newer
# Without these, LLVM may ask the runtime for a hostcall buffer, and the launch then fails where PCIe has no atomics.
_UNUSED_INPUTS = ("hostcall-ptr", "heap-ptr", "queue-ptr", "multigrid-sync-arg", "default-queue", "completion-action")
# PTX may add an address to an offset of 0.
_COMMON_ATTRIBUTES = 'convergent nounwind null_pointer_is_valid "uniform-work-group-size"="true" ' + " ".join(
    f'"amdgpu-no-{name}"' for name in _UNUSED_INPUTS
)
_INLINING = {None: "", "always": " alwaysinline", "never": " noinline"}
_ADDRESS_BYTES = 8
_MARGIN_BYTES = 16


def write_part(module: Module, part: Part, target: Target, options: Options) -> str:
    """The first part defines the variables that the host sees, and the note."""
    metadata = Metadata()
    line_tables = LineTables(metadata, part.functions[0].span) if options.debug and part.functions else None
    numbered = set(_numbered_addresses(part.functions))
    lines = [f'target triple = "{_TRIPLE}"']
    lines += (_variable(variable, part.is_first, variable in numbered) for variable in part.globals)
    if part.is_first:
        lines += _own_data(module)
    for function in part.functions:
        lines += _function(function, target, options, metadata, line_tables)
    flags = [f'!{{i32 1, !"amdhsa_code_object_version", i32 {_CODE_OBJECT_VERSION}}}']
    if line_tables:
        flags += ['!{i32 2, !"Debug Info Version", i32 3}', '!{i32 7, !"Dwarf Version", i32 4}']
        lines.append(f"!llvm.dbg.cu = !{{{line_tables.unit}}}")
    lines.append(f"!llvm.module.flags = !{{{', '.join(map(metadata.node, flags))}}}")
    return "\n".join((*lines, *metadata.lines(), ""))


def _function(
    function: Function, target: Target, options: Options, metadata: Metadata, line_tables: LineTables | None
) -> list[str]:
    attributes = f'{_COMMON_ATTRIBUTES}{_INLINING[function.inline]} "target-cpu"="{target.name}"'
    if function.flushes_f32:
        attributes += ' "denormal-fp-math-f32"="preserve-sign,preserve-sign"'
    if function.is_kernel:
        most = function.max_threads or MAX_BLOCK_THREADS
        attributes += f' "amdgpu-flat-work-group-size"="{most if function.required_block else 1},{most}"'
    if function.required_block:
        attributes += " !reqd_work_group_size !{" + ", ".join(f"i32 {size}" for size in function.required_block) + "}"
    locate = None
    if line_tables:
        subprogram = line_tables.subprogram(function)
        attributes += f" !dbg {subprogram}"
        locate = functools.partial(line_tables.location, subprogram)
    writer = BodyWriter(function, metadata, options, locate)
    types = (
        map(_parameter, function.parameters, function.arguments)
        if function.is_kernel
        else (type_text(argument.type) for argument in function.arguments)
    )
    arguments = ", ".join(
        f"{type} {writer.names[value]}" for type, value in zip(types, function.arguments, strict=True)
    )
    kind = "protected amdgpu_kernel" if function.is_kernel else "internal"
    head = f"define {kind} {type_text(function.result)} @{quoted(function.name)}({arguments}) {attributes} {{"
    return [head, *writer.write(), "}"]


def _parameter(parameter: Parameter, argument: Value) -> str:
    text = f"{type_text(argument.type)} noundef"
    if argument.type is pointer(Space.CONST):
        return f"{text} byref([{parameter.size} x i8]) align {parameter.align}"
    return f"{text} noalias" if parameter.restrict and argument.type.kind == "pointer" else text


def _numbered_addresses(functions: Iterable[Function]) -> Iterator[Value]:
    """What the addresses that become integers start from."""
    for address in (inst.args[0] for function in functions for inst in function.insts() if inst.op is ops.PTRTOINT):
        while isinstance(address, Inst) and address.op in (ops.PTRADD, ops.CAST_SPACE):
            address = address.args[0]
        yield address


def _variable(variable: Global, defines_visible: bool, is_numbered: bool) -> str:
    name, space = f"@{quoted(variable.name)}", f"addrspace({variable.type.space.value})"
    storage, align = f"[{variable.size} x i8]", f"align {variable.align}"
    visibility = "default" if variable.is_far else "protected"
    if variable.type.space is Space.SHARED:
        # LLVM follows the uses of an internal variable, and aborts at a phi of its address's number.
        linkage = "linkonce_odr hidden" if is_numbered else "internal"
        body = f"{linkage} {space} global {storage} undef" if variable.size else f"external {space} global {storage}"
    elif variable.read_only:
        body = f"internal {space} constant {_initialiser(variable)}"
    elif defines_visible:
        body = f"{visibility} {space} externally_initialized global {_initialiser(variable)}"
    else:
        body = f"external {visibility} {space} global {storage}"
    return f"{name} = {body}, {align}"


def _initialiser(variable: Global) -> str:
    """The type, then the value."""
    fields = list(_fields(variable))
    if len(fields) == 1:
        return " ".join(fields[0])
    return f"<{{{', '.join(type for type, _ in fields)}}}> <{{{', '.join(map(' '.join, fields))}}}>"


def _fields(variable: Global) -> Iterator[tuple[str, str]]:
    position = 0
    for relocation in (*sorted(variable.relocations, key=lambda relocation: relocation.offset), None):
        end = relocation.offset if relocation else variable.size
        if data := variable.data[position:end]:
            yield f"[{len(data)} x i8]", f"c{quoted(data)}"
        if (zeros := end - position - len(data)) or not variable.size:
            yield f"[{zeros} x i8]", "zeroinitializer"
        if relocation:
            yield _address(relocation)
        position = end + _ADDRESS_BYTES


def _address(relocation: Relocation) -> tuple[str, str]:
    type, symbol = type_text(relocation.symbol.type), f"@{quoted(relocation.symbol.name)}"
    return type, f"getelementptr (i8, {type} {symbol}, i64 {relocation.addend})" if relocation.addend else symbol


def _own_data(module: Module) -> list[str]:
    """The note, and a margin that ends the image: programs read just past a table, and ignore what they find."""
    own = [("@ptxc.note", "addrspace(4)", _note(module))]
    if any(variable.data and variable.is_visible_to_host for variable in module.globals):
        own.append(("@ptxc.margin", "addrspace(1)", f"global [{_MARGIN_BYTES} x i8] zeroinitializer"))
    used = ", ".join(f"ptr addrspacecast (ptr {space} {name} to ptr)" for name, space, _ in own)
    return [
        *(f"{name} = private {space} {definition}" for name, space, definition in own),
        f'@llvm.compiler.used = appending addrspace(1) global [{len(own)} x ptr] [{used}], section "llvm.metadata"',
    ]


def _note(module: Module) -> str:
    buffers = [variable for variable in module.globals if note.is_message_buffer(variable.name)]
    reporting = References(module).reaching(buffers) if buffers else {}
    kernels = {kernel.name: _described(kernel, kernel in reporting) for kernel in module.kernels}
    variables = {
        variable.name: _described_variable(variable, module)
        for variable in module.globals
        if variable.is_visible_to_host and not variable.name.startswith(note.POINTER_PREFIX)
    }
    data = note.encode_note(kernels, variables)
    return f'constant [{len(data)} x i8] c{quoted(data)}, section "{note.SECTION}", align 4'


def _described(kernel: Function, reports: bool) -> dict[str, object]:
    parameters = [
        {"name": item.name, "type": item.type, "offset": offset, "size": item.size, "align": item.align}
        for item, offset in zip(kernel.parameters, kernel.parameter_offsets(), strict=True)
    ]
    entry: dict[str, object] = {"source_name": _source_name(kernel), "required_block": kernel.required_block}
    entry["parameters"] = parameters
    if kernel.compiled_as:
        entry["compiled_as"] = kernel.compiled_as
    return {**entry, "reports": True} if reports else {**entry}


def _described_variable(variable: Global, module: Module) -> dict[str, object]:
    entry: dict[str, object] = {"source_name": _source_name(variable), "space": variable.type.space.name.lower()}
    if variable.is_managed:
        entry["managed"] = True
    if variable.is_managed or note.is_message_buffer(variable.name):
        entry["addresses"] = [
            (holder.name, relocation.offset, relocation.addend)
            for holder in module.globals
            for relocation in holder.relocations
            if relocation.symbol is variable
        ]
    return entry


def _source_name(symbol: Symbol) -> str:
    return symbol.source_name or source_name(symbol.name)
