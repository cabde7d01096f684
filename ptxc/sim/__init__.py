"""The simulator: runs the machine code of a linked code object on the CPU, many waves at once in NumPy.

It knows only code objects and AMD's ISA manuals, and nothing of the compiler. `loader` and
`dispatch` stand in for the HSA runtime; `scheduler` decides which waves run; `isa` says what each instruction does.
"""
