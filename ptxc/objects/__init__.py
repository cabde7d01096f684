"""Binary formats: AMD code objects and bundles, and NVIDIA's fat binaries."""
