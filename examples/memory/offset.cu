// Misaligned reads and writes: the lanes are adjacent, but start `offset` floats into a line.

extern "C" __global__ void read_offset(float* c, const float* a, const float* b, int n, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + offset < n) c[i] = a[i + offset] + b[i + offset];
}

extern "C" __global__ void write_offset(float* c, const float* a, const float* b, int n, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + offset < n) c[i + offset] = a[i] + b[i];
}
