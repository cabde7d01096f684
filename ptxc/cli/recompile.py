"""`ptxc recompile`, which a program's runtime runs on a GPU that the program has no code for."""

from __future__ import annotations

import sys

import click

from ptxc import api
from ptxc.driver.inputs import Inputs
from ptxc.objects import device_image
from ptxc.support.outputs import STANDARD_STREAM, write_output


@click.command("recompile", hidden=True)
@click.option("--arch", required=True)
@click.option("--stack-size", type=int)
def command(arch: str, stack_size: int | None) -> None:
    """Compile the PTX of the device image on standard input, and write an image with that code."""
    source = device_image.source_of(sys.stdin.buffer.read())
    job = api.new_job(arch, {**source.options, "stack_size": stack_size or source.options.get("stack_size")})
    inputs = Inputs("ptx")
    for name, text in source.ptx:
        inputs.add(text, name)
    write_output(STANDARD_STREAM, device_image.pack([api.build(inputs, job)], (), job.options))
