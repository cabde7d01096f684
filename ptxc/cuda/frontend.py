"""CUDA source to IR: chooses among the built-in front end, the bundled clang and NVIDIA's own compiler."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from ptxc.cuda.forced_inlining import limit_forced_inlining
from ptxc.diagnostics import Source
from ptxc.diagnostics.catalog import cuda, inputs
from ptxc.errors import CompileError, UsageError, blame
from ptxc.ir import Function, Module
from ptxc.job import Job
from ptxc.support.source_text import read_quietly
from ptxc.symbols.demangle import parameter_types

# clang would meet these again, only more slowly.
_FINAL = (inputs.TIMED_OUT.id, cuda.EXPLOSION.id, cuda.INCLUDE_CYCLE.id)
_PARAMETER_TYPES = {
    ("bool", "u8"): "bool",
    ("char", "u8"): "s8",
    ("signed char", "u8"): "s8",
    ("short", "u16"): "s16",
    ("int", "u32"): "s32",
    ("long", "u64"): "s64",
    ("long long", "u64"): "s64",
    ("*", "u64"): "pointer",
}


def translate(sources: Sequence[Source], job: Job, ptx_sources: Sequence[Source] = ()) -> Module:
    """One module from CUDA sources, linked with each other and with any PTX."""
    choice, alone = job.options.frontend, len(sources) == 1 and not ptx_sources
    if choice == "builtin":
        if not alone:
            raise UsageError("the built-in front end takes one file: link several with `--frontend clang` or `auto`")
        job.log.append("front end: builtin")
        return _builtin(sources[0], job)
    if choice == "nvcc":
        from ptxc.cuda.nvidia import nvcc

        compiler = nvcc.find_compiler(relocatable=not alone)
        job.log.append(f"front end: nvcc ({compiler.description})")
        return _through_ptx(compiler.compile_to_ptx, compiler.is_library, sources, ptx_sources, job)
    reason = ""
    if choice == "auto":
        outcome = _try_builtin(sources[0], job) if alone else "several files are linked"
        if isinstance(outcome, Module):
            job.log.append("front end: builtin, because the source is within its subset")
            return outcome
        reason = f", because {outcome}"
    from ptxc.cuda.clang import frontend as clang
    from ptxc.cuda.clang import messages

    job.log.append(f"front end: clang{reason}")
    return _through_ptx(
        functools.partial(clang.compile_to_ptx, is_linked=not alone), messages.is_bundled, sources, ptx_sources, job
    )


def link_compiled(units: Sequence[Source], job: Job) -> Module:
    """One module from PTX that clang made earlier. Each unit has the name of the source that it came from."""
    from ptxc.cuda.clang import messages

    sources = [Source(unit.name, read_quietly) for unit in units]
    texts = {id(source): unit.text for source, unit in zip(sources, units, strict=True)}
    return _through_ptx(lambda source, _: texts[id(source)], messages.is_bundled, sources, (), job)


def _builtin(source: Source, job: Job) -> Module:
    from ptxc.cuda import builtin

    module = builtin.translate(source, job)
    limit_forced_inlining(module)
    return module


def _try_builtin(source: Source, job: Job) -> Module | str:
    """The module, or why clang must make it. An error is left for clang to report, which knows all of C++."""
    earlier = len(job.diagnostics)
    try:
        with blame("the built-in front end, which `--frontend clang` does without,"):
            module = _builtin(source, job)
        errors = [found for _, found in module.diagnostics if found.severity == "error"]
        if not errors:
            return module
    except CompileError as error:
        errors = list(error.diagnostics)
        if any(found.code in _FINAL for found in errors):
            raise
    del job.diagnostics[earlier:]
    place = f" at {errors[0].file}:{errors[0].line}" if errors[0].line else ""
    return f"builtin stopped{place}: {errors[0].message}"


def _through_ptx(
    to_ptx: Callable[[Source, Job], str],
    is_library: Callable[[str], bool],
    sources: Sequence[Source],
    ptx_sources: Sequence[Source],
    job: Job,
) -> Module:
    from ptxc.cuda.clang import left_out, parameters
    from ptxc.cuda.generated import GeneratedPtx, lower_generated
    from ptxc.cuda.instances import compile_with_instances

    with job.stage("cuda"):
        results = [compile_with_instances(to_ptx, source, job) for source in sources]
        generated = [GeneratedPtx(made.ptx, source, is_library) for made, source in zip(results, sources, strict=True)]
    symbols = {name: symbol for made in results for name, symbol in made.symbols.items()}
    kernels = [symbols.get(name, name) for name in job.options.kernels]
    try:
        module = lower_generated(generated, ptx_sources, kernels, job)
    except CompileError as error:
        raise _explained(error, {name: why for made in results for name, why in made.refusals.items()}) from None
    texts = [made.ptx for made in results]
    parameters.restore(module, texts)
    job.diagnostics += left_out.restore(module, texts)
    for kernel in module.kernels:
        kernel.compiled_as = tuple(name for name, symbol in symbols.items() if symbol == kernel.name)
        _refine_parameters(kernel)
    return module


def _explained(error: CompileError, refusals: dict[str, str]) -> CompileError:
    """Where a name fits no kernel, add why it could not be instantiated."""
    first = error.diagnostics[0]
    if first.code != inputs.NO_SUCH_KERNEL.id or first.subject not in refusals:
        return error
    return CompileError(
        [first._replace(notes=(*first.notes, f"as an instance of a template: {refusals[first.subject]}"))]
    )


def _refine_parameters(kernel: Function) -> None:
    """PTX calls every integer unsigned, and nvcc's does so with pointers too. A C++ symbol has the true types."""
    types = parameter_types(kernel.name)
    if len(types) != len(kernel.parameters):
        return
    for index, (parameter, declared) in enumerate(zip(kernel.parameters, types, strict=True)):
        if true_type := _PARAMETER_TYPES.get(("*" if declared.endswith(("*", "&")) else declared, parameter.type)):
            kernel.parameters[index] = parameter._replace(type=true_type)
