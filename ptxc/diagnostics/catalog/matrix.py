"""Matrix instructions that are compiled right, but below the speed that their source suggests."""

from ptxc.diagnostics.code import Code, Kind

VECTOR_FALLBACK = Code(
    "M0001",
    Kind.NOTE,
    "a matrix product runs on the vector units",
    "The target has no matrix instruction for this product, so it becomes dot products or multiply-adds. RDNA1, "
    "RDNA2 and gfx906 have no matrix instructions at all. f64 products, and Volta's `mma.m8n8k4` on f16, take this way "
    "on every target.",
)
WIDENED_FACTORS = Code(
    "M0002",
    Kind.NOTE,
    "f16 factors are multiplied as f32",
    "gfx90a's f16 matrix instructions take subnormal numbers, those below 6.1e-5, for zero, and NVIDIA's do not. Its "
    "f32 ones keep them, but do a quarter as much each. `--use-fast-math` chooses the f16 ones.",
)
