"""Running kernels whose threads depend on each other."""

import numpy as np
from support.waits import hazard_free

import ptxc

SEEDS = (0, 1)  # waves in step, and running ahead of each other


def compiled(text, arch, **options):
    return hazard_free(ptxc.compile(text, arch=arch, lang="ptx", **options))


def is_scheduled(code):
    """Also in the usual launches, whose blocks are one row of whole warps."""
    return any(note.code == "T0006" and " unless " not in note.message for note in code.diagnostics)


def words_after(code, words, *, block=None, seed=0):
    """`words` may be a count, for each thread's index."""
    device = ptxc.open_device(f"sim:{code.arch}", seed=seed)
    data = device.to_device(np.array(range(words) if isinstance(words, int) else words, np.uint32))
    device.load(code).kernel("k").launch(1, block or len(data.numpy()), [data])
    return data.numpy().tolist()
