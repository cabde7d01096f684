"""`ptxc doctor`: what this machine has, what it lacks, and whether a kernel really runs."""

from __future__ import annotations

from collections.abc import Sequence

import click

from ptxc.cli.common import format_option, print_json
from ptxc.cli.doctor_checks import Finding, check_gpus, check_tools
from ptxc.diagnostics.render import printable
from ptxc.errors import Error, ToolchainError, UsageError
from ptxc.runtime.backend import DeviceInfo
from ptxc.runtime.discovery import open_device
from ptxc.targets import TARGETS

_SIMULATOR = "sim:gfx1200"


@click.command("doctor")
@click.option("--self-test", is_flag=True, help="Compile a small kernel and run it on the simulator and each AMD GPU.")
@click.option("--device", "devices", multiple=True, metavar="NAME", help="Self-test only this device. Repeatable.")
@format_option
def command(self_test: bool, devices: tuple[str, ...], output_format: str) -> int:
    """Show the tools and GPUs found, and what to install.

    A machine with no GPU is healthy: it compiles and simulates. A missing tool gives exit status 3.
    """
    tools = check_tools()
    drivers, gpus = check_gpus()
    names = devices or [_SIMULATOR, *_gpus_to_test(gpus)]
    outcomes = {name: _self_test(name) for name in names} if self_test or devices else {}
    statuses = [ToolchainError.exit_status for tool in tools if tool.required and not tool.found]
    statuses += [error.exit_status for error in outcomes.values() if error]
    if output_format == "json":
        tests = [
            {"device": name, "simulated": name.startswith("sim:"), "passed": not error, "error": error and str(error)}
            for name, error in outcomes.items()
        ]
        found: dict[str, Sequence[Finding | DeviceInfo]] = {"tools": tools, "drivers": drivers, "devices": gpus}
        listed = {key: [item._asdict() for item in items] for key, items in found.items()}
        print_json({"healthy": not statuses, **listed, "self_tests": tests})
    else:
        click.echo(printable(_text(tools, drivers, gpus, outcomes)))
    return statuses[0] if statuses else 0


def _gpus_to_test(gpus: list[DeviceInfo]) -> list[str]:
    """An unsupported GPU, often the one in the processor, is a failure only where there is no other."""
    amd = [gpu for gpu in gpus if gpu.id.startswith("hip:")]
    return [gpu.id for gpu in amd if gpu.arch in TARGETS] or [gpu.id for gpu in amd]


def _self_test(name: str) -> Error | None:
    try:
        from ptxc.cli.self_test import run_self_test

        run_self_test(open_device(name))
    except UsageError:
        raise
    except Error as error:
        return error
    except ImportError as error:
        return ToolchainError(str(error))
    return None


def _text(tools: list[Finding], drivers: list[Finding], gpus: list[DeviceInfo], tests: dict[str, Error | None]) -> str:
    lines = ["Tools", *map(_finding_line, tools), "", "Drivers", *map(_finding_line, drivers), "", "GPUs"]
    lines += map(_gpu_line, gpus)
    if not gpus:
        lines.append(f"  none. Compiling needs no GPU, and `--device {_SIMULATOR}` runs kernels on the simulator")
    if tests:
        lines += ["", "Self-test", *(_test_line(name, error) for name, error in tests.items())]
    return "\n".join(lines)


def _gpu_line(gpu: DeviceInfo) -> str:
    unsupported = gpu.id.startswith("hip:") and gpu.arch not in TARGETS
    return f"  {gpu}, {(gpu.memory_bytes or 0) / 2**30:.1f} GiB{'; not supported' if unsupported else ''}"


def _finding_line(finding: Finding) -> str:
    state = "ok" if finding.found else "MISSING" if finding.required else "absent"
    return f"  {state:<9}{finding.name:<15}{finding.detail}"


def _test_line(name: str, error: Error | None) -> str:
    if error:
        return f"  {'FAILED':<9}{name:<15}{error}"
    return f"  {'passed':<9}{name:<15}compiled, {'simulated' if name.startswith('sim:') else 'ran'} and matched NumPy"
