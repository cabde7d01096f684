"""AMD GPUs, through HIP. Everything here but `device` and `hip_python` needs only the standard library."""
