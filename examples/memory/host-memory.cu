// Adds up `passes` rotations of the input, so each element is read that many times. n is a power of two.
extern "C" __global__ void sum_passes(float* out, const float* in, int n, int passes, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int pass = 0; pass < passes; pass++) sum += in[(i + pass * shift) & (n - 1)];
    out[i] = sum;
}
