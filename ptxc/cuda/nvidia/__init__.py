"""The user's own nvcc or NVRTC as a front end."""
