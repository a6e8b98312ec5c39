// Adds up `passes` rotations of the input, so each element is read that many times.
extern "C" __global__ void sum_passes(float* out, const float* in, int n, int passes) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int pass = 0; pass < passes; pass++) sum += in[(i + pass * (n / passes)) % n];
    out[i] = sum;
}
