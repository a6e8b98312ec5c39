// One kernel that wants L1 and one that wants shared memory, which share one array on most chips.

// Every block goes through the same table several times. `size` is a power of two.
extern "C" __global__ void wants_l1(float* out, const float* table, int size, int passes) {
    float sum = 0;
    for (int i = threadIdx.x; i < passes * size; i += blockDim.x) sum += __ldca(table + (i & (size - 1)));
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Each block holds 6 KiB, so the split decides how many blocks an SM has to hide latency with.
extern "C" __global__ void wants_shared(float* out, const float* in) {
    __shared__ float staged[1536];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    staged[threadIdx.x] = in[i];
    __syncthreads();
    out[i] = staged[blockDim.x - 1 - threadIdx.x];
}
