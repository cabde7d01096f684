"""Finds the loads that a GPU's caches could answer with old data. Memory itself is always up to date here.

`levels` says which caches each family has, from the memory models in LLVM's "User Guide for AMDGPU Backend". `history`
keeps the recent accesses, `ordering` and `spins` tell which writes a wave must see, and `stale_reads` is the check.
"""
