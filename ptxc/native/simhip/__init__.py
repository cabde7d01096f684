"""HIP's C ABI over the simulator, modelled on the source of ROCm 6.3's HIP runtime.

`client.c` sends each call's raw arguments to `server`, a Python process that reads and writes the program's memory
itself. `calls/` has a function for each of HIP's, `machine` the state that they share, and `executor` decides when work
runs.
"""
