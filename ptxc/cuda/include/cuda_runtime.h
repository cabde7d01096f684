// The CUDA runtime. As with nvcc, all of it is declared before any source is read: see ptxc/prelude.h.
#pragma once
