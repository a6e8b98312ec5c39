// A sum in one launch: each block publishes its part, and the last block to finish adds them up.

constexpr int THREADS = 128;

static __device__ int block_sum(int value) {
    __shared__ int sums[THREADS];
    sums[threadIdx.x] = value;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    return threadIdx.x == 0 ? sums[0] : 0;
}

// Needs a grid of at most THREADS blocks. Only thread 0 gets a block's sum.
template <bool Fenced>
static __device__ void sum(int* total, volatile int* parts, unsigned* finished, const int* in) {
    __shared__ bool last;
    int part = block_sum(in[blockIdx.x * THREADS + threadIdx.x]);
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = part;
        if (Fenced) __threadfence();  // the part must be visible before the count is
        last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
        if (Fenced) __threadfence();  // and the count must be read before the parts are
    }
    __syncthreads();
    if (last) {
        int all = block_sum(threadIdx.x < gridDim.x ? parts[threadIdx.x] : 0);
        if (threadIdx.x == 0) *total = all;
    }
}

extern "C" __global__ void fenced(int* total, int* parts, unsigned* finished, const int* in) {
    sum<true>(total, parts, finished, in);
}

extern "C" __global__ void unfenced(int* total, int* parts, unsigned* finished, const int* in) {
    sum<false>(total, parts, finished, in);
}
