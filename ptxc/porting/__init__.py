"""`ptxc check`: what stands between a source tree, wheel or binary and an AMD GPU.

`assess` shows the whole way. This file imports nothing, because `ptxc compile` loads `fatbin` from here.
"""
