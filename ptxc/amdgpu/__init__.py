"""AMD GPU code objects: LLVM text, the LLVM worker, linking and reading."""
