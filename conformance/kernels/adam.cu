// Several steps of Adam, with one row of gradients for each.
extern "C" __global__ void adam(float *weights, float *mean, float *variance, const float *gradients, int n, int steps,
                                float rate, float beta1, float beta2, float epsilon)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float w = weights[i], m = mean[i], v = variance[i], decay1 = 1.0f, decay2 = 1.0f;
    for (int step = 0; step < steps; step++) {
        float g = gradients[step * n + i];
        m = beta1 * m + (1.0f - beta1) * g;
        v = beta2 * v + (1.0f - beta2) * g * g;
        decay1 *= beta1;
        decay2 *= beta2;
        w -= rate * (m / (1.0f - decay1)) / (sqrtf(v / (1.0f - decay2)) + epsilon);
    }
    weights[i] = w;
    mean[i] = m;
    variance[i] = v;
}
