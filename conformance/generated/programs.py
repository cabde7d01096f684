"""The first of the generated programs. A recording is tied to its text, so a changed program is no longer graded."""

import numpy as np
from _digests import read_digests
from _generator import generate

from ptxc import Case, Output
from ptxc.conformance.idioms import seeded_input

COUNT = 36


def cases():
    for program in map(generate, list(read_digests())[:COUNT]):
        yield Case(
            name=program.kernel,
            text=program.text,
            lang="cuda",
            grid=program.grid,
            block=program.block,
            shared_bytes=program.shared_bytes,
            args=[seeded_input(), Output(np.zeros(program.words, np.uint32))],
        )
