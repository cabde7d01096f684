"""Habits of real CUDA code. Each NAME.cu here is a case, and NAME.npy is its output on an NVIDIA GPU."""

from pathlib import Path

from ptxc.conformance.idioms import idiom


def cases():
    return map(idiom, sorted(Path(__file__).parent.glob("*.cu")))
