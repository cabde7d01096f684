"""The user's own nvcc or NVRTC as a front end."""

STAND_IN_MARK = "// Made by ptxc-nvcc"  # the first line of its PTX, which must never pass for NVIDIA's
