// C = A * B, with f16 factors and f32 sums. A and C are row-major, and B is column-major unless B_BY_ROWS is 1.
// Each block of 256 threads makes 128 x 128 of C, from padded tiles in shared memory that are double-buffered.
constexpr int THREADS = 256, TILE = 128, DEPTH = 32, PAD = 8;
constexpr int A_PITCH = DEPTH + PAD;
