"""NVIDIA GPUs, which run the original PTX so that its results can be recorded and compared."""
