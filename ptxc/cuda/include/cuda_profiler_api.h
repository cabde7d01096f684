// Empty: what this header stands for is declared before any source is read, as it is with nvcc.
#pragma once
