"""The CUDA front ends."""
