"""A whole check: find the files, read each, compile their kernels, and count."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from ptxc.porting import libraries
from ptxc.porting.archives import Unpacker
from ptxc.porting.build_flags import BuildFlags
from ptxc.porting.compile_check import check_unit
from ptxc.porting.discovery import Discovery
from ptxc.porting.examine import examine
from ptxc.porting.findings import CUDA_LIBRARY, CUDA_REQUIREMENT, CUDA_WHEEL, NOT_COMPILED, Finding, Skipped, bad_input
from ptxc.porting.given import Given
from ptxc.porting.other_lists import follow_other_lists
from ptxc.porting.planning import Planner
from ptxc.porting.report import Kernel, Readiness, Report
from ptxc.porting.rocm_variants import excused, rocm_variants
from ptxc.porting.scan import ENVIRONMENT_KINDS, Scan
from ptxc.porting.units import Flags, Outcome, Unit, Verdict
from ptxc.porting.workers import Failure, Pool
from ptxc.reports.progress import ShowProgress
from ptxc.support.processes import scratch_folder


class Settings(NamedTuple):
    arches: tuple[str, ...]
    flags: Flags = Flags()  # added to every file's own
    compile_commands: str | None = None
    exclude: tuple[str, ...] = ()
    everything: bool = False  # ignored and vendored folders too
    compile_kernels: bool = True
    jobs: int = 1
    timeout: float = 300.0  # seconds for one file on one architecture
    memory_bytes: int = 4 * 2**30  # for each process


def assess(paths: Sequence[str], packages: Sequence[str], settings: Settings, show: ShowProgress) -> Report:
    with scratch_folder() as scratch:
        pool = Pool(settings.jobs, timeout=settings.timeout, memory_bytes=settings.memory_bytes, scratch=scratch)
        with closing(pool):
            unpacker = Unpacker(scratch, pool.call)
            found = Discovery(unpacker, exclude=settings.exclude, everything=settings.everything, call=pool.call)
            for path in (*paths, *settings.flags.include_dirs, *filter(None, [settings.compile_commands]), scratch):
                found.given.add(path)  # all first, since a link may lead from one into another
            for path in paths:
                found.add_path(path)
            for name in packages:
                found.add_package(name)

            def show_file(done: int, total: int, name: str) -> None:
                show(done, total, unpacker.name_of(name))

            scans = _read_files(sorted(found.files), pool, settings, show_file)
            follow_other_lists(scans, found, lambda path: _read_files([path], pool, settings, show_file, "pip")[0])
            build = BuildFlags(settings.compile_commands, pool.call)
            plan = Planner(scans, found.files, build, settings.flags, pool.call).plan()
            variants = rocm_variants(scans)
            units = [unit._replace(build_files=build.files_for.get(unit.path, ())) for unit in plan.units]
            kernels, kernel_findings = _compile_units(units, variants, found.given, pool, settings, show_file)
    _leave_out_hip(scans, plan.hip_files)
    for scan in scans:
        scan.findings = [excused(finding, variants.get(scan.path)) for finding in scan.findings]
    findings = [*found.findings, *build.findings, *(each for scan in scans for each in scan.findings), *kernel_findings]
    findings = list(dict.fromkeys(_renamed_finding(finding, unpacker.name_of) for finding in findings))
    skipped = [*found.skipped, *(entry for scan in scans for entry in scan.skipped)]
    unread = found.named - {scan.path for scan in scans}
    skipped += [Skipped(path, "not a kind of file that is read") for path in unread & found.files.keys()]
    return Report(
        inputs=[*paths, *packages],
        arches=list(settings.arches),
        kernels=[_renamed_kernel(kernel, unpacker.name_of) for kernel in kernels],
        other_findings=findings,
        skipped=[Skipped(unpacker.name_of(path), reason) for path, reason in skipped],
        other_readiness=_readiness(scans),
        files_read=sum(scan.kind is not None for scan in scans),
        has_untried_kernels=bool(plan.units) and not settings.compile_kernels,
        patchable={
            scan.path: scan.kind
            for scan in scans
            if scan.kind and not scan.path.startswith(scratch) and scan.path not in found.installed
        },
    )


def _read_files(
    paths: list[str], pool: Pool, settings: Settings, show: ShowProgress, kind: str | None = None
) -> list[Scan]:
    scans: dict[int, Scan] = {}
    tasks = [partial(examine, path, settings.arches, kind) for path in paths]
    for done, (index, scan) in enumerate(pool.run(tasks), 1):
        show(done, len(paths), f"reading {paths[index]}")
        if isinstance(scan, Failure):
            scan = Scan(paths[index], "unreadable", [bad_input(paths[index], scan.message, scan.fix)])
        if scan.kind or scan.skipped:
            scans[index] = scan
    return [scans[index] for index in sorted(scans)]


def _compile_units(
    units: list[Unit], variants: dict[str, str], given: Given, pool: Pool, settings: Settings, show: ShowProgress
) -> tuple[list[Kernel], list[Finding]]:
    if not settings.compile_kernels:
        fix = "leave out `--no-compile`"
        return [], [Finding(NOT_COMPILED, "note", "its kernels were not compiled", fix, unit.path) for unit in units]
    work = [(unit, arch) for unit in units for arch in settings.arches]
    outcomes: dict[int, Outcome] = {}
    show(0, len(work), "compiling")
    tasks = [partial(check_unit, unit, arch, given) for unit, arch in work]
    for done, (index, outcome) in enumerate(pool.run(tasks), 1):
        unit, arch = work[index]
        show(done, len(work), f"compiling {unit.path}")
        outcomes[index] = _failed(unit, outcome) if isinstance(outcome, Failure) else outcome
    kernels: dict[tuple[int, str], Kernel] = {}
    findings: list[Finding] = []
    tried: set[tuple[str, str]] = set()
    for index, (unit, arch) in enumerate(work):
        variant = variants.get(unit.path)
        findings += [excused(finding, variant) for finding in outcomes[index].findings]
        if outcomes[index].findings:
            tried.update((kernel.file, kernel.name) for kernel in unit.declared)
        for verdict in outcomes[index].verdicts:
            kernel = Kernel(verdict.symbol, verdict.name, verdict.declared.file, verdict.declared.line, {}, variant)
            kernels.setdefault((id(unit), verdict.symbol), kernel).verdicts[arch] = verdict
            tried.add((verdict.declared.file, verdict.declared.name))
    ordered = sorted(kernels.values(), key=lambda kernel: (kernel.file, kernel.line or 0, kernel.name))
    return ordered, [*findings, *_never_compiled(units, tried)]


def _failed(unit: Unit, failure: Failure) -> Outcome:
    where = unit.declared[0] if unit.declared and (unit.container or unit.text) else None
    file, line = (where.file, where.line) if where else (unit.path, None)
    return Outcome(
        findings=(Finding(NOT_COMPILED, "error", f"compiling it {failure.message}", failure.fix, file, line),)
    )


def _never_compiled(units: list[Unit], tried: set[tuple[str, str]]) -> Iterator[Finding]:
    """Kernels that the text shows, and that no compilation produced or refused."""
    for unit in units:
        for kernel in unit.declared:
            if (kernel.file, kernel.name) in tried:
                continue
            message, fix = "a kernel is left out by the preprocessor, or named by a macro", "`-D` selects other code"
            if kernel.is_template:
                message = "a kernel template has no instance in these files"
                fix = "try one with `ptxc compile FILE --kernel 'NAME<ARGUMENTS>'`"
            yield Finding(NOT_COMPILED, "note", message, fix, kernel.file, kernel.line, detail=kernel.name)


def _leave_out_hip(scans: list[Scan], hip_files: set[str]) -> None:
    """In HIP code, `thrust::` and `nccl` name ROCm's own libraries."""
    for scan in scans:
        if scan.path in hip_files:
            scan.findings = [finding for finding in scan.findings if finding.subject not in libraries.SAME_NAMES]
            scan.skipped += [Skipped(scan.path, "already HIP")] if scan.path.endswith(".cu") else []


