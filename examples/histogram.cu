// An ordinary CUDA program: it counts the letters of a text on the GPU, and checks the counts on the host.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int LETTERS = 26;

__global__ void count_letters(const char *text, int length, int *counts) {
    __shared__ int in_block[LETTERS];
    if (threadIdx.x < LETTERS) in_block[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x)
        if (text[i] >= 'a' && text[i] <= 'z') atomicAdd(&in_block[text[i] - 'a'], 1);
    __syncthreads();
    if (threadIdx.x < LETTERS) atomicAdd(&counts[threadIdx.x], in_block[threadIdx.x]);
}

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    std::exit(1);
}

int main() {
    std::string text;
    for (int i = 0; i < 100; i++) text += "the quick brown fox jumps over the lazy dog ";

    char *device_text;
    int *device_counts;
    std::vector<int> counts(LETTERS);
    check(cudaMalloc(&device_text, text.size()));
    check(cudaMalloc(&device_counts, LETTERS * sizeof(int)));
    check(cudaMemcpy(device_text, text.data(), text.size(), cudaMemcpyHostToDevice));
    check(cudaMemset(device_counts, 0, LETTERS * sizeof(int)));
    count_letters<<<4, 128>>>(device_text, text.size(), device_counts);
    check(cudaGetLastError());
    check(cudaMemcpy(counts.data(), device_counts, LETTERS * sizeof(int), cudaMemcpyDeviceToHost));

    int right = 0;
    for (int letter = 0; letter < LETTERS; letter++)
        right += counts[letter] == std::count(text.begin(), text.end(), 'a' + letter);
    std::printf("%d of %d counts equal the host's; 'o' occurs %d times\n", right, LETTERS, counts['o' - 'a']);
    return right != LETTERS;
}
