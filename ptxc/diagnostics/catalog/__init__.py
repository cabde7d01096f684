"""The diagnostic codes: E for input and options, P for PTX, C for CUDA, T for the target, B for binaries."""
