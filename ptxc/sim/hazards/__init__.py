"""Missing waits. AMD's memory instructions complete later, and only an explicit wait on a counter says that one has.

`effects` describes each instruction, and `rules` what may not happen while one is in flight. `tracker` applies them to
the waves of a launch, and `static` to every path through a code object. The sources are AMD's ISA manuals, and the
memory model's tables in LLVM's "User Guide for AMDGPU Backend".
"""
