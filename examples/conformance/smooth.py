import numpy as np

import ptxc


def cases():
    x = np.random.default_rng(1).random(1000, np.float32)
    reference = np.convolve(np.pad(x, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    y = ptxc.Output(np.zeros_like(x), reference=reference, rtol=1e-6)
    yield ptxc.Case(source="smooth.cu", grid=4, block=256, args=[x, y, 0.5, x.size])
