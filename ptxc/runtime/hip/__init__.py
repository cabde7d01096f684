"""AMD GPUs, through HIP. Everything here but `hip_python` needs only the standard library."""