def _readiness(scans: list[Scan]) -> list[Readiness]:
    serious = [finding for scan in scans for finding in scan.findings if finding.severity != "note"]
    used = {finding.subject for scan in scans for finding in scan.findings if finding.rule == CUDA_LIBRARY}
    mirrored = sum(libraries.BY_NAME[name].same_api for name in used)
    requirements = sum(scan.requirements for scan in scans)
    locked = sum(finding.rule in (CUDA_REQUIREMENT, CUDA_WHEEL) for finding in serious)
    scripts = {scan.path for scan in scans if scan.kind in ENVIRONMENT_KINDS}
    clean = scripts - {finding.file for finding in serious}
    return [
        Readiness(
            "libraries", "Host code", mirrored, len(used), "CUDA libraries in use have a drop-in ROCm counterpart"
        ),
        Readiness(
            "dependencies", "Dependencies", requirements - locked, requirements, "requirements show no tie to CUDA"
        ),
        Readiness(
            "environment", "Environment", len(clean), len(scripts), "scripts and build files show no tie to NVIDIA"
        ),
    ]


def _renamed_finding(finding: Finding, rename: Callable[[str], str]) -> Finding:
    return finding._replace(file=rename(finding.file), message=rename(finding.message), detail=rename(finding.detail))


def _renamed_kernel(kernel: Kernel, rename: Callable[[str], str]) -> Kernel:
    def renamed(verdict: Verdict) -> Verdict:
        reasons = tuple(
            reason._replace(
                file=rename(reason.file or ""), message=rename(reason.message), notes=tuple(map(rename, reason.notes))
            )
            for reason in verdict.reasons
        )
        return verdict._replace(reasons=reasons)

    return kernel._replace(file=rename(kernel.file), verdicts={arch: renamed(v) for arch, v in kernel.verdicts.items()})
